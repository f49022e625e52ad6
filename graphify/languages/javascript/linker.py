"""Turns the body of one script into edges and call sites."""

from msgspec.msgpack import Decoder

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import targets, types
from graphify.languages.javascript.checking.checker import Checker
from graphify.languages.javascript.resolution.exports import find_export
from graphify.languages.javascript.resolution.modules import Resolved, resolve
from graphify.languages.javascript.resolution.workspaces import split_specifier
from graphify.model import ids
from graphify.model.links import Fault, Links, Relation
from graphify.model.lookup import Lookup

_BODY = Decoder(terms.Body)


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    if not body:
        return
    facts = _BODY.decode(body)
    checker = Checker(lookup, path, facts.symbols)
    for dependency in facts.dependencies:
        _link_dependency(checker, dependency, links)
    for site in facts.sites:
        checker.start_site()
        call = facts.symbols[site.call].value
        assert isinstance(call, terms.Call)
        found = targets.callees(checker, call)
        inferred = any(each.inferred for each in found) and not _is_on_this(call.callee)
        ends = [each.target for each in found]
        links.call(
            ids.symbol_id(path, site.source),
            ends,
            site.name,
            site.line,
            site.column,
            site.arguments,
            inferred,
        )
    for use in facts.uses:
        _link_use(checker, use, links)


def _is_on_this(term: terms.Term) -> bool:
    """A member of `this` is found by scope and imports alone."""
    return isinstance(term, terms.Member) and isinstance(term.owner, terms.This)


def _module_target(lookup: Lookup, resolved: Resolved) -> ids.Target:
    if resolved.kind != "external":
        return lookup.file_target(resolved.name)
    is_url = "://" in resolved.name or resolved.name.startswith(("/", "@/", "~/", "#", "$"))
    return ids.external("js", resolved.name if is_url else split_specifier(resolved.name)[0])


def _link_dependency(checker: Checker, dependency: terms.Dependency, links: Links) -> None:
    lookup, module, source = checker.lookup, dependency.module, ids.file_id(checker.path)
    resolved = resolve(lookup, checker.path, module.specifier, module.required)
    whole = _module_target(lookup, resolved)
    links.add(source, whole, dependency.relation, dependency.line)
    relation: Relation = "re_exports" if dependency.relation == "re_exports" else "imports_from"
    if relation == "re_exports":
        links.add(source, whole, "imports", dependency.line)
    is_script = isinstance(checker.module(module, checker.frame(checker.path)), types.Module)
    for name, line in dependency.names:
        checker.start_site()
        for target, inferred in targets.declarations(checker, terms.Member(module, name)):
            if target != whole:
                links.add(source, target, relation, line, inferred)
        if dependency.static and is_script and find_export(lookup, resolved.name, name).state == "missing":
            links.faults.append(Fault("missing_import", name, line))


def _link_use(checker: Checker, use: terms.Use, links: Links) -> None:
    checker.start_site()
    source, relation = ids.symbol_id(checker.path, use.source), use.relation
    find = targets.base_classes if relation == "inherits" else targets.declarations
    for target, inferred in find(checker, use.term):
        if target.id == source or (target.shared and use.of_member):
            continue
        # A package is referred to by the name that was imported, not by each property that is read of it.
        if relation == "references" and target.shared == "external" and isinstance(use.term, terms.Member):
            continue
        links.add(
            source, target, relation, use.line, inferred and not (use.of_member or _is_on_this(use.term))
        )
