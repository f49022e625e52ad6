"""Finds the imports that no longer reach an asset, such as a style sheet, an image or a JSON file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.model import ids, paths
from graphify.model.graph import Node
from graphify.review.change import Change
from graphify.review.code.references import Reference, references
from graphify.review.code.stale import StaleReference
from graphify.review.side import Side


class LostAsset(NamedTuple):
    """An import at HEAD, with the path of the asset that it no longer reaches."""

    path: str
    line: int
    asset: str


def stale_assets(change: Change) -> Iterator[StaleReference]:
    """Yields the references that reached an asset at the base. The asset moved, or the importer did."""
    assets = {id: node for id, node in change.base.shared.items() if node.kind == "asset"}
    gone = {id: node for id, node in assets.items() if ids.path_of(id) not in change.head.files}
    if not assets:
        return
    # A placeholder takes the id of the asset, so the edges to it look as they did.
    for path in sorted({*change.head.index.referring(gone), *change.relinked}):
        old_path = change.earlier_path(path)
        before = [
            each for each in references(change.base, old_path) if not each.call and each.targets[0] in assets
        ]
        reached = {
            text: assets[each.targets[0]]
            for each in before
            for text in _specifiers(change.base, old_path, each, each.targets[0])
        }
        for reference in references(change.head, path):
            target = None if reference.call else change.head.shared.get(reference.targets[0])
            if target and target.kind != "asset":
                lost = gone.get(target.id) or _written_alike(change.head, path, reference, reached)
                if lost and target.id not in change.base.shared.keys() - gone.keys():
                    yield StaleReference(path, reference, lost)


def _written_alike(side: Side, path: str, reference: Reference, reached: dict[str, Node]) -> Node | None:
    line = side.line(path, reference.line)
    return next((node for text, node in reached.items() if text in line), None)


def _specifiers(side: Side, path: str, reference: Reference, asset: str) -> list[str]:
    """Returns the quoted strings on the reference's line that name the asset, with their quotes."""
    stem = paths.name(ids.path_of(asset)).rpartition(".")[0]
    quoted = re.findall(r""""[^"]*"|'[^']*'""", side.line(path, reference.line))
    return quoted if len(quoted) == 1 else [each for each in quoted if stem in each]


def new_place(change: Change, path: str) -> str | None:
    """Returns where a file that is not code went: the only new file with its content, or else its name."""
    added = [each for each in change.head.files if each not in change.base.files]
    entry = change.base.entry(path)
    alike = [each for each in added if paths.suffix(each) == paths.suffix(path)]
    same = [each for each in alike if entry and (now := change.head.entry(each)) and now.id == entry.id]
    named = [each for each in same or added if paths.name(each) == paths.name(path)]
    return next((found[0] for found in (same, named) if len(found) == 1), None)
