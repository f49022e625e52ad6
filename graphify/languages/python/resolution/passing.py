"""Works out what other files pass for a parameter. `extraction.passing` says which of their calls count."""

from graphify.languages.python import records
from graphify.languages.python.resolution import calls, entries, evaluation, outside
from graphify.languages.python.resolution.combining import collected, union
from graphify.languages.python.resolution.values import Function, Parameter, Values
from graphify.languages.python.suites import is_test_code
from graphify.languages.python.terms import Call
from graphify.model.cuts import note_cut
from graphify.model.lookup import Lookup

_MAX_FILES = 64
_NO_CALLS: tuple[tuple[Function, Call], ...] = ()


def callers(lookup: Lookup, path: str, function: str, prefix: str = "") -> list[tuple[str, Function, Call]]:
    """Returns the calls of a function in the other files, apart from tests, each after its file.

    With `@` for the prefix, these are the uses of the function as a decorator.
    """
    owner, _, name = function.rpartition(".")
    # A constructor is called by the name of its class, and a closure as the result of the function around it.
    if name in ("__init__", "__new__") or (prefix and not lookup.entry(path, function, entries.TERM)):
        name = owner.rpartition(".")[2]
    elif name.startswith("_"):
        # Other files seldom call what is private, and never a special method by its name.
        return []
    files = lookup.declarers(records.PASSES + prefix + name)
    if len(files) > _MAX_FILES:
        note_cut("python: files that pass arguments to one name")
        return []
    return [
        (other, reached, call)
        for other in files
        if other != path and not is_test_code(other)
        for reached, call in lookup.memo(_calls_named, other, prefix + name, fallback=_NO_CALLS)
        if reached.name == function and reached.path == path
    ]


def _calls_named(lookup: Lookup, path: str, name: str) -> tuple[tuple[Function, Call], ...]:
    frame = evaluation.Frame(lookup, path)
    found: list[tuple[Function, Call]] = []
    for call in lookup.entry(path, records.PASSED + name, entries.TERMS) or ():
        if type(call) is Call:
            run = union([calls.definitions_run(lookup, callee) for callee in frame.values(call.callee)])
            found += [(function, call) for function in run if type(function) is Function]
    return tuple(found)


def arguments(
    lookup: Lookup, given: list[tuple[str, Function, Call]], positional: tuple[str, ...], name: str
) -> Values:
    """Returns what the calls that `callers` found pass for the parameter `name`."""
    found: list[Values] = []
    for path, function, call in given:
        term = calls.argument(function, positional, call, name)
        for value in collected(evaluation.Frame(lookup, path).values(term), path):
            is_passed_on = type(value) is Parameter
            found.append(lookup.memo(_passed_on, value, fallback=()) if is_passed_on else (value,))
    return union(found)


def _passed_on(lookup: Lookup, parameter: Parameter) -> Values:
    positional = lookup.entry(parameter.path, records.PARAMETERS + parameter.function, entries.NAMES) or ()
    if found := outside.passed_on(lookup, parameter, positional):
        return found
    given = callers(lookup, parameter.path, parameter.function)
    return arguments(lookup, given, tuple(positional), parameter.name)
