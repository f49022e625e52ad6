"""Applies what each language declares about its modules and tests."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from graphify.languages.registry import format_of
from graphify.model import paths
from graphify.model.formats import Conventions

_NONE = Conventions()


def conventions_of(path: str) -> Conventions:
    format = format_of(path)
    return format.conventions if format else _NONE


def fits(path: str, globs: Iterable[str]) -> bool:
    """A glob with a slash is tried on the end of the path, and one without on the file's name."""
    name = paths.name(path)
    return any(
        fnmatchcase(f"/{path}", f"*/{glob}") if "/" in glob else fnmatchcase(name, glob) for glob in globs
    )


def is_test_file(path: str) -> bool:
    return fits(path, conventions_of(path).test_files)


def module_parts(path: str) -> list[str]:
    """The dotted name of a file, from the root down."""
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    parts = folders if stem in conventions_of(path).folder_modules else [*folders, stem]
    return [piece for part in parts for piece in part.split(".")]
