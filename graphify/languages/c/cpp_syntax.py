"""Rewrites valid C++ that the grammar lacks, where no macro is involved. Names are still read as written."""

import re

from graphify.toolkit.rewriting import Rewrite

from .directives import LEXEMES
from .unknown_macros import outer_level

# The signs that angle brackets are told from, and then the brackets. `a < b` has a space on both sides.
_SIGNS = re.compile(rb"\boperator\s*+(?:<=>|<<?=?|>>?=?|->)|->|<=>|<[<=]|\s<(?=\s)|\s>=|[<>(){}\[\];]")
_NAME_PART = re.compile(rb"\s*+(::)?\s*+(?:template\s++)?\w++\s*+")
_OPERATOR = rb"operator[ ]*+(?:\(\)|\[\]|[-+*/%^&|~!=<>]{1,3}(?=\s*\()|[\w: ]{1,80}+(?:<[\w:, ]*+>)?(?=\())"
_MAX_NAME_PARTS = 20
# The number of bytes in which the start of a declaration, or the end of a `decltype`, is looked for.
_MAX_BYTES = 1000
# Group 1 of each pattern is replaced by the text beside it.
_REPLACEMENTS = (
    # A parameter with a default and no name, as in `f(Options* = nullptr)`.
    (rb"(?:\*|[\w>](?<!const)(?<!volatile)[ ]?&&?)\s*( )=(?!=)(?!\s*+(?:delete|default)\b)", b"_"),
    (rb"\btypeid\s*+\(\s*+(void)\b", b"Void"),
    (rb"\b(switch)\s*+\([^()]*+\)\s*+(?:case|default)\b", b"if"),
    (rb"\(\s*(this)\s+[A-Za-z_]", b""),
    (rb"\bif\s*((?:![ \t]*)?consteval)\b", b"(1)"),
    (rb"\bdelete\s*+(\[\s*+\])\s*+[*(]", b""),
    (rb"\bnew\s++(const)\b", b""),
    (rb"\bnew\s++(?:const\s++)?[\w:]++(?:<[^;<>()]*+>)?\s*+(\*++)\s*+\[", b""),
    (rb"[(,?:]\s*+(throw)\s++[\w\"]", b""),
    (rb"\benum\s++(:[\w\s:]{1,80}+)\{", b""),
    # A bit field with no name.
    (rb"[;{]\s*+(?:unsigned\s++)?(?!default\b)\w++\s*+(:\s*+\d++)\s*+(?=;)", b""),
    (rb"\(\s*+(?>(?:\w++::)+)\*\s*+\w*+\)\s*+\([^()]*+\)\s*+(const)\b", b""),
    # The use of a pointer to a member.
    (rb"(?<!operator)(->\*)", b"+"),
    (rb"(?:\b[A-Za-z_]\w*+|[)\]])(\.\*)", b"+"),
    (rb"((?>(?:\[\[[^\[\]]*+\]\]\s*+|\b(?:inline|constexpr)\s++){1,4}))friend\b", b""),
)


def repair(text: bytes, bodies: list[tuple[int, int]]) -> bytes:
    """`bodies` are the spans of the function bodies."""
    source = Rewrite(text, LEXEMES)
    angles = _angle_ends(source.code)
    _repair_templates(source, angles)
    source = Rewrite(bytes(source.text), LEXEMES)
    for pattern, new in _REPLACEMENTS:
        source.replace_all(pattern, new)
    _repair_default_lists(source)
    _repair_qualified_names(source, angles)
    _repair_operator_calls(source, bodies)
    _repair_deleted_functions(source)
    _repair_type_operands(source)
    return bytes(source.text)


def _angle_ends(code: bytes) -> dict[int, int]:
    """Maps the offset of each `<` that may start template arguments to the offset after its `>`."""
    ends: dict[int, int] = {}
    # The open `<` signs, inside each open bracket of another kind.
    levels: list[list[int]] = [[]]
    for sign in _SIGNS.finditer(code):
        text = sign[0]
        if text == b"<" or (text[1:] == b"<" and code.endswith(b"template", 0, sign.start())):
            levels[-1].append(sign.end() - 1)
        elif text == b">" and levels[-1]:
            ends[levels[-1].pop()] = sign.end()
        elif text in (b"(", b"{", b"["):
            levels.append([])
        elif text in (b")", b"}", b"]") and len(levels) > 1:
            levels.pop()
        elif text == b";":
            levels[-1].clear()
    return ends


def _repair_templates(source: Rewrite, angles: dict[int, int]) -> None:
    """Blanks explicit instantiations, and all of a template's parameters but their names."""
    source.replace_all(rb"(?:\A|[;{}])\s*+((?:extern\s++)?template\s++\w[^;{}]*+(?=;))")
    done = 0
    for head in re.finditer(rb"\btemplate\s*+(?=<)", source.code):
        if head.start() >= done and (end := angles.get(head.end())):
            done = end
            _simplify_parameters(source, angles, head.end() + 1, end - 1)


def _simplify_parameters(source: Rewrite, angles: dict[int, int], start: int, end: int) -> None:
    at, default, signs = start, 0, re.compile(rb"[<({\[,=]")
    while at <= end:
        sign = signs.search(source.code, at, end)
        at = sign.start() if sign else end
        if sign is None or sign[0] == b",":
            source.replace(default or at, at)
            _simplify_type(source, start, default or at)
            start, default = at + 1, 0
        elif sign[0] == b"=":
            default = default or at
        at = angles.get(at) or source.ends.get(at) or at + 1


def _simplify_type(source: Rewrite, start: int, end: int) -> None:
    """Makes an `int` of a parameter such as `enable_if_t<A, B>*`."""
    written = source.code[start:end].rstrip()
    if not re.search(rb"[<(:]", written) or re.match(rb"\s*+template\b|[^<]*+\(\s*+[*&]", written):
        return
    name = re.search(rb"[\w>*&.)]\s++(\w++)\Z", written)
    first = re.search(rb"[^\n]{4}", written[: name.start(1) if name else None])
    if first:
        source.replace(start, start + (name.start(1) if name else len(written)))
        source.replace(start + first.start(), start + first.end(), b"int")


def _repair_qualified_names(source: Rewrite, angles: dict[int, int]) -> None:
    """Blanks `typename` in the expression `typename A::b()`, and the class in `int A::*member`."""
    code = source.code
    for keyword in re.finditer(rb"\btypename\b", code):
        at, is_qualified = keyword.end(), False
        for count in range(_MAX_NAME_PARTS):
            part = _NAME_PART.match(code, at)
            if part is None or (count and not part[1]):
                break
            at, is_qualified = angles.get(part.end(), part.end()), bool(count)
        if is_qualified and re.compile(rb"\s*+[({]").match(code, at):
            source.replace(*keyword.span())
    source.replace_all(rb"(?<![\w:])((?>(?:\w++(?:<[\w\s,:]{0,80}+>)?::){1,8}))\s*+\*")


def _repair_operator_calls(source: Rewrite, bodies: list[tuple[int, int]]) -> None:
    """Makes one word of the name in `it.operator->()`."""
    names = [*re.finditer(rb"(?:\.|->)\s*+(?:template\s++)?(%b)" % _OPERATOR, source.code)]
    for start, end in bodies:
        names += re.compile(rb"(?:[(=,!?;{}]|\breturn)[\s&*]*+(%b)" % _OPERATOR).finditer(
            source.code, start, end
        )
    for name in names:
        source.replace(*name.span(1), b"_" * len(name[1]))


def _repair_deleted_functions(source: Rewrite) -> None:
    """Makes a plain word of `delete` after a function that is no member."""
    in_namespace = [True]
    signs = rb"(\bnamespace\b[\w\s:]{0,200}+|\bextern\s*+\"\s*+\"\s*+)?\{|\}|=\s*+(delete)(?=\s*;)"
    for sign in re.finditer(signs, source.code):
        if sign[2]:
            statement = source.code[max(sign.start() - _MAX_BYTES, 0) : sign.start()].rpartition(b";")[2]
            if (
                in_namespace[-1]
                or b"friend" in statement
                or (b"template" in statement and b"operator" in statement)
            ):
                source.replace(*sign.span(2), b"Delete")
        elif sign[0] != b"}":
            in_namespace.append(bool(sign[1]))
        elif len(in_namespace) > 1:
            in_namespace.pop()


def _repair_type_operands(source: Rewrite) -> None:
    """Blanks the operands of a compiler's type traits, and of `decltype` as a base or before `{`.

    The comma in `decltype(a, b)` becomes a `+`.
    """
    code = source.code
    for trait in re.finditer(rb"\b__(?:is|has|underlying)_\w++(?=\()", code):
        end = source.ends.get(trait.end(), trait.end())
        if re.compile(rb"\(\s*+(?:typename|const)\b").match(code, trait.end()):
            source.replace(trait.end(), end)
    for word in re.finditer(rb"(->\s*+)?\b(decltype)\s*+(?=\()", code):
        end = source.ends.get(word.end(), 0)
        if end and not word[1] and re.compile(rb"\s*+(?:\{|\(\))").match(code, end):
            source.replace(word.start(2), end, b"Decltype")
        elif 0 < end - word.end() < _MAX_BYTES:
            for comma in re.finditer(b",", outer_level(source, word.end(), end)):
                if not _is_in_angles(code[word.end() : word.end() + comma.start()]):
                    source.text[word.end() + comma.start()] = ord("+")


def _is_in_angles(code: bytes) -> bool:
    """Tells whether the code ends inside template arguments."""
    signs = [each[0] for each in _SIGNS.finditer(code)]
    return signs.count(b"<") > signs.count(b">")


def _repair_default_lists(source: Rewrite) -> None:
    """Gives another form to a default argument in braces, as in `f(T x = {})`."""
    opened: list[bytes] = []
    follows = re.compile(rb"\s*[,)]")
    for sign in re.finditer(rb"(=\s*+)?\{|[()}]", source.code):
        if sign[0] in (b")", b"}"):
            del opened[-1:]
            continue
        start = sign.end() - 1
        if sign[1] and opened[-1:] == [b"("] and follows.match(source.code, end := source.ends.get(start, 0)):
            items = source.code[start + 1 : end - 1].strip()
            if items and not re.search(rb"^\.|\{|,$", items):
                source.text[start], source.text[end - 1] = b"()"
            else:
                source.replace(start, end, b"0")
        opened.append(sign[0][-1:])
