; The captures are explained in ../captures.py.

(class_definition name: (_) @name) @class
(enum_definition name: (_) @name) @class
(full_enum_case name: (_) @name) @class
(trait_definition name: (_) @name) @type
(type_definition name: (_) @name) @type
(type_definition "=" @body) @of

; An object may have the name of a class, whose companion it is.
((object_definition name: (_) @name) @class (#set! suffix "(object)"))
((package_object name: (_) @name) @class (#set! suffix "(object)"))
(given_definition name: (_) @name) @class
((given_definition !name return_type: [(generic_type) (type_identifier)] @name) @class (#set! prefix "given "))

((function_definition name: (_) @name) @function (#set! overloads "types"))
((function_declaration name: (_) @name) @function (#set! overloads "types"))
(_ (parameters (parameter type: (_) @parameter))) @of
; The receiver of an extension method is its first parameter.
(extension_definition (parameters (parameter type: (_) @parameter)) (function_definition) @of)

(val_definition pattern: [(identifier) @name (identifiers (identifier) @name)]) @variable
(var_definition pattern: [(identifier) @name (identifiers (identifier) @name)]) @variable
(val_declaration name: (_) @name) @variable
(var_declaration name: (_) @name) @variable
(simple_enum_case name: (_) @name) @variable
(val_definition value: (_) @body) @of
(var_definition value: (_) @body) @of
[(block) (indented_block) (lambda_expression) (case_clause)] @local

(call_expression function: [(identifier) @call (field_expression field: (_) @call)])
(generic_function function: [(identifier) @call (field_expression field: (_) @call)])
(infix_expression operator: (_) @call)
(instance_expression [
  (type_identifier) @call
  (stable_type_identifier (type_identifier) @call)
  (generic_type type: [(type_identifier) @call (stable_type_identifier (type_identifier) @call)])
])

[(comment) (block_comment)] @comment
[(string) (interpolated_string) (character_literal)] @string
(indented_block) @block
