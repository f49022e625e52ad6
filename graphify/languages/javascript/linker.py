"""Turns the body of one script into edges and call sites."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.msgpack import Decoder

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import sharing, targets, types
from graphify.languages.javascript.checking.checker import Checker
from graphify.languages.javascript.checking.props import required_props
from graphify.languages.javascript.imports import link_auto_imports, link_dependency
from graphify.languages.javascript.resolution.file_sets import link_file_set
from graphify.languages.javascript.terms import Member, Ref
from graphify.model import ids
from graphify.model.code import SourceFile
from graphify.model.links import CallSite, Links, Omission
from graphify.model.lookup import Lookup

_BODY = Decoder(terms.Body)

# A symbol's key, or that and the name of a member.
_Spelling = str | tuple[str, str]


class _Callees(Struct):
    targets: list[ids.Target]
    inferred: bool


_NO_CALLEES = _Callees([], inferred=False)


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> SourceFile | None:
    if not body:
        return None
    facts = _BODY.decode(body)
    checker = Checker(lookup, path, facts.symbols)
    for dependency in facts.dependencies:
        link_dependency(checker, dependency, links)
    for wanted in facts.file_sets:
        link_file_set(lookup, path, wanted, links)
    sources = ids.SymbolIds(path)
    _link_sites(checker, facts, sources, links)
    _link_uses(checker, facts.uses, sources, links)
    link_auto_imports(checker, facts, links)
    if facts.markup:
        from graphify.languages.javascript.components.link import link_template

        link_template(checker, facts.markup, links)
    _note_missing_props(lookup, path, facts, links)
    if not any(one.linkers or one.routes for one in lookup.frameworks("javascript")):
        checker.close()
        return None
    from graphify.languages.javascript.reading import ScriptFile

    return ScriptFile(checker, facts, links)


def _spelling(term: terms.Term) -> _Spelling | None:
    """Returns a cache key for `name` or `name.member`, since a file repeats most of them many times."""
    if type(term) is Ref:
        return term.key
    if type(term) is Member and type(term.owner) is Ref:
        return term.owner.key, term.name
    return None


def _link_sites(checker: Checker, facts: terms.Body, sources: ids.SymbolIds, links: Links) -> None:
    known: dict[_Spelling | None, _Callees] = {}
    # Undeclared globals and the results of calling them lead nowhere, as in `expect(a).toBe(b)`.
    undeclared: set[str] = set()
    for site in facts.sites:
        call = facts.symbols[site.call].value
        assert type(call) is terms.Call
        callee = call.callee
        head = callee.owner if type(callee) is Member else callee
        if type(head) is Ref and head.key in undeclared:
            undeclared.add(site.call)
            found = _NO_CALLEES
        elif (spelling := _spelling(callee)) is not None and spelling in known:
            found = known[spelling]
        else:
            found = known[spelling] = _callees(checker, callee)
            if type(spelling) is str and not found.targets and not checker.places(callee, checker.home):
                undeclared.add(spelling)
        source = sources[site.source]
        if found.targets:
            links.call(
                source, found.targets, site.name, site.line, site.column, site.arguments, found.inferred
            )
        else:
            links.calls.append(CallSite(source, site.name, site.line, site.column, site.arguments, ()))


def _note_missing_props(lookup: Lookup, path: str, facts: terms.Body, links: Links) -> None:
    """Notes the required props that the elements of the project's components leave out."""
    elements = [
        (site.props, facts.symbols[site.call].value, linked)
        for site, linked in zip(facts.sites, links.calls, strict=True)
        if site.props is not None and linked.targets and ids.path_of(linked.targets[0])
    ]
    if not elements:
        return
    checker = Checker(lookup, path, facts.symbols, for_props=True)
    known: dict[_Spelling | None, Sequence[str]] = {}
    for given, call, linked in elements:
        assert type(call) is terms.Call
        if (spelling := _spelling(call.callee)) is None or spelling not in known:
            known[spelling] = sharing.answer(checker, required_props, call.callee)
        for prop in known[spelling]:
            if prop not in given:
                links.omissions.append(Omission(linked.source, linked.line, linked.targets[0], prop))
    checker.close()


def _callees(checker: Checker, callee: terms.Term) -> _Callees:
    if not (found := sharing.answer(checker, targets.callees, callee)):
        return _NO_CALLEES
    inferred = True in [each.inferred for each in found] and not _is_on_this(callee)
    return _Callees([each.target for each in found], inferred)


def _link_uses(checker: Checker, uses: list[terms.Use], sources: ids.SymbolIds, links: Links) -> None:
    known: dict[_Spelling | None, Sequence[types.Found]] = {}
    found: Sequence[types.Found]
    for use in uses:
        if use.relation == "inherits":
            checker.budget.refill()
            found = targets.base_classes(checker, use.term)
            if not found:
                links.unresolved_bases.add(sources[use.source])
        elif (spelling := _spelling(use.term)) is not None and spelling in known:
            found = known[spelling]
        else:
            found = known[spelling] = sharing.answer(checker, targets.declarations, use.term)
        if found:
            _link_use(use, sources[use.source], found, links)


def _is_on_this(term: terms.Term) -> bool:
    """Tells whether a term is a member of `this`, which is found by scopes and imports alone."""
    return type(term) is Member and type(term.owner) is terms.This


def _link_use(use: terms.Use, source: str, found: Sequence[types.Found], links: Links) -> None:
    relation = use.relation
    for each in found:
        target, inferred = each.target, each.inferred
        if target.id == source or (target.shared and use.of_member):
            continue
        # A package is referred to by the name that was imported, not by each property that is read of it.
        if relation == "references" and target.shared == "external" and type(use.term) is Member:
            continue
        links.add(
            source, target, relation, use.line, inferred and not (use.of_member or _is_on_this(use.term))
        )
