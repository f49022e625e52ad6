; The captures are explained in ../captures.py.

(class_declaration name: (type_identifier) @name) @class
(class_declaration name: (user_type) @name) @scope
(protocol_declaration name: (type_identifier) @name) @type
(typealias_declaration "typealias" . (type_identifier) @name) @type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @type

((function_declaration name: _ @name "(") @function (#set! overloads "types"))
((protocol_function_declaration name: _ @name "(") @function (#set! overloads "types"))
((init_declaration "init" @name) @function (#set! overloads "types"))
((subscript_declaration "subscript" @name) @function (#set! overloads "types"))
((macro_declaration "macro" . (simple_identifier) @name) @function (#set! overloads "types"))
(deinit_declaration "deinit" @name) @function
(subscript_declaration (computed_property) @body) @of

; A parameter counts by its label and its type.
(_ (parameter) @parameter) @of
(_ (parameter external_name: (_) . (simple_identifier) @omit)) @of
(_ (parameter (parameter_modifiers) @omit)) @of

(source_file (property_declaration (pattern (simple_identifier) @name)) @variable)
(class_body (property_declaration (pattern (simple_identifier) @name)) @variable)
(enum_class_body (property_declaration (pattern (simple_identifier) @name)) @variable)
(protocol_property_declaration (pattern (simple_identifier) @name)) @variable
(enum_entry name: (simple_identifier) @name) @variable
(property_declaration ["=" (computed_property) (willset_didset_block)] @body) @of

(call_expression . (simple_identifier) @call)
(call_expression . (navigation_expression (navigation_suffix (simple_identifier) @call)))
(call_expression . (prefix_expression (simple_identifier) @call))
(constructor_expression (user_type (type_identifier) @call))

[(comment) (multiline_comment)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal) (regex_literal)] @string
