"""FastAPI: routes under the prefixes of their routers, and the test client."""

from graphify.model.frameworks import Framework

METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")

FRAMEWORK = Framework(
    "fastapi",
    languages=("python",),
    packages=("fastapi",),
    literals=("APIRouter", "FastAPI"),
    shared=("include_router", *(f"@{method}" for method in METHODS)),
    types=(f"{__name__}.types:TYPES",),
    linkers=(f"{__name__}.client:link",),
    routes=f"{__name__}.routes:routes",
)
