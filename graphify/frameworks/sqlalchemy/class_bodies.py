"""Reads what the body of a class says of a member, apart from what its methods later assign."""

from graphify.languages.python import records
from graphify.languages.python.reading.expressions import expression_of
from graphify.languages.python.resolution import entries, members
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import Class, Function, Variable
from graphify.languages.python.terms import (
    Attribute,
    Declared,
    Either,
    Grown,
    Imported,
    Name,
    Starred,
    Subscript,
    Term,
)
from graphify.model.code import UNKNOWN, Expression, Symbol
from graphify.model.lookup import Lookup


def owner_of(member: Symbol) -> Symbol:
    return Symbol("class", member.path, member.name.rpartition(".")[0])


def own_member(lookup: Lookup, of: Symbol, name: str) -> Symbol | None:
    """Returns a variable or method in the class's own body."""
    for found in members.own_member(lookup, Class(of.path, of.name), name) or ():
        if type(found) is Function:
            return Symbol("function", found.path, found.name)
        if type(found) is Variable and found.has_node:
            return Symbol("variable", found.path, found.name)
    return None


def own_members(lookup: Lookup, of: Symbol) -> list[Symbol]:
    return [
        found for name in lookup.code("python").member_names(of) if (found := own_member(lookup, of, name))
    ]


def value_of(lookup: Lookup, member: Symbol) -> Expression:
    """Returns what a variable is given where it is declared, or what a `declared_attr` method returns."""
    path, owner = member.path, owner_of(member)
    decorators = lookup.entry(path, records.DECORATORS + member.name, entries.TERMS) or ()
    if any("declared_attr" in names_in(one) for one in decorators):
        return lookup.code("python").member(owner, member.label)
    term = lookup.entry(path, records.LITERAL + member.name, entries.TERM)
    term = term or lookup.entry(path, records.VALUE + member.name, entries.TERM)
    term = term.value if type(term) is Declared else term
    term = term.container if type(term) is Grown else term
    term = term.options[0] if type(term) is Either else term
    return expression_of(Frame(lookup, path, owner.name), term) if term else UNKNOWN


def annotation_of(lookup: Lookup, member: Symbol) -> Term:
    """Returns the declared type of a variable, or of a method's result."""
    if member.kind == "function":
        overloads = lookup.entry(member.path, records.RETURNS + member.name, entries.RETURNS)
        term = overloads[0].value if overloads else None
    else:
        term = lookup.entry(member.path, records.VALUE + member.name, entries.TERM)
    return term.annotation if type(term) is Declared else None


def names_in(annotation: Term) -> list[str]:
    """Returns the names that an annotation is written with, from left to right."""
    if type(annotation) is Subscript:
        return [name for part in (annotation.owner, *annotation.indices) for name in names_in(part)]
    if isinstance(annotation, (Name, Imported, Starred, Attribute)):
        return [annotation.name]
    return [name for part in getattr(annotation, "options", ()) for name in names_in(part)]
