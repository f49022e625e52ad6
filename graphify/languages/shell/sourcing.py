"""Follows `source`: which files a program loads, and what a path or a function's name means among them."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from msgspec.msgpack import Decoder

from graphify.languages.shell.records import FUNCTION, SOURCES, VARIABLE, Function, Script, Value, Values
from graphify.model import paths
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.budget import Budget

_SOURCES, _FUNCTION, _VALUES = Decoder(list[Script]), Decoder(Function), Decoder(Values)
_MOST_NESTED_SOURCES = 50
_MOST_NESTED_VARIABLES = 8
_MOST_VARIABLES = 200


class Loaded(NamedTuple):
    """A file that a program sources, or the program's own."""

    path: str
    # The index of each `source` command on the way to it. These sort as the files are loaded.
    position: tuple[int, ...] = ()
    is_conditional: bool = False
    # Whether each path on the way holds wherever the program is started.
    is_certain: bool = True


class Candidate(NamedTuple):
    """A path that a word may stand for, whether or not a file is there."""

    path: str
    # Whether it holds wherever the program is started.
    is_certain: bool


class Program:
    """One run of a script, with all that it sources. They share their variables and functions."""

    def __init__(self, lookup: Lookup, path: str, loaded: dict[str, Loaded]) -> None:
        self._lookup = lookup
        self._path = path
        self.loaded = loaded
        self._budget = Budget("shell: variables", _MOST_NESTED_VARIABLES, _MOST_VARIABLES)

    def load(self, file: Loaded) -> None:
        """Adds a file, and then what it sources."""
        if file.path in self.loaded or len(file.position) > _MOST_NESTED_SOURCES:
            return
        self.loaded[file.path] = file
        for index, script in enumerate(self._lookup.entry(file.path, SOURCES, _SOURCES) or ()):
            found = self.files(file.path, script)
            is_conditional = file.is_conditional or script.is_conditional or len(found) > 1
            for each in found:
                is_certain = file.is_certain and each.is_certain
                self.load(Loaded(each.path, (*file.position, index), is_conditional, is_certain))

    def files(self, holder: str, script: Script) -> list[Candidate]:
        """Returns the files that a command in `holder` sources or runs, by its code or else its hint."""
        for values in (script.paths, script.hint):
            found = [
                one for candidate in self.candidates(holder, values) for one in self._matching(candidate)
            ]
            if found:
                return list(dict.fromkeys(found))
        return []

    def candidates(self, holder: str, values: Values) -> list[Candidate]:
        self._budget.refill()
        found = [one for value in values for one in self._evaluate(holder, value, "")]
        return [one for one in found if not paths.leaves_root(one.path)]

    def _matching(self, candidate: Candidate) -> list[Candidate]:
        folder, name = paths.parent(candidate.path), paths.name(candidate.path)
        is_glob = "*" in name
        names = (
            [one for one in self._lookup.children(folder) if fnmatchcase(one, name)] if is_glob else [name]
        )
        files = filter(self._lookup.is_file, [paths.child(folder, one) for one in names])
        return [candidate._replace(path=path) for path in files]

    def _evaluate(self, holder: str, value: Value, ending: str) -> list[Candidate]:
        rest = value.text + ending
        if value.start == "variable":
            return self._variable(holder, value.variable, rest)
        if value.start in ("file", "program"):
            return [Candidate(paths.join("", (holder if value.start == "file" else self._path) + rest), True)]
        if value.start == "top":
            return [Candidate(paths.join("", "." + rest), True)] if rest[:1] in ("", "/") else []
        if rest.startswith(("/", "~")) and not value.start:
            return []
        # A script is started from its own folder or from one above, so the nearest that fits is taken.
        for folder in paths.ancestors(self._path):
            candidate = Candidate(paths.join(folder, rest or "."), False)
            if candidate.path != holder and self._matching(candidate):
                return [candidate]
        return []

    def _variable(self, holder: str, name: str, ending: str) -> list[Candidate]:
        """Returns the paths that start with a variable, as the last file that sets it leaves it."""
        found: list[Candidate] = []
        if self._budget.enter():
            for path in reversed(self.loaded):
                values = self._lookup.entry(path, VARIABLE + name, _VALUES) or ()
                own = [one for one in values if one.variable != name]
                if found := [each for one in own for each in self._evaluate(path, one, ending)]:
                    break
            self._budget.leave()
        return found

    def definers(self, name: str, declarers: tuple[str, ...]) -> list[str]:
        """Returns the file whose function of that name is defined last, and those that may come after it."""
        ranked = []
        for file in filter(None, map(self.loaded.get, declarers)):
            if function := self._lookup.entry(file.path, FUNCTION + name, _FUNCTION):
                position = (*file.position, function.sources_above - 0.5)
                ranked.append((position, file.path, file.is_conditional or function.is_conditional))
        found = []
        for _, path, is_conditional in sorted(ranked, reverse=True):
            found.append(path)
            if not is_conditional:
                break
        return found


def program_of(lookup: Lookup, path: str) -> Program:
    alone = {path: Loaded(path)}
    return Program(lookup, path, lookup.memo(_loaded_by, path, fallback=alone))


def _loaded_by(lookup: Lookup, path: str) -> dict[str, Loaded]:
    program = Program(lookup, path, {})
    program.load(Loaded(path))
    return program.loaded


def programs_sourcing(lookup: Lookup, path: str) -> list[Program]:
    """Returns the other scripts that source a file, directly or not."""
    return [program_of(lookup, one) for one in lookup.derived(_sourcers, (), path) or ()]


@derived_table(list[str])
def _sourcers(lookup: Lookup) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for program in lookup.declarers(SOURCES):
        for path in program_of(lookup, program).loaded:
            if path != program:
                found.setdefault(path, []).append(program)
    return found
