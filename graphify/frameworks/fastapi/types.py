"""What FastAPI's functions return."""

from graphify.languages.python.resolution.outside import Types

TYPES = Types()
