"""Rewrites the uses of macros that only their place gives away: valid code has no plain name there."""

import re
from collections.abc import Iterator
from itertools import pairwise

from graphify.toolkit.rewriting import Rewrite

_KEYWORDS = frozenset(
    b"""if else for while do switch case default return goto sizeof catch try new delete throw operator
    typedef static extern inline const volatile restrict register auto struct union enum class signed
    unsigned short long int char float double void bool virtual explicit friend mutable constexpr consteval
    constinit typename template using namespace public private protected final override noexcept requires
    concept export import module and or not xor bitand bitor co_await co_return co_yield thread_local
    _Thread_local _Atomic _Noreturn _Complex decltype typeof alignas asm __except""".split()
)
_STARTS_TYPE = frozenset(
    b"void char short int long float double signed unsigned bool struct union enum".split()
)
_QUALIFIERS = frozenset(b"static extern inline const volatile constexpr register typedef".split())
# The words that start a declaration or a parameter, and the name after any stars.
_WORDS = re.compile(
    rb"(?:\A|[;{}(,>])\s*+((?>(?:[A-Za-z_]\w*+\s*+){2,8}))(?:[*&][\s*&]*+([A-Za-z_]\w*+)\s*+)?(?=[;=(),\[])"
)
_STATEMENT = re.compile(rb"(?:[;{})]|(?<!:):|\belse)\s*+([A-Za-z_]\w*+)\s*+(?=\()")
# What follows a macro that brings its own `;`, or heads a loop. Group 1 has room for one.
_NEXT_STATEMENT = re.compile(rb"\n*+([ \t])(?:\s*+[{}]|(?<=\n[ \t])\s*+\w|[ \t]*+\n\s*+\w|[ \t]*+\w++\()")
_HOLDS_STATEMENTS = re.compile(rb";|[(,]\s*(?:if|for|while|switch)\s*\(")
# The `{` that starts a list of values, or the `:` that starts a constructor's initialisers.
_BEFORE_VALUES = re.compile(
    rb"(?:[=,(>]|\b(?!(?:else|do|try|const|noexcept|mutable|override)\b)\w++)\s*+\{\Z|\)\s*+(?:noexcept\s*+)?:\Z"
)
# The number of bytes in which that is looked for.
_LOOK_BACK = 60
_CAPITALS = rb"_*+[A-Z][A-Z0-9]*+_[A-Z0-9_]++\b"
_BEFORE_STATEMENT = re.compile(
    rb"(?:[;}]\s*+((?>(?:%b\s++){1,8}))(?=\})|[;{}]\s*+((?>(?:%b\s++){1,8}))(?=\{|(?:if|for|while|do|switch|return)\b))"
    % (_CAPITALS, _CAPITALS)
)
# Between a local's type and its name, as in `int ALIGNED(32) all[4];`.
_BEFORE_LOCAL = re.compile(
    rb"\w(?<!typedef)(?<!const)(?<!static)[ ]++(%b\(\w*+\))[ ]++[a-z_]\w*+\s*+[\[;=]" % _CAPITALS
)
# An argument that joins the strings for which several macros stand.
_JOINED = re.compile(rb"[(,]\s*+(%b(?>(?:\s++%b){1,8}))\s*+(?=[,)\"])" % (_CAPITALS, _CAPITALS))
_EMPTY_ARGUMENT = re.compile(rb"\b%b\([^(){};]{0,200},( )\)" % _CAPITALS)
# A name with arguments, at the start of a declaration or of a parameter.
_LEADING_CALL = re.compile(
    rb"(?:\A|[;{}(,]|(?<=\))[ \t]*+\n|(?<!:):[^\S\n]*+\n)\s*+"
    rb"((?>(?:(?:typedef|typename|const|static|extern)\s++){0,4}))([A-Za-z_]\w*+)(?=\()"
)
_DECLARED_NAME = re.compile(rb"[ \t*&]++([A-Za-z_]\w*+)\s*+[;,)(\[=]")
_NEXT_DECLARATION = re.compile(rb"[ \t]*+(?:\n\s*+(\w++|\}|\Z)|\Z)")
_AFTER_PARAMETERS = frozenset(b"const volatile noexcept throw override final try requires asm".split())
_NOT_MACROS = _KEYWORDS | {
    b"static_assert",
    b"_Static_assert",
    b"_Alignas",
    b"_Pragma",
    b"_BitInt",
    b"__attribute__",
    b"__asm__",
}


def _outside(source: Rewrite, bodies: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Yields the spans between the function bodies. Each but the first starts at a body's `}`."""
    starts, ends = [0, *(end - 1 for _, end in bodies)], [*(start for start, _ in bodies), len(source.code)]
    return zip(starts, ends, strict=True)


def blank_outside_functions(source: Rewrite, bodies: list[tuple[int, int]]) -> Iterator[int]:
    """Mends `list_head(item) all;`, and `define_list(item)` with no `;`. Yields where each of the last is."""
    code = source.code
    for start, end in _outside(source, bodies):
        last_end = -1
        for macro in _LEADING_CALL.finditer(code, start, end):
            close = source.ends.get(macro.end())
            if not close or macro[2] in _NOT_MACROS or macro.start() < last_end:
                continue
            follows_call = code[macro.start()] in b" \t\n" and macro.start() > 0
            if follows_call and macro.start() != last_end:
                continue
            if (name := _DECLARED_NAME.match(code, close)) and _starts_declaration(name[1]):
                source.replace(macro.end(), close)
            elif (
                not macro[1] and code[macro.start()] not in b"(,:" and _stands_alone(code, macro.end(), close)
            ):
                source.replace(macro.start(2), close)
                last_end = close
                yield macro.start(2)


def _starts_declaration(word: bytes) -> bool:
    """Tells whether a word is none that could follow the parameters of a function."""
    return word not in _AFTER_PARAMETERS and not word.isupper() and not word.startswith(b"__")


def _stands_alone(code: bytes, start: int, end: int) -> bool:
    """Tells whether a list of arguments ends its line, and the next line starts something else."""
    following = _NEXT_DECLARATION.match(code, end)
    if following is None or not following[1]:
        return following is not None
    # In the old style, `f(a)` is followed by `int a;`.
    declared = re.compile(rb"[\w\s*]{0,200}?(\w++)[\[\]]*+[;,]").match(code, end)
    is_old_style = declared and declared[1] in re.split(rb"[\s(),]+", code[start:end])
    return not is_old_style and _starts_declaration(following[1])


def blank_inside_function(source: Rewrite, start: int, end: int) -> None:
    """Mends `TRY { ... } CATCH_ALL { ... }`, `typedef TYPE_OF(x) name;` and their like."""
    for macro in re.compile(rb"\btypedef\s++(?:typename\s++)?%b(?=\()" % _CAPITALS).finditer(
        source.code, start, end
    ):
        source.replace(macro.end(), source.ends.get(macro.end(), macro.end()))
    for aligned in _BEFORE_LOCAL.finditer(source.code, start, end):
        source.replace(*aligned.span(1))
    for joined in _JOINED.finditer(source.code, start, end):
        for gap in re.compile(rb"\w( )\s*+(?=\w)").finditer(source.code, *joined.span(1)):
            source.replace(*gap.span(1), b"+")
    for empty in _EMPTY_ARGUMENT.finditer(source.code, start, end):
        source.replace(*empty.span(1), b"0")
    for macro in _BEFORE_STATEMENT.finditer(source.code, start, end):
        source.replace(*macro.span(macro.lastindex or 0))
    if source.code.find(b"__catch", start, end) >= 0:
        for word in re.compile(rb"\b(__)(?:try|catch)\b").finditer(source.code, start, end):
            source.replace(*word.span(1))


def rename_type_arguments(source: Rewrite, start: int, end: int) -> None:
    """Makes a plain word of the type in `EXPECT_THROW(run(), int)`, and a name of Qt's `SLOT(run(int))`."""
    code = source.code
    for macro in re.compile(rb"\b[A-Z][A-Z0-9_]++(?=\()").finditer(code, start, end):
        close = source.ends.get(macro.end(), 0)
        if macro[0] in (b"SIGNAL", b"SLOT"):
            if name := re.compile(rb"\(\s*+\w++").match(code, macro.end(), close):
                source.replace(name.end(), close - 1)
        else:
            last = re.compile(rb"[(,]\s*+(bool|char|int|long|float|double|size_t|u?int\d+_t)\s*+\)\Z")
            if type := last.search(code, max(macro.end(), close - _LOOK_BACK), close):
                source.replace(*type.span(1), type[1].title())


def add_to_strings(source: Rewrite) -> None:
    """Writes `"a" + MACRO + "b"` for `"a" MACRO "b"`, which the grammar of C++ lacks."""
    run = rb'(extern\s*+)?"\s*+"(?>(?:\s*+(?:"\s*+"|_*+[A-Z]\w*+))*)'
    for joined in re.finditer(run, source.code):
        parts = [*re.compile(rb'"\s*+"|\w++').finditer(source.code, *joined.span())]
        if joined[1] or len(parts) < 2 or parts[1][0].startswith(b'"'):
            continue
        for left, right in pairwise(parts):
            if (gap := source.code.rfind(b" ", left.end(), right.start())) >= 0:
                source.text[gap] = ord("+")
            elif left.end() == right.start() and left[0].startswith(b'"') and len(left[0]) > 2:
                source.replace(*left.span(), b'""+')


def unwrap_names(source: Rewrite, bodies: list[tuple[int, int]]) -> None:
    """Drops the brackets in `int (name)(void)`, which keep a macro of that name from being expanded."""
    for start, end in _outside(source, bodies):
        for name in re.compile(rb"[\w*]\s*+(\()[a-z_]\w*+(\))\s*\(").finditer(source.code, start, end):
            source.replace(*name.span(1))
            source.replace(*name.span(2))


def blank_specifiers(source: Rewrite) -> None:
    """Blanks the word too many in `static atomic size_t count` or in `Socket __unused socket`."""
    for run in _WORDS.finditer(source.code):
        found = re.compile(rb"\w+").finditer(source.code, *run.span(1))
        words = [word for word in found if word[0] not in _QUALIFIERS]
        if len(words) < 2 or words[0][0] in _KEYWORDS:
            continue
        if words[1][0] in _STARTS_TYPE:
            source.replace(*words[0].span())
        elif len(words) + bool(run[2]) == 3 and not any(word[0] in _KEYWORDS for word in words):
            likely = [word for word in words if word[0].startswith(b"__") or word[0].isupper()]
            source.replace(*(likely or words)[0].span())


def blank_among_strings(source: Rewrite) -> None:
    """Blanks the arguments of a macro that is joined to a string, as in `QUOTED(name) " is missing"`."""
    code, string = source.code, re.compile(rb'\s*"')
    for call in re.finditer(rb'"\s*+[A-Z]\w*+\s*+(?=\()', code):
        source.replace(call.end(), source.ends.get(call.end(), call.end()))
    for call in re.finditer(rb"[A-Z](?<!\w.)\w*+\s*+(?=\()", code):
        if string.match(code, end := source.ends.get(call.end(), call.end())):
            source.replace(call.end(), end)


def end_statements(source: Rewrite, start: int, end: int) -> None:
    """Mends the macros that stand for a statement or head a loop, or that hold statements."""
    classes = set(
        re.compile(rb"\b(?:struct|class|union)\s++(\w++)[\s\w]{0,20}+[{:]").findall(source.code, start, end)
    )
    for macro in _STATEMENT.finditer(source.code, start, end):
        if macro[1] in _KEYWORDS or macro[1] in classes or not (close := source.ends.get(macro.end())):
            continue
        if _HOLDS_STATEMENTS.search(outer := outer_level(source, macro.end(), close)):
            source.replace(*macro.span(1))
            source.text[macro.end()], source.text[close - 1] = b"{}"
            for comma in re.finditer(b",", outer):
                source.text[macro.end() + comma.start()] = ord(";")
            if source.code.startswith(b";", close):
                source.replace(close - 1, close + 1, b";}")
        elif following := _NEXT_STATEMENT.match(source.code, close, end):
            before = max(macro.start() - _LOOK_BACK, 0), macro.start() + 1
            is_last = following[0].endswith(b"}") or macro[0].startswith(b":")
            if not (is_last and _BEFORE_VALUES.search(source.code, *before)):
                source.replace(*following.span(1), b";")


def outer_level(source: Rewrite, start: int, end: int) -> bytes:
    """Returns a list of arguments with whatever is in further brackets blanked."""
    parts, at = [b"("], start + 1
    while inner := re.compile(rb"[({]").search(source.code, at, end):
        close = min(source.ends.get(inner.start(), end), end)
        parts += [source.code[at : inner.end()], b" " * (close - inner.end())]
        at = close
    return b"".join([*parts, source.code[at:end]])
