"""Express: routes under the routers that they are mounted in, and middleware."""

from graphify.languages.javascript.formats import LANGUAGES
from graphify.model.frameworks import Framework
from graphify.toolkit.web.script_servers import METHODS, PASSES_PATH, PASSES_ROUTER, WORDS

PACKAGES = ("express", "express-promise-router")

FRAMEWORK = Framework(
    "express",
    LANGUAGES,
    PACKAGES,
    literals=("express", "Router", "route"),
    shared=(*METHODS, "use", "param", PASSES_PATH, PASSES_ROUTER),
    routes=f"{__name__}.routes:routes",
    words=(b"express", *WORDS),
    ignores_case=True,
)
