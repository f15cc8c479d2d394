(function_definition name: (word) @name) @def.f
(program (variable_assignment name: (variable_name) @name) @def.v)
(program (declaration_command (variable_assignment name: (variable_name) @name) @def.v))

((command name: (command_name (word) @command)) @import (#any-of? @command "source" "."))
(command name: (command_name (word) @call))
