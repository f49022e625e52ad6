"""Calls a language's code, which is imported only when a file needs it."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from graphify.model import text
from graphify.model.cells import cell_line
from graphify.model.errors import Skip
from graphify.model.formats import Format
from graphify.model.frameworks import load
from graphify.model.settings import MAX_CHAIN, Limits
from graphify.registry.formats import formats_taking_from
from graphify.registry.frameworks import interests_for
from graphify.sources.background import background
from graphify.toolkit.compiling import is_compiled

if TYPE_CHECKING:
    from graphify.model.facts import Facts

_FRAMES_PER_LEVEL = 8
_FRAMES_PER_OPERATOR = 4
_FRAMES_BESIDES = 8000 + MAX_CHAIN * _FRAMES_PER_OPERATOR
# Within both of these, the deepest walk takes less than 5 MB of stack, which saves starting a thread.
_SHALLOW_BYTES = 16_000
_SHALLOW_DEPTH = 1000
_STACK_BYTES = 128 << 20
# The size of new threads' stacks is one setting for the whole process.
_STACK_SETTING = threading.Lock()


def function(name: str) -> Callable[..., Any]:
    """Returns the function that `module:function` names."""
    found: Callable[..., Any] = load(name)
    return found


def read_source(format: Format | None, data: bytes) -> text.Source:
    """Decodes a file as its format says. Raises `Skip` for a binary file."""
    source = text.to_source(data, function(format.encoding)(data) if format and format.encoding else "utf-8")
    if text.is_binary(source.text):
        raise Skip("binary content")
    if format and format.cells:
        source = function(f"{format.cells}:script_of")(source.text)
    return source


def read_text(format: Format | None, data: bytes) -> bytes:
    """Returns the text of a file as its extractor sees it. A binary file has none."""
    try:
        return read_source(format, data).text
    except Skip:
        return b""


def read_lines(format: Format | None, data: bytes) -> list[str]:
    """Returns the lines of a file as its extractor sees them. A binary file has none."""
    return read_text(format, data).decode().split("\n")[:-1]


def stored_place(format: Format | None, data: bytes, line: int) -> tuple[int, str | None]:
    """Returns the number and the text of the line on disk that holds a line of `read_lines`."""
    try:
        source = read_source(format, data)
    except Skip:
        return line, None
    if format and format.cells:
        wanted, source = cell_line(source.cells, line), text.to_source(data)
        line = function(f"{format.cells}:line_in_json")(source.text, wanted) if wanted else 1
    lines = source.text.split(b"\n")
    return line, lines[line - 1].decode() if line < len(lines) else None


def extract_facts(format: Format, data: bytes, limits: Limits) -> "Facts":
    """Decodes a file, and runs its format's extractor on it."""
    source = read_source(format, data)
    by_path, format = format, _by_content(format, source.text)
    interests = (interests_for(format),) if format.code or format.manifest_of or format.is_markup else ()
    extract = partial(function(format.extractor), source.text, limits, *interests)
    may_be_deep = len(source.text) > _SHALLOW_BYTES or limits.max_depth > _SHALLOW_DEPTH
    facts: Facts = _on_large_stack(extract) if may_be_deep and is_compiled() else extract()
    facts.diagnostic = "; ".join(filter(None, (source.problem, facts.diagnostic)))
    facts.cells = source.cells
    facts.read_as = "" if format is by_path else format.name
    return facts


def _on_large_stack(work: Callable[[], Any]) -> Any:
    """Runs `work` on a thread whose stack holds the deepest walk that any `Limits` allow.

    Compiled code recurses on the C stack, and overflowing that ends the process with no `RecursionError`.
    """
    with _STACK_SETTING:
        before = threading.stack_size(_STACK_BYTES)
        try:
            with background(work) as result:
                return result()
        finally:
            threading.stack_size(before)


def _by_content(format: Format, source: bytes) -> Format:
    """Returns the format that reads a file which has this one by its path. Raises `Skip` if none does."""
    if format.recognizer and not function(format.recognizer)(source):
        raise Skip(f"it does not look like {format.conventions.outlined_as or format.language}")
    return next((other for other, test in formats_taking_from(format.name) if function(test)(source)), format)


@contextmanager
def room_to_recurse(limits: Limits) -> Iterator[None]:
    """Raises the recursion limit, so that depth is bounded by `limits` and not by the caller's stack."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, limits.max_depth * _FRAMES_PER_LEVEL + _FRAMES_BESIDES))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
