"""How a language tells the queries what its tests are."""

from typing import NamedTuple


class Discovery(NamedTuple):
    """Where a test runner's own settings tell it to look. What is empty is not set."""

    # In place of `SuiteConventions.files`.
    files: tuple[str, ...] = ()
    # Globs from the root: the files and folders that it searches.
    places: tuple[str, ...] = ()


class SuiteConventions(NamedTuple):
    """What the test runners of a language collect. Globs and patterns are as in `Conventions`."""

    files: tuple[str, ...] = ()
    # The ids of what makes a test file of any file that refers to it, as Rust's `#[test]` does.
    marks: tuple[str, ...] = ()
    # `(start: str, read: (path) -> bytes | None) -> Discovery`, for a run from the folder `start`.
    discovery: str = ""
    # Files, of any format, that bear on every test in or below their folder.
    setup: tuple[str, ...] = ()
    # The callables in a test file that can be run one by one. Where there are none, files are run whole.
    functions: str = ""
    # The classes whose test functions the runner collects: by their own label, or by the id of a base.
    classes: str = ""
    bases: str = ""
    # The ids of what marks a callable as no test, whatever its name.
    not_tests: str = ""
    # How the runner names one test, from `{file}`, `{folder}`, `{label}` and `{names}`.
    id: str = "{file}::{names}"
    # Joins the labels of the classes around a test, and its own, into `{names}`.
    separator: str = "::"
