"""`graphify diff`."""

import argparse
from collections.abc import Iterator
from typing import NamedTuple

from graphify.cli import output
from graphify.engine.pool import Pool
from graphify.model import cells
from graphify.model.graph import Edge, Node
from graphify.model.printing import code_span
from graphify.registry.outlines import outline_note
from graphify.revisions.diff import ChangedRecord, Diff, RecordChanges, diff_graphs
from graphify.revisions.documents import diff_document
from graphify.revisions.sides import Pair, Sides

# These keep Markdown within the 65,536 characters that a comment on a pull request may have.
_MARKDOWN_ITEMS = 50
_MARKDOWN_CHARACTERS = 10_000

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}


class _Item(NamedTuple):
    kind: str
    name: str
    place: str
    detail: str = ""


def configure(parser: argparse.ArgumentParser) -> None:
    side = "a revision, a snapshot file or another checkout"
    parser.add_argument("base", metavar="BASE", help=f"{side}; or a range, A..B or A...B")
    parser.add_argument("current", metavar="CURRENT", nargs="?", help=f"{side} (default: the working tree)")
    add_comparison_options(parser)
    parser.add_argument(
        "--format", choices=("text", "markdown", "json"), default="text", help="default: text"
    )
    parser.add_argument("--all", action="store_true", help="do not cut long lists in Markdown")
    parser.add_argument("--exit-code", action="store_true", help="exit with 1 if the graphs differ")


def add_comparison_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--structural", action="store_true", help="set apart the nodes and edges that only moved lines"
    )
    parser.add_argument(
        "--allow-root-relocation", action="store_true", help="assert that the two roots are the same project"
    )


def run(arguments: argparse.Namespace) -> int:
    with output.ProgressBar() as progress, Sides(arguments.root, Pool("command"), progress) as sides:
        pair = sides.pair(arguments.base, arguments.current, arguments.allow_root_relocation)
        diff = diff_graphs(pair.base.content, pair.current.content, arguments.structural)
    for warning in pair.warnings:
        output.tell(f"warning: {warning}")
    if arguments.json or arguments.format == "json":
        output.show_json(diff_document(pair, diff))
    else:
        is_text = arguments.format == "text"
        output.show_lines(_text(pair, diff) if is_text else _markdown(pair, diff, arguments.all))
    return int(arguments.exit_code and diff.differs)


def _text(pair: Pair, diff: Diff) -> Iterator[str]:
    yield f"From {pair.base.name} to {pair.current.name} ({pair.policy})."
    for title, changes in _parts(diff):
        if any(changes):
            yield from ("", f"{title}: {_counts(changes)}")
        for how, sign in _SIGNS.items():
            for kind, name, place, detail in _items(diff, changes, how):
                yield "  " + "  ".join(filter(None, (f"{sign} {kind} {name}".rstrip(), place, detail)))
    if not diff.differs:
        yield _no_differences(diff)
    yield from outline_note(diff.outlined)


def _markdown(pair: Pair, diff: Diff, whole: bool) -> Iterator[str]:
    yield from ("## Graph diff", "")
    yield f"From {code_span(pair.base.name)} to {code_span(pair.current.name)} ({pair.policy})."
    yield from ("", "| | Added | Removed | Changed |" + " Only moved lines |" * diff.structural)
    yield "|---|" + "--:|" * (3 + diff.structural)
    for title, changes in _parts(diff):
        yield f"| {title} |" + "".join(f" {len(found):,} |" for found in changes[: 3 + diff.structural])
    for title, changes in _parts(diff):
        for how in _SIGNS:
            if items := _items(diff, changes, how):
                yield from ("", f"### {title} {how}", "")
                yield from _markdown_list(items, whole)
    if not diff.differs:
        yield from ("", _no_differences(diff))
    for line in outline_note(diff.outlined):
        yield from ("", line)


def _markdown_list(items: list[_Item], whole: bool) -> Iterator[str]:
    characters = 0
    for shown, (kind, name, place, detail) in enumerate(items):
        line = f"- {code_span(f'{kind} {name}')}" + (f" at {code_span(place)}" if place else "")
        line += f": {code_span(detail)}" if detail else ""
        characters += len(line) + 1
        if not whole and (shown == _MARKDOWN_ITEMS or characters > _MARKDOWN_CHARACTERS):
            yield f"- and {len(items) - shown:,} more; `--all` lists them"
            return
        yield line


def _no_differences(diff: Diff) -> str:
    return "No structural differences." if diff.structural else "No differences."


def _parts(diff: Diff) -> list[tuple[str, RecordChanges[Node] | RecordChanges[Edge]]]:
    return [("Nodes", diff.nodes), ("Edges", diff.edges)]


def _counts(changes: RecordChanges[Node] | RecordChanges[Edge]) -> str:
    counts = (f"{count:,} {how}" for how, count in changes.counts().items() if count)
    return ", ".join(counts).replace("shifted", "only moved lines")


def _items(diff: Diff, changes: RecordChanges[Node] | RecordChanges[Edge], how: str) -> list[_Item]:
    cells_of = diff.cells_before if how == "removed" else diff.cells_after
    if how == "changed":
        return [_item(each.after.value, cells_of)._replace(detail=_detail(each)) for each in changes.changed]
    return [_item(record.value, cells_of) for record in getattr(changes, how)]


def _item(value: Node | Edge, cells_of: cells.CellsOf) -> _Item:
    place = cells.place(value.file, value.line, cells_of(value.file)) if value.line else ""
    if isinstance(value, Node):
        return _Item(value.kind, value.id, place)
    return _Item(value.relation, f"{value.source} -> {value.target}", place)


def _detail(change: ChangedRecord[Node] | ChangedRecord[Edge]) -> str:
    if change.only_moved_lines:
        return "only moved lines"
    before, after = change.before.attributes, change.after.attributes
    return "; ".join(
        "content"
        if name == "fingerprint"
        else f"{name} {before.get(name, 'none')} => {after.get(name, 'none')}"
        for name in change.fields
        if name not in ("source_location", "end_line", "cells")
    )
