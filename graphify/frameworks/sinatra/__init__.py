"""Sinatra: its routes, and the requests of `rack-test`."""

from graphify.model.frameworks import Framework

VERBS = ("get", "post", "put", "patch", "delete", "options", "head")

FRAMEWORK = Framework(
    "sinatra",
    languages=("ruby",),
    packages=("sinatra",),
    shared=(*VERBS, "namespace", "top:map"),
    words=(
        b"sinatra",
        b"run ",
        *(f"{verb}{start}/".encode() for verb in VERBS for start in (" '", ' "', "('", '("')),
    ),
    types=(f"{__name__}.routes:LIBRARY",),
    routes=f"{__name__}.routes:routes",
    linkers=(f"{__name__}.routes:link",),
)
