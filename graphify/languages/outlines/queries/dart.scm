; The captures are explained in ../captures.py.

(class_definition name: (identifier) @name) @class
(enum_declaration name: (identifier) @name) @class
(mixin_declaration (identifier) @name) @class
(mixin_declaration (class_body) @body) @of
(extension_declaration name: (identifier) @name) @class
(extension_declaration !name class: (type_identifier) @name) @scope
(extension_type_declaration name: (identifier) @name) @class
(type_alias "typedef" . (type_identifier) @name . ["=" (type_parameters)]) @type
(type_alias (type_identifier) @name . (type_parameters)? . (formal_parameter_list)) @type

(function_declaration signature: [(function_signature name: (_) @name) (getter_signature name: (_) @name)]) @function
(local_function_declaration (lambda_expression (function_signature name: (_) @name))) @function
(local_function_declaration (lambda_expression body: (_) @body)) @of
(program (function_signature name: (_) @name) @function)
(method_declaration (method_signature [
  (function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))
])) @function
(declaration [
  (function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))
  (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))
]) @function
(declaration (initializers) @body) @of
(method_declaration (method_signature (initializers) @body)) @of

; A setter may have the name of a getter.
([
  (function_declaration (setter_signature name: (_) @name))
  (method_declaration (method_signature (setter_signature name: (_) @name)))
  (declaration (setter_signature name: (_) @name))
] @function (#set! suffix "(set)"))
([
  (method_declaration (method_signature (operator_signature ["[]" "[]=" "~" (binary_operator)] @name)))
  (declaration (operator_signature ["[]" "[]=" "~" (binary_operator)] @name))
] @function (#set! prefix "operator"))

(declaration (initialized_identifier_list (initialized_identifier . (identifier) @name))) @variable
(declaration (static_final_declaration_list (static_final_declaration . (identifier) @name))) @variable
(declaration (_ [(initialized_identifier "=" @body) (static_final_declaration "=" @body)])) @of
(program (initialized_identifier_list (initialized_identifier . (identifier) @name) @variable))
(program (static_final_declaration_list (static_final_declaration . (identifier) @name) @variable))
[(initialized_identifier "=" @body) (static_final_declaration "=" @body)] @of
(enum_constant name: (identifier) @name) @variable

(method_invocation function: [
  (identifier) @call
  (unconditional_assignable_selector (identifier) @call .)
  (conditional_assignable_selector (identifier) @call .)
  (cascade_selector (identifier) @call)
])
(new_expression [(type_identifier) (identifier)] @call)
(const_object_expression [(type_identifier) (identifier)] @call)
(constructor_invocation [(type_identifier) (identifier)] @call)

[(comment) (documentation_comment)] @comment
(string_literal) @string
