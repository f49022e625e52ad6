"""Which format reads which file."""

import re
from collections.abc import Callable
from importlib.machinery import PathFinder

from graphify.languages.c.formats import FORMATS as C
from graphify.languages.dotnet.formats import FORMATS as DOTNET
from graphify.languages.gitignore import config_formats as gitignore
from graphify.languages.go.formats import FORMATS as GO
from graphify.languages.javascript.formats import FORMATS as JAVASCRIPT
from graphify.languages.jvm.formats import FORMATS as JVM
from graphify.languages.markdown.formats import FORMATS as MARKDOWN
from graphify.languages.outlines.formats import FORMATS as OUTLINES
from graphify.languages.php.formats import FORMATS as PHP
from graphify.languages.prisma.formats import FORMATS as PRISMA
from graphify.languages.protobuf.formats import FORMATS as PROTOBUF
from graphify.languages.python.config_formats import FORMATS as PYTHON_CONFIGS
from graphify.languages.python.formats import FORMATS as PYTHON
from graphify.languages.ruby.formats import FORMATS as RUBY
from graphify.languages.rust.formats import FORMATS as RUST
from graphify.languages.shell.formats import FORMATS as SHELL
from graphify.languages.sql.formats import FORMATS as SQL
from graphify.languages.templates.formats import FORMATS as TEMPLATES
from graphify.model.errors import GraphifyError
from graphify.model.formats import Format
from graphify.model.settings import Extensions
from graphify.registry.plugins.active import cached_by_plugins, in_use, is_plugin_module

_Tables = tuple[dict[str, Format], dict[str, Format | None]]

# Our own formats, whether or not their parsers are installed.
KNOWN_FORMATS = [
    format
    for formats in (
        PYTHON,
        PYTHON_CONFIGS,
        JAVASCRIPT,
        JVM,
        GO,
        C,
        RUST,
        RUBY,
        PHP,
        DOTNET,
        MARKDOWN,
        SHELL,
        SQL,
        PRISMA,
        PROTOBUF,
        TEMPLATES,
        OUTLINES,
        gitignore.FORMATS,
    )
    for format in formats
]


def _is_installed(package: str) -> bool:
    """Looks for a package without importing it. A folder that an uninstall left behind has no origin."""
    found = PathFinder.find_spec(package)
    return bool(found and found.origin)


# Those that can be read. `all_formats` adds those of plug-ins.
FORMATS = {one.name: one for one in KNOWN_FORMATS if not one.extra or all(map(_is_installed, one.parsers))}
# Those whose extra is not installed.
MISSING_FORMATS = [one for one in KNOWN_FORMATS if one.name not in FORMATS]
_SCRIPT_FORMAT = next(format for format in FORMATS.values() if format.shebang)
IGNORE_FILES, IGNORE_RULES_KEY = gitignore.NAMES, gitignore.RULES_KEY


@cached_by_plugins
def all_formats() -> dict[str, Format]:
    """Returns our formats and those of the plug-ins in use, by name."""
    added = {format.name: format for loaded in in_use() for format in loaded.plugin.formats}
    # A plug-in that reads a language takes the place of our outline of it.
    theirs = {format.language for format in added.values()}
    ours = (one for one in FORMATS.values() if not (one.conventions.outlined_as and one.language in theirs))
    return {format.name: format for format in ours} | added


@cached_by_plugins
def optional_formats() -> list[Format]:
    return [format for format in all_formats().values() if format.optional_paths]


@cached_by_plugins
def formats_taking_from(name: str) -> list[tuple[Format, str]]:
    """Returns the formats that may read a file in place of this one, each with its test of the content."""
    takers = ((one, one.takes_from) for one in all_formats().values() if one.takes_from)
    return [(one, test) for one, (other, test) in takers if other == name]


def format_of(path: str, extensions: Extensions = ()) -> Format | None:
    name = path[path.rfind("/") + 1 :]
    by_name, by_suffix = _tables(extensions) if extensions or in_use() else _OWN_TABLES
    dot = name.rfind(".")
    # A double suffix, such as `.min.js`, wins over its last part.
    if (earlier := name.rfind(".", 0, dot)) > 0 and (double := name[earlier:].lower()) in by_suffix:
        return by_suffix[double]
    return by_name.get(name) or by_suffix.get(name[dot:].lower())


def optional_format_of(path: str, extensions: Extensions = ()) -> Format | None:
    """Returns the format of a file that is read only while the project uses a framework for it."""
    for format in optional_formats():
        if re.search(format.optional_paths, path) and not format_of(path, extensions):
            return format
    return None


def possible_format_of(path: str, extensions: Extensions = ()) -> Format | None:
    """Returns the format that a file has if it is read at all."""
    return format_of(path, extensions) or optional_format_of(path, extensions) or script_format_of(path)


def script_format_of(path: str) -> Format | None:
    """Returns the format that a file with no suffix has if its first line fits that format's `shebang`."""
    if "." in path[path.rfind("/") + 1 :] or format_of(path) or optional_format_of(path):
        return None
    return _SCRIPT_FORMAT


def is_no_script(path: str, read: Callable[[], bytes]) -> bool:
    """Tells whether a file has a `script_format_of`, and its first line rules that out."""
    format = script_format_of(path)
    return format is not None and not re.match(format.shebang, read())


@cached_by_plugins
def _tables(extensions: Extensions) -> _Tables:
    return _tables_of(all_formats(), extensions)


def _tables_of(formats: dict[str, Format], extensions: Extensions) -> _Tables:
    """Maps whole names, and then suffixes, to formats. The user's suffixes win over ours."""
    sources = {name: format for name, format in formats.items() if format.linker}
    missing = {format.name for format in MISSING_FORMATS} - sources.keys()
    extensions = tuple([(suffix, name) for suffix, name in extensions if name not in missing])
    for suffix, name in extensions:
        if name not in sources:
            raise GraphifyError(
                f"the setting extensions maps {suffix} to {name!r}; choose from {', '.join(sorted(sources))}"
            )
    by_name = {name: format for format in formats.values() for name in format.names}
    by_suffix: dict[str, Format | None] = {
        **{suffix: None for format in formats.values() for suffix in format.except_suffixes},
        **{suffix: format for format in formats.values() for suffix in format.suffixes},
    }
    return by_name, by_suffix | {suffix: sources[name] for suffix, name in extensions}


_OWN_TABLES = _tables_of(FORMATS, ())


def is_language_module(module: str) -> bool:
    """Tells whether a module's name lies among those that languages and frameworks are made of."""
    is_ours = module.startswith(("graphify.languages.", "graphify.toolkit.", "graphify.frameworks."))
    return is_ours or is_plugin_module(module)
