; The captures are explained in ../captures.py.

(variable_declaration ["const" "var"] . (identifier) @name
  [(struct_declaration) (enum_declaration) (union_declaration) (opaque_declaration)]) @class
(variable_declaration ["const" "var"] . (identifier) @name (error_set_declaration)) @type
(variable_declaration [
  (struct_declaration "{" @body)
  (enum_declaration "{" @body)
  (union_declaration "{" @body)
  (opaque_declaration "{" @body)
  (error_set_declaration "{" @body)
]) @of

(function_declaration name: (identifier) @name) @function
((test_declaration [(string) (identifier)] @name) @function (#set! prefix "test ") (#set! kind "function"))
(test_declaration (block) @body) @of

; What `@import` gives is an import.
((variable_declaration ["const" "var"] . (identifier) @name "=" . (_) @_value) @variable
  (#not-match? @_value "^@(import|cImport)\\("))
((variable_declaration "=" . (_) @body) @of
  (#not-match? @body "^((extern|packed) +)?(struct|enum|union|opaque|error) *[({]"))
(container_field name: (identifier) @name) @variable
(block) @local

(call_expression function: [(identifier) @call (field_expression member: (identifier) @call)])

(comment) @comment
[(string) (multiline_string) (character)] @string
