; The captures are explained in ../captures.py. A block is named as Terraform's expressions name it.

((config_file (body (block . (identifier) @_form . (string_lit (template_literal) @owner) . (string_lit (template_literal) @name)) @variable))
  (#eq? @_form "resource"))
((config_file (body (block . (identifier) @owner . (string_lit (template_literal) @owner) . (string_lit (template_literal) @name)) @variable))
  (#not-eq? @owner "resource"))
((config_file (body (block . (identifier) @_form . (string_lit (template_literal) @name) . (block_start)) @variable))
  (#eq? @_form "variable")
  (#set! prefix "var."))
(config_file (body (block . (identifier) @owner . (string_lit (template_literal) @name) . (block_start)) @variable))
((config_file (body (block . (identifier) @_form (body (attribute . (identifier) @name) @variable))))
  (#eq? @_form "locals")
  (#set! prefix "local."))
(block (block_start) @body) @of
(attribute (expression) @body) @of

; A reference to a block counts as a call of it.
(function_call (identifier) @call)
((_ (variable_expr) @_root . (get_attr (identifier) @call))
  (#match? @_root "^(var|local|module|[a-z0-9]+_\\w+)$"))
((_ (variable_expr) @_root . (get_attr) . (get_attr (identifier) @call))
  (#any-of? @_root "data" "ephemeral"))

(comment) @comment
[(string_lit) (quoted_template) (heredoc_template)] @string
