"""Finds the imports between style sheets that lost their file. The graph has no edges for these."""

import re
from collections.abc import Iterator

from graphify.model import paths
from graphify.review.change import Change
from graphify.review.code.assets import LostAsset
from graphify.review.side import Side
from graphify.unseen.code import blanked
from graphify.unseen.files import is_style_sheet

_SUFFIXES = (".css", ".scss", ".sass", ".less")
_IMPORT = re.compile(r"""\s*@(?:import|use|forward)\s+(?:\([\w, ]*\)\s*|url\(\s*)?["']([^"':]+)["']""")
_COMMENT = re.compile(r"(?<!\S)/\*.*?(?:(\*/)|\Z)", re.DOTALL)


def lost_style_imports(change: Change) -> Iterator[LostAsset]:
    """Yields each relative import of a style sheet that is gone."""
    base, head = change.base, change.head
    gone = {path for path in base.files if is_style_sheet(path) and path not in head.files}
    for path in sorted(path for path in head.files if gone and is_style_sheet(path)):
        for line, written in _imports(head, path):
            candidates = _candidates(path, written)
            if not any(each in head.files for each in candidates):
                yield from [LostAsset(path, line, each) for each in candidates if each in gone][:1]


def _imports(side: Side, path: str) -> Iterator[tuple[int, str]]:
    text = _COMMENT.sub(
        lambda found: blanked(found[0]) if found[1] else found[0], "\n".join(side.lines(path))
    )
    for number, line in enumerate(text.split("\n"), 1):
        if found := _IMPORT.match(line):
            yield number, found[1]


def _candidates(path: str, written: str) -> list[str]:
    """Returns the files that an import may mean. Sass adds a suffix, a leading `_` or an index file."""
    target = paths.join(paths.parent(path), written)
    partial = paths.child(paths.parent(target), f"_{paths.name(target)}")
    stems = (target, partial, f"{target}/_index", f"{target}/index")
    return [stem + suffix for stem in stems for suffix in ("", *_SUFFIXES)]
