"""The look-up that linkers are given. It answers questions about other files, and records each one."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.msgpack import Decoder

from graphify.engine import ignored
from graphify.engine.frameworks import EVERY_LANGUAGE, reads, switched_on
from graphify.engine.interfaces import Interfaces
from graphify.engine.questions import Kind, question, retention_id
from graphify.engine.tree import Tree, source_language
from graphify.model import ids
from graphify.model.code import Code
from graphify.model.cuts import note_cut
from graphify.model.extracted import decode_interface
from graphify.model.frameworks import Framework, load
from graphify.model.lookup import DerivedTable
from graphify.model.settings import Settings
from graphify.registry.formats import all_formats, format_of, optional_format_of, possible_format_of
from graphify.registry.frameworks import all_frameworks, types_of

T = TypeVar("T")

MAX_MEMO_DEPTH = 150
# An answer with more questions than this keeps them in a `_Bundle`.
_MOST_COPIED = 32
# Decoded interfaces are dropped once they have this many entries in all. Each takes some 300 bytes.
_MOST_DECODED = 500_000

# A function that is called through `memo`, and its arguments.
_Call = tuple[Callable[..., Any], tuple[Hashable, ...]]


class _Bundle:
    """The many questions of one answer. Answers that rest on it refer to them, and hold no copy."""

    __slots__ = ("questions",)

    def __init__(self, questions: set[int]) -> None:
        self.questions = tuple(questions)


class Answer(Struct, gc=False):
    """A remembered value. Whoever is given it also asks its questions."""

    value: Any
    questions: tuple[int, ...]
    # How many `memo` calls deep it went.
    height: int = 0
    bundles: tuple[_Bundle, ...] = ()
    # The last asker that was given it directly, and so need not record its questions again.
    last_asker: int = -1


class NotRead(BaseException):
    """Stops a link that needs a file which is read only on demand. No linker is meant to catch it."""

    def __init__(self, path: str) -> None:
        self.path = path


class _TooDeep(Exception):
    pass


class RecordingLookup:
    """Implements `model.lookup.Lookup` for one update, during which no answer changes."""

    def __init__(self, tree: Tree, interfaces: Interfaces, settings: Settings) -> None:
        self.settings = settings
        self.interfaces = interfaces
        self.asked: set[int] = set()
        self._bundles: set[_Bundle] = set()
        # The file being linked. It is linked again whenever it changes, so it need not ask about itself.
        self.own_path: str | None = None
        # Counts the calls of `take_questions`, each of which ends the turn of one asker.
        self._asker = 0
        self._tree = tree
        self._answers: dict[tuple[Kind, tuple[str, ...]], Answer] = {}
        # The commonest questions have tables of their own.
        self._is_file: dict[str, Answer] = {}
        self._entries: dict[tuple[str, str, object], Answer] = {}
        self._decoded_interfaces: dict[str, Answer] = {}
        self._decoded_entries = 0
        self._memos: dict[_Call, Answer] = {}
        self._bundled = 0
        # A result that met a cycle depends on where the cycle was entered. So it is kept only for the rest of
        # the outermost call, and the outermost call's own result only for when it is the outermost again.
        self._cyclic_inner: dict[_Call, Answer] = {}
        self._cyclic_outermost: dict[_Call, Answer] = {}
        self._under_way: set[_Call] = set()
        self._met_cycle = False
        self._height = 0

    def questions(self) -> set[int]:
        """Returns all that was asked since the last call of `take_questions`."""
        while self._bundles:
            self.asked.update(self._bundles.pop().questions)
        return self.asked

    def take_questions(self) -> set[int]:
        """Returns the `questions`, and starts the turn of the next asker."""
        asked, self.asked = self.questions(), set()
        self._asker += 1
        return asked

    def remembered(self) -> int:
        """Returns roughly how many answers are held. Some dozens of questions take the room of one."""
        return sum(map(len, self._memories())) + self._bundled // _MOST_COPIED

    def forget(self) -> None:
        """Drops all remembered answers, between two askers. That changes no later answer."""
        for memory in self._memories():
            memory.clear()
        self._bundled = 0

    def _memories(self) -> list[dict[Any, Any]]:
        return [self._answers, self._is_file, self._entries, self._memos, self._cyclic_outermost]

    def ask(self, kind: Kind, answer: Callable[..., T], *about: str) -> T:
        """Returns `answer(*about)`, worked out once, and records the question."""
        known = self._answers.get((kind, about))
        if known is None:
            known = self._answers[kind, about] = Answer(answer(*about), (question(kind, *about),))
        self.asked.update(known.questions)
        value: T = known.value
        return value

    def is_file(self, path: str) -> bool:
        known = self._is_file.get(path)
        if known is None:
            known = self._is_file[path] = Answer(self._tree.is_file(path), (question("is_file", path),))
        self.asked.update(known.questions)
        value: bool = known.value
        return value

    def is_folder(self, path: str) -> bool:
        return self.ask("is_folder", self._tree.is_folder, path)

    def holds(self, folder: str, language: str) -> bool:
        return self.ask("holds", self._tree.holds, folder, language)

    def children(self, folder: str) -> tuple[str, ...]:
        return self.ask("children", self._tree.children, folder)

    def with_suffix(self, folder: str, suffix: str) -> tuple[str, ...]:
        return self.ask("with_suffix", self._tree.with_suffix, folder, suffix)

    def named(self, name: str) -> tuple[str, ...]:
        return self.ask("named", self._tree.named, name)

    def declarers(self, key: str) -> tuple[str, ...]:
        return self.ask("declarers", self.interfaces.declarers, key)

    def is_declared(self, key: str) -> bool:
        return self.ask("is_declared", lambda key: bool(self.interfaces.declarers(key)), key)

    def is_parsed(self, path: str) -> bool:
        interface = self._interface(path)
        self.asked.update(interface.questions)
        return self.ask("is_parsed", lambda path: interface.value is not None, path)

    def keys(self, path: str, initial: str = "") -> tuple[str, ...]:
        interface = self._interface(path)
        self.asked.update(interface.questions)

        def listed(path: str, initial: str) -> tuple[str, ...]:
            return tuple(sorted([key for key in interface.value or () if not initial or key[:1] == initial]))

        return self.ask("keys", listed, path, initial)

    def is_ignored(self, path: str) -> bool:
        return self.memo(ignored.is_ignored, path, fallback=False)

    def is_ignored_by_name(self, path: str) -> bool:
        return self.memo(ignored.is_ignored_by_name, path, fallback=False)

    def ignored_names(self, folder: str, suffix: str) -> tuple[str, ...]:
        return self.memo(ignored.ignored_names, folder, suffix, fallback=())

    def file_target(self, path: str) -> ids.Target:
        if not self.is_file(path):
            return ids.Target(ids.file_id(path), "asset" if self.is_ignored(path) else "placeholder")
        optional = optional_format_of(path, self._tree.extensions)
        if optional:
            is_source = any(reads(framework, optional) for framework in self.frameworks())
        else:
            is_source = source_language(path, self._tree.extensions) is not None
        return ids.Target(ids.file_id(path), None if is_source else "asset")

    def frameworks(self, language: str = EVERY_LANGUAGE) -> tuple[Framework, ...]:
        names = self.derived(switched_on, (), language)
        return tuple([one for one in all_frameworks() if one.name in names]) if names else ()

    def types(self, language: str, package: str) -> tuple[Any, ...]:
        return types_of(language, package)

    def code(self, language: str) -> Code:
        code: Code = load(
            next(one.code for one in all_formats().values() if one.language == language and one.code)
        )(self)
        return code

    def entry(self, path: str, key: str, decoder: Decoder[T]) -> T | None:
        known = self._entries.get((path, key, decoder))
        if known is None:
            interface = self._decoded_interfaces.get(path) or self._interface(path)
            data = interface.value.get(key) if interface.value else None
            decoded = None if data is None else decoder.decode(data)
            questions = (question("entry", path, key), *interface.questions)
            known = self._entries[path, key, decoder] = Answer(decoded, questions)
        if self._under_way or path != self.own_path:
            self.asked.update(known.questions)
        value: T | None = known.value
        return value

    def _interface(self, path: str) -> Answer:
        """Returns a file's interface as a dictionary, or as None if the file has no facts."""
        if path not in self._decoded_interfaces:
            format = format_of(path, self._tree.extensions)
            data = self.interfaces.interface(path) if format and self._tree.is_file(path) else b""
            if data is None:
                raise NotRead(path)
            if not format and self._tree.is_file(path) and possible_format_of(path):
                data = self.interfaces.interface(path) or b""
            # A file that is read on demand is not read when it arrives, so that alone must relink the asker.
            questions = (question("is_file", path), retention_id(path)) if format and format.on_demand else ()
            if self._decoded_entries > _MOST_DECODED:
                self._decoded_interfaces.clear()
                self._decoded_entries = 0
            decoded = decode_interface(data) if data else None
            self._decoded_interfaces[path] = Answer(decoded, questions)
            self._decoded_entries += len(decoded or ())
        return self._decoded_interfaces[path]

    def derived(self, table: DerivedTable[T], arguments: tuple[str, ...], key: str) -> T | None:
        return self.table_entries(table, arguments).get(key)

    def derived_keys(self, table: DerivedTable[T], arguments: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(self.table_entries(table, arguments)))

    def table_entries(self, table: DerivedTable[T], arguments: tuple[str, ...]) -> Mapping[str, T]:
        """Works out a whole derived table, and records all of its questions."""
        empty: Mapping[str, T] = {}
        return self.memo(table.compute, *arguments, fallback=empty)

    def memo(self, compute: Callable[..., T], *arguments: Hashable, fallback: T) -> T:
        call = (compute, arguments)
        known = self._memos.get(call)
        if not self._under_way:
            known = known or self._cyclic_outermost.get(call) or self._compute_outermost(call, fallback)
            if known.last_asker != self._asker:
                known.last_asker = self._asker
                self.asked.update(known.questions)
                if known.bundles:
                    self._bundles.update(known.bundles)
            value: T = known.value
            return value
        # A remembered result that is too deep here is worked out afresh, to ask the same questions.
        if known is None or len(self._under_way) + known.height > MAX_MEMO_DEPTH:
            if call in self._under_way:
                self._met_cycle = True
                return fallback
            if known := self._cyclic_inner.get(call):
                self._met_cycle = True
            else:
                known = self._compute(call)
        self.asked.update(known.questions)
        if known.bundles:
            self._bundles.update(known.bundles)
        if known.height > self._height:
            self._height = known.height
        if len(self._under_way) + known.height > MAX_MEMO_DEPTH:
            raise _TooDeep
        value = known.value
        return value

    def _compute_outermost(self, call: _Call, fallback: object) -> Answer:
        try:
            known = self._compute(call)
        except _TooDeep:
            note_cut("look-ups that rest on each other (depth)")
            return Answer(fallback, ())
        finally:
            met_cycle = bool(self._cyclic_inner) and call in self._cyclic_inner
            self._cyclic_inner.clear()
        if met_cycle:
            self._cyclic_outermost[call] = known
        return known

    def _compute(self, call: _Call) -> Answer:
        if len(self._under_way) >= MAX_MEMO_DEPTH:
            raise _TooDeep
        compute, arguments = call
        asked, bundles, met_cycle, height = self.asked, self._bundles, self._met_cycle, self._height
        self.asked, self._bundles, self._met_cycle, self._height = set(), set(), False, 0
        self._under_way.add(call)
        try:
            value = compute(self, *arguments)
        except BaseException:
            asked |= self.questions()
            raise
        else:
            if len(self.asked) > _MOST_COPIED:
                self._bundles.add(_Bundle(self.asked))
                self._bundled += len(self.asked)
                self.asked.clear()
            known = Answer(value, tuple(self.asked), self._height + 1, tuple(self._bundles))
            (self._cyclic_inner if self._met_cycle else self._memos)[call] = known
            return known
        finally:
            self._under_way.remove(call)
            self.asked, self._bundles, self._height = asked, bundles, height
            self._met_cycle |= met_cycle
