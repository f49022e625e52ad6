"""Rewrites the C and C++ that the grammars refuse: newer syntax, and macros among parameters or arguments."""

import re

from graphify.toolkit.rewriting import Rewrite

from . import cpp_syntax, unknown_macros
from .directives import LEXEMES

# The words that stand for a type which the compiler works out.
DEDUCED = frozenset(("auto", "__auto_type", "typeof", "typeof_unqual", "__typeof", "__typeof__", "decltype"))

_MACRO = rb"_*[A-Z][A-Z0-9_]++"
_ARGUMENTS = rb"\((?>(?:[^();{}]++|\([^();{}]*+\))*)\)"
_TYPE_WORD = rb"(?:const|volatile|struct|union|enum|unsigned|signed|long|short)\b"
_NAME = rb"(?!%b|(?:int|char|double|float)\b)[A-Za-z_]\w*+" % _TYPE_WORD
_LOWER_NAME = rb"(?=_*+[a-z])(?!(?:and|or|not|xor|new|noexcept|_*restrict_*)\b)%b" % _NAME
# Group 1 of each is a macro that annotates what it stands beside.
_ANNOTATIONS = (
    # Before a parameter, as in `UPARAM(ref) int& height`.
    rb"[(,]\s*+(%b(?:%b)?)\s++(?>(?:%b\s++)*)[A-Za-z_][\w:<>]*+[\s*&]++\w" % (_MACRO, _ARGUMENTS, _TYPE_WORD),
    # After one, as in `int flags UNUSED`.
    rb"[(,]\s*+(?>(?:%b\s++)*)\w++[\s*&]++%b(?:\[\w*\])?\s++(%b(?:%b)?)(?=\s*[,)])"
    % (_TYPE_WORD, _NAME, _MACRO, _ARGUMENTS),
    rb"(?:[>*&]|\.\.\.)\s*+%b\s++(%b(?:%b)?)(?=\s*[,)])" % (_LOWER_NAME, _MACRO, _ARGUMENTS),
    # Inside one, as in `char *UNUSED name` and `void __unused *data`.
    rb"[*&]\s*+(%b)\s++%b(?=\s*[,)])" % (_MACRO, _LOWER_NAME),
    rb"[(,]\s*+(?>(?:%b\s++){0,8})(?:void|char|int)\s++(%b|__\w++)\s*+\*" % (_TYPE_WORD, _MACRO),
    # After the qualifiers of a method, the width of a bit field or the name of an alias.
    rb"\)\s*+(?>(?:(?:const|noexcept)\b[\s&]*+){1,2})(%b(?:%b)?)(?=\s*[;{=])" % (_MACRO, _ARGUMENTS),
    rb"\w\s*+:\s*+\d++\s++(%b(?:%b)?)\s*+;" % (_MACRO, _ARGUMENTS),
    rb"\busing\s++\w++\s++(%b(?:%b)?)\s*+=" % (_MACRO, _ARGUMENTS),
    # In place of the `noexcept` of a function's type.
    rb"\busing\s++\w++\s*+=[^;{}]{0,500}\)\s++(%b(?:%b)?)\s*+;" % (_MACRO, _ARGUMENTS),
    # In place of the `constexpr` of an `if`.
    rb"\bif\s++(%b)\s*+\((?<!\w\()" % _MACRO,
)
# After a local variable, as in `int count SILENCE_INIT(0);`.
_AFTER_LOCAL = (
    rb"[;{}]\s*+(?!(?:else|do|return|goto|throw)\b)"
    rb"(?>(?:(?:%b|static|register|extern|constexpr|typedef|typename|thread_local)\s++){0,6})\w++[\s*]++"
    rb"%b(?:\[\w*\])?\s++(%b(?:%b)?)\s*+(?=[;=])" % (_TYPE_WORD, _LOWER_NAME, _MACRO, _ARGUMENTS)
)
# After an enumerator, as in `Red UMETA(Hidden)`.
_AFTER_ENUMERATOR = rb"[{,]\s*+\w++(?:\s*=[\w\s<|+-]{0,80}?\w)?\s++(%b%b)(?=\s*[,}])" % (_MACRO, _ARGUMENTS)
# A type that is no expression, as an argument. Groups 1 and 2 are all but its last word.
_TYPE_ARGUMENT = (
    rb"(?<=[(,])\s*+((?:%b\s++){0,8})[A-Za-z_]\w*+((?>(?:\s*+(?:\*|const\b))*))\s*+(?=[,)])" % _TYPE_WORD
)
# A name that is called: it follows a sign, or a word that is no type.
_CALL = (
    rb"(?:[=(,;{}!?:+\-|)<>&*/%^~\[]|\b(?:return|else))\s*+"
    rb"(?!(?:sizeof|_?[aA]lign(?:of|as)|__alignof__|offsetof|return|else|case|catch|_Generic|_Atomic)\b)\w++\s*+(?=\()"
)


def repair(text: bytes, bodies: list[tuple[int, int]], is_cpp: bool, dropped: list[int]) -> bytes:
    """`bodies` are the spans of the function bodies. `dropped` gets the offset of each blanked use."""
    source = Rewrite(text, LEXEMES)
    dropped += unknown_macros.blank_outside_functions(source, bodies)
    for start, end in bodies:
        for macro in re.compile(_AFTER_LOCAL).finditer(source.code, start, end):
            source.replace(*macro.span(1))
        unknown_macros.blank_inside_function(source, start, end)
    for attribute in re.finditer(rb"\b__attribute(?:__)?\s*(?=\()", source.code):
        source.replace(attribute.start(), source.ends.get(attribute.end(), attribute.end()))
    for pattern in _ANNOTATIONS:
        source.replace_all(pattern)
    unknown_macros.unwrap_names(source, bodies)
    # What is left is searched afresh.
    source = Rewrite(bytes(source.text), LEXEMES)
    unknown_macros.blank_specifiers(source)
    for enum in re.finditer(rb"\benum\b[\w\s:]{0,200}(?=\{)", source.code):
        end = source.ends.get(enum.end(), 0)
        for macro in re.compile(_AFTER_ENUMERATOR).finditer(source.code, enum.end(), end):
            source.replace(*macro.span(1))
    for start, end in bodies:
        _repair_type_arguments(source, start, end)
        unknown_macros.end_statements(source, start, end)
    unknown_macros.blank_among_strings(source)
    for operand in re.finditer(rb"\b(?:_*typeof(?:_unqual|__)?|_BitInt)\s*(?=\()", source.code):
        source.replace(operand.end(), source.ends.get(operand.end(), operand.end()))
    if is_cpp:
        source = Rewrite(bytes(source.text), LEXEMES)
        for start, end in bodies:
            unknown_macros.rename_type_arguments(source, start, end)
        unknown_macros.add_to_strings(source)
        return cpp_syntax.repair(bytes(source.text), bodies)
    source.replace_all(rb"\b(auto)[\s*]+\w+\s*=", b"Auto")
    source.replace_all(rb"\benum\b\s*+\w*+\s*+(:[\w\s]++)[{;]")
    return bytes(source.text)


def _repair_type_arguments(source: Rewrite, start: int, end: int) -> None:
    """Leaves one word of each type that is handed to a macro, as in `va_arg(list, const char *)`."""
    code = source.code
    opened = {call.end() for call in re.compile(_CALL).finditer(code, start, end)}
    closed = {source.ends.get(each, 0) - 1 for each in opened}
    for argument in re.compile(_TYPE_ARGUMENT).finditer(code, start, end):
        is_inner = code[argument.start() - 1] == code[argument.end()] == ord(",")
        if is_inner or argument.start() - 1 in opened or argument.end() in closed:
            source.replace(*argument.span(1))
            source.replace(*argument.span(2))
