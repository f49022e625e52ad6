"""Makes the name, the signature and the documentation of a definition from the text of its file."""

import re
from bisect import bisect_left

from tree_sitter import Node

from graphify.languages.outlines.captures import Captures, Declared

_LONGEST = 200
_SPACE_BESIDE_PUNCTUATION = re.compile(r" (?!\w)|(?<!\w) ")
_SPACE_IN_BRACKETS = re.compile(r"(?<=[(\[]) |,? (?=[)\]])")
_DOC_MARKS = " \t/*#!-"
_QUOTES = re.compile(r'^(?:~[sS])?"+|"+$')
# These divide a file, or speak to a tool.
_NO_DOC = re.compile(r"(MARK|TODO|FIXME)\b|@|\w+:(disable|enable|ignore)|=+$")


class Text:
    """The source of one file, with its captures."""

    def __init__(self, source: bytes, captures: Captures) -> None:
        self._source = source
        self._captures = captures
        self._comments = captures.all("comment")
        self._comment_starts = [each.start_byte for each in self._comments]
        self._docs = captures.all("doc")
        self._doc_starts = [each.start_byte for each in self._docs]

    def of(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def name(self, declared: Declared) -> str:
        """Returns the name with its prefix and its owners, and without what tells overloads apart."""
        written = ".".join(map(self._compact, (*declared.owners, declared.name)))
        return (declared.settings.get("prefix") or "") + written

    def overload_mark(self, declared: Declared) -> str:
        """Returns what follows the name in an id, such as `(Int,String)`, `/2` or `:count:`."""
        style, mark = declared.settings.get("overloads"), ""
        parameters = self._captures.all("parameter", declared.node)
        if style == "arity":
            mark = f"/{sum(not each.is_extra for each in parameters)}"
        elif style == "selector" and parameters:
            mark = ":" + "".join(f"{self.of(each)}:" for each in parameters[1:])
        elif style == "types":
            omitted = self._captures.all("omit", declared.node)
            mark = f"({','.join(self._compact(each, omitted) for each in parameters)})"
        return mark + (declared.settings.get("suffix") or "")

    def signature(self, declared: Declared) -> str:
        """Returns the text up to the body. If there is none, that of a function, and else the first line."""
        node, name_end = declared.node, declared.name.end_byte
        bodies = (*self._captures.all("body", node), *node.children_by_field_name("body"))
        heads = self._captures.all("head", node)
        ends = [each.end_byte for each in heads] or [each.start_byte for each in bodies]
        end = min((each for each in ends if each >= name_end), default=None)
        if end is None:
            line_end = self._source.find(b"\n", name_end, node.end_byte)
            end = node.end_byte if declared.role == "function" or line_end < 0 else line_end
        line = self._on_one_line(node.start_byte, min(end, name_end + 10 * _LONGEST), [])
        line = _SPACE_IN_BRACKETS.sub("", line).rstrip(" {=:;,")
        return line if len(line) <= _LONGEST else line[:_LONGEST] + "..."

    def doc(self, node: Node, after: int) -> str:
        """Returns the first line of a definition's documentation. What comes before `after` is another's."""
        outer = bisect_left(self._doc_starts, node.start_byte) - 1
        if inner := self._captures.all("inner_doc", node):
            found = inner
        elif outer >= 0 and self._doc_starts[outer] >= after:
            found = [self._docs[outer]]
        else:
            found = self._comments_above(node)
        texts = (_QUOTES.sub("", self.of(each)) for each in found)
        lines = (line.strip(_DOC_MARKS) for text in texts for line in text.split("\n"))
        return next((line[:_LONGEST] for line in lines if line and not _NO_DOC.match(line)), "")

    def _comments_above(self, node: Node) -> list[Node]:
        """Returns the comments that have the lines just above a node to themselves."""
        found, start = [], node.start_byte
        for at in reversed(range(bisect_left(self._comment_starts, start))):
            comment = self._comments[at]
            if start - comment.end_byte > _LONGEST:
                break
            # Some grammars leave the annotations of a definition outside it.
            between = self._source[comment.end_byte : start].split(b"\n")
            is_above = all(each.lstrip().startswith(b"@") for each in between[1:-1])
            is_first_on_line = not re.search(rb"[{(;,]", between[-1])
            before = self._source[comment.start_byte - comment.start_point[1] : comment.start_byte]
            if not (is_above and is_first_on_line) or between[0].strip() or before.strip():
                break
            found.append(comment)
            start = comment.start_byte
        return found[::-1]

    def _compact(self, node: Node, omitted: list[Node] | None = None) -> str:
        """Returns a node's text in a form that no change of layout alters. A string stays as it is."""
        line = self._on_one_line(node.start_byte, node.end_byte, omitted or [])
        return line if line.startswith('"') else _SPACE_BESIDE_PUNCTUATION.sub("", line).strip("`")

    def _on_one_line(self, start: int, end: int, omitted: list[Node]) -> str:
        """Returns a stretch of the source without its comments and the `omitted` nodes."""
        first, last = (bisect_left(self._comment_starts, at) for at in (start, end))
        pieces = []
        for cut_start, cut_end in sorted(each.byte_range for each in (*self._comments[first:last], *omitted)):
            if start <= cut_start < end:
                pieces.append(self._source[start:cut_start])
                start = cut_end
        pieces.append(self._source[start:end])
        return " ".join(b" ".join(pieces).decode(errors="replace").split())
