"""Pydantic: what runs when a model is validated or serialised, as FastAPI does for a route."""

from graphify.model.frameworks import Framework

FRAMEWORK = Framework(
    "pydantic",
    languages=("python",),
    packages=("pydantic", "pydantic_settings", "sqlmodel"),
    linkers=(f"{__name__}.models:link",),
)
