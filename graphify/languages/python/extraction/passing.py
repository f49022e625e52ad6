"""Finds the calls by which a file may hand a function or an instance to the code of another file.

To keep interfaces small, these are the only calls that count, and none in a test does:

- a call of something imported, such as `send(order)` or `mail.Sender(self)`;
- a call of any method with a function that is named outright, such as `self.bus.on(self.update)`.
"""

import re

from graphify.languages.python.extraction.walker import PythonWalker
from graphify.languages.python.standard import MODULES
from graphify.languages.python.terms import (
    Argument,
    Attribute,
    Call,
    Constant,
    Declared,
    Defined,
    Display,
    Either,
    Imported,
    Name,
    Receiver,
    Term,
    Text,
)

_IN_TEST = re.compile(r"\.(?:test|Test|setUp)|Tests?(?:Case)?\b")
_LITERALS = (type(None), Text, Constant)
_LOCAL = frozenset((int, *_LITERALS))


def passing_calls(walker: PythonWalker) -> dict[str, list[Call]]:
    """Returns those calls by the name that they call, which for a decorator has an `@` before it."""
    finder, slots = _Finder(walker), walker.body.slots
    source, is_test = "", False
    for site in walker.body.sites:
        if site.source != source:
            source, is_test = site.source, _IN_TEST.search("." + site.source) is not None
        if not is_test and type(call := slots[site.slot]) is Call and (call.positional or call.keywords):
            callee = call.callee
            if type(callee) is not Name or callee.name in walker.module.bindings:
                finder.add(call, callee, call.place is not None and call.place.is_decorator)
    for slot in walker.body.implied_calls:
        if type(call := slots[slot]) is Call:
            factory = walker.slots.open(call.callee)
            finder.add(call, factory.callee if type(factory) is Call else call.callee, type(factory) is Call)
    return finder.found


def passed_on(term: Term) -> list[Argument]:
    """Returns the parameters that a detached call passes on as they are."""
    if type(term) is Call:
        return [
            one for given in (*term.positional, *dict(term.keywords).values()) for one in passed_on(given)
        ]
    if type(term) is Either:
        return [one for option in term.options for one in passed_on(option)]
    return [term] if type(term) is Argument else passed_on(term.value) if type(term) is Declared else []


class _Finder:
    def __init__(self, walker: PythonWalker) -> None:
        self.found: dict[str, list[Call]] = {}
        self._walker = walker
        # The term that each name of the module is first bound to.
        self._globals = {name: bound[0].term for name, bound in walker.module.bindings.items()}

    def add(self, call: Call, callee: Term, is_decorator: bool) -> None:
        name, root = "", callee
        if type(callee) is Attribute:
            name, root = callee.name, callee.owner
        if type(root) is Name:
            root = self._globals.get(root.name)
        if type(root) is Imported:
            if root.module.partition(".")[0] in MODULES:
                return
            name, is_wanted = name or root.name, self._may_be_object
        elif (
            name and root is not None and (call.keywords or not _LOCAL.issuperset(map(type, call.positional)))
        ):
            is_wanted = self._is_function
        else:
            return
        if any(map(is_wanted, call.positional)) or any(is_wanted(term) for _, term in call.keywords):
            self.found.setdefault("@" * is_decorator + name, []).append(call)

    def _may_be_object(self, term: Term) -> bool:
        if type(term) is int:
            term = self._walker.body.slots[term]
        if type(term) is Display:
            return any(type(item) not in _LITERALS for item in term.items)
        return type(term) not in _LITERALS and (type(term) is not Name or term.name in self._globals)

    def _is_function(self, term: Term) -> bool:
        if type(term) is Name:
            term = self._globals.get(term.name)
            if type(term) is Imported:
                return term.name.islower() and term.module.partition(".")[0] not in MODULES
        elif type(term) is Attribute and type(term.owner) is Receiver:
            term = self._walker.classes[term.owner.owner].flow.get(term.name)
        return type(term) is Defined and term.role not in ("class", "property")
