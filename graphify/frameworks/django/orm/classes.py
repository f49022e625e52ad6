"""Questions about a Python class that never ask a framework, so that answering one cannot come back here."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from graphify.languages.python import records
from graphify.languages.python.reading.expressions import classes_of, expression_of, symbols_of
from graphify.languages.python.resolution import entries, members
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import (
    Class,
    External,
    ExternalInstance,
    Instance,
    Value,
    Values,
)
from graphify.languages.python.terms import Call, Declared, Either, Grown
from graphify.model import ids
from graphify.model.code import UNKNOWN, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup


class Option(NamedTuple):
    """A variable of a class in the file that is being linked."""

    name: str
    id: str
    line: int
    value: Expression


def symbol(of: Class | Instance) -> Symbol:
    own = of.of if isinstance(of, Instance) else of
    return Symbol("class", own.path, own.name)


def class_value(of: Symbol) -> Value:
    return Class(of.path, of.name) if of.path else External(of.name)


def instances(classes: Iterable[Symbol]) -> Values:
    return tuple(
        [Instance(Class(of.path, of.name)) if of.path else ExternalInstance(of.name) for of in classes]
    )


def lineage(lookup: Lookup, of: Symbol) -> list[Symbol]:
    """Returns a class and its ancestors, in the order that members are looked for."""
    return lookup.memo(_lineage, of, fallback=[of]) if of.kind == "class" else [of]


def _lineage(lookup: Lookup, of: Symbol) -> list[Symbol]:
    return classes_of(members.mro(lookup, Class(of.path, of.name)))


def outside_bases(lookup: Lookup, of: Symbol) -> list[str]:
    """Returns the dotted names of a class's outside bases. That of a base which is not resolved is empty."""
    if of.kind != "class":
        return [of.name] if of.kind == "outside" else []
    return [one.name for one in members.mro(lookup, Class(of.path, of.name)) if type(one) is ExternalInstance]


def own_member(lookup: Lookup, of: Symbol, name: str) -> Symbol | None:
    """Returns what the body of the class itself binds a name to."""
    found = members.own_member(lookup, Class(of.path, of.name), name) if of.kind == "class" else None
    return next((one for one in symbols_of(found) if one.kind != "field"), None) if found else None


def member(lookup: Lookup, of: Symbol, name: str) -> Symbol | None:
    """Returns what the body of the class, or of the nearest ancestor that has it, binds a name to."""
    for one in lineage(lookup, of):
        if found := own_member(lookup, one, name):
            return found
    return None


def value(lookup: Lookup, of: Symbol | None, name: str) -> Expression:
    """Returns the value that the body of the class, or of an ancestor, assigns to a name."""
    for one in lineage(lookup, of) if of else ():
        if own_member(lookup, one, name):
            return lookup.code("python").member(one, name)
    return UNKNOWN


def made_by(lookup: Lookup, variable: Symbol) -> Sequence[Invocation]:
    """Returns the call that a class's body assigns to a variable, followed by those that it returns.

    What methods assign to the variable is left out, since evaluating that would ask for the model's fields.
    """
    term = lookup.entry(variable.path, records.LITERAL + variable.name, entries.TERM)
    while isinstance(term, (Declared, Grown, Either)):
        if isinstance(term, Either):
            term = term.options[0]
        else:
            term = term.value if isinstance(term, Declared) else term.container
    return expression_of(Frame(lookup, variable.path), term).invocations() if type(term) is Call else ()


def calls_of(lookup: Lookup, of: Symbol, name: str) -> Sequence[Invocation]:
    """Is like `made_by`, for a member that a class may inherit."""
    found = member(lookup, of, name)
    return made_by(lookup, found) if found and found.kind == "variable" else ()


def member_names(lookup: Lookup, of: Symbol) -> list[str]:
    """Returns the names that a class and its ancestors in the project declare."""
    code = lookup.code("python")
    return list(
        dict.fromkeys([name for one in lineage(lookup, of) if one.path for name in code.member_names(one)])
    )


def subclasses_in(lookup: Lookup, path: str) -> list[Symbol]:
    """Returns the classes of a file that have a base. Any new name changes this, so ask from a table."""
    return [Symbol("class", path, key[1:]) for key in lookup.keys(path) if key.startswith(records.BASES)]


def enclosing(path: str, holder: str) -> Symbol:
    """Returns the class that a method or a class variable would belong to."""
    return Symbol("class", path, holder.rpartition(".")[0])


def is_assigned(lookup: Lookup, of: Symbol, name: str) -> bool:
    """Tells whether a class has a member of that name, be it one that only its methods assign."""
    return bool(members.member(lookup, Class(of.path, of.name), name))


def options(file: SourceFile, owner: Symbol | None, names: Iterable[str]) -> Iterator[Option]:
    """Yields those of the named variables that a class of the file sets itself."""
    lines = file.lines_of(owner) if owner and owner.path == file.path else {}
    for name in [name for name in names if name in lines]:
        if owner and (variable := own_member(file.lookup, owner, name)) and variable.kind == "variable":
            yield Option(
                name, ids.symbol_id(file.path, variable.name), lines[name], file.code.member(owner, name)
            )


def methods(lookup: Lookup, owners: Iterable[Symbol], names: Sequence[str]) -> list[Symbol]:
    """Returns each of the named methods that one of the classes has in the project."""
    found = [member(lookup, owner, name) for owner in owners for name in names]
    return [one for one in found if one and one.kind == "function"]


def link_calls(links: Links, source: str, line: int, called: Iterable[Symbol]) -> None:
    for target in [target for one in called for target in one.targets if target.id != source]:
        links.add(source, target, "calls", line, inferred=True)
