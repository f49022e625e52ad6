"""The types that JSDoc comments give in JavaScript: `@param`, `@returns`, `@type`, `@typedef`, `@import`."""

import re
from typing import NamedTuple

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction.lexical import doc_comment
from graphify.languages.javascript.extraction.walker import Walker
from graphify.languages.javascript.terms import Import, Member, Named, Term

_TAG = r"@(param|arg|argument|returns?|type|typedef|property|prop)\s*\{([^{}@]{1,300})\}[ \t]*\[?([\w$.]*)"
_TOKEN = r"""import\(['"][^'"]+['"]\)|[\w$]+|\[\]|\.<|\S"""
_IMPORT = r"""@import\s+\{([^{}]*)\}\s+from\s+['"]([^'"]+)['"]"""
_MAX_TOKENS = 40
_NO_MEMBERS = {
    **dict.fromkeys(("string", "number", "boolean", "bigint", "symbol"), terms.PRIMITIVE),
    **dict.fromkeys(("null", "undefined", "void"), terms.NOTHING),
}


class Documented(NamedTuple):
    parameters: dict[str, Term]
    returns: Term = None
    type: Term = None


_UNDOCUMENTED = Documented({})


def documented(walker: Walker, node: Node) -> Documented:
    """The types in the comment above a declaration. The compiler ignores them in TypeScript."""
    if walker.is_typed or not walker.comments:
        return _UNDOCUMENTED
    comment = doc_comment(walker.source, walker.comments, walker.outermost(node).start_byte)
    if "{" not in comment:
        return _UNDOCUMENTED
    parameters: dict[str, Term] = {}
    others: dict[str, Term] = {}
    for tag, written, name in re.findall(_TAG, comment):
        if tag in ("param", "arg", "argument"):
            owner, _, field = name.partition(".")
            if not field:
                parameters[name] = _read(walker, written)
            elif owner in parameters:
                parameters[owner] = _with_property(walker, parameters[owner], field, written)
        elif tag in ("return", "returns", "type"):
            others[tag.removesuffix("s")] = _read(walker, written)
    # A destructured parameter has no name to go by, so it takes the tag in its position.
    parameters |= {str(position): term for position, term in enumerate(parameters.values())}
    return Documented(parameters, others.get("return"), others.get("type"))


def declare_types(walker: Walker) -> None:
    """Declares, for the whole module, the names that comments import or give to a type."""
    for start, end in walker.comments:
        if not walker.source.startswith(b"/**", start):
            continue
        comment = walker.source[start:end].decode("utf-8", "replace")
        walker.file.has_typedefs |= "@typedef" in comment or "@callback" in comment
        if "@typedef" in comment:
            _declare_typedefs(walker, comment)
        for listed, specifier in re.findall(_IMPORT, comment) if "@import" in comment else ():
            for words in filter(None, map(str.split, listed.replace("*", " ").split(","))):
                walker.declare_import(words[-1], Member(Import(specifier), words[0]))


def export_types(walker: Walker) -> None:
    """A module exports all of its typedefs, but none may hide an exported value."""
    assigned = walker.symbols.get(terms.ASSIGNED_EXPORT)
    listed = assigned.value.key if assigned is not None and type(assigned.value) is terms.Shape else ""
    for name, key in walker.module.types.items():
        is_taken = f":{name}" in walker.symbols or f"{listed}.{name}" in walker.symbols
        if not is_taken and walker.symbols[key].meaning is not None and name not in walker.module.values:
            exported = walker.member("", f":{name}")
            exported.value, exported.role = terms.Ref(key), terms.IMPORT


def _declare_typedefs(walker: Walker, comment: str) -> None:
    symbol = None
    for tag, written, name in re.findall(_TAG, comment):
        if tag == "typedef" and name.isidentifier():
            symbol = walker.symbols[walker.declare(name, value=False, type=True)]
            symbol.meaning = _read(walker, written) or terms.Both(())
        elif tag in ("property", "prop") and symbol is not None:
            symbol.meaning = _with_property(walker, symbol.meaning, name, written)


def _with_property(walker: Walker, owner: Term, name: str, written: str) -> terms.Shape:
    shape = owner if type(owner) is terms.Shape else terms.Shape(walker.new_key("@"))
    walker.member(shape.key, f".{name}").value = _read(walker, written)
    return shape


def _read(walker: Walker, written: str) -> Term:
    """Names, arrays, type arguments and unions of them. Any other form cannot be told."""
    tokens = [token for token in re.findall(_TOKEN, written) if token not in ("?", "!", "=")][::-1]
    if len(tokens) > _MAX_TOKENS:
        return None
    term = _union(walker, tokens)
    return None if tokens else term


def _takes(tokens: list[str], *wanted: str) -> bool:
    return bool(tokens) and tokens[-1] in wanted and bool(tokens.pop())


def _union(walker: Walker, tokens: list[str]) -> Term:
    options = [_operand(walker, tokens)]
    while _takes(tokens, "|"):
        options.append(_operand(walker, tokens))
    return terms.either(options)


def _operand(walker: Walker, tokens: list[str]) -> Term:
    if _takes(tokens, "("):
        term = _union(walker, tokens)
        _takes(tokens, ")")
    else:
        term = _name(walker, tokens) if tokens else None
    while _takes(tokens, "[]"):
        term = terms.builtin("Array", term)
    return term


def _name(walker: Walker, tokens: list[str]) -> Term:
    head = tokens.pop()
    if head in _NO_MEMBERS:
        return _NO_MEMBERS[head]
    is_value = head == "typeof" and bool(tokens)
    head = tokens.pop() if is_value else head
    name: Term = Import(head[8:-2]) if head.startswith("import(") else walker.reference(head, not is_value)
    while len(tokens) > 1 and _takes(tokens, "."):
        name = Member(name, tokens.pop())
    arguments = []
    if _takes(tokens, "<", ".<"):
        arguments.append(_union(walker, tokens))
        while _takes(tokens, ","):
            arguments.append(_union(walker, tokens))
        _takes(tokens, ">")
    return name if is_value else Named(name, tuple(arguments))
