"""The ways in which Go code is in use with no edge to it."""

import re

from graphify.model.usage import CHARACTER, DOUBLE_QUOTED, SLASH_COMMENT, Declaration, Packaging, Usage

# The methods of the standard library's interfaces, which a type satisfies without saying so.
_STANDARD_METHODS = re.compile(
    r"Len|Less|Swap|Push|Pop|Is|As|Timeout|Temporary|Scan|Value|Set|Get|IsBoolFlag|IsZero|Lock|Unlock"
    r"|(Read|Write)(At|Byte|Rune|String|From|To|Header|Dir|File)?|Unread(Byte|Rune)|Seek|Close|Flush|Sync"
    r"|Open|Stat|Sub|Glob|Name|Size|Mode|ModTime|IsDir|Sys|Type|Info|Readdir|Header|Hijack|RoundTrip"
    r"|Accept|Addr|Network|(Local|Remote)Addr|Set(Read|Write)?Deadline|Deadline|Done|Err|Dial(Context)?"
    r"|Enabled|Handle|With(Attrs|Group)|LogValue|Level|Gob(En|De)code|Append(Text|Binary)|(Set)?Cookies"
    r"|Sum(32|64)?|Reset|BlockSize|Public|Sign|At|Bounds|ColorModel|RGBA|Start|Next|Visit|Int63|Uint64|Seed"
    r"|Connect|Driver|Begin(Tx)?|Commit|Rollback|Columns|NumInput|Ping|(Prepare|Exec|Query)(Context)?"
)


def _is_needed(declaration: Declaration) -> bool:
    node = declaration.node
    # A method with no `func` is part of an interface, and says which types fit it.
    return node.kind == "method" and (
        not node.signature.startswith("func") or bool(_STANDARD_METHODS.fullmatch(node.label))
    )


USAGE = Usage(
    comment=SLASH_COMMENT,
    string=rf"{DOUBLE_QUOTED}|`[^`]*`|{CHARACTER}",
    is_public=lambda declaration: declaration.node.label[:1].isupper(),
    is_needed=_is_needed,
    alternatives="folder",
    implicit_interfaces=r"ext:go:[\w-]+\.[\w.-]+/",
    reflection=r"\.(MethodByName|NumMethod)\(",
    packaging=Packaging(manifests=("go.mod",), by_folder=True, internal=r"(^|/)internal/"),
)
