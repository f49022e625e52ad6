"""What Express, Fastify, Hono and NestJS have in common.

This module is imported at every start, so it holds only what their `Framework` records need.
"""

METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "all")
# In `Framework.shared`, this asks for the calls that pass on a router, as `addRoutes(app)` does.
PASSES_ROUTER = (
    r"\(\s*+(?:[\w$.]{1,60}+\s*+,\s*+){0,3}"
    r"[\w$.]{3,70}+(?i:(?<=app|api)|(?<=router|routes|server)|(?<=fastify)|(?<=instance)|(?<=application))"
    r"\s*+[,)]"
)
# And this for those that take the path from a table, as `app[route.method](route.path, ...)` does.
PASSES_PATH = r"\(\s*+(?:[\w$]{1,60}+\.)?(?:path|route|url)\s*+,"
# A file that registers something on a router, or passes one on, has one of these if it names no library.
WORDS = (b"app.", b"router.", b"server.", b"app)", b"router)", b"server)", b"(app,", b"(router,")
