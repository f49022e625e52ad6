"""Turns the syntax tree of a settings script into expressions."""

import re
from collections.abc import Iterator

from msgspec import msgpack
from tree_sitter import Node

from graphify.languages.javascript.configuration.records import (
    ALIASES,
    DEFAULT,
    NAMED,
    SETTINGS_KEY,
    Bindings,
    Expression,
)
from graphify.languages.javascript.extraction.grammar import parse
from graphify.model.facts import Facts
from graphify.model.settings import Limits
from graphify.toolkit.walker import children, first_child, node_text

# Extraction knows no path, so a file that may hold settings, or paths for them, is told by these words.
_WORDS = (
    *(b"alias", b"Alias", b"moduleNameMapper", b"module-resolver", b"defineConfig", b"defineNuxtConfig"),
    *(b"mergeConfig", b"srcDir", b"buildModules", b"kit:", b"output:", b"tsup", b"rollup", b"webpack"),
    *(b"__dirname", b"import.meta.url", b"import.meta.dirname", b"process.cwd"),
    *(b"NextConfig", b"nextConfig", b"basePath", b"pageExtensions"),
)
_MAX_BYTES = 50_000
_MAX_DEPTH = 60
_WRAPPERS = (
    *("parenthesized_expression", "as_expression", "satisfies_expression", "await_expression"),
    *("non_null_expression", "template_substitution", "computed_property_name"),
)
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
# The types of node that `_bound_by` reads.
_BINDING = (
    *("variable_declarator", "function_declaration", "import_statement", "export_statement"),
    *("assignment_expression", "augmented_assignment_expression", "call_expression", "pair"),
)
_CONTROL_ESCAPES = {"n": "\n", "t": "\t", "b": "\b"}
# The keys below which `alias` is a table of module aliases.
_ALIAS_HOLDERS = ("resolve", "webpack", "build", "source")
_UNKNOWN = Expression("unknown")


def add_settings(facts: Facts, source: bytes, root: Node) -> None:
    """Adds a script's bindings to its facts, if a tool's settings may be made of them."""
    if len(source) > _MAX_BYTES or root.has_error or not any(word in source for word in _WORDS):
        return
    if (b"export" in source or b"alias" in source) and (found := bindings_in(root)):
        facts.interface[SETTINGS_KEY] = msgpack.encode(found)
        if DEFAULT in found or ALIASES in found:
            facts.declares = tuple(sorted([*facts.declares, SETTINGS_KEY]))


def json_settings(source: bytes, limits: Limits) -> Facts:
    """Extracts a tool's settings in JSON. They are read as a script, since `.babelrc` may be JSON5."""
    document = source.strip() or b"{}"
    tree, _ = parse(b"export default " + document, "javascript", limits)
    if tree.root_node.has_error or not document.startswith((b"{", b"[", b"/")):
        return Facts(diagnostic="not valid JSON")
    interface = {SETTINGS_KEY: msgpack.encode(bindings_in(tree.root_node))}
    return Facts(interface=interface, declares=(SETTINGS_KEY,))


def bindings_in(root: Node) -> Bindings:
    """Returns a script's exports and tables of aliases, with the bindings that they use."""
    written: dict[str, list[Node | Expression | None]] = {}
    for node in _descendants(root):
        for name, value in _bound_by(node) if node.type in _BINDING else ():
            written.setdefault(name, []).append(value)
    found: Bindings = {}
    pending = [name for name in written if name in (DEFAULT, ALIASES) or name.startswith(NAMED)]
    for name in pending:
        if name in written and name not in found:
            found[name] = [one if isinstance(one, Expression) else _expression(one) for one in written[name]]
            pending += _names(found[name])
    return found


def _names(expressions: list[Expression]) -> list[str]:
    pending = list(expressions)
    for each in pending:
        pending += each.parts
    return [each.text.partition(".")[0] for each in pending if each.kind in ("name", "call")]


def _bound_by(node: Node) -> Iterator[tuple[str, Node | Expression | None]]:
    kind, part = node.type, node.child_by_field_name
    if kind == "variable_declarator":
        yield from _declared(part("name"), part("value"))
    elif kind == "function_declaration":
        yield node_text(part("name")), node
    elif kind == "import_statement":
        yield from _imported(node)
    elif kind == "export_statement":
        yield from _exported(node)
    elif kind in ("assignment_expression", "augmented_assignment_expression"):
        target = node_text(part("left"))
        yield _holder(target), part("right") if _holder(target) == target else Expression("change")
        if alias := re.search(r"""\.resolve\.alias(?:\.([\w$]+)|\[['"](.+)['"]\])?$""", target):
            name = alias[1] or alias[2]
            yield ALIASES, _entry(Expression("text", name), part("right")) if name else part("right")
    elif kind == "call_expression" and (callee := part("function")) is not None:
        method = node_text(callee.child_by_field_name("property"))
        if method in ("push", "unshift", "splice"):
            yield _holder(node_text(callee)), Expression("change")
        elif method == "set" and re.match(r"\w+\.resolve\s*\.alias\s*\.set", node_text(callee)):
            if len(given := children(part("arguments"))) == 2:
                yield ALIASES, _entry(_expression(given[0]), given[1])
        elif callee.type == "identifier" and node_text(callee) == "alias":
            # This is Rollup's plug-in.
            yield ALIASES, Expression("member", "entries", (_expression(first_child(part("arguments"))),))
    elif kind == "pair" and node_text(part("key")) in _ALIAS_HOLDERS:
        for each in children(part("value")):
            if node_text(each.child_by_field_name("key") or each) == "alias":
                yield ALIASES, each.child_by_field_name("value") or each


def _entry(key: Expression, value: Node | None) -> Expression:
    return Expression("object", "", (Expression("pair", "", (key, _expression(value))),))


def _declared(name: Node | None, value: Node | None) -> Iterator[tuple[str, Node | Expression | None]]:
    if name is None or name.type != "object_pattern":
        yield node_text(name), value
    elif node_text(value).startswith("require("):
        for each in children(name):
            key = node_text(each.child_by_field_name("key") or each)
            member = Expression("member", key, (_expression(value),))
            yield node_text(each.child_by_field_name("value") or each), member


def _imported(node: Node) -> Iterator[tuple[str, Expression]]:
    source = (_expression(node.child_by_field_name("source")),)
    for each in _descendants(node):
        if each.type == "import_specifier":
            name = each.child_by_field_name("name")
            yield (
                node_text(each.child_by_field_name("alias") or name),
                Expression("import", node_text(name), source),
            )
        elif each.type in ("import_clause", "namespace_import"):
            names = [one for one in children(each) if one.type == "identifier"]
            yield from ((node_text(one), Expression("import", "", source)) for one in names)


def _exported(node: Node) -> Iterator[tuple[str, Node | Expression | None]]:
    declaration = node.child_by_field_name("declaration")
    if any(child.type == "default" for child in node.children):
        yield DEFAULT, node.child_by_field_name("value") or declaration
        return
    source = node.child_by_field_name("source")
    for each in (declaration, *children(declaration or first_child(node))):
        if each is not None and each.type.endswith(("_declarator", "function_declaration", "_specifier")):
            name = node_text(each.child_by_field_name("name"))
            public = node_text(each.child_by_field_name("alias")) or name
            value = Expression("import", name, (_expression(source),)) if source else Expression("name", name)
            yield DEFAULT if public == "default" else NAMED + public, value


def _expression(node: Node | None, depth: int = 0) -> Expression:
    if node is None or depth > _MAX_DEPTH:
        return _UNKNOWN

    def each_of(*nodes: Node | None) -> tuple[Expression, ...]:
        return tuple([_expression(each, depth + 1) for each in nodes])

    kind, part = node.type, node.child_by_field_name
    match kind:
        case "true" | "false":
            return Expression("boolean", kind)
        case "string" | "template_string":
            pieces = each_of(*children(node))
            return pieces[0] if len(pieces) == 1 and kind == "string" else Expression("join", "", pieces)
        case "string_fragment" | "property_identifier" | "number":
            return Expression("text", node_text(node))
        case "escape_sequence":
            return Expression("text", _unescaped(node_text(node)[1:]))
        case "regex":
            return Expression("regex", node_text(part("pattern")))
        case "binary_expression" if (operator := node_text(part("operator"))) in ("+", "||", "??", "&&"):
            sides = each_of(part("left"), part("right"))
            return Expression("join" if operator == "+" else "either", "", sides[operator == "&&" :])
        case "ternary_expression":
            return Expression("either", "", each_of(part("consequence"), part("alternative")))
        case "identifier" | "shorthand_property_identifier":
            return Expression("name", node_text(node))
        case "member_expression" if node_text(part("object")) in ("import.meta", "configDefaults"):
            return Expression("name", node_text(node))
        case "member_expression":
            return Expression("member", node_text(part("property")), each_of(part("object")))
        case "array":
            return Expression("array", "", each_of(*children(node)))
        case "object":
            return Expression("object", "", tuple([_member(each, depth + 1) for each in children(node)]))
        case "spread_element":
            return Expression("spread", "", each_of(first_child(node)))
        case "call_expression" | "new_expression":
            callee = node_text(part("function") or part("constructor"))
            callee = re.sub(r"""^require\(['"](node:)?path['"]\)""", "path", callee)
            name = callee if re.fullmatch(r"[\w$.]+", callee) else ""
            return Expression("call", name, each_of(*children(part("arguments"))))
    if kind in _FUNCTIONS:
        listed = children(part("parameters")) or filter(None, [part("parameter")])
        names = [re.split(r"[^\w$]", node_text(each))[0] or "-" for each in listed]
        results = each_of(*_results(part("body")))
        result = results[0] if len(results) == 1 else Expression("either", "", results)
        return Expression("function", " ".join(names), (result,))
    return each_of(first_child(node))[0] if kind in _WRAPPERS else _UNKNOWN


def _member(node: Node, depth: int) -> Expression:
    if node.type == "spread_element":
        return _expression(node, depth)
    if (key := node.child_by_field_name("key")) is not None:
        pair = _expression(key, depth), _expression(node.child_by_field_name("value"), depth)
    else:
        pair = (
            Expression("text", node_text(node.child_by_field_name("name") or node)),
            _expression(node, depth),
        )
    return Expression("pair", "", pair)


def _results(body: Node | None) -> list[Node | None]:
    if body is None or body.type != "statement_block":
        return [body]
    inner = _descendants(body, (*_FUNCTIONS, "method_definition"))
    return [first_child(each) for each in inner if each.type == "return_statement"]


def _unescaped(escaped: str) -> str:
    if code := re.fullmatch(r"[ux]([0-9a-fA-F]{2,4})", escaped):
        # Half of a surrogate pair cannot be stored.
        return chr(int(code[1], 16)).encode(errors="replace").decode()
    return _CONTROL_ESCAPES.get(escaped, escaped)


def _descendants(root: Node, skipped: tuple[str, ...] = ()) -> list[Node]:
    """Returns a node and all below it, in the order of the text."""
    found, pending = [], [root]
    while pending:
        if (node := pending.pop()).type not in skipped:
            found.append(node)
            pending += node.named_children[::-1]
    return found


def _holder(target: str) -> str:
    """Returns the variable that an assignment to `a.b.c` changes."""
    return DEFAULT if target.startswith(DEFAULT) else re.split(r"[.\[]", target)[0]
