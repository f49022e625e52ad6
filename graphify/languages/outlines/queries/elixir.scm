; The captures are explained in ../captures.py. Every form of the language is a call.

((call target: (identifier) @_form (arguments . (alias) @name)) @class
  (#eq? @_form "defmodule"))
((call target: (identifier) @_form (arguments . (alias) @name)) @type
  (#eq? @_form "defprotocol"))
; `defimpl Size, for: Cart` defines the module `Size.Cart`.
((call target: (identifier) @_form (arguments . (alias) @owner (keywords . (pair value: [(alias) (list)] @name)))) @class
  (#eq? @_form "defimpl"))
((call target: (identifier) @_form (arguments . (alias) @name .)) @class
  (#eq? @_form "defimpl"))

((call
  target: (identifier) @_form
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
  ])) @function
  (#any-of? @_form "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp")
  (#not-eq? @name "unquote")
  (#set! overloads "arity")
  (#set! repeats "merge")
  (#set! kind "function"))
((call
  target: (identifier) @_form
  (arguments . [
    (call (arguments (_) @parameter))
    (binary_operator left: (call (arguments (_) @parameter)) operator: "when")
  ])) @of
  (#match? @_form "^def"))
((call target: (identifier) @_form [(do_block) @body (arguments (keywords) @body)]) @of
  (#match? @_form "^(def|test$|describe$)"))

((call target: (identifier) @_form (arguments . (string) @name) (do_block)) @function
  (#eq? @_form "test")
  (#set! prefix "test ")
  (#set! kind "function"))
((call target: (identifier) @_form (arguments . (string) @name) (do_block)) @class
  (#eq? @_form "describe")
  (#set! prefix "describe "))

((unary_operator
  operator: "@"
  operand: (call target: (identifier) @_form (arguments (binary_operator
    left: [(identifier) @name (call target: (identifier) @name)]
    operator: "::")))) @type
  (#any-of? @_form "type" "typep" "opaque")
  (#set! suffix "(type)"))
((unary_operator operator: "@" operand: (call target: (identifier) @_form (arguments [(string) (sigil)] @doc)))
  (#any-of? @_form "doc" "typedoc"))
((call (do_block
  (unary_operator operator: "@" operand: (call target: (identifier) @_form (arguments [(string) (sigil)] @inner_doc))))) @of
  (#eq? @_form "moduledoc"))

((call target: (identifier) @call)
  (#not-match? @call "^(def(p|module|protocol|impl|macrop?|guardp?|delegate|struct|exception|overridable)?)$")
  (#not-match? @call "^(alias|case|cond|for|if|import|quote|receive|require|try|unless|unquote|use|with)$"))
(call target: (dot right: (identifier) @call))
(binary_operator operator: "|>" right: (identifier) @call)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @call operator: "/"))
; An attribute, and the function that a `@spec` describes.
(unary_operator operator: "@" operand: (call target: (identifier) @no_call))
(binary_operator left: (call target: (identifier) @no_call) operator: "::")

(comment) @comment
[(string) (charlist) (sigil) (quoted_atom)] @string
