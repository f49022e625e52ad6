"""The extractors for JavaScript, TypeScript and TSX."""

from functools import cache

from msgspec import msgpack
from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction import (
    annotations,
    assignments,
    calls,
    classes,
    expressions,
    functions,
    grammar,
    interface,
    jsdoc,
    lexical,
    members,
    modules,
    narrowing,
    values,
    variables,
)
from graphify.languages.javascript.extraction.walker import Handler, Walker
from graphify.model import text
from graphify.model.errors import Skip
from graphify.model.facts import Facts
from graphify.model.settings import Limits
from graphify.toolkit import syntax

_HANDLERS = {
    **annotations.HANDLERS,
    **assignments.HANDLERS,
    **calls.HANDLERS,
    **classes.HANDLERS,
    **expressions.HANDLERS,
    **functions.HANDLERS,
    **members.HANDLERS,
    **modules.HANDLERS,
    **narrowing.HANDLERS,
    **values.HANDLERS,
    **variables.HANDLERS,
}


@cache
def _handlers(parsed_by: grammar.Grammar) -> dict[int, Handler | None]:
    return {kind_id: _HANDLERS.get(kind) for kind_id, kind in parsed_by.kinds.items()}


def javascript(source: bytes, limits: Limits) -> Facts:
    return extract(readable(source, limits), "javascript", limits)


def typescript(source: bytes, limits: Limits) -> Facts:
    return extract(readable(source, limits), "typescript", limits)


def tsx(source: bytes, limits: Limits) -> Facts:
    return extract(readable(source, limits), "tsx", limits)


def readable(source: bytes, limits: Limits) -> bytes:
    refuse_minified(source, limits)
    return source


def refuse_minified(source: bytes, limits: Limits) -> None:
    if len(source) > text.line_count(source) * limits.max_average_line_bytes:
        raise Skip(f"minified: lines longer than max_average_line_bytes ({limits.max_average_line_bytes})")


def extract(source: bytes, dialect: grammar.Dialect, limits: Limits, is_component: bool = False) -> Facts:
    tree, parsed_by = grammar.parse(source, dialect, limits)
    root = tree.root_node
    marks, comments = lexical.scan(source, root)
    walker = Walker(source, comments, parsed_by, _handlers(parsed_by), is_typed=dialect != "javascript")
    walker.file.is_component = is_component
    _walk(walker, root)
    if is_component:
        _export_component(walker)
    elif not (walker.file.is_es or walker.file.requires or walker.file.assigns_exports):
        walker.make_global(walker.module)
    info = _module_info(walker, is_whole=not (root.has_error or is_component))
    interface.list_members(walker)
    published = interface.publish(walker, info)
    body = terms.Body(walker.symbols, walker.dependencies, walker.sites, interface.useful(walker))
    fingerprint = lexical.finish_definitions(walker, marks)
    walker.close()
    return Facts(
        definitions=list(walker.outline.definitions.values()),
        interface=published,
        body=msgpack.encode(body),
        declares=tuple(sorted({*walker.file.declares, *map(terms.global_key, walker.file.globals)})),
        end_line=text.line_count(source),
        fingerprint=fingerprint,
        diagnostic=syntax.diagnostic(root),
    )


def _walk(walker: Walker, root: Node) -> None:
    statements = root.named_children
    names = [name for statement in statements for name in modules.declared_names(walker, statement)]
    walker.outline.top_level_names.update(names)
    if not walker.is_typed:
        jsdoc.declare_types(walker)
    for statement in statements:
        walker.visit(statement)
    if walker.is_typed and not walker.file.lists_exports:
        # Only in a declaration file, which is for the linker to tell: it has the path.
        for name in names:
            if f":{name}" not in walker.symbols and name in walker.symbols and walker.file.is_es:
                symbol = walker.member("", terms.UNLISTED + name)
                symbol.value, symbol.role = terms.Ref(name), terms.IMPORT
    if walker.file.has_typedefs:
        jsdoc.export_types(walker)
    if walker.file.assigns_exports:
        assignments.declare_commonjs(walker)
    walker.resolve()
    assignments.apply_assignments(walker)


def _module_info(walker: Walker, is_whole: bool) -> terms.ModuleInfo:
    hands_out = assignments.hands_out_exports(walker)
    closed = (
        is_whole
        and walker.file.is_es
        and not (walker.file.assigns_exports or hands_out or walker.file.has_typedefs)
    )
    lists_names = is_whole and walker.file.assigns_exports and not hands_out
    return terms.ModuleInfo(tuple(walker.file.stars), closed, walker.file.is_es, lists_names)


def _export_component(walker: Walker) -> None:
    """A component is its file's default export, whatever the script says."""
    symbol = walker.member("", ":default")
    if not symbol.node and symbol.value is None:
        symbol.node = terms.WHOLE_FILE
