"""Nests the definitions that a query found, and gives each its id."""

import re
from bisect import bisect_right
from typing import NamedTuple

from graphify.languages.outlines.captures import Declared
from graphify.languages.outlines.text import Text
from graphify.model.facts import Definition
from graphify.toolkit.outline import FILE, Outline

_OWNERS = re.compile(r"^(?:[\w-]+\.)+(?=\w)")


class _Holder(NamedTuple):
    """A definition, a scope or a block that definitions may stand in."""

    start: int
    end: int
    role: str
    # The definition to which its code counts.
    name: str
    # How the names of its members start.
    prefix: str


class Definitions:
    """Fills an outline from the definitions of one file, which must be given outermost first."""

    def __init__(self, declared: list[Declared], text: Text, size: int) -> None:
        self.outline = Outline(size)
        self._text = text
        self._open = [_Holder(-1, size + 1, "file", FILE, "")]
        # Each offset at which the innermost definition changes, and the name of that definition.
        self._offsets, self._innermost = [0], [FILE]
        self._last_member: dict[str, str] = {}
        # The name of the type that each member was written for, outside that type's own body.
        self._written_for: dict[str, str] = {}
        for each in declared:
            self._enter(each)
        self._leave_until(size, size + 1)
        for member, owner in self._written_for.items():
            if owner in self.outline.definitions:
                self.outline.definitions[member].parent = owner

    def around(self, offset: int) -> str:
        """Returns the name of the innermost definition at an offset."""
        return self._innermost[bisect_right(self._offsets, offset) - 1]

    def _leave_until(self, start: int, end: int) -> None:
        """Closes what does not hold the stretch. Names that share one declaration stand side by side."""
        while len(self._open) > 1 and (self._open[-1].end < end or self._open[-1][:2] == (start, end)):
            self._note_innermost(min(self._open.pop().end, start))

    def _note_innermost(self, offset: int) -> None:
        self._offsets.append(offset)
        self._innermost.append(self._open[-1].name)

    def _enter(self, declared: Declared) -> None:
        start, end = declared.node.byte_range
        self._leave_until(start, end)
        holder = self._open[-1]
        if declared.role == "local":
            self._open.append(holder._replace(start=start, end=end, role="local"))
            return
        written = self._text.name(declared)
        is_local = declared.role == "variable" and holder.role in ("function", "variable", "local")
        if is_local or written in ("", "_"):
            return
        name = holder.name if declared.role == "scope" else self._define(declared, written, holder)
        prefix = name if declared.role == "function" else holder.prefix + written
        self._open.append(_Holder(start, end, declared.role, name, f"{prefix}."))
        self._note_innermost(start)

    def _define(self, declared: Declared, written: str, holder: _Holder) -> str:
        node, text = declared.node, self._text
        name = holder.prefix + written + text.overload_mark(declared)
        if declared.settings.get("repeats") != "merge":
            name = self.outline.unique_name(name)
        label = _OWNERS.sub("", written)
        is_member = holder.role in ("class", "type", "scope") or bool(declared.owners)
        kind = "method" if declared.role == "function" and is_member else declared.role
        # A block that ends by indentation takes the blank lines after it.
        end_line = node.start_point[0] + 1 + text.of(node).rstrip().count("\n")
        new = Definition(
            name,
            label,
            declared.settings.get("kind") or kind,
            declared.name.start_point[0] + 1,
            end_line,
            holder.name,
            signature=text.signature(declared),
            doc=text.doc(node, after=self._offsets[-1]),
        )
        first = self.outline.add(new, node.byte_range)
        if first is not new:
            self._merge(first, new)
        elif holder.role == "scope" or (declared.owners and kind == "method"):
            self._written_for[name] = (holder.prefix + written.removesuffix(label)).removesuffix(".")
        self._last_member[holder.name] = name
        return name

    def _merge(self, first: Definition, again: Definition) -> None:
        """Gives one node the lines of both if nothing stands between them, and else those of the longer."""
        first.doc = first.doc or again.doc
        if self._last_member.get(again.parent) == first.name:
            first.end_line = again.end_line
        elif again.end_line - again.line > first.end_line - first.line:
            first.line, first.end_line, first.signature = again.line, again.end_line, again.signature
