"""Makes definitions of macros, and reads the calls in their bodies."""

import re
from collections.abc import Sequence

from graphify.model.facts import Definition, Parameter, Signature
from graphify.toolkit.typed.records import NOTHING, UNWRITTEN, Expression, Formal, Member, Scope

from .directives import Macro
from .records import EXPANDS_TO_LIST, MACRO_PARAMETERS, MACROS, UNSURE_ARGUMENTS
from .walker import CWalker

# Group 2 is a name before a bracket. Group 1 is what shows it to be a member, a paste or a declaration.
_CALL = rb"(?:(\.|->|##?|::|\w[ \t*&]++)\s*+)?\b([A-Za-z_]\w*+)\s*+(?=\()"
# The arguments of a blanked macro, or of a call in a macro, are counted within this many bytes.
_MAX_ARGUMENT_BYTES = 4000
_KEYWORDS = frozenset(
    """if for while switch return sizeof defined do else void int char long unsigned typeof decltype alignof
    catch throw noexcept static_assert _Static_assert _Pragma _Generic asm volatile operator""".split()  # noqa: SIM905
)


def read_macros(walker: CWalker, macros: Sequence[Macro], bare: bytes) -> None:
    """Defines the macros and records their calls. `bare` is the source with no comments or literals."""
    for macro in macros:
        body = bare[macro.body_start : macro.end]
        # An include guard or a switch is not worth a node.
        if macro.parameters is not None or body.strip():
            _define_macro(walker, macro)
            if b"(" in body:
                with walker.inside(macro.name):
                    _read_calls(walker, macro, bare)
            _publish_parameters(walker, macro, body)
            if walker.recorder and macro.parameters is None:
                walker.macro_bodies.setdefault(macro.name, []).append(
                    walker.source[macro.body_start : macro.end]
                )


def _define_macro(walker: CWalker, macro: Macro) -> None:
    name, names = macro.name, macro.parameters
    walker.add_span(name, (macro.start, macro.end))
    if name not in walker.definitions:
        lines = walker.line_at(macro.start), walker.line_at(macro.end)
        header = walker.header(macro.start, macro.body_start)
        walker.definitions[name] = Definition(
            name, name, "variable" if names is None else "function", *lines, signature=header
        )
    formals = None
    if names is not None:
        formals = (Formal(UNWRITTEN, variadic=True),)
        parameters = [Parameter(each, "variadic" if "." in each else "positional_only") for each in names]
        walker.definitions[name].signatures += (Signature(tuple(parameters)),)
    member = Member(name, name, Scope(), parameters=formals, flags=("macro",))
    walker.interface.add_member(MACROS, member, True)


def _publish_parameters(walker: CWalker, macro: Macro, body: bytes) -> None:
    """Publishes what the counting of arguments needs to know of a macro."""
    names, formals = macro.parameters, None
    if names is not None:
        # `M()` passes one empty argument.
        is_alone = sum("." not in each for each in names) == 1
        formals = tuple([Formal(UNWRITTEN, is_alone, "." in each) for each in names])
    is_list = (b"," in body and _argument_count(b"(%b)" % body) > 1) or b"__VA_ARGS__" in body
    flags = ("macro", EXPANDS_TO_LIST) if is_list else ("macro",)
    member = Member(macro.name, macro.name, Scope(), parameters=formals, flags=flags)
    walker.interface.add_member(MACRO_PARAMETERS, member)


def _read_calls(walker: CWalker, macro: Macro, bare: bytes) -> None:
    for call in re.compile(_CALL).finditer(bare, macro.body_start, macro.end):
        before, name = (call[1] or b"").rstrip(), call[2].decode()
        is_free = not before or bare.endswith((b"return", b"else", b"do"), 0, call.start() + len(before))
        if is_free and name not in (*_KEYWORDS, *(macro.parameters or ())) and not name.startswith("__"):
            arguments = bare[call.end() : min(macro.end, call.end() + _MAX_ARGUMENT_BYTES)]
            emitted = _emit_call(walker, name, call.start(2), arguments)
            # In C++ the name is looked up where the macro is used, and a comma may be a template's.
            if walker.is_cpp or any("." in each for each in macro.parameters or ()):
                emitted.count = UNSURE_ARGUMENTS


def read_blanked_uses(walker: CWalker, before: bytes, after: bytes, dropped: Sequence[int]) -> None:
    """Records a call of each macro that was blanked for the parser.

    The code before and after shows most of them. `dropped` has the offsets of those that a repair blanked.
    """
    capitals = re.finditer(rb"[A-Z](?<!\w.)[A-Z0-9_]*+(?=\s*\()", before)
    uses = [use for use in capitals if after[use.start()] == ord(" ")]
    for use in (*uses, *(re.compile(rb"\w+").match(before, offset) for offset in dropped)):
        if use:
            with walker.inside(walker.macro_functions.get(use.start(), "")):
                _emit_call(
                    walker, use[0].decode(), use.start(), before[use.end() : use.end() + _MAX_ARGUMENT_BYTES]
                )


def _emit_call(walker: CWalker, name: str, offset: int, arguments: bytes) -> Expression:
    call = walker.body.expressions[walker.emit("call", name, [NOTHING] * (_argument_count(arguments) + 1))]
    call.line = walker.line_at(offset)
    call.column = offset - walker.line_starts[call.line - 1]
    call.count = UNSURE_ARGUMENTS if arguments.count(b"(") > arguments.count(b")") else 0
    return call


def _argument_count(code: bytes) -> int:
    """Counts the arguments in the brackets that the code starts with."""
    depth, count = 0, 0 if re.match(rb"\s*\(\s*\)", code) else 1
    for sign in re.finditer(rb"[(),]", code):
        depth += (sign[0] == b"(") - (sign[0] == b")")
        count += depth == 1 and sign[0] == b","
        if not depth:
            break
    return count
