; Shared with C++. Every pattern is paid for on each line of very large trees, so there are few.
(function_definition declarator: (_) @declarator body: (_) @body) @def.f
(type_definition declarator: (_) @declarator) @def.c
(struct_specifier name: (_) @name body: (_)) @def.c
(union_specifier name: (_) @name body: (_)) @def.c
(enum_specifier name: (_) @name body: (_)) @def.e
(translation_unit (declaration declarator: (_) @declarator) @def.v)
(declaration_list (declaration declarator: (_) @declarator) @def.v)

(call_expression function: [
  (identifier) @call
  (field_expression argument: (_) @receiver field: (field_identifier) @call)])
(type_identifier) @type

; A local matters only if it can be called: a pointer to a function, spelled out or behind a type's name.
(parenthesized_declarator (pointer_declarator declarator: (identifier) @local))
(parameter_declaration type: (type_identifier) declarator: (identifier) @local)
(declaration type: (type_identifier) declarator: [(identifier) @local (init_declarator declarator: (identifier) @local)])
