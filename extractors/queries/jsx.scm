; Lower-case tags are the platform's own.
(jsx_opening_element name: (identifier) @call (#not-match? @call "^[a-z]"))
(jsx_self_closing_element name: (identifier) @call (#not-match? @call "^[a-z]"))
(jsx_opening_element name: (member_expression object: (_) @receiver property: (_) @call))
(jsx_self_closing_element name: (member_expression object: (_) @receiver property: (_) @call))
