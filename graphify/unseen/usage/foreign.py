"""Tells the files that a project does not write itself: vendored, generated and built ones."""

import re
from collections.abc import Collection

from graphify.sources.ignore import IgnoreRules
from graphify.unseen.code import CodeText, CodeTexts

_PATH = re.compile(
    r"(^|/)(_?vendor(s|ed)?|(third|3rd)[-_]?party|node_modules|bower_components|site-packages|\.yarn|dist"
    r"|_*generated_*|testdata|_*fixtures_*|__mocks__)/"
    r"|^(deps|extern|externals?|build|out|target|obj|gen)/"
    r"|(^|/)(static|public|assets|wwwroot)/(.*/)?libs?/"
    r"|[._-](min|bundle|gen|generated|pb|pb2|pb2_grpc)\.\w+$|\.(g|designer)\.\w+$|-\d+\.\d+\.\d+\.\w+$",
    re.IGNORECASE,
)
_GENERATED = re.compile(
    r"@generated|auto-?generated|automatically generated|do not (edit|modify)"
    r"|\b(code|file)( is| was| has been)? generated|^\W*generated (by|from|with|using)\b",
    re.IGNORECASE | re.MULTILINE,
)
# A release of a library starts with a comment that minifiers keep, or one with a version and a licence.
_BANNER = re.compile(
    r"\A/\*!(?!\s*+\*?\s*+[\\@]file)|@preserve\b|\bv\d+\.\d+\.\d+(?s:.*)\blicen[cs]e", re.IGNORECASE
)
_HEADER_CHARACTERS = 2000
_ATTRIBUTES = ".gitattributes"
_MARK = re.compile(
    rb"^[ \t]*([^\s#]\S*)[ \t].*?([-!]?)\blinguist-(?:vendored|generated)(=false)?", re.MULTILINE
)


def foreign_files(sources: CodeTexts, visible: Collection[str]) -> set[str]:
    """Returns the ids of such files, known by their place, their first comments or `.gitattributes`."""
    marks = IgnoreRules(
        _ATTRIBUTES, lambda path: _as_ignore_file(sources.data(path)) if path in visible else None
    )
    return {
        node.id
        for path, node in sources.nodes.items()
        if _PATH.search(path) or marks.ignores(path) or _says_so(sources.at(path))
    }


def _as_ignore_file(attributes: bytes) -> bytes:
    marks = _MARK.findall(attributes)
    return b"\n".join(b"!" * bool(unset or false) + pattern for pattern, unset, false in marks)


def _says_so(file: CodeText) -> bool:
    header = file.header()[:_HEADER_CHARACTERS]
    return bool(_GENERATED.search(header) or (file.usage.has_banners and _BANNER.search(header)))
