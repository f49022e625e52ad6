; The captures are explained in ../captures.py.

(function_declaration name: [
  (identifier) @name
  (dot_index_expression table: (_) @owner field: (_) @name)
  (method_index_expression table: (_) @owner method: (_) @name)
]) @function
(function_declaration (parameters) @head) @of

(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)])
  (expression_list . (function_definition))) @function
(assignment_statement (expression_list . (function_definition (parameters) @head))) @of
(field name: (identifier) @name value: (function_definition)) @function
(field value: (function_definition (parameters) @head)) @of

; What `require` gives is an import.
((chunk [
  (variable_declaration (assignment_statement
    (variable_list (identifier) @name)
    (expression_list) @_value) @variable)
  (assignment_statement
    (variable_list [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)])
    (expression_list) @_value) @variable
])
  (#not-match? @_value "^require\\b")
  (#set! repeats "merge"))
(assignment_statement (expression_list) @body) @of

(function_call name: [
  (identifier) @call
  (dot_index_expression field: (_) @call)
  (method_index_expression method: (_) @call)
])

(comment) @comment
(string) @string
