"""Makes definitions of macros, and reads the calls in their bodies."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from graphify.model.facts import Definition, Parameter, Signature
from graphify.toolkit.typed.records import NOTHING, UNWRITTEN, Formal, Member, Scope

from .code import Code
from .directives import Macro
from .records import MACROS

_CALL = rb"(\.|->|##?|::|\w[ \t*&]+|)\s*\b([A-Za-z_]\w*)\s*(?=\()"
_MAX_ARGUMENTS = 4000
_KEYWORDS = frozenset(
    """if for while switch return sizeof defined do else void int char long unsigned typeof decltype alignof
    catch throw noexcept static_assert _Static_assert _Pragma _Generic asm volatile operator""".split()  # noqa: SIM905
)


class Macros(Code):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._line_starts = [0, *(each.end() for each in re.finditer(b"\n", source))]
        # The definitions whose head is a macro, by the macro's offset.
        self.headed: dict[int, str] = {}

    def read_macros(self, macros: Sequence[Macro], bare: bytes) -> None:
        """`bare` is the source with no comments or literals."""
        for macro in macros:
            # An include guard or a switch is not worth a node.
            if macro.parameters is not None or bare[macro.body_start : macro.end].strip():
                with self.inside(self._define_macro(macro)):
                    self._calls(macro, bare)

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def _define_macro(self, macro: Macro) -> str:
        name, names = macro.name, macro.parameters
        self.add_span(name, (macro.start, macro.end))
        if name not in self.definitions:
            lines = self.line_at(macro.start), self.line_at(macro.end)
            header = self.header(macro.start, macro.body_start)
            self.definitions[name] = Definition(
                name, name, "variable" if names is None else "function", *lines, signature=header
            )
        formals = None
        if names is not None:
            formals = (Formal(UNWRITTEN, variadic=True),)
            parameters = [Parameter(each, "variadic" if "." in each else "positional_only") for each in names]
            self.definitions[name].signatures += (Signature(tuple(parameters)),)
        self.interface.add_member(
            MACROS, Member(name, name, Scope(), parameters=formals, flags=("macro",)), True
        )
        return name

    def _calls(self, macro: Macro, bare: bytes) -> None:
        for call in re.compile(_CALL).finditer(bare, macro.body_start, macro.end):
            before, name = call[1].rstrip(), call[2].decode()
            is_free = not before or bare.endswith((b"return", b"else", b"do"), 0, call.start() + len(before))
            if is_free and name not in (*_KEYWORDS, *(macro.parameters or ())) and not name.startswith("__"):
                self._emit_call(name, call.start(2), bare[call.end() : macro.end])

    def read_blanked_uses(self, before: bytes, after: bytes) -> None:
        """The parser never sees the macros around declarations, but they are called all the same."""
        for use in re.finditer(rb"\b[A-Z][A-Z0-9_]*(?=\s*\()", before):
            if after[use.start()] == ord(" "):
                with self.inside(self.headed.get(use.start(), "")):
                    self._emit_call(
                        use[0].decode(), use.start(), before[use.end() : use.end() + _MAX_ARGUMENTS]
                    )

    def _emit_call(self, name: str, offset: int, arguments: bytes) -> None:
        call = self.body.expressions[self.emit("call", name, [NOTHING] * (_argument_count(arguments) + 1))]
        call.line = self.line_at(offset)
        call.column = offset - self._line_starts[call.line - 1]


def _argument_count(code: bytes) -> int:
    """Of the brackets that the code starts with."""
    depth, count = 0, 0 if re.match(rb"\s*\(\s*\)", code) else 1
    for sign in re.finditer(rb"[(),]", code):
        depth += (sign[0] == b"(") - (sign[0] == b")")
        count += depth == 1 and sign[0] == b","
        if not depth:
            break
    return count
