"""What the records add up to: the runs, and for each slot its reasons and evidence."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from graphify.model.errors import AmbiguousName, NoMatch
from graphify.review.archive import Unreadable, read_records
from graphify.review.records import (
    Evidence,
    Finished,
    Note,
    Outcome,
    Pointer,
    Reason,
    Reasons,
    Search,
    Started,
)
from graphify.review.results import Slot
from graphify.sources.root import Root

Level = Literal["unstated", "task_context", "verbal", "linked"]
LEVELS: tuple[Level, ...] = ("unstated", "task_context", "verbal", "linked")
# These kinds of pointer need no URI.
UNLINKED: dict[str, Level] = {"task": "task_context", "verbal": "verbal"}

_LEVEL_OF_TIER: dict[str, Level] = {"unstated": "unstated", "asserted": "task_context", "stated": "verbal"}
_CANDIDATES_SHOWN = 10


class Entry(NamedTuple):
    """One slot of a review that passed, with all that was said of it. Lists are oldest first."""

    run: Finished
    slot: Slot
    reasons: list[Reason]
    searches: list[Search]

    @property
    def run_id(self) -> str:
        return self.run.review.id or self.run.id

    @property
    def reason(self) -> Reason:
        """The latest of the highest tier: an interpretation does not displace a person's words."""
        ranked = sorted(self.reasons, key=lambda each: LEVELS.index(_LEVEL_OF_TIER[each.tier]))
        return ranked[-1] if ranked else Reason(self.slot.key, "unstated")

    @property
    def overrides(self) -> dict[str, str]:
        return self.run.review.overrides

    @property
    def pointers(self) -> list[Pointer]:
        return list(dict.fromkeys(pointer for search in self.searches for pointer in search.pointers))

    @property
    def outcome(self) -> Outcome | None:
        return self.searches[-1].outcome if self.searches else None

    @property
    def level(self) -> Level:
        levels = [_LEVEL_OF_TIER[self.reason.tier]]
        for pointer in self.pointers:
            if pointer.stance == "supports":
                levels.append("linked" if pointer.uri else UNLINKED.get(pointer.kind, "unstated"))
        return max(levels, key=LEVELS.index)


class Journal:
    """Each table is oldest first. Runs are keyed by their id."""

    def __init__(self, root: Root) -> None:
        self.root = root
        records, unreadable = read_records(root)
        self.unreadable: list[Unreadable] = unreadable
        self.started = {each.id: each for each in records if isinstance(each, Started)}
        self.finished = {each.review.id or each.id: each for each in records if isinstance(each, Finished)}
        self.notes = {each.id: each for each in records if isinstance(each, Note)}
        self._answered = {each.run for each in records if isinstance(each, Reasons) and each.closes}
        self._reasons: dict[tuple[str, str], list[Reason]] = {}
        self._searches: dict[tuple[str, str], list[Search]] = {}
        for record in records:
            if isinstance(record, Reasons | Finished):
                run = record.run if isinstance(record, Reasons) else record.review.id or record.id
                for reason in record.reasons:
                    self._reasons.setdefault((run, reason.key), []).append(reason)
            elif isinstance(record, Evidence):
                for search in record.searches:
                    self._searches.setdefault((record.run, search.key), []).append(search)

    def verdict(self, run: str) -> Literal["pass", "fail", "waiting", "interrupted"]:
        """A run that is still going counts as interrupted."""
        if run not in self.finished:
            return "interrupted"
        verdict = self.finished[run].review.verdict
        return "pass" if verdict == "waiting" and run in self._answered else verdict

    def reviewed(self) -> list[str]:
        """The commits that have been the last reviewed one, the latest first."""
        ranges = [each.review.range for run, each in self.finished.items() if self.verdict(run) == "pass"]
        return list(dict.fromkeys(each.head for each in reversed(ranges) if each.advances))

    def entries(self, run: str | None = None) -> list[Entry]:
        """The newest review first, and its most significant slot. `run` is an id, or the start of one."""
        wanted = [self.find_run(run)] if run is not None else reversed(self.finished)
        return [entry for each in wanted for entry in self._entries(each)]

    def _entries(self, run: str) -> Iterator[Entry]:
        finished = self.finished[run]
        for slot in finished.review.slots:
            key = run, slot.key
            yield Entry(finished, slot, self._reasons.get(key, []), self._searches.get(key, []))

    def entries_named(self, name: str, run: str | None = None) -> list[Entry]:
        """Those of one key, the newest first. A name is a key, or its end, such as `Engine.run`."""
        entries = self.entries(run)
        keys = {each.slot.key for each in entries}
        found = (
            [name] if name in keys else sorted(key for key in keys if key.endswith((f"::{name}", f".{name}")))
        )
        key = _single(found, name, "slot", "`graphify reason list` shows the slots")
        return [each for each in entries if each.slot.key == key]

    def latest_slots(self, names: Sequence[str], run: str | None = None) -> dict[str, list[str]]:
        """By run, the keys of the latest slot of each name."""
        found: dict[str, dict[str, None]] = {}
        for name in names:
            entry = self.entries_named(name, run)[0]
            found.setdefault(entry.run_id, {})[entry.slot.key] = None
        return {id: list(keys) for id, keys in found.items()}

    def find_run(self, start: str) -> str:
        found = [run for run in self.finished if start and run.startswith(start)]
        return _single(found, start, "finished review", "`graphify review --log` shows them")

    def find_note(self, start: str) -> Note:
        found = [note for note in self.notes if start and note.startswith(start)]
        return self.notes[_single(found, start, "note", "`graphify reason notes` shows them")]


def _single(found: list[str], name: str, noun: str, way_out: str) -> str:
    if not found:
        raise NoMatch(f"no {noun} is named {name!r}; {way_out}")
    if len(found) > 1:
        raise AmbiguousName(
            f"{name} names {len(found)} {noun}s; choose one of {', '.join(found[:_CANDIDATES_SHOWN])}"
        )
    return found[0]
