; The captures are explained in ../captures.py.

; A category, and a class extension, adds to a class that is defined elsewhere.
(class_interface "@interface" . (identifier) @name . "(") @scope
(class_implementation "@implementation" . (identifier) @name . "(") @scope
((class_interface "@interface" . (identifier) @name) @class (#set! repeats "merge"))
((class_implementation "@implementation" . (identifier) @name) @class (#set! repeats "merge"))
((protocol_declaration "@protocol" . (identifier) @name) @type (#set! suffix "(protocol)"))

; As in C, a prototype is no node. A protocol has nothing else.
((method_definition "+" . (method_type) . (identifier) @name) @function
  (#set! overloads "selector")
  (#set! suffix "(class)"))
((method_definition "-" . (method_type) . (identifier) @name) @function
  (#set! overloads "selector"))
([
  (protocol_declaration (method_declaration (method_type) . (identifier) @name) @function)
  (qualified_protocol_interface_declaration (method_declaration (method_type) . (identifier) @name) @function)
] (#set! overloads "selector"))
[
  (method_definition (identifier) @parameter . (method_parameter))
  (method_declaration (identifier) @parameter . (method_parameter))
] @of
(method_definition (compound_statement) @body) @of

((property_declaration (struct_declaration (struct_declarator [
  (identifier) @name
  (pointer_declarator declarator: (identifier) @name)
  (function_declarator (parenthesized_declarator (block_pointer_declarator declarator: (identifier) @name)))
  (pointer_declarator (function_declarator (parenthesized_declarator (block_pointer_declarator declarator: (identifier) @name))))
]))) @variable
  (#set! suffix "(property)"))

((function_definition declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator (function_declarator declarator: (identifier) @name))
  (pointer_declarator (pointer_declarator (function_declarator declarator: (identifier) @name)))
]) @function
  (#set! kind "function"))
((preproc_function_def name: (identifier) @name) @function (#set! kind "function"))
(preproc_def name: (identifier) @name value: (_)) @variable
[(preproc_function_def value: (_) @body) (preproc_def value: (_) @body)] @of

(type_definition declarator: [
  (type_identifier) @name
  (pointer_declarator declarator: (type_identifier) @name)
  (function_declarator (parenthesized_declarator (_ declarator: (type_identifier) @name)))
  (pointer_declarator (function_declarator (parenthesized_declarator (_ declarator: (type_identifier) @name))))
]) @type
(struct_specifier name: (type_identifier) @name body: (_)) @type
(enum_specifier name: (type_identifier) @name body: (_)) @type
(declaration (init_declarator declarator: [(identifier) @name (pointer_declarator declarator: (identifier) @name)])) @variable
(declaration (init_declarator value: (_) @body)) @of

; A message goes by the first word of its selector.
(message_expression receiver: (_) . method: (identifier) @call)
(call_expression function: [(identifier) @call (field_expression field: (_) @call)])

(comment) @comment
[(string_literal) (char_literal)] @string
