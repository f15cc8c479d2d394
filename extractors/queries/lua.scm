(function_declaration name: (_) @name parameters: (_) @signature) @def.f
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression)] @name)
  (expression_list . value: (function_definition parameters: (_) @signature))) @def.f
(field name: (identifier) @name value: (function_definition parameters: (_) @signature)) @def.f

; A table gives its name to the functions in it.
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression)] @name)
  (expression_list . value: (table_constructor))) @def.v
