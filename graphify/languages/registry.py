"""Which format reads which file."""

from graphify.languages.dotnet.formats import FORMATS as DOTNET
from graphify.languages.java.formats import FORMATS as JAVA
from graphify.languages.javascript.formats import FORMATS as JAVASCRIPT
from graphify.languages.markdown.formats import FORMATS as MARKDOWN
from graphify.languages.python.formats import FORMATS as PYTHON
from graphify.model.formats import Format

FORMATS = {format.name: format for format in (*PYTHON, *JAVASCRIPT, *JAVA, *DOTNET, *MARKDOWN)}

_BY_NAME = {name: format for format in FORMATS.values() for name in format.names}
_BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}


def format_of(path: str) -> Format | None:
    name = path[path.rfind("/") + 1 :]
    return _BY_NAME.get(name) or _BY_SUFFIX.get(name[name.rfind(".") :].lower())
