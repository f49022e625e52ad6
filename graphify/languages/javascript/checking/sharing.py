"""Evaluates an export once for all the files that import it.

Each such answer has a checker of its own, with a full budget and empty caches. So even one that a cycle or a
limit cuts short is the same whichever file asks first. Only plain results are shared: a type holds the
frames of its checker, and is worked out further as it is used.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import types
from graphify.languages.javascript.checking.checker import Checker
from graphify.languages.javascript.resolution.exports import find_export
from graphify.languages.javascript.resolution.records import Export
from graphify.languages.javascript.terms import Member, Ref, Term
from graphify.model.lookup import Lookup

_Item = TypeVar("_Item")


def answer(
    checker: Checker, question: Callable[[Checker, Term], Sequence[_Item]], term: Term
) -> Sequence[_Item]:
    """Returns `question(checker, term)` for a term of the file that is being linked, on a full budget."""
    export = _export_named(checker, term)
    if export is None:
        checker.budget.refill()
        return question(checker, term)
    nothing: Sequence[_Item] = ()
    return checker.lookup.memo(
        _answer_afresh, question, export.path, export.key, checker.for_props, fallback=nothing
    )


def _export_named(checker: Checker, term: Term) -> Export | None:
    """Returns the export of a project's module that a term is just another name for."""
    if type(term) is Ref:
        symbol = checker.symbol(checker.path, term.key)
        if symbol is None or symbol.role != terms.IMPORT or symbol.has_statics:
            return None
        term = symbol.value
    if type(term) is not Member or type(term.owner) is not terms.Import:
        return None
    module = checker.module(term.owner, checker.home)
    if type(module) is not types.Module:
        return None
    export = find_export(checker.lookup, module.path, term.name)
    return export if export.state == "found" else None


def _answer_afresh(
    lookup: Lookup, question: Callable[[Checker, Term], Sequence[_Item]], path: str, key: str, for_props: bool
) -> Sequence[_Item]:
    checker = Checker(lookup, "", {}, for_props)
    checker.home = checker.frame(path)
    found = question(checker, Ref(key))
    checker.close()
    return found
