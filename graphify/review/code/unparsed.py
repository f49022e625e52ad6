"""Warns of the changed files that the gates cannot see whole, as with a syntax error."""

from collections.abc import Iterator

from graphify.model import ids, paths
from graphify.model.records import FAILED, HAS_FACTS
from graphify.registry.outlines import titles
from graphify.review.change import Change
from graphify.review.results import Finding
from graphify.review.side import Side
from graphify.unseen.files import has_suffix_of_language


def newly_unparsed(change: Change) -> Iterator[Finding]:
    """Yields a warning for each changed file that is parsed less well than at the base."""
    for path in sorted(change.changed & change.head.files.keys()):
        file, old_path = change.head.files[path], change.earlier_path(path)
        earlier = change.base.files.get(old_path)
        was_read = earlier is not None and earlier.status in HAS_FACTS
        if file.status not in ("partial", *FAILED) and not (file.status == "skipped" and was_read):
            continue
        markers = _conflict_markers(change.head, path)
        has_new_conflict = len(markers) > len(_conflict_markers(change.base, old_path))
        if earlier and earlier.status == file.status and not has_new_conflict:
            continue
        cause = "it has conflict markers" if has_new_conflict else file.reason
        extent = "only partly parsed, so some of" if file.status == "partial" else "not parsed, so"
        message = f"is {extent} its uses were not checked ({cause})"
        fix = "correct its syntax" if file.status == "partial" else "see `graphify status`"
        line = markers[0] if has_new_conflict else 1
        yield Finding("warning", ids.source_file(path), line, ids.file_id(path), message, fix)


def _outlined_changes(change: Change) -> dict[str, list[str]]:
    """Returns the changed and deleted files that are only outlined, by language."""
    found: dict[str, list[str]] = {}
    for path in sorted(change.changed):
        file = change.head.files.get(path) or change.base.files.get(path)
        if file and file.outlined_as:
            found.setdefault(file.outlined_as, []).append(path)
    return found


def only_outlined(change: Change) -> Iterator[Finding]:
    """Yields one warning for each outlined language that the change touches."""
    for language, files in _outlined_changes(change).items():
        yield _not_checked(change, f"{titles([language])} is only outlined", files)


def never_read(change: Change) -> Iterator[Finding]:
    """Yields one warning for each suffix of code that the change touches, and that graphify does not read."""
    records = change.base.files | change.head.files
    unread = {
        path for path, file in records.items() if file.status == "listed" and has_suffix_of_language(path)
    }
    by_suffix: dict[str, list[str]] = {}
    for path in sorted(change.changed_among(unread)):
        by_suffix.setdefault(paths.suffix(path), []).append(path)
    for suffix, files in by_suffix.items():
        yield _not_checked(change, f"code in {suffix} files is not read", files)


def _not_checked(change: Change, cause: str, files: list[str]) -> Finding:
    first, *others = files
    which = f"this file and {len(others):,} more" if others else "this file"
    message = f"{cause}, so references from and to {which} were not checked"
    line, fix = int(first in change.head.files), "rely on its own tools and tests"
    return Finding("warning", ids.source_file(first), line, ids.file_id(first), message, fix)


def _conflict_markers(side: Side, path: str) -> list[int]:
    return [number for number, line in enumerate(side.lines(path), 1) if line.startswith("<<<<<<< ")]
