"""Which format reads which file."""

import re
from functools import cache

from graphify.languages.c.formats import FORMATS as C
from graphify.languages.dotnet.formats import FORMATS as DOTNET
from graphify.languages.gitignore import config_formats as gitignore
from graphify.languages.go.formats import FORMATS as GO
from graphify.languages.java.formats import FORMATS as JAVA
from graphify.languages.javascript.formats import FORMATS as JAVASCRIPT
from graphify.languages.markdown.formats import FORMATS as MARKDOWN
from graphify.languages.python.config_formats import FORMATS as PYTHON_CONFIGS
from graphify.languages.python.formats import FORMATS as PYTHON
from graphify.languages.rust.formats import FORMATS as RUST
from graphify.languages.sql.formats import FORMATS as SQL
from graphify.languages.templates.formats import FORMATS as TEMPLATES
from graphify.model.errors import GraphifyError
from graphify.model.formats import Format
from graphify.model.settings import Extensions

FORMATS = {
    format.name: format
    for formats in (
        PYTHON,
        PYTHON_CONFIGS,
        JAVASCRIPT,
        JAVA,
        GO,
        C,
        RUST,
        DOTNET,
        MARKDOWN,
        SQL,
        TEMPLATES,
        gitignore.FORMATS,
    )
    for format in formats
}
IGNORE_FILES, IGNORE_RULES_KEY = gitignore.NAMES, gitignore.RULES_KEY

_BY_NAME = {name: format for format in FORMATS.values() for name in format.names}
_BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}
OPTIONAL_FORMATS = [format for format in FORMATS.values() if format.optional_paths]


def format_of(path: str, extensions: Extensions = ()) -> Format | None:
    name = path[path.rfind("/") + 1 :]
    by_suffix = _suffixes_with(extensions) if extensions else _BY_SUFFIX
    return _BY_NAME.get(name) or by_suffix.get(name[name.rfind(".") :].lower())


def optional_format_of(path: str, extensions: Extensions = ()) -> Format | None:
    """Returns the format of a file that is read only while the project uses a framework for it."""
    for format in OPTIONAL_FORMATS:
        if re.search(format.optional_paths, path) and not format_of(path, extensions):
            return format
    return None


def possible_format_of(path: str, extensions: Extensions = ()) -> Format | None:
    """Returns the format that a file has if it is read at all."""
    return format_of(path, extensions) or optional_format_of(path, extensions)


@cache
def _suffixes_with(extensions: Extensions) -> dict[str, Format]:
    """The user's suffixes win over ours."""
    sources = {name: format for name, format in FORMATS.items() if format.linker}
    for suffix, name in extensions:
        if name not in sources:
            raise GraphifyError(
                f"the setting extensions maps {suffix} to {name!r}; choose from {', '.join(sorted(sources))}"
            )
    return _BY_SUFFIX | {suffix: sources[name] for suffix, name in extensions}


def is_language_module(module: str) -> bool:
    """Tells whether a module's name lies among those that languages and frameworks are made of."""
    return module.startswith(("graphify.languages.", "graphify.toolkit.", "graphify.frameworks."))
