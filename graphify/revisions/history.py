"""Derives a symbol's history from git, looking only at the commits that touched the symbol's file."""

from typing import NamedTuple

from graphify.model import ids
from graphify.revisions.events import Event, Symbol, changes, changes_of_merge
from graphify.revisions.versions import Version, Versions
from graphify.sources import commit_log
from graphify.sources.commit_log import FileChange, Logged
from graphify.sources.commit_objects import Entry

# In a commit with more files than this, a moved symbol is sought only in those that mention it.
_FEW_FILES = 60
_PARSED_TOGETHER = 64
# How many versions in a row may be too broken to show a symbol that is there.
_BROKEN_IN_A_ROW = 10


class History(NamedTuple):
    id: str
    # Newest first. A commit may have several, as when it moves a symbol and changes it.
    events: list[Event]
    # The commits at which a shallow clone ends while the symbol is already there.
    cut_short_at: list[Logged]
    # The symbol's language, if that is only outlined.
    outlined: tuple[str, ...] = ()


class _Tracked(NamedTuple):
    """A symbol that the walk is following back."""

    id: str
    # The walk has passed the commit that added it, and looks only for an earlier removal of the same id.
    not_yet_added: bool = False


class _Counterpart(NamedTuple):
    """What a symbol was before a commit, or became in it. With no single match, the ids that fit."""

    symbol: Symbol | None = None
    ambiguous_ids: tuple[str, ...] = ()


def symbol_history(versions: Versions, id: str, commit: str) -> History:
    """Returns the history of an id up to `commit`. It is empty if no commit has that id."""
    walk = _Walk(versions)
    walk.run(commit, id)
    places = [(each.commit.id, each.id) for each in walk.events] + [
        (each.id, id) for each in walk.cut_short_at
    ]
    seen = filter(None, (versions.at(at, ids.path_of(symbol)) for at, symbol in places))
    language = next((version.outlined_as for version in seen), "")
    return History(id, walk.events, walk.cut_short_at, (language,) * bool(language))


class _Walk:
    """Follows a symbol back through the logs of the files that it has been in."""

    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._repository = versions.repository
        self._shallow_ends = commit_log.shallow_ends(self._repository)
        # For each path whose log is still to be read: what to follow from which commits.
        self._pending: dict[str, dict[str, set[_Tracked]]] = {}
        # For the log being read: what to follow in each content of its file, whatever branch that is on.
        self._path = ""
        self._wanted: dict[str | None, set[_Tracked]] = {}
        self._seen: set[tuple[str, _Tracked]] = set()
        self.events: list[Event] = []
        self.cut_short_at: list[Logged] = []

    def run(self, start: str, id: str) -> None:
        self._follow(start, _Tracked(id))
        logs = 0
        while self._pending:
            self._path = next(iter(self._pending))
            self._read_log(self._pending.pop(self._path))
            logs += 1
        self.events = list(dict.fromkeys(self.events))
        if logs > 1:
            rank = {id: rank for rank, id in enumerate(commit_log.ancestry(self._repository, start))}
            self.events.sort(key=lambda event: rank[event.commit.id])

    def _follow(self, commit: str, tracked: _Tracked) -> None:
        """Notes that the symbol is to be followed back from the commit."""
        path = ids.path_of(tracked.id)
        if path == self._path:
            self._wanted.setdefault(self._blob(commit), set()).add(tracked)
        else:
            self._pending.setdefault(path, {}).setdefault(commit, set()).add(tracked)

    def _entry(self, commit: str) -> Entry | None:
        return self._versions.entry(commit, self._path)

    def _blob(self, commit: str) -> str | None:
        entry = self._entry(commit)
        return entry.id if entry else None

    def _read_log(self, starts: dict[str, set[_Tracked]]) -> None:
        self._wanted = {}
        for start, followed in starts.items():
            self._wanted.setdefault(self._blob(start), set()).update(followed)
        log = commit_log.touching(self._repository, starts, self._path)
        for index, commit in enumerate(log):
            for tracked in sorted(self._wanted.get(self._blob(commit.id), ())):
                if (commit.id, tracked) not in self._seen:
                    self._seen.add((commit.id, tracked))
                    self._prepare(log, index)
                    self._step(commit, tracked)

    def _prepare(self, log: list[Logged], index: int) -> None:
        """Parses the coming versions of the file together, if the next step needs one that is not parsed."""
        needed = (log[index].id, *log[index].parents)
        if not all(self._versions.is_prepared(self._path, self._entry(each)) for each in needed):
            coming = log[index : index + _PARSED_TOGETHER]
            self._versions.prepare((self._path, self._entry(each.id)) for each in coming)

    def _step(self, commit: Logged, tracked: _Tracked) -> None:
        symbol = self._symbol(commit.id, tracked.id)
        if symbol is None:
            self._step_absent(commit, tracked)
        elif commit.id in self._shallow_ends:
            self.cut_short_at += [commit] * (commit not in self.cut_short_at)
        else:
            self._step_present(commit, symbol)

    def _step_present(self, commit: Logged, symbol: Symbol) -> None:
        earlier, ambiguous_ids = [], set[str]()
        for parent in commit.parents:
            same = self._symbol(parent, symbol.id)
            found = _Counterpart(same) if same else self._counterpart(commit, parent, symbol, backwards=True)
            ambiguous_ids.update(found.ambiguous_ids)
            if found.symbol:
                earlier.append(found.symbol)
                self._follow(parent, _Tracked(found.symbol.id))
            elif not found.ambiguous_ids:
                self._follow(parent, _Tracked(symbol.id, not_yet_added=True))
        if not earlier:
            self.events.append(Event("added", commit, symbol.id, ambiguous=tuple(sorted(ambiguous_ids))))
        elif len(commit.parents) == 1:
            self.events += changes(commit, earlier[0], symbol)
        else:
            self.events += changes_of_merge(commit, earlier, symbol)

    def _step_absent(self, commit: Logged, tracked: _Tracked) -> None:
        earlier = [self._symbol(parent, tracked.id) for parent in commit.parents]
        if earlier and earlier[0] and all(earlier):
            later, ambiguous_ids = self._counterpart(commit, commit.parents[0], earlier[0], backwards=False)
            if later and tracked.not_yet_added:
                return  # That symbol lives on elsewhere, and ours only took its name.
            removal = Event("removed", commit, tracked.id, ambiguous=ambiguous_ids)
            self.events += changes(commit, earlier[0], later) if later else [removal]
            tracked = _Tracked(tracked.id)
        for parent in commit.parents:
            self._follow(parent, tracked)

    def _symbol(self, commit: str, id: str) -> Symbol | None:
        """Returns the symbol at a commit. If a syntax error hides it, its last whole version counts."""
        version = self._versions.at(commit, self._path)
        if version and id in version.definitions:
            return Symbol(version, id)
        if _may_hide(version, id):
            for earlier in commit_log.touching(self._repository, [commit], self._path)[1:_BROKEN_IN_A_ROW]:
                version = self._versions.at(earlier.id, self._path)
                if version and version.is_whole and id in version.definitions:
                    return Symbol(version, id)
                if not _may_hide(version, id):
                    break
        return None

    def _counterpart(self, commit: Logged, parent: str, symbol: Symbol, backwards: bool) -> _Counterpart:
        """Returns what the symbol was in the parent if `backwards`, or else what it became."""
        changed = commit_log.changed_files(self._repository, parent, commit.id)
        language = self._versions.possible_language(self._path)
        changed = [each for each in changed if self._versions.possible_language(each.path) == language]
        if len(changed) > _FEW_FILES or len(commit.parents) > 1:
            changed = [each for each in changed if self._may_hold(each, symbol)]
        pairs, ambiguous = self._versions.match(changed)
        other = ({new: old for old, new in pairs.items()} if backwards else pairs).get(symbol.id)
        version = other and self._versions.at(parent if backwards else commit.id, ids.path_of(other))
        return _Counterpart(
            Symbol(version, other) if other and version else None, ambiguous.get(symbol.id, ())
        )

    def _may_hold(self, change: FileChange, symbol: Symbol) -> bool:
        """Tells whether a changed file may be where the symbol came from or went to."""
        if change.path == self._path:
            return True
        if symbol.id == symbol.version.file:
            return not (change.before and change.after)
        label = symbol.definition.label
        return any(self._versions.mentions(entry, label) for entry in (change.before, change.after))


def _may_hide(version: Version | None, id: str) -> bool:
    """Tells whether a version that did not parse wholly may still hold the symbol."""
    if version is None or version.is_whole or id in version.definitions:
        return False
    return version.mentions(id.rpartition("::")[2].partition("(")[0].rpartition(".")[2])
