"""Lists a file's references site by site, and reads how they are spelled in its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.model import ids, paths
from graphify.model.graph import Edge
from graphify.model.links import CallSite
from graphify.model.vocabulary import OVERRIDABLE
from graphify.registry.conventions import is_folder_module
from graphify.review.side import Side

# These edges are left out: calls come from call sites, an override names nothing, and data has its own gates.
_NOT_BY_NAME = ("contains", "calls", "overrides", "reads", "writes")
_RECEIVER = re.compile(r"(?:(?:[\w$]+|[)\]])[?!]?(?:\.|->|::))*$|$")
_COMMENT = re.compile(r"(?:^|\s)(?://|#\s|/\*).*|^\s*\*(?:\s|/|$).*")
_STRING = re.compile(r""""[^"{\n]*"|'[^'{\n]*'""")
# How far before a name its receiver is looked for.
_REACH = 120


class Reference(NamedTuple):
    source: str
    relation: str
    line: int
    # This is empty for a call that is not resolved.
    targets: tuple[str, ...]
    call: CallSite | None = None


def references(side: Side, path: str) -> Iterator[Reference]:
    """Yields a file's references, but for the names that frameworks resolve: see `lost_names`."""
    named = {(use.line, target) for use in side.store.sites(path).uses for target in use.targets}
    for edge in side.edges(path):
        if edge.relation not in _NOT_BY_NAME and not _is_like_an_override(side, edge):
            lines = [line for line in edge.lines if (line, edge.target) not in named]
            yield from (Reference(edge.source, edge.relation, line, (edge.target,)) for line in lines)
    for call in side.calls(path):
        yield Reference(call.source, "calls", call.line, call.targets, call)


def _is_like_an_override(side: Side, edge: Edge) -> bool:
    """Tells whether a member implements another, which it may outlive."""
    source = side.owned(edge.source) if edge.relation == "implements" else None
    return source is not None and source.kind in OVERRIDABLE


def receiver(side: Side, path: str, call: CallSite) -> str:
    """Returns the text of a call's receiver: `self.queue.` for `self.queue.get()`."""
    before = text_before(side, path, call)
    return _receiver(before) or ("." if before.rstrip().endswith(".") else "")


def text_before(side: Side, path: str, call: CallSite) -> str:
    return side.line(path, call.line).encode()[: call.column].decode(errors="ignore")


def spellings(line: str, name: str) -> set[str]:
    """Returns each way in which the line's code writes the name, with its receiver: `self.run`."""
    if name not in line:
        return set()
    code = code_of(line)
    return {_receiver(code[: found.start()]) + name for found in word(name).finditer(code)}


def code_of(line: str) -> str:
    """Returns the line without its comment, and with its plain strings emptied."""
    return _COMMENT.sub("", _STRING.sub('""', line))


def word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")


def _receiver(before: str) -> str:
    found = _RECEIVER.search(before[-_REACH:])
    return found[0] if found else ""


def written_name(id: str) -> str:
    """Returns the name that code writes for a node: `run` for `a.py::A.run(int)`, `a` for `a/index.ts`."""
    if id.startswith("ext:") and not ids.path_of(id):
        return re.split(r"[.:/]", id.partition("(")[0])[-1]
    if name := ids.qualified_name(id):
        last = re.sub(r"#\d+$", "", name).partition("(")[0].rpartition(".")[2]
        return re.sub(f"{ids.ARITY_OR_SELECTOR}$", "", last)
    return id.partition("#")[2] or module_names(id)[-1]


def module_names(file: str) -> list[str]:
    """Returns the parts of a file's module path: `["a", "b"]` for `a/b.py` or `a/b/__init__.py`."""
    path = ids.path_of(file)
    names = [*filter(None, paths.parent(path).split("/")), paths.name(path).partition(".")[0]]
    return names[:-1] if len(names) > 1 and is_folder_module(path) else names
