"""Rewrites the valid Kotlin that the grammar refuses."""

import re

from graphify.toolkit.rewriting import Rewrite

_MODIFIERS = (
    rb"abstract|actual|annotation|companion|const|crossinline|data|enum|expect|external|final|infix|inline"
    rb"|inner|internal|lateinit|noinline|open|operator|out|override|private|protected|public|sealed|tailrec"
    rb"|value|vararg"
)
_CONTEXT = rb"(context\((?>(?:[^()\n]++|\([^()\n]*+\))*)\))"
# Words that are keywords only in some places, where they are plain names. A capital makes them so.
_PLAIN_NAMES = (
    rb"\b(?:" + _MODIFIERS + rb")\b(?=\s*+[^\w\s(*\"]|\()",
    rb"\b(?:by|suspend|where|init|constructor|dynamic|import)\b(?=\s*+[=.,)?!\]])",
    rb"\bsuspend(?=\s*+\{)",
    rb"\b(?:in|is|as)(?=[\d_])",
    # An infix call, as in `a get b`.
    rb'\b[gs]et(?= [\w"]| \((?!\w*+\)))',
    # After a local variable, these calls would be taken for its accessors.
    rb"\bget(?=\(\s*+[^\s)]|\(\)\s*+[.?!]|\s*+[{<.\[])",
    rb"\bset(?=\((?!\s*+\w++\s*+(?::|,?\s*+\)\s*+[={:]))|\s*+[{<.\[=+-])",
)


def repair(source: Rewrite) -> bytes:
    for pattern in _PLAIN_NAMES:
        for word in re.finditer(pattern, source.code):
            source.replace(word.start(), word.end(), word[0].capitalize())
    # A member needs a line break or a semicolon before the end of its class.
    for gap in re.finditer(rb"(?<=[^\s{;,])(?<!->)[ ]++\}", source.code):
        if source.text[gap.start()] == ord(" "):
            source.replace(gap.start(), gap.start() + 1, b";")
    # The guard of a branch becomes a further condition.
    source.replace_all(
        rb"(?m)^[ \t]*+(?!else\b)(?:!?is )?[\w.]++(?:<[\w<>*?, ]*>)?(?<!return) (if) .*->", b","
    )
    source.replace_all(rb"(?m)(?:^|[{;])[ \t]*+!?is [\w.]++(?:<[\w<>*?, ]*>)? (if)\b", b",")
    source.replace_all(rb"(?m)(?:^|[{;])[ \t]*+(else if)\b(?=[^{\n]{0,200}->)")
    # The type of a destructured parameter, and the `?` of a nullable receiver in a reference.
    source.replace_all(rb"\{\s*+\([\w, ]++\)(: *+[\w.]++(?:<[\w<>*?,. ]*>)?\??) *+->")
    source.replace_all(rb"(?<=[\w>])(\?)::")
    source.replace_all(rb'(?<!\$)(\$++)"')
    # Context parameters, and explicit backing fields.
    source.replace_all(rb"(?m)^[ \t]*+" + _CONTEXT + rb"\s++(?=(?:[a-z]++ ){0,4}(?:fun|va[lr]|class)\b)")
    source.replace_all(rb"(?<!\?): ++(?:suspend )?" + _CONTEXT + rb" ++(?=[\w(])")
    source.replace_all(rb"(?m)^[ \t]*+va[lr] .*\n[ \t]*+(field\b(?=[ ]*+:).*)")
    return bytes(source.text)
