"""FastAPI and Starlette: routes, dependencies, handlers and the test client."""

from graphify.model.frameworks import Framework

METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
ROUTE_DECORATORS = (*METHODS, "api_route", "route", "websocket", "websocket_route")
# These take a path and a handler.
ROUTE_ADDERS = ("add_api_route", "add_route", "add_api_websocket_route", "add_websocket_route")
ROUTE_CLASSES = ("Route", "APIRoute", "WebSocketRoute", "APIWebSocketRoute")
APPLICATIONS = ("FastAPI", "Starlette")
ROUTERS = (*APPLICATIONS, "APIRouter", "Router", "Mount", "Host")
MARKERS = ("Depends", "Security")

FRAMEWORK = Framework(
    "fastapi",
    languages=("python",),
    packages=("fastapi", "starlette"),
    literals=("url_for", "url_path_for", "TestClient"),
    shared=(
        *(f"@{name}" for name in (*ROUTE_DECORATORS, "middleware", "exception_handler")),
        *(f"{name}()" for name in ROUTE_DECORATORS),
        *ROUTE_ADDERS,
        *ROUTE_CLASSES,
        *ROUTERS,
        *MARKERS,
        *("include_router", "mount", "add_middleware", "add_exception_handler"),
    ),
    types=(f"{__name__}.types:TYPES",),
    linkers=(f"{__name__}.dependencies:link", f"{__name__}.handlers:link", f"{__name__}.requests:link"),
    routes=f"{__name__}.routes:routes",
)
