"""Finds how a source differs from the files that the store lists."""

from collections.abc import Container, Iterator
from functools import partial
from typing import NamedTuple

from graphify.model.records import FAILED, LISTED, NO_SCRIPT, FileRecord
from graphify.model.settings import Settings
from graphify.registry.formats import format_of, is_no_script, script_format_of
from graphify.sources.source import Content, Source

# Files are extracted a slice at a time. A scan keeps the bytes of the first slice, and of no other.
_BYTES_PER_SLICE = 32 << 20
# This bounds a slice of a commit, whose files are not yet read.
_FILES_PER_SLICE = 5000


class Changes(NamedTuple):
    # The paths that were compared, with their stamps.
    listing: dict[str, bytes]
    added: list[str]
    removed: list[str]
    # The source and configuration files, added ones too, whose facts are not in the store.
    edited: dict[str, Content]
    # Files with the content that is stored, and a new stamp.
    restamped: dict[str, bytes]
    # The files with no suffix that are newly known to be no script.
    no_scripts: dict[str, FileRecord]
    # The edited files whose bytes were not kept. Their `load` reads what is there by then.
    not_kept: set[str]


def scan(
    source: Source,
    listing: dict[str, bytes],
    stored: dict[str, FileRecord],
    settings: Settings,
    force_read: Container[str] = (),
) -> Changes:
    """Compares a listing with the stored files.

    Stamps say which files to read, and hashes which have changed. A `force_read` file is read in any case.
    """
    changes = Changes(listing, [], [], {}, {}, {}, set())
    kept = 0
    for path, stamp in listing.items():
        known = stored.get(path)
        # Most files are only listed, never read. This is the quick form of the test of `status` below.
        if known is LISTED:
            continue
        if known is None:
            changes.added.append(path)
            known = LISTED
            format = format_of(path, settings.extensions)
            if format.on_demand if format else not script_format_of(path):
                continue
        elif (known.status == "listed" and known.hash != NO_SCRIPT) or (
            stamp and known.stamp == stamp and known.status not in FAILED and path not in force_read
        ):
            continue
        content = source.examine(path, stamp)
        if is_no_script(path, content.load):
            content = Content(FileRecord(content.record.stamp, NO_SCRIPT))
        if content.record.hash == NO_SCRIPT != known.hash:
            changes.no_scripts[path] = content.record
        elif not _is_stored(content.record, known):
            kept += content.size
            if content.size and kept > _BYTES_PER_SLICE and not script_format_of(path):
                content = Content(content.record, partial(_read_again, source, path, stamp))
                changes.not_kept.add(path)
            changes.edited[path] = content
        elif content.record.stamp != known.stamp:
            changes.restamped[path] = content.record.stamp
    if len(listing) - len(changes.added) != len(stored):
        changes.removed.extend(path for path in stored if path not in listing)
    return changes


def in_slices(source: Source, changes: Changes) -> Iterator[dict[str, Content]]:
    """Yields the edited files, as many at a time as may be in memory.

    One whose bytes were not kept is examined again, so that its hash is of the bytes that are parsed.
    """
    contents, size = {}, 0
    for path, content in changes.edited.items():
        contents[path] = source.examine(path, changes.listing[path]) if path in changes.not_kept else content
        size += contents[path].size
        if size >= _BYTES_PER_SLICE or len(contents) == _FILES_PER_SLICE:
            yield contents
            contents, size = {}, 0
    if contents:
        yield contents


def _read_again(source: Source, path: str, stamp: bytes) -> bytes:
    return source.examine(path, stamp).load()


def _is_stored(found: FileRecord, known: FileRecord) -> bool:
    if found.hash:
        return found.hash == known.hash and known.status != "crashed"
    return found.is_same_but_for_stamp(known)
