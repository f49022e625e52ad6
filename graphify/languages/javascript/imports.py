"""Turns the imports of one script into edges."""

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import instances, sharing, targets, types
from graphify.languages.javascript.checking.checker import Checker
from graphify.languages.javascript.resolution import auto_imports, nuxt, platforms
from graphify.languages.javascript.resolution.exports import find_export
from graphify.languages.javascript.resolution.modules import resolve
from graphify.languages.javascript.resolution.records import Resolved
from graphify.languages.javascript.resolution.workspaces import split_specifier
from graphify.languages.javascript.terms import Member, Ref
from graphify.model import ids
from graphify.model.links import Fault, Links, Relation
from graphify.model.lookup import Lookup


def _module_target(lookup: Lookup, resolved: Resolved) -> ids.Target:
    if resolved.kind in ("missing", "alias"):
        return ids.placeholder(ids.file_id(resolved.name))
    if resolved.kind == "file":
        return lookup.file_target(resolved.name)
    is_url = "://" in resolved.name or resolved.name.startswith(("/", "@/", "~/", "#", "$"))
    return ids.external("js", resolved.name if is_url else split_specifier(resolved.name)[0])


def link_dependency(checker: Checker, dependency: terms.Dependency, links: Links) -> None:
    lookup, module, source = checker.lookup, dependency.module, ids.file_id(checker.path)
    resolved = resolve(lookup, checker.path, module.specifier, module.required, module.dynamic)
    others: list[str] = []
    if resolved.kind == "file":
        first, *others = platforms.files_of(lookup, checker.path, module.specifier, resolved.name)
        resolved = Resolved("file", first)
    whole = _module_target(lookup, resolved)
    relation: Relation = "re_exports" if dependency.relation == "re_exports" else "imports_from"
    for target in (whole, *map(lookup.file_target, others)):
        links.add(source, target, dependency.relation, dependency.line)
        if relation == "re_exports":
            links.add(source, target, "imports", dependency.line)
        if dependency.type_only:
            links.type_only.add((target.id, dependency.line))
    if resolved.kind == "alias" and not dependency.guarded:
        links.faults.append(Fault("unresolved_alias", resolved.name, dependency.line))
    if (dependency.guarded or resolved.kind == "alias") and whole.shared == "placeholder":
        links.unsure.add(whole.id)
    is_script = isinstance(checker.module(module, checker.home), types.Module)
    for name, line in dependency.names:
        found = sharing.answer(checker, targets.declarations, Member(module, name))
        for each in found:
            if each.target.shared == "placeholder" and len(found) > 1:
                # Code may use a name on just the platforms that have it.
                links.unsure.add(each.target.id)
            if each.target != whole:
                links.add(source, each.target, relation, line, each.inferred)
        if dependency.static and is_script and find_export(lookup, resolved.name, name).state == "missing":
            if dependency.guarded:
                links.unsure.add(ids.symbol_id(resolved.name, name))
            else:
                links.faults.append(Fault("missing_import", name, line))


def link_auto_imports(checker: Checker, facts: terms.Body, links: Links) -> None:
    """Adds the edges of the imports that Nuxt would write, each at the first use of its name."""
    if nuxt.app_of(checker.lookup, checker.path) is None:
        return
    calls = [(facts.symbols[site.call].value, site.line) for site in facts.sites]
    used = [(call.callee, line) for call, line in calls if type(call) is terms.Call]
    used += [(use.term, use.line) for use in facts.uses]
    first: dict[str, int] = {}
    for written, line in used:
        term = instances.meant_by(checker, written) if facts.markup else written
        if type(term) is Ref and term.key.startswith((terms.GLOBAL_VALUE, terms.GLOBAL_TYPE)):
            first[term.key] = min(line, first.get(term.key, line))
    source = ids.file_id(checker.path)
    for key, line in first.items():
        supplier = auto_imports.supplier_of(checker.lookup, checker.path, key[1:])
        if supplier is not None and supplier.is_file and supplier.module != checker.path:
            whole = checker.lookup.file_target(supplier.module)
            links.add(source, whole, "imports", line)
            if key.startswith(terms.GLOBAL_TYPE):
                links.type_only.add((whole.id, line))
            checker.budget.refill()
            for each in targets.declarations(checker, Ref(key)):
                links.add(source, each.target, "imports_from", line, each.inferred)
