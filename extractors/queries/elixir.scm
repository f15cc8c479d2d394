((call target: (identifier) @macro (arguments . (_) @name)) @def.f
  (#any-of? @macro "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp"
    "defmodule" "defprotocol" "defimpl" "test" "property" "callback" "macrocallback" "type" "typep" "opaque"))
((call target: (identifier) @macro (arguments)) @import (#any-of? @macro "alias" "import" "require" "use"))

((call target: (identifier) @call)
  (#not-match? @call "^(def(p|n|np|macrop?|guardp?|delegate|module|protocol|impl|struct|exception|overridable)?|alias|import|require|use|if|unless|case|cond|with|for|try|receive|quote|unquote|test|describe)$"))
(dot left: [(alias) (atom) (dot)] @receiver right: (identifier) @call)
(call target: (dot left: [(identifier) (call)] @receiver right: (identifier) @call) (arguments))
(binary_operator operator: "|>" right: (identifier) @call)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @call operator: "/"))
(alias) @type
(dot left: (_) @receiver right: (alias) @type)
((call target: (identifier) @macro (arguments . (alias) @base)) (#any-of? @macro "behaviour" "defimpl"))

(unary_operator operator: "@" operand: (call target: (identifier) @ignore))
