"""How a language or a framework tells the queries what its tests are."""

from typing import Any, NamedTuple

_PATTERNS = ("attributes", "attribute_types", "functions", "classes", "bases", "not_tests")


class Launcher(NamedTuple):
    """A script with which a project runs its tests, unless settings say otherwise: Django's `manage.py`."""

    # Its name in `SuiteConventions.runners`.
    runner: str
    # The script's file name. The project is the folder that holds it.
    script: str
    # `(codebase, path) -> bool`: whether it collects a file that `SuiteConventions.files` does not name.
    collects: str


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
    # Any `launchers` follow as further arguments.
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
    launchers: tuple[Launcher, ...] = ()

    def joined(self, other: "SuiteConventions") -> "SuiteConventions":
        """Returns these with a framework's. Lists and patterns add up, and of the rest the first holds."""
        changes: dict[str, Any] = {}
        for field, default in self._field_defaults.items():
            own, added = getattr(self, field), getattr(other, field)
            if own == default or isinstance(own, tuple):
                changes[field] = added if own == default else own + added
            elif added and field in _PATTERNS:
                changes[field] = f"{own}|{added}"
        return self._replace(**changes)
