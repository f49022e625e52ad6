"""The text of the answers to `callers` and `callees`."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from graphify.model.ids import short_name
from graphify.model.printing import counted
from graphify.query.blind_spots import blind_spots_text
from graphify.query.calls import Call, Calls, PossibleCall
from graphify.query.folders import FOLDER
from graphify.query.layout import Layout
from graphify.registry.outlines import outline_note


class Site(NamedTuple):
    """One line of a call."""

    call: Call
    line: int
    # Empty unless it was asked for.
    code: str


def sites_of(found: Calls) -> list[Site]:
    """Returns the sites in the order in which they are shown: nearest first, with tests last."""
    sites = (
        Site(call, line, code or "")
        for call in found.calls
        for line, code in zip_longest(call.lines, call.code)
    )
    return sorted(
        sites, key=lambda at: (at.call.in_test, at.call.depth, bool(at.call.through), at.call.file, at.line)
    )


def caller_text(found: Calls, call: Call) -> str:
    """Returns what a row of `callers` says after the place."""
    is_plain = call.depth == 1 and call.relation == "calls" and found.node.kind != FOLDER
    verb = "" if is_plain else f" {call.relation} {short_name(call.target)}"
    through = f" (through {short_name(call.through)})" if call.through else ""
    return short_name(call.source) + verb + through


def callers_caveats(found: Calls, layout: Layout) -> Iterator[str]:
    """Yields the lines below the list of callers, which say what it leaves out."""
    yield from _notes(found)
    if found.blind_spots and found.blind_spots.counts:
        yield from blind_spots_text(found.blind_spots, layout)
    else:
        yield from _unresolved_lines(found, " of this name", lambda site: short_name(site.source), layout)
    yield from outline_note(found.outlined)


def callers_text(found: Calls, layout: Layout) -> Iterator[str]:
    noun = "broken reference" if found.node.kind == "placeholder" else "caller"
    yield from _site_lines(found, noun, lambda call: caller_text(found, call), layout)
    yield from callers_caveats(found, layout)


def callees_text(found: Calls, layout: Layout) -> Iterator[str]:
    def describe(call: Call) -> str:
        is_own = call.depth == 1 and call.source == found.node.id
        return f"{short_name(call.source)} calls " * (not is_own) + call.target

    yield from _site_lines(found, "callee", describe, layout)
    yield from _notes(found)
    yield from _unresolved_lines(found, "", lambda site: site.name, layout)
    yield from outline_note(found.outlined)


def _site_lines(found: Calls, noun: str, describe: Callable[[Call], str], layout: Layout) -> Iterator[str]:
    def row(site: Site) -> str:
        depth = f" (depth {site.call.depth})" * (site.call.depth > 1)
        return f"{layout.place(site.call.file, site.line)}: {describe(site.call)}{depth}"

    sites = sites_of(found)
    ends = {call.target if noun == "callee" else call.source for call in found.calls}
    where = f" at {counted(len(sites), 'site')}" * bool(sites)
    known = "known " * bool(found.outlined and found.node.kind != "placeholder")
    yield f"{layout.node(found.node)} has {counted(len(ends), known + noun)}{where}"
    yield from layout.sites(sites, row, lambda site: site.code)
    yield from layout.tests(found.tests, len(sites))


def _notes(found: Calls) -> Iterator[str]:
    if found.references:
        yield f"{counted(found.references, 'other reference')}, not calls; explain lists them"
    yield from found.notes


def _unresolved_lines(
    found: Calls, which: str, describe: Callable[[PossibleCall], str], layout: Layout
) -> Iterator[str]:
    if found.unresolved:
        ending = ":" if found.possible else f"; {layout.option('possible')} lists them"
        yield counted(found.unresolved, "unresolved call") + which + ending
        yield from layout.cut(
            found.possible, lambda s: f"{layout.place(s.file, s.line)}: {describe(s)}", "  "
        )
