"""Django's templates: the code that renders them, and what their tags and filters call."""

# See `toolkit.web.templates.Renderers`.
RENDERERS = {
    "render": ((1,), "template_name"),
    "TemplateResponse": ((1,), "template"),
    "SimpleTemplateResponse": ((0,), "template"),
    "render_to_string": ((0,), "template_name"),
    "get_template": ((0,), "template_name"),
    "select_template": ((0,), "template_name_list"),
    "inclusion_tag": ((0,), "filename"),
    "assertTemplateUsed": ((0, 1), "template_name"),
}
# The methods of a `Library` that register a tag or a filter.
REGISTERING = ("filter", "inclusion_tag", "simple_block_tag", "simple_tag", "tag")
SHARED = (*RENDERERS, *(form + method for method in REGISTERING for form in ("@", "register.")))
LINKER, TEMPLATE_LINKER = f"{__name__}.rendering:link", f"{__name__}.tags:link"
