"""Fastify: routes under the prefixes of their plug-ins, hooks, and the folders that autoload reads."""

from graphify.languages.javascript.formats import LANGUAGES
from graphify.model.frameworks import Framework
from graphify.toolkit.web.script_servers import METHODS, PASSES_PATH, PASSES_ROUTER, WORDS

FRAMEWORK = Framework(
    "fastify",
    LANGUAGES,
    packages=("fastify", "fastify-plugin", "@fastify/autoload"),
    literals=("fastify", "Fastify", "fp", "fastifyPlugin", "withTypeProvider", "url:"),
    shared=(
        *METHODS,
        "route",
        "register",
        "addHook",
        "decorate",
        "setErrorHandler",
        PASSES_PATH,
        PASSES_ROUTER,
    ),
    linkers=(f"{__name__}.autoload:link",),
    routes=f"{__name__}.routes:routes",
    words=(b"fastify", b"instance.", b".addHook(", *WORDS),
)
