"""Finds the symbol that a name stands for, at a commit or before it, without a graph."""

import os
from collections.abc import Iterable
from difflib import get_close_matches

from graphify.engine.graph_records import definition_id
from graphify.model import ids, paths
from graphify.model.errors import AmbiguousName, NoMatch
from graphify.model.extracted import decode_facts
from graphify.model.facts import Definition
from graphify.revisions.stores import Stores
from graphify.revisions.versions import Version, Versions
from graphify.sources import commit_log
from graphify.sources.commit import Commit
from graphify.sources.commit_objects import Entry
from graphify.sources.worktree import WorkingTree

# How many commits are searched for a name that is gone. A partial clone has to fetch each one's files.
_SEARCHED = 5000
_SEARCHED_IN_PARTIAL_CLONE = 20
_BATCH = 200
_CANDIDATES_SHOWN = 20


def find_symbol(stores: Stores, versions: Versions, name: str, commit: str, lines_as_on_disk: bool) -> str:
    """The id for an id, a path, `file:line`, a dotted name or a bare name."""
    if "\0" in name:
        raise _no_name(name)
    place, colon, line = name.rpartition(":")
    if colon and line.isdecimal() and len(line) < 10 and versions.language(place):
        return _at_line(stores, versions, _below_root(stores, place), int(line), commit, lines_as_on_disk)
    if versions.language(path := ids.path_of(name)):
        rest = name[len(name.partition("::")[0].partition("#")[0]) :]
        path = _below_root(stores, path)
        if rest or "/" in path or commit_log.touching(versions.repository, [commit], path):
            return ids.file_id(path) + rest
    found = _by_name(stores, versions, name, commit)
    if len(found) > 1:
        more = len(found) - _CANDIDATES_SHOWN
        listed = ", ".join(found[:_CANDIDATES_SHOWN]) + (f" and {more} more" if more > 0 else "")
        raise AmbiguousName(f"{name} names {len(found)} symbols; choose one of {listed}")
    return found[0]


def no_such_id(id: str, latest: Version | None) -> NoMatch:
    near = get_close_matches(id, latest.definitions if latest else (), cutoff=0.8)
    way_out = f"did you mean {' or '.join(near)}?" if near else "what is not committed has no history yet"
    return NoMatch(f"no commit has {id}; {way_out}")


def _no_name(name: str) -> NoMatch:
    return NoMatch(f"{name!r} is not a name; give an id, a dotted name or file:line")


def _below_root(stores: Stores, path: str) -> str:
    """From the root, as ids are; else from the current folder."""
    root = stores.root
    if not os.path.isabs(path) and (
        os.path.exists(os.path.join(root.path, path)) or not os.path.exists(path)
    ):
        path = os.path.join(root.path, path)
    below = root.relative(path)
    if below is None:
        raise NoMatch(f"{path} is outside the root, {root.path}")
    return below


def _at_line(stores: Stores, versions: Versions, path: str, line: int, commit: str, on_disk: bool) -> str:
    definitions: Iterable[Definition]
    if on_disk and os.path.isfile(os.path.join(stores.root.path, path)):
        content = WorkingTree(stores.root, stores.settings).examine(path, b"")
        facts = stores.extraction.of({path: content}, stores.settings.extensions)[path].facts
        definitions = decode_facts(facts).definitions if facts else ()
    else:
        version = versions.at(commit, path)
        definitions = version.definitions.values() if version else ()
    around = [each for each in definitions if each.name and each.line <= line <= each.end_line]
    if not around:
        raise NoMatch(f"no definition is at {path}:{line}; give the path alone for the file's history")
    return definition_id(path, max(around, key=lambda each: (each.line, -each.end_line)))


def _by_name(stores: Stores, versions: Versions, name: str, commit: str) -> list[str]:
    repository, label = versions.repository, name.rpartition(".")[2]
    if not label.strip() or not name.isprintable():
        raise _no_name(name)
    with Commit(stores.root, commit, stores.settings) as source:
        visible = source.listing()
    mentioning = (path for path in commit_log.files_mentioning(repository, commit, label) if path in visible)
    if found := _named(versions, name, [(path, versions.entry(commit, path)) for path in mentioning]):
        return found
    most = _SEARCHED_IN_PARTIAL_CLONE if commit_log.is_partial_clone(repository) else _SEARCHED
    earlier = commit_log.ancestry(repository, commit, "--no-merges", f"--max-count={most}")
    for start in range(0, len(earlier), _BATCH):
        for change in commit_log.changes_of_text(repository, earlier[start : start + _BATCH], label):
            if found := _named(versions, name, [(change.path, change.before)]):
                return found
    where = f"the last {most:,} commits" if len(earlier) == most else "any commit"
    if commit_log.shallow_ends(repository):
        where += " of this shallow clone"
    raise NoMatch(
        f"nothing is named {name} in {where}; commit it first, or try its id, such as app.py::Engine.run"
    )


def _named(versions: Versions, name: str, files: list[tuple[str, Entry | None]]) -> list[str]:
    """Code wins over headings, and a name that ends the full name over one that skips parts of it."""
    versions.prepare(files)
    parts = name.split(".")
    ranked: dict[tuple[bool, bool], list[str]] = {}
    for version in filter(None, (versions.of(*file) for file in files)):
        for id, definition in version.definitions.items():
            if definition.name and definition.label in (name, parts[-1]):
                full = _full_name(version.path, definition)
                ends_it = definition.label == name or full[-len(parts) :] == parts
                remaining = iter(full)
                if ends_it or all(part in remaining for part in parts):
                    ranked.setdefault((definition.kind == "section", not ends_it), []).append(id)
    return sorted(ranked[min(ranked)]) if ranked else []


def _full_name(path: str, definition: Definition) -> list[str]:
    module = [*paths.parent(path).split("/"), paths.name(path).partition(".")[0]]
    return [*module, *definition.name.partition("(")[0].split(".")[:-1], definition.label]
