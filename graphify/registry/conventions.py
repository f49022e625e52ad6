"""Applies what each language declares about its modules and tests.

Where a file's `language` is known, give it: the settings may have added the file's suffix.
"""

import re

from graphify.model import paths
from graphify.model.formats import Conventions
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
    """The path with the language's own suffix, in place of none or of one that the settings added."""
    format = format_of(path)
    if (format and format.language == language) or language not in _usual_suffixes():
        return path
    return (path.rpartition(".")[0] if "." in paths.name(path) else path) + _usual_suffixes()[language]


def conventions_of(path: str, language: str = "") -> Conventions:
    format = format_of(usual_name(path, language) if language else path)
    # Of the optional formats, only one that holds a language's code has that language's conventions.
    if format is None and (optional := optional_format_of(path)) and optional.code:
        format = optional
    return _with_frameworks(format.name) if format else _NONE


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
    """Whether the language's runner collects it."""
    return fits(usual_name(path, language), conventions_of(path, language).tests.files)


def is_test_setup(path: str) -> bool:
    """Whether it is code that the runner loads by itself."""
    return fits(path, conventions_of(path).tests.setup)


def is_test_code(path: str, language: str = "") -> bool:
    """Tests, and all that is there only for them."""
    return bool(re.search(_NAMED_AS_TEST, path)) or is_test_file(path, language) or is_test_setup(path)


def is_folder_module(path: str, language: str = "") -> bool:
    """Whether it goes by the name of its folder. An import of a missing file may have no suffix to go by."""
    stem, dot, _ = paths.name(path).partition(".")
    if not dot:
        return any(stem in format.conventions.folder_modules for format in all_formats().values())
    return stem in conventions_of(path, language).folder_modules


def module_parts(path: str, language: str = "") -> list[str]:
    """The dotted name of a file, from the root down."""
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    parts = folders if stem in conventions_of(path, language).folder_modules else [*folders, stem]
    return [piece for part in parts for piece in part.split(".")]
