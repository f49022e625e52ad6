"""Writes an overview as Markdown. Names stand in code spans, and never in a table that a bar would end."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from graphify.check.findings import Finding
from graphify.model.cells import CellsOf, no_cells
from graphify.model.ids import qualified_name, short_name
from graphify.model.printing import code_span, counted
from graphify.query.layout import Layout
from graphify.query.routes import ListedRoute
from graphify.unseen.share_read import share_read_text
from graphify.views.overview import Community, Hub, Overview

T = TypeVar("T")

_FILES_NAMED = 4
_BROKEN_AS = {
    "undefined_name": "is not defined",
    "missing_import": "cannot be imported",
    "unresolved_alias": "has an unknown alias",
}


def report(overview: Overview, rows: int | None = None, cells_of: CellsOf = no_cells) -> Iterator[str]:
    """Yields the lines of the report. A list is cut after `rows` entries."""
    layout = Layout(rows, cells=cells_of)

    none = "None outside the code that is only outlined." if overview.share_read.outlined else "None."

    def section(title: str, meaning: str, entries: Sequence[T], row: Callable[[T], str]) -> list[str]:
        body = [meaning, "", *layout.cut(entries, row, "- ")] if entries else [none]
        return ["", f"## {title}" + f" ({len(entries):,})" * bool(entries), "", *body]

    yield from _summary(overview)
    if overview.routes:
        yield from section(
            "Routes", "What the application answers, by path.", overview.routes, partial(_route, layout)
        )
    meaning = "Files that depend on each other more than on the rest, each group with its best connected."
    yield from section("Communities", meaning, overview.communities, _community)
    meaning = "By how many other files use them. Tests are counted apart."
    yield from section("Hub files", meaning, overview.hub_files, partial(_hub, layout))
    yield from section("Hub definitions", meaning, overview.hubs, partial(_hub, layout))
    meaning = "Files that can each reach the others through imports, each group with one shortest way round."
    cycles = sorted(overview.import_cycles, key=lambda cycle: -len(cycle.files))
    yield from section("Import cycles", meaning, cycles, partial(_cycle, layout))
    meaning = "References to something inside the project that is not there."
    yield from section("Broken references", meaning, overview.broken_references, partial(_broken, layout))
    meaning = (
        "Callables that nothing in the graph uses. A public API or a framework's hook may be among them."
    )
    yield from section(
        "Unused code", meaning, overview.unused, lambda each: _placed(layout, each, code_span(each.name))
    )
    if overview.incomplete:
        meaning = "What these files define or use may be missing above."
        yield from section("Files not wholly read", meaning, overview.incomplete, _incomplete)


def _summary(overview: Overview) -> Iterator[str]:
    yield from ("# Code graph report", "")
    for total, noun, parts in (
        (overview.files, "file", overview.languages),
        (overview.nodes, "node", overview.kinds),
        (overview.edges, "edge", overview.relations),
    ):
        shares = ", ".join(f"{name} {count:,}" for name, count in parts.items())
        yield f"- **{counted(total, noun)}**" + f": {shares}" * bool(shares)
    yield from (f"- {line}" for line in share_read_text(overview.share_read, quote=code_span))


def _route(layout: Layout, route: ListedRoute) -> str:
    handlers = "".join([f"{code_span(short_name(handler))}, " for handler in route.handlers])
    place = code_span(layout.place(route.file, route.line))
    return f"{code_span(f'{route.method} {route.path}')}: {handlers}at {place}"


def _community(community: Community) -> str:
    folders = ", ".join(map(code_span, community.folders))
    files = ", ".join(map(code_span, community.files[:_FILES_NAMED]))
    size = counted(len(community.files), "file")
    return f"**{size}** in {folders}, {community.cohesion:.0%} of their edges inside: {files}"


def _hub(layout: Layout, hub: Hub) -> str:
    name = qualified_name(hub.id)
    place = code_span(layout.place(hub.file, hub.line))
    what = f"{hub.kind} {code_span(name)} at {place}" if name else code_span(hub.file)
    tests = f", and {counted(hub.tests, 'test file')}" if hub.tests else ""
    return f"{what}: {counted(hub.users, 'file')}{tests}"


def _cycle(layout: Layout, cycle: Finding) -> str:
    return _placed(layout, cycle, f"{counted(len(cycle.files), 'file')}, as in {code_span(cycle.name)}")


def _broken(layout: Layout, finding: Finding) -> str:
    return _placed(layout, finding, f"{code_span(finding.name)} {_BROKEN_AS.get(finding.kind, 'is missing')}")


def _incomplete(finding: Finding) -> str:
    return f"{code_span(finding.file)}: {code_span(finding.detail)}"


def _placed(layout: Layout, finding: Finding, text: str) -> str:
    return f"{code_span(layout.place(finding.file, finding.line))}: {text}"
