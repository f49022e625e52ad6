"""Applies what each language declares about its modules and tests.

Where a file's `language` is known, give it: the settings may have added the file's suffix.
"""

import re

from graphify.model import paths
from graphify.model.formats import Conventions, Format
from graphify.model.paths import fits as fits
from graphify.registry.formats import all_formats, format_of, optional_format_of
from graphify.registry.frameworks import all_frameworks
from graphify.registry.plugins.active import cached_by_plugins

_NONE = Conventions()
# What projects in any language call their tests and benchmarks, whether or not a runner collects them.
_NAMED_AS_TEST = (
    r"(^|/)(tests?|__tests__|__mocks__|e2e|src/\w+Test|src/testFixtures|[^/]+\.\w*Tests?)/"
    r"|(^|/)test_[^/]*$|[._](test|spec|bench|cy)\.\w+$"
)


@cached_by_plugins
def _usual_suffixes() -> dict[str, str]:
    formats = reversed(all_formats().values())
    return {format.language: format.suffixes[0] for format in formats if format.linker and format.suffixes}


def usual_name(path: str, language: str) -> str:
    """Returns the path with the language's own suffix, if it has none or one from the settings."""
    format = format_of(path)
    if (format and format.language == language) or language not in _usual_suffixes():
        return path
    return (path.rpartition(".")[0] if "." in paths.name(path) else path) + _usual_suffixes()[language]


def conventions_of(path: str, language: str = "") -> Conventions:
    format = _format_read_by(path, language)
    return _with_frameworks(format.name) if format else _NONE


def family_of(path: str, language: str = "") -> str:
    """Returns a name that sources share if they can use each other's definitions, as Java and Kotlin can.

    It is empty for a file that may name code in any language: settings, a template, or one that is unread.
    """
    format = _format_read_by(path, language)
    if format is None or not format.linker or format.conventions.outlined_as:
        return ""
    return format.code or format.framework_language


def _format_read_by(path: str, language: str) -> Format | None:
    format = format_of(usual_name(path, language) if language else path)
    # Of the optional formats, only one that holds a language's code has that language's conventions.
    if format is None and (optional := optional_format_of(path)) and optional.code:
        return optional
    return format


def all_conventions() -> list[Conventions]:
    return list(map(_with_frameworks, all_formats()))


@cached_by_plugins
def _with_frameworks(format_name: str) -> Conventions:
    """Returns a format's conventions, with what the frameworks of its language say of tests."""
    format = all_formats()[format_name]
    tests = format.conventions.tests
    for framework in all_frameworks():
        if framework.tests and format.framework_language in framework.languages:
            tests = tests.joined(framework.tests)
    return (
        format.conventions if tests is format.conventions.tests else format.conventions._replace(tests=tests)
    )


def is_document(path: str, language: str) -> bool:
    format = format_of(usual_name(path, language))
    return format is not None and format.file_type == "document"


def is_test_file(path: str, language: str = "") -> bool:
    """Tells whether the language's test runner collects the file."""
    return fits(usual_name(path, language), conventions_of(path, language).tests.files)


def is_test_setup(path: str) -> bool:
    """Tells whether the file is code that the test runner loads by itself."""
    return fits(path, conventions_of(path).tests.setup)


@cached_by_plugins
def is_test_code(path: str, language: str = "", /) -> bool:
    """Tells whether a file holds tests, or is there only for them."""
    return bool(re.search(_NAMED_AS_TEST, path)) or is_test_file(path, language) or is_test_setup(path)


def is_folder_module(path: str, language: str = "") -> bool:
    """Tells whether a file goes by the name of its folder. A missing file may have no suffix to go by."""
    stem, dot, _ = paths.name(path).partition(".")
    if not dot:
        return any(stem in format.conventions.folder_modules for format in all_formats().values())
    return stem in conventions_of(path, language).folder_modules


def module_parts(path: str, language: str = "") -> list[str]:
    """Returns the dotted name of a file, from the root down."""
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    parts = folders if stem in conventions_of(path, language).folder_modules else [*folders, stem]
    return [piece for part in parts for piece in part.split(".")]
