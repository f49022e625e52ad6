"""Jinja's templates, as Flask, Starlette, FastAPI and plain programs render them."""

from graphify.model.frameworks import Framework

# See `toolkit.web.templates.Renderers`.
RENDERERS = {
    "render_template": ((0,), "template_name_or_list"),
    "stream_template": ((0,), "template_name_or_list"),
    "render_theme_template": ((1,), "template_name"),
    "get_template": ((0,), "name"),
    "get_template_attribute": ((0,), "template_name"),
    "select_template": ((0,), "names"),
    "get_or_select_template": ((0,), "template_name_or_list"),
    "TemplateResponse": ((0, 1), "name"),
}
LOADERS = ("Flask", "Quart", "Blueprint", "Jinja2Templates", "FileSystemLoader", "PackageLoader")
# The environment's map for each kind of name, by the word that Flask's methods have for it.
MAPS = {"filter": "filters", "test": "tests", "global": "globals"}

FRAMEWORK = Framework(
    "jinja",
    languages=("python",),
    packages=("jinja2", "flask", "quart", "starlette.templating", "fastapi.templating"),
    shared=(
        *RENDERERS,
        *LOADERS,
        *(f"{form}template_{kind}" for kind in MAPS for form in ("@", "@app_", "add_", "add_app_")),
        *(f"{map}.{method}" for map in MAPS.values() for method in ("update", "__setitem__")),
    ),
    linkers=(f"{__name__}.rendering:link",),
    other_languages=(("template", f"{__name__}.templates:link"),),
)
