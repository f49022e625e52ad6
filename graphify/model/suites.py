"""How a language tells the queries what its tests are."""

from typing import NamedTuple


class SuiteConventions(NamedTuple):
    """What the test runners of a language collect. Globs and patterns are as in `Conventions`."""

    files: tuple[str, ...] = ()
    # The ids of what makes a test file of any file that refers to it, as Rust's `#[test]` does.
    marks: tuple[str, ...] = ()
    # The annotations that make a test of a method or class: a pattern for the last part of their names.
    attributes: str = ""
    # A pattern for the signature of a type that is itself an annotation, and may stand for one of those.
    attribute_types: str = ""
    # `(codebase, sources, tests) -> Discovery`, given the language's files and those that look like tests.
    discovery: str = ""
    # For each name that `--runner` takes: `(codebase, discovery, wanted) -> Iterable[Command]`.
    runners: tuple[tuple[str, str], ...] = ()
    # Files, of any format, that bear on every test in or below their folder.
    setup: tuple[str, ...] = ()
    # The callables in a test file that can be run one by one. Where there are none, files are run whole.
    functions: str = ""
    # The classes whose test functions the runner collects: by their own label, or by the id of a base.
    classes: str = ""
    bases: str = ""
    # The ids of what marks a callable as no test, whatever its name.
    not_tests: str = ""
    # `(codebase, path, setup) -> dict[str, bool]`: the definitions that the code declares tests, or not.
    switches: str = ""
    # How the runner names one test, from `{file}`, `{folder}`, `{label}` and `{names}`.
    id: str = "{file}::{names}"
    # Joins the labels of the classes around a test, and its own, into `{names}`.
    separator: str = "::"
