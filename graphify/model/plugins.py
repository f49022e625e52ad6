"""How a package that is no part of graphify adds languages and frameworks."""

from typing import NamedTuple

from graphify.model.formats import Format
from graphify.model.frameworks import Framework

# The version of what `graphify.plugin` exports. It rises only if a plug-in could break.
API_VERSION = 1
ENTRY_POINT_GROUP = "graphify.plugins"


class Plugin(NamedTuple):
    """What an entry point names."""

    # The `API_VERSION` that it was written for, as a number of its own.
    api: int
    formats: tuple[Format, ...] = ()
    frameworks: tuple[Framework, ...] = ()

    def reads(self, language: str) -> bool:
        """Tells whether it may bear on the facts of a language's files."""
        has_format = any(format.language == language for format in self.formats)
        return has_format or any(language in framework.languages for framework in self.frameworks)
