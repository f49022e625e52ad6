"""Divides a repository into projects, and tells which of them can run another's code."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from graphify.model import paths
from graphify.model.closure import closure
from graphify.model.paths import fits
from graphify.model.reach import Reach
from graphify.query.selection.file_roles import Files, built_with, is_lock, is_manifest, reaches

_OWN_NAME = re.compile(r"""^[ \t]*(?:"?name"?\s*[=:]\s*["']?|<artifactId>)([\w@./-]+)""", re.MULTILINE)
_PARENT = re.compile(r"<parent>.*?(?:</parent>|\Z)", re.DOTALL)
_DEPENDENCY = re.compile(r"""(?:^[ \t]*|["'>:])([\w@][\w@/-]*(?:\.(?!workspace)[\w-]+)*)""", re.MULTILINE)
_NAMED_FOR_TESTS = re.compile(r"\b(e2e|tests?|acceptance|integration)$", re.IGNORECASE)


class Named(NamedTuple):
    """A project, as another's manifest names it."""

    folder: str
    name: str
    manifest: str


class Projects:
    """The projects of a repository. Each is a folder with a manifest, or the root, and goes by that path."""

    def __init__(self, files: Files, uses: Mapping[str, set[str]]) -> None:
        """`uses` maps each file to those at which its edges end."""
        self._files = files
        self._manifests: dict[str, dict[Reach, str]] = defaultdict(dict)
        for path in files.manifests:
            for language in reaches():
                if fits(path, language.manifests):
                    self._manifests[paths.parent(path)].setdefault(language, path)
        self._all = {"", *self._manifests}
        self.of = cache(self._project_of)
        self._named: dict[str, list[Named]] = {}
        for folder, other in self._declared():
            self._named.setdefault(folder, []).append(other)
        # Settings that several projects share do not make them depend on the project around them.
        parts = files.code.union(files.manifests)
        links = {(self.of(user), used) for user in parts & uses.keys() for used in uses[user] & parts}
        # A manifest with edges of its own has said by those what it depends on.
        declared = {
            (user, other.folder)
            for user, others in self._named.items()
            if uses.keys().isdisjoint(self._manifests[user].values())
            for other in others
        }
        pairs = declared.union((user, self.of(used)) for user, used in links)
        self._users = _by_second([*pairs, *self._tested_from_outside(pairs)])
        self._enclosing = _by_second(self._enclosed())
        # Code with no manifest of its language falls to a project that it is no true part of.
        own = (each for each in links if files.reach(each[1]) in self._manifests[self.of(each[1])])
        self._true_users = _by_second(declared.union((user, self.of(used)) for user, used in own))
        self.reaching = cache(self._reaching)

    def bearing(self, path: str) -> set[str]:
        """Returns the projects that a file is a part of.

        What is not code, such as a lock file, may also serve the projects in the folders below its own.
        """
        own = self.of(path)
        if (build := built_with(path)) is not None:
            return {own, *(each for each in self._all if each == build or build in paths.ancestors(each))}
        if path in self._files.code and not (is_manifest(path) or self._files.reach(path).is_schema):
            return {own}
        builds = is_manifest(path) or is_lock(path)
        languages = {each for each in reaches() if builds and fits(path, (*each.manifests, *each.locks))}
        top = paths.parent(path) if languages else own
        below = (each for each in self._all if top in paths.ancestors(each))
        return {own, *(each for each in below if not languages or languages & self._manifests[each].keys())}

    def named_by(self, project: str) -> list[Named]:
        return self._named.get(project, [])

    def may_name(self, user: str, used: str) -> bool:
        """Tells whether a name in one file can mean the other, which a namesake in a project apart cannot."""
        ours, theirs = self.of(user), self.of(used)
        is_shared = used not in self._files.code and theirs in paths.ancestors(ours)
        return is_shared or ours in self.reaching(theirs)

    def _project_of(self, path: str) -> str:
        """Returns the nearest folder with a manifest of the file's language, or else with any."""
        above = [folder for folder in paths.ancestors(path) if folder in self._all] or [""]
        language = self._files.reach(path)
        return next((folder for folder in above if language in self._manifests[folder]), above[0])

    def _reaching(self, project: str) -> set[str]:
        """Returns a project, and those that depend on it however indirectly."""
        found = closure([project], self._users)
        around = (outer for inner in found for outer in self._enclosing.get(inner, ()))
        return found | closure(around, self._true_users)

    def _declared(self) -> Iterator[tuple[str, Named]]:
        """Yields each project with those that its manifest names, apart from a workspace's own members."""
        texts = {
            (folder, language): self._files.text(path)
            for folder, manifests in self._manifests.items()
            for language, path in manifests.items()
        }
        named: dict[tuple[str, Reach], list[Named]] = defaultdict(list)
        for (folder, language), text in texts.items():
            for name in _OWN_NAME.findall(_PARENT.sub("", text))[:1] or [paths.name(folder)]:
                named[name, language].append(Named(folder, name, self._manifests[folder][language]))
        for (folder, language), text in texts.items():
            for name in set(_DEPENDENCY.findall(_OWN_NAME.sub("", _PARENT.sub("", text), count=1))):
                others = named.get((name, language), ())
                yield from ((folder, each) for each in others if folder not in paths.ancestors(each.folder))

    def _enclosed(self) -> Iterator[tuple[str, str]]:
        """Yields each project with those of another language inside it, such as its front end."""
        for inner, manifests in list(self._manifests.items()):
            for outer in self._all.intersection(paths.ancestors(inner)):
                if not manifests.keys() & self._manifests[outer].keys():
                    yield outer, inner

    def _tested_from_outside(self, pairs: set[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """Pairs a project such as `e2e/`, which does not say what it tests, with all the others."""
        for project in self._all - {user for user, used in pairs if user != used}:
            if _NAMED_FOR_TESTS.search(project):
                yield from ((project, other) for other in self._all)


def _by_second(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for first, second in pairs:
        found.setdefault(second, set()).add(first)
    return found
