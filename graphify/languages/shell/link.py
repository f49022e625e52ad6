"""Makes the edges and call sites of one shell script."""

from functools import cached_property

from msgspec.msgpack import Decoder

from graphify.languages.shell.records import FUNCTION, Body, Command, ScriptUse
from graphify.languages.shell.sourcing import Program, program_of, programs_sourcing
from graphify.model import paths
from graphify.model.ids import Target, symbol_id
from graphify.model.links import Links
from graphify.model.lookup import Lookup

_BODY = Decoder(Body)
# A call of one of these is kept only if it reaches a function of that name.
_BUILTINS = frozenset(
    """. : alias bg bind break builtin caller cd command compgen complete compopt continue declare dirs disown
    echo enable eval exec exit export false fg getopts hash jobs kill let local mapfile popd printf pushd pwd
    read readarray readonly return set shift shopt source test time trap true type typeset ulimit umask
    unalias unset wait -""".split()  # noqa: SIM905
)
# Any other file that is run and is not there may be a program that a build makes.
_SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".rb", ".pl")


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    linker, decoded = _Linker(path, lookup, links), _BODY.decode(body)
    linker.has_unknown_source = decoded.has_unknown_source
    for use in decoded.scripts:
        linker.script(use)
    for command in decoded.commands:
        linker.command(command)


class _Linker:
    """Reads a script as a program of its own first, and then as a part of each that sources it."""

    def __init__(self, path: str, lookup: Lookup, links: Links) -> None:
        self._path = path
        self._lookup = lookup
        self._links = links
        self._own = program_of(lookup, path)
        self._from_sourcers: dict[str, list[str]] = {}
        self.has_unknown_source = False

    @cached_property
    def _sourcers(self) -> list[Program]:
        return programs_sourcing(self._lookup, self._path)

    def command(self, command: Command) -> None:
        name, source, links = command.name, symbol_id(self._path, command.source), self._links
        declarers = self._lookup.declarers(FUNCTION + name)
        own = self._own.definers(name, declarers)
        files = own or (self._defined_by_sourcers(name, declarers) if declarers else [])
        if not files and name in _BUILTINS:
            return
        targets = [Target(symbol_id(path, name)) for path in files]
        inferred = len(own) != 1 or not self._own.loaded[own[0]].is_certain
        links.call(source, targets, name, command.line, command.column, None, inferred)
        # This tells `review` of a function that is still there, and is no longer sourced.
        if declarers and files == own and self._path not in declarers:
            doubt = "a file that it sources is not known" * self.has_unknown_source
            links.use(source, "function", name, command.line, targets, "calls", inferred, doubt)
        # The same for a library that leaves the sourcing to the scripts that source it.
        if declarers and not own and self._sourcers:
            doubt = "the scripts that source this file may never reach the call"
            links.use(source, "sourcing script's function", name, command.line, targets, "calls", True, doubt)

    def _defined_by_sourcers(self, name: str, declarers: tuple[str, ...]) -> list[str]:
        if name not in self._from_sourcers:
            found = {path for program in self._sourcers for path in program.definers(name, declarers)}
            self._from_sourcers[name] = sorted(found)
        return self._from_sourcers[name]

    def script(self, use: ScriptUse) -> None:
        found = self._own.files(self._path, use.script)
        inferred = len(found) != 1 or not found[0].is_certain
        found = found or [one for program in self._sourcers for one in program.files(self._path, use.script)]
        targets = [self._lookup.file_target(path) for path in sorted({one.path for one in found})]
        source, relation = symbol_id(self._path, use.source), "imports" if use.is_sourced else "calls"
        if not targets and (absent := self._absent(use)):
            if absent.shared == "asset":
                targets, inferred = [absent], False
            elif not use.is_tested:
                self._links.add(source, absent, relation, use.line)
        self.has_unknown_source |= use.is_sourced and not found
        doubt = "the script asks first whether it is there" * use.is_tested
        self._links.use(source, "script", use.written, use.line, targets, relation, inferred, doubt)

    def _absent(self, use: ScriptUse) -> Target | None:
        """Returns the placeholder, or the ignored file, at the one path that a command surely means."""
        candidates = self._own.candidates(self._path, use.script.paths)
        if len(use.script.paths) != 1 or len(candidates) != 1:
            return None
        path = candidates[0].path
        # In a file that is sourced, `$0` is another script.
        if (
            "*" in path
            or self._lookup.is_folder(path)
            or (use.script.paths[0].start != "file" and self._sourcers)
        ):
            return None
        is_script = use.is_sourced or paths.suffix(path) in _SCRIPT_SUFFIXES
        return self._lookup.file_target(path) if is_script else None
