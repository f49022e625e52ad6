"""Hono: routes under the applications that they are mounted in, and middleware."""

from graphify.languages.javascript.formats import LANGUAGES
from graphify.model.frameworks import Framework
from graphify.toolkit.web.script_servers import METHODS, PASSES_PATH, PASSES_ROUTER, WORDS

PACKAGES = ("hono", "@hono/zod-openapi", "@hono/hono")

FRAMEWORK = Framework(
    "hono",
    LANGUAGES,
    PACKAGES,
    literals=(
        "Hono",
        "OpenAPIHono",
        "createApp",
        "createFactory",
        "createHandlers",
        "createRoute",
        "basePath",
    ),
    shared=(*METHODS, "on", "openapi", "doc", "doc31", "use", "route", "onError", PASSES_PATH, PASSES_ROUTER),
    routes=f"{__name__}.routes:routes",
    words=(b"hono", b"createRoute(", b".openapi(", *WORDS),
)
