"""What the routers of Go have in common. Each framework describes its own in a `library.Library`.

This module is imported at every start, so it holds only what their `Framework` records need.
"""

from graphify.model.frameworks import Framework

HTTP = "net/http"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "TRACE")
# The calls that serve a handler, each with its position. `Handler=` sets the field of an `http.Server`.
SERVING = {
    "ListenAndServe": 1,
    "ListenAndServeTLS": 3,
    "Serve": 1,
    "Handler=": 0,
    **{f"New{kind}Server": 0 for kind in ("", "TLS", "Unstarted")},
}
# Asks for the calls that pass on what is named like a router, as `addRoutes(s.router)` does.
_PASSES_ROUTER = (
    r"""\(\s*+(?:(?>(?:[\w.&+ ]|"[^"\n]*+"){1,80}),\s*+){0,3}"""
    r"(?i:[\w.]{0,60}(?:router|routes|mux|engine|echo|group|handler))\s*+[,()]"
)
# A file that registers something on a router has one of these words, if it does not name the library.
_WORDS = (b"router", b"mux", b"engine", b"group(", b"handler")


def framework(
    name: str, packages: tuple[str, ...], shared: tuple[str, ...], passed_on: tuple[bytes, ...]
) -> Framework:
    """Returns the record of a router's framework, whose `library` module has `LIBRARY` and `routes`."""
    module = f"graphify.frameworks.{name}.library"
    return Framework(
        name,
        languages=("go",),
        packages=packages,
        shared=(*shared, *SERVING, "ServeHTTP", _PASSES_ROUTER),
        types=(f"{module}:LIBRARY",),
        routes=f"{module}:routes",
        words=(*[package.encode() for package in packages], *_WORDS),
        passed_on=passed_on,
    )
