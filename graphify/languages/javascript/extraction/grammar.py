"""Parses a script, and works around the valid syntax that the grammars reject."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Literal

from tree_sitter import Language, Node, Parser, Tree

from graphify.model.settings import Limits
from graphify.toolkit import syntax
from graphify.toolkit.rewriting import spaces

Dialect = Literal["javascript", "typescript", "tsx"]


class Fields:
    """The ids of the fields that are asked for most."""

    def __init__(self, language: Language) -> None:
        field = partial(syntax.field, language)
        self.function, self.constructor, self.arguments = map(field, ("function", "constructor", "arguments"))
        self.object, self.property = field("object"), field("property")
        self.name, self.key, self.type, self.value = map(field, ("name", "key", "type", "value"))
        self.parameter, self.parameters = field("parameter"), field("parameters")
        self.type_parameters, self.type_arguments = field("type_parameters"), field("type_arguments")
        self.pattern, self.return_type, self.body = field("pattern"), field("return_type"), field("body")
        self.left, self.operator, self.right = field("left"), field("operator"), field("right")


class Grammar:
    def __init__(self, language: Language) -> None:
        self.parser = Parser(language)
        self.kinds = syntax.kinds(language)
        self.fields = Fields(language)


@cache
def _grammar(dialect: Dialect) -> Grammar:
    if dialect == "javascript":
        return Grammar(syntax.grammar("tree_sitter_javascript"))
    return Grammar(syntax.grammar("tree_sitter_typescript", f"language_{dialect}"))


def parse(source: bytes, dialect: Dialect, limits: Limits) -> tuple[Tree, Grammar]:
    """Returns the tree with the fewest errors, and its grammar. No repair moves a byte."""
    grammar = _grammar(dialect)
    tree = syntax.parse(grammar.parser, source, limits)
    if not tree.root_node.has_error:
        return tree, grammar
    # Flow's annotations are near enough to TypeScript's.
    typed = _grammar("tsx") if dialect == "javascript" else grammar
    if typed is not grammar and _is_better(attempt := syntax.parse(typed.parser, source, limits), tree):
        tree, grammar = attempt, typed
    for repair in _REPAIRS:
        if not tree.root_node.has_error:
            break
        repaired = repair(source, tree)
        if repaired != source and _is_better(attempt := syntax.parse(typed.parser, repaired, limits), tree):
            tree, grammar, source = attempt, typed, repaired
    return tree, grammar


def _is_better(attempt: Tree, tree: Tree) -> bool:
    return _error_bytes(attempt) < _error_bytes(tree)


def _error_bytes(tree: Tree) -> int:
    return sum(1 + node.end_byte - node.start_byte for node in _errors(tree))


def _errors(tree: Tree) -> list[Node]:
    """Returns the innermost nodes that have a syntax error."""
    found = []
    pending = [tree.root_node] if tree.root_node.has_error else []
    while pending:
        node = pending.pop()
        inner = [] if node.is_error else [child for child in node.children if child.has_error]
        pending += inner
        if not inner:
            found.append(node)
    return found


def _blank(match: re.Match[bytes]) -> bytes:
    """Keeps the first group of a match, and turns the second into spaces."""
    return match[1] + spaces(match[2])


def _separate_signatures(source: bytes, tree: Tree) -> bytes:
    """Puts a `;` before a member that starts with `<T>(` or `in2:`, which is read as part of the last."""
    lines = source.split(b"\n")
    previous = b""
    for number, line in enumerate(lines):
        code = line.strip()
        if not code or code.startswith((b"//", b"/*", b"*")):
            continue
        if (
            line[:1] in b" \t"
            and re.match(rb"<($|(const )?\w+( extends\b| =|,|>\())|in(stanceof)?([\d_$]\w*)?\??[:(]", code)
            and re.search(rb"([\w\])}'\"]|(?<!=)>)$", previous)
        ):
            lines[number] = b";" + line[1:]
        previous = code.partition(b" //")[0].rstrip()
    return b"\n".join(lines)


def _drop_modifiers(source: bytes, tree: Tree) -> bytes:
    """Blanks `type` and `defer` before `*`, the variance of type parameters, and `with {...}` clauses."""
    source = re.sub(rb"(\b(?:export|import)\s+)((?:type|defer)(?=\s*\*))", _blank, source)
    source = re.sub(
        rb"((?:[<,\n]|\*/)[ \t]*)((?:in out|in|out)(?= [A-Z$_][\w$]*\s*(?:[,>=]|extends\b)))", _blank, source
    )
    return re.sub(rb"(\bfrom\s*['\"][^'\"\n]*['\"])( *(?:with|assert)\s*\{[^{}]*\})", _blank, source)


def _name_import_types(source: bytes, tree: Tree) -> bytes:
    """Replaces the `import('./a')` in `import('./a').B<T>` or `.B[]` with a name that nothing declares."""
    return re.sub(
        rb"(?:typeof )?\bimport\(\s*['\"][^'\"\n]*['\"],?\s*\)(?=(?:\.(?!then\b)\w+)+[<\[]|>\()",
        lambda match: b"_" + spaces(match[0][1:]),
        source,
    )


def _respell(source: bytes, tree: Tree) -> bytes:
    """Rewrites a tagged template's type arguments, `accessor`, `for (using`, and some keywords as names."""
    source = re.sub(rb"([\w)])(<(?>(?:=>?|[^<>`=]++|<[^<>`]*+>){1,200})>)(?=`)", _blank, source)
    source = re.sub(rb"(\bstatic )(accessor)(?= [\w#])", _blank, source)
    source = re.sub(rb"(?<=\()using(?= \w+ of )", b"const", source)
    source = re.sub(rb"\busing\b(?![ \t]+(?!(?:of|in|as|instanceof)\b)[\w$])", b"_____", source)
    return re.sub(rb"\babstract(?=\??:)", b"________", source)


def _drop_ampersands(source: bytes, tree: Tree) -> bytes:
    """Replaces each `&` that starts no entity, which JSX text cannot have, on the lines with an error."""
    lines = source.split(b"\n")
    broken = {row for node in _errors(tree) for row in range(node.start_point[0], node.end_point[0] + 1)}
    for row in broken.intersection(range(len(lines))):
        lines[row] = re.sub(rb"(?<!&)&(?!&|#?\w+;)", b"|", lines[row])
    return b"\n".join(lines)


_REPAIRS: tuple[Callable[[bytes, Tree], bytes], ...] = (
    _drop_modifiers,
    _separate_signatures,
    _name_import_types,
    _respell,
    _drop_ampersands,
)
