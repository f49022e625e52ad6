"""The literals and invocations that are kept for frameworks.

Outside functions, in decorators, and in the arguments of the calls that some framework asks for, all short
literals are kept. Anywhere else, a string is kept only if it looks like a path, a file's name or an
HTTP method.
"""

import re
from functools import cache

from tree_sitter import Node

from graphify.languages.python.extraction.nodes import parts
from graphify.languages.python.extraction.walker import ExpressionHandler, PythonWalker
from graphify.languages.python.terms import Attribute, Call, Constant, Display, Place, Subscript, Term, Text
from graphify.model.code import HOLE, NameInString
from graphify.toolkit.walker import visit_children

_MAX_BYTES = 300
# A string with no interpolation has four nodes: itself, its two quotes and its content.
_PLAIN_STRING_NODES = 4
# An escaped backslash or quote, or a line that is continued. Other escapes stay as they are written.
_ESCAPE = re.compile(r"""\\(?:([\\'"])|\r?\n)""")
_PATH_LIKE = re.compile(
    rb"""[fFrRuU]{0,2}["'](?:[^\s"'/?]*+(?:/|\?[\w{%])|\{[\w.]++\}["'{]"""
    rb"""|(?:[\w{}%-]++\.[a-z]\w{1,5}|[a-z][\w-]*+:[a-z][\w.:-]*+|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)["'])"""
)
_PLAIN = re.compile(rb"""(?:"([^"\\]*+)"|'([^'\\]*+)')\Z""")
_NAME = re.compile(r"[^\W\d][\w.:-]*")
_PERCENT = re.compile(r"%(?:\(\w+\))?[-#0 +]*[\d.]*[a-z]")
_COLON = ord(":")
_WORDS = {"true": Constant(True), "false": Constant(False), "none": Constant(None)}


def _string(walker: PythonWalker, node: Node) -> Term:
    start, end = node.byte_range
    if walker.source[start - 2] == _COLON and end - start <= _MAX_BYTES:
        _note_entry(walker, node)
    if end - start <= _MAX_BYTES and (walker.keeps_literals or _PATH_LIKE.match(walker.source, start, end)):
        walker.literal_holders.add(walker.holder)
        if plain := _PLAIN.match(walker.source, start, end):
            text = (plain[1] or plain[2] or b"").decode("utf-8", "replace")
            if walker.keeps_literals:
                _note_name(walker, node, text)
            return Text(text)
        if end not in walker.docstring_ends:
            return _pieced(walker, node)
    if node.descendant_count > _PLAIN_STRING_NODES:
        visit_children(walker, node)
    return None


def _note_name(walker: PythonWalker, node: Node, text: str) -> None:
    """Notes a string for `SourceFile.names_in_strings`."""
    may_be_name = "." in text or not walker.holder or walker.holder in walker.interests.variables
    if may_be_name and _NAME.fullmatch(text) and not walker.source.startswith(b":", node.end_byte):
        walker.body.names.append(NameInString(walker.holder, text, node.start_point[0] + 1))


@cache
def _written_keys(literals: frozenset[str]) -> tuple[bytes, ...]:
    keys = [name[:-1] for name in literals if name.endswith(":")]
    return tuple([f"{mark}{key}{mark}: ".encode() for key in keys for mark in "'\""])


def _note_entry(walker: PythonWalker, node: Node) -> None:
    """Notes the name in `"task": "shop.clean"`, if a framework asks for that key."""
    source, start = walker.source, node.start_byte
    is_asked = source.endswith(_written_keys(walker.interests.literals), 0, start)
    if is_asked and _NAME.fullmatch(text := walker.text(node)[1:-1]):
        key = source[source.rfind(source[start - 3], 0, start - 3) + 1 : start - 3].decode()
        walker.body.names.append(NameInString(walker.holder, text, node.start_point[0] + 1, key))


def _pieced(walker: PythonWalker, node: Node) -> Term:
    """Returns the term of a string that has a prefix, escapes or interpolations."""
    text, values = "", []
    prefix = walker.text(node.children[0]).lower()
    for child in node.children[1:-1]:
        if child.type == "string_content":
            content = walker.text(child) if "r" in prefix else _ESCAPE.sub(r"\1", walker.text(child))
            text += content.replace("{{", "{").replace("}}", "}") if "f" in prefix else content
        else:
            text += HOLE
            values.append(walker.visit(child))
    if "b" in prefix:
        return None
    return walker.slots.keep(Text(text, tuple(values))) if values else Text(text)


def _concatenated(walker: PythonWalker, node: Node) -> Term:
    terms = [walker.visit(child) for child in parts(node)]
    if all(term is None for term in terms):
        return None
    return walker.slots.keep(Text(HOLE * len(terms), tuple(terms)))


def _word(walker: PythonWalker, node: Node) -> Term:
    return _WORDS[node.type] if walker.keeps_literals else None


def _integer(walker: PythonWalker, node: Node) -> Term:
    if walker.keeps_literals and (digits := walker.text(node)).isdecimal() and len(digits) < 10:
        return Constant(int(digits))
    return None


def combined(walker: PythonWalker, operator: str, left: Term, right: Term) -> Term:
    """Returns the text that `+` or `%` makes of a string that was kept, or None for any other operands."""
    first, second = walker.slots.open(left), walker.slots.open(right)
    if operator == "+" and (type(first) is Text or (first is None and type(second) is Text)):
        return walker.slots.keep(Text(HOLE * 2, (left, right)))
    if operator == "%" and type(first) is Text and not first.values:
        text, count = _PERCENT.subn(HOLE, first.text)
        given = second.items if type(second) is Display else (right,)
        return walker.slots.keep(Text(text, given if len(given) == count else (None,) * count))
    return None


def note_invocation(walker: PythonWalker, call: Call, name: str, is_kept: bool) -> None:
    """Gives a call its place if its literals were kept, and shares it if other files may look for it."""
    if not name and type(inner := walker.slots.open(call.callee)) is Call and inner.place:
        name = inner.place.name + "()"
    is_shared = name in walker.interests.shared or _passes_path(walker, call)
    if is_kept or is_shared:
        place = (walker.holder, name)
        ordinal = walker.ordinals[place] = walker.ordinals.get(place, -1) + 1
        call.place = Place(walker.holder, name, ordinal)
        walker.literal_holders.add(walker.holder)
    if is_shared:
        walker.shared_calls.setdefault(name, []).append(call)


def shared_method(walker: PythonWalker, owner: Node, method: str) -> str:
    """Returns a name such as `register.filter` if other files look for that, and else nothing."""
    last = owner.children[-1] if owner.type == "attribute" else owner
    name = f"{walker.text(last)}.{method}" if last.type == "identifier" else ""
    return name if name in walker.interests.shared else ""


def note_stored_item(walker: PythonWalker, target: Node, item: Term, value: Term) -> None:
    """Shares `owner["key"] = value` as a call of `__setitem__`. `item` is the term of the target."""
    opened = walker.slots.open(item)
    name = shared_method(walker, target.children[0], "__setitem__")
    if name and type(opened) is Subscript and opened.label.startswith("'"):
        call = Call(Attribute(opened.owner, "__setitem__"), (Text(opened.label[1:]), value))
        note_invocation(walker, call, name, is_kept=True)


def note_decorator(walker: PythonWalker, call: Call) -> None:
    """Marks the call that a decorator is written as."""
    if call.place:
        call.place.is_decorator = True
        if (name := "@" + call.place.name) in walker.interests.shared:
            walker.shared_calls.setdefault(name, []).append(call)


def _passes_path(walker: PythonWalker, call: Call) -> bool:
    """Tells whether an argument is a string that starts with a slash, or a list that starts with one."""
    if walker.holder not in walker.literal_holders:
        return False
    for argument in (*call.positional, *[term for _, term in call.keywords]):
        term = walker.slots.open(argument)
        if type(term) is Display and term.items:
            term = term.items[0]
        if type(term) is Text and term.text.startswith("/"):
            return True
    return False


EXPRESSIONS: dict[str, ExpressionHandler] = {
    **dict.fromkeys(_WORDS, _word),
    "integer": _integer,
    "string": _string,
    "concatenated_string": _concatenated,
}
