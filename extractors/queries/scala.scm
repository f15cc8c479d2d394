(package_clause name: (_) @namespace)
[(package_clause) (import_declaration) (export_declaration)] @import

[(class_definition) (object_definition) (type_definition)] @def.c
(trait_definition) @def.i
(enum_definition) @def.e
(package_object) @def.n
(full_enum_case) @def.c
[(function_definition) (function_declaration)] @def.f
[(simple_enum_case) (given_definition) (val_declaration) (var_declaration)] @def.v
(val_definition pattern: [(identifier) @name (_ (identifier) @name)]) @def.v
(var_definition pattern: [(identifier) @name (_ (identifier) @name)]) @def.v
((call_expression function: (call_expression function: (identifier) @verb (arguments . (_) @name))) @def.t
  (#any-of? @verb "test" "it" "property" "scenario" "Scenario"))
((infix_expression left: (_) @name operator: (identifier) @verb) @def.t (#eq? @verb "in"))

(type_identifier) @type
((identifier) @type (#match? @type "^[A-Z]"))
(stable_type_identifier . (_) @receiver (type_identifier) @type)
((field_expression value: (_) @receiver field: (identifier) @type) (#match? @type "^[A-Z]"))
(type_parameters name: (identifier) @ignore)

; A method without parameters is called as a field is read.
((field_expression value: (_) @receiver field: (identifier) @call) (#not-match? @call "^[A-Z]"))
(call_expression function: [(identifier) @call (field_expression field: (identifier) @call)])
(generic_function function: [(identifier) @call (field_expression field: (identifier) @call)])
(infix_expression left: (_) @receiver operator: (identifier) @call)
(instance_expression [(type_identifier) @call (_ (type_identifier) @call)])

(extends_clause [
  (type_identifier) @base
  (stable_type_identifier (type_identifier) @base)
  (generic_type [(type_identifier) @base (stable_type_identifier (type_identifier) @base)])])

(parameter name: (identifier) @local)
(binding name: (identifier) @local)
(lambda_expression parameters: (identifier) @local)
(val_definition pattern: (identifier) @local)
(var_definition pattern: (identifier) @local)
(enumerator . (identifier) @local)
(case_class_pattern pattern: (identifier) @local)
(typed_pattern pattern: (identifier) @local)
[(lambda_expression) (block) (case_clause) (for_expression)] @closure
