"""requests and httpx: their calls to the project's own routes."""

from graphify.model.frameworks import Framework

FRAMEWORK = Framework(
    "http_clients",
    languages=("python",),
    packages=("requests", "httpx"),
    literals=("Client", "AsyncClient"),
    types=(f"{__name__}.types:TYPES",),
    linkers=(f"{__name__}.requests:link",),
)
