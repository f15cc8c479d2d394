(field_definition) @def.v
(class_heritage (identifier) @base)
(class_heritage (member_expression object: (_) @receiver property: (_) @base))
(formal_parameters (identifier) @local)
