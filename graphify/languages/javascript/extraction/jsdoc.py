"""The types that JSDoc comments give in JavaScript: `@param`, `@returns`, `@type`, `@typedef`, `@import`."""

import re
from typing import NamedTuple

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction.definitions import outermost
from graphify.languages.javascript.extraction.lexical import doc_comment
from graphify.languages.javascript.extraction.symbols import (
    declare,
    declare_import,
    declare_member,
    reference,
)
from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.languages.javascript.terms import Import, Member, Named, Term
from graphify.model.cuts import note_cut

_TAG = r"@(param|arg|argument|returns?|type|typedef|property|prop)\s*\{([^{}@]{1,300})\}[ \t]*\[?([\w$.]*)"
_TOKEN = r"""import\(['"][^'"]+['"]\)|[\w$]+|\[\]|\.<|\S"""
_IMPORT = r"""@import\s+\{([^{}]*)\}\s+from\s+['"]([^'"]+)['"]"""
_MAX_TOKENS = 40
_NO_MEMBERS = {
    **dict.fromkeys(("string", "number", "boolean", "bigint", "symbol"), terms.PRIMITIVE),
    **dict.fromkeys(("null", "undefined", "void"), terms.NOTHING),
}


class Documented(NamedTuple):
    """The types in one comment. Each parameter is listed under its name and under its position."""

    parameters: dict[str, Term]
    returns: Term = None
    type: Term = None


_UNDOCUMENTED = Documented({})


def documented(walker: ScriptWalker, node: Node) -> Documented:
    """Returns the types in the comment above a declaration. In TypeScript they count for nothing."""
    if walker.is_typed or not walker.comments:
        return _UNDOCUMENTED
    comment = doc_comment(walker.source, walker.comments, outermost(walker, node).start_byte)
    if "{" not in comment:
        return _UNDOCUMENTED
    parameters: dict[str, Term] = {}
    others: dict[str, Term] = {}
    for tag, type_text, name in re.findall(_TAG, comment):
        if tag in ("param", "arg", "argument"):
            owner, _, field = name.partition(".")
            if not field:
                parameters[name] = _parse_type(walker, type_text)
            elif owner in parameters:
                parameters[owner] = _with_property(walker, parameters[owner], field, type_text)
        elif tag in ("return", "returns", "type"):
            others[tag.removesuffix("s")] = _parse_type(walker, type_text)
    # A destructured parameter has no name to go by, so it takes the tag in its position.
    parameters |= {str(position): term for position, term in enumerate(parameters.values())}
    return Documented(parameters, others.get("return"), others.get("type"))


def declare_types(walker: ScriptWalker) -> None:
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
                declare_import(walker, words[-1], Member(Import(specifier), words[0]))


def export_types(walker: ScriptWalker) -> None:
    """Exports each of the module's typedefs, unless it would hide an exported value."""
    assigned = walker.symbols.get(terms.ASSIGNED_EXPORT)
    listed = assigned.value.key if assigned is not None and type(assigned.value) is terms.Shape else ""
    for name, key in walker.module.types.items():
        is_taken = f":{name}" in walker.symbols or f"{listed}.{name}" in walker.symbols
        if not is_taken and walker.symbols[key].meaning is not None and name not in walker.module.values:
            exported = declare_member(walker, "", f":{name}")
            exported.value, exported.role = terms.Ref(key), terms.IMPORT


def _declare_typedefs(walker: ScriptWalker, comment: str) -> None:
    symbol = None
    for tag, type_text, name in re.findall(_TAG, comment):
        if tag == "typedef" and name.isidentifier():
            symbol = walker.symbols[declare(walker, name, value=False, type=True)]
            symbol.meaning = _parse_type(walker, type_text) or terms.Both(())
        elif tag in ("property", "prop") and symbol is not None:
            symbol.meaning = _with_property(walker, symbol.meaning, name, type_text)


def _with_property(walker: ScriptWalker, owner: Term, name: str, type_text: str) -> terms.Shape:
    shape = owner if type(owner) is terms.Shape else terms.Shape(walker.new_key("@"))
    declare_member(walker, shape.key, f".{name}").value = _parse_type(walker, type_text)
    return shape


def _parse_type(walker: ScriptWalker, type_text: str) -> Term:
    """Returns the term of a name, an array, a generic type or a union of those. Otherwise None."""
    tokens = [token for token in re.findall(_TOKEN, type_text) if token not in ("?", "!", "=")][::-1]
    if len(tokens) > _MAX_TOKENS:
        note_cut("javascript: length of a JSDoc type")
        return None
    term = _union(walker, tokens)
    return None if tokens else term


def _accept(tokens: list[str], *wanted: str) -> bool:
    """Pops the next token, which is the last in the list, if it is wanted. Tells whether it was."""
    return bool(tokens) and tokens[-1] in wanted and bool(tokens.pop())


def _union(walker: ScriptWalker, tokens: list[str]) -> Term:
    options = [_operand(walker, tokens)]
    while _accept(tokens, "|"):
        options.append(_operand(walker, tokens))
    return terms.either(options)


def _operand(walker: ScriptWalker, tokens: list[str]) -> Term:
    if _accept(tokens, "("):
        term = _union(walker, tokens)
        _accept(tokens, ")")
    else:
        term = _name(walker, tokens) if tokens else None
    while _accept(tokens, "[]"):
        term = terms.builtin("Array", term)
    return term


def _name(walker: ScriptWalker, tokens: list[str]) -> Term:
    head = tokens.pop()
    if head in _NO_MEMBERS:
        return _NO_MEMBERS[head]
    is_value = head == "typeof" and bool(tokens)
    head = tokens.pop() if is_value else head
    name: Term = (
        Import(head[len("import('") : -len("')")])
        if head.startswith("import(")
        else reference(walker, head, "value" if is_value else "type")
    )
    while len(tokens) > 1 and _accept(tokens, "."):
        name = Member(name, tokens.pop())
    arguments = []
    if _accept(tokens, "<", ".<"):
        arguments.append(_union(walker, tokens))
        while _accept(tokens, ","):
            arguments.append(_union(walker, tokens))
        _accept(tokens, ">")
    return name if is_value else Named(name, tuple(arguments))
