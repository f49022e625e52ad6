"""Measures how much of a project's code is in the graph, and names the kinds of file that are not."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import chain
from typing import Literal, NamedTuple

from graphify.model import ids
from graphify.model.printing import counted
from graphify.model.records import LISTED, FileRecord, Problem
from graphify.registry.formats import MISSING_FORMATS, all_formats, format_of
from graphify.registry.outlines import titles
from graphify.unseen.files import has_inert_suffix, kind_of, purpose_of

KINDS_SHOWN = 6


class ShareRead(NamedTuple):
    """How many of the visible files of code were read. Templates are code; documents and data are not."""

    code_files: int
    read: int
    # Those with a syntax error, or whose references could not be linked.
    partly_read: int
    # How many files of code were not read at all, by suffix, the commonest first.
    unread: dict[str, int]
    # The same for settings, data, styles and all that is not known to be code, prose or media.
    other_unread: dict[str, int]
    # How many files of code are only outlined, by language. They count neither as read nor as unread.
    outlined: Mapping[str, int] = {}
    # The extras that are not installed, each with the languages of the unread files that it would outline.
    missing_extras: Mapping[str, list[str]] = {}


def share_read_of(files: Mapping[str, FileRecord], problems: Iterable[Problem]) -> ShareRead:
    """Counts the files of a store. Opens none of them."""
    flawed = {problem.path: problem.status for problem in problems}
    read = partly_read = 0
    unread: dict[str, Counter[str]] = {"code": Counter(), "data": Counter()}
    outlined: Counter[str] = Counter()
    for path, record in files.items():
        if record is LISTED and has_inert_suffix(path):
            continue
        role = _role(path, record)
        if record.reason and record.outlined_as:
            outlined[record.outlined_as] += 1
        elif role == "source" and record.status in ("parsed", "partial") and flawed.get(path) != "skipped":
            partly_read += path in flawed
            read += path not in flawed
        elif role:
            unread["data" if role == "data" else "code"][ids.source_file(kind_of(path))] += 1
    total = read + partly_read + unread["code"].total() + outlined.total()
    code, data, by_language = map(_commonest_first, (*unread.values(), outlined))
    return ShareRead(total, read, partly_read, code, data, by_language, _missing_extras(code, files))


def _missing_extras(unread: Container[str], files: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for format in MISSING_FORMATS:
        # `.m` files with no header beside them are more likely MATLAB's.
        beside = all_formats()[format.takes_from[0]].suffixes if format.takes_from else ("",)
        if any(each in unread for each in format.suffixes) and any(path.endswith(beside) for path in files):
            found.setdefault(format.extra, []).append(format.language)
    return found


def _role(path: str, record: FileRecord) -> Literal["source", "code", "data"] | None:
    """Tells a source that we try to parse from code and data that we do not. Anything else gives None."""
    format = format_of(path)
    if format and format.linker:
        return "source" if (format.kind, format.file_type) == ("file", "code") else None
    if record.status != "listed":
        # A file with no format of its own was opened because the settings add its suffix.
        return None if format else "source"
    purpose = purpose_of(path)
    return "code" if purpose == "code" else "data" if purpose == "data" else None


def _commonest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda each: (-each[1], each[0])))


def share_read_text(
    share_read: ShareRead, most_kinds: int | None = KINDS_SHOWN, quote: Callable[[str], str] = str
) -> Iterator[str]:
    """Yields the share that was read, and then lines for what is outlined or unread."""
    total, read, partly_read, unread, other_unread, outlined, missing_extras = share_read
    if not total:
        yield "No file of code was found."
    else:
        # Rounded down, so that 100% means all.
        share = "under 1" if 0 < read * 100 < total else read * 100 // total
        partly = f", and {partly_read:,} in part" * bool(partly_read)
        yield f"Read {read:,} of {counted(total, 'code file')} ({share}%){partly}."
    if outlined:
        counts = ", ".join(f"{count:,} {titles([language])}" for language, count in outlined.items())
        yield f"Only outlined, with no call or import resolved: {counts}"
    if unread:
        yield f"Code not read: {_kinds(unread, most_kinds, quote)}"
    if missing_extras:
        languages, extras = titles(chain(*missing_extras.values())), ",".join(missing_extras)
        yield f'To outline {languages}, run `pip install ".[{extras}]"` in a clone of graphify.'
    if other_unread:
        yield f"Other files not read: {_kinds(other_unread, most_kinds, quote)}"


def _kinds(counts: dict[str, int], most: int | None, quote: Callable[[str], str]) -> str:
    shown = list(counts.items())[:most]
    rest = sum(counts.values()) - sum(count for _, count in shown)
    listed = ", ".join(f"{count:,} {quote(kind)}" for kind, count in shown)
    return f"{listed}, and {rest:,} more" if rest else listed
