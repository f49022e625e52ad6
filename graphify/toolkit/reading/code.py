"""A project's code in one language, and the file that is being linked."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from msgspec.msgpack import Decoder

from graphify.model.code import Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.frameworks import load
from graphify.model.ids import Target, path_of, symbol_id
from graphify.model.links import Links
from graphify.model.lookup import Lookup

from . import terms
from .expressions import RecordedExpression, RecordedInvocation
from .origins import Origin
from .search import TERM, Search

_KEYS = Decoder(list[str])
_POSITIONS = Decoder(terms.Positions)


class Returns(NamedTuple):
    """What `Framework.types` names: the class that each outside function or method returns, by full names."""

    classes: Mapping[str, str]


class RecordedCode(Code):
    """The base of a language's `Code`. The subclass says what handles and members mean."""

    # The name that the language gives to its `Recorder`.
    language: ClassVar[str]
    # What a parameter with no default holds when a call leaves it out.
    left_out: ClassVar[terms.Term] = None
    # Whether a call with keywords is an element, whose function takes them all as one object.
    keywords_are_props: ClassVar[bool] = False
    # The members that are the same text as their owner, such as the `href` of a URL.
    same_members: ClassVar[tuple[str, ...]] = ()
    # A string that is longer counts as unknown.
    max_text: ClassVar[int] = 2000

    def __init__(self, lookup: Lookup) -> None:
        super().__init__(lookup)
        # The lines of the invocations in the file that is being linked, under its path.
        self.lines: dict[str, dict[str, int]] = {}

    # Hooks.

    @abstractmethod
    def named(self, path: str, handle: bytes) -> Sequence[Symbol]:
        """Returns what a `Name` means in a file, as far as the language's resolver knows."""

    @abstractmethod
    def classes(self, path: str, handle: bytes) -> Iterable[Symbol]:
        """Returns the classes that the value of a `Name` or `Declared` is an instance of."""

    def returned(self, path: str, handle: bytes) -> Sequence[Symbol]:
        """Returns the classes that a call is declared to return, given the handle of its callee."""
        return ()

    @abstractmethod
    def own_member(self, owner: Symbol, name: str) -> Sequence[Symbol]:
        """Returns a member of a module or a class, as far as the project's code has it."""

    def constructors(self, of: Symbol) -> Sequence[Symbol]:
        return self.declarations.constructors(of)

    def class_of(self, member: Symbol) -> Symbol | None:
        """Returns the class of a member, in a language where its bare name means that of `this`."""
        return None

    def builtin_result(self, search: Search, origin: Origin, call: terms.Call) -> terms.Term:
        """Returns what a call gives if the language itself says so, as it does for a string's methods."""
        return None

    # What follows from the hooks.

    @cached_property
    def outside_results(self) -> dict[str, str]:
        listed = [load(name) for one in self.lookup.frameworks(self.language) for name in one.types]
        return {name: made for one in listed if type(one) is Returns for name, made in one.classes.items()}

    def member_symbols(self, owner: Symbol, name: str) -> Sequence[Symbol]:
        """Returns a member. One that a class lacks is taken to be of its outside bases."""
        own = self.own_member(owner, name) if owner.kind in ("class", "module") else ()
        owners = () if own else (owner, *self.ancestors(owner))
        return own or [Symbol("outside", "", f"{one.name}.{name}") for one in owners if one.kind == "outside"]

    def member(self, owner: Symbol, name: str) -> Expression:
        known = tuple(map(terms.Known, self.member_symbols(owner, name)))
        return RecordedExpression(Search(self), Origin(terms.Either(known), owner.path))

    def result_of(self, function: Symbol) -> Expression:
        result = self.lookup.entry(function.path, terms.RESULT + function.name, TERM)
        return RecordedExpression(Search(self), Origin(result, function.path))

    def find(self, name: str, path: str) -> Sequence[Symbol]:
        return ()

    def invocations(self, name: str, path: str = "") -> list[Invocation]:
        files = (path,) if path else self.lookup.declarers(terms.invokes_key(self.language, name))
        return [
            invocation
            for file in files
            if (keys := self.lookup.entry(file, terms.INVOKED + name, _KEYS))
            for invocation in self.stored_calls(file, keys)
        ]

    def first_invocation(self, name: str, path: str) -> Invocation | None:
        """Returns the first of a file's `invocations`, without reading the others."""
        keys = self.lookup.entry(path, terms.INVOKED + name, _KEYS)
        return next(iter(self.stored_calls(path, keys[:1])), None) if keys else None

    def call_order(self, path: str) -> list[str]:
        return self.lookup.entry(path, terms.ORDER, _KEYS) or []

    def stored_calls(self, path: str, keys: Iterable[str]) -> list[Invocation]:
        calls = [self.lookup.entry(path, terms.VALUE + key, TERM) for key in keys]
        search = Search(self)
        return [RecordedInvocation(search, Origin(call, path)) for call in calls if call]


class RecordedFile(SourceFile):
    code: RecordedCode

    def __init__(
        self, code: RecordedCode, path: str, positions: bytes, subclasses: Iterable[str], links: Links
    ) -> None:
        """`positions` is the body that `Recorder.finish` gave, and `links` are the language's own."""
        self.code, self.path = code, path
        self._positions = _POSITIONS.decode(positions) if positions else terms.Positions()
        self._subclasses = list(dict.fromkeys(subclasses))
        self._links = links
        code.lines[path] = self._positions.lines

    def invocations(self, *names: str) -> list[Invocation]:
        keys = [key for name in names for key in self._positions.asked.get(name, ())]
        return self.code.stored_calls(self.path, keys) if keys else []

    def carriers(self) -> list[terms.Call]:
        """Returns its calls that may carry a URL."""
        calls = [self.lookup.entry(self.path, terms.VALUE + key, TERM) for key in self._positions.carriers]
        return [call for call in calls if type(call) is terms.Call]

    def line_of_class(self, subclass: Symbol) -> int:
        """Returns the line at which one of its classes names a base."""
        source = symbol_id(self.path, subclass.name)
        edges = self._links.sites.items()
        return min(
            [lines[0] for (at, _, how), lines in edges if at == source and how == "inherits"], default=1
        )

    def other_calls(self, is_wanted: Callable[[Symbol], bool]) -> list[tuple[terms.Call, int]]:
        """Returns its other calls of some of the project's functions, each with its line.

        Their arguments are unknown, since they were not recorded.
        """
        return []

    def invoked_names(self) -> list[str]:
        return list(self._positions.asked)

    def subclasses(self) -> list[Symbol]:
        return [Symbol("class", self.path, name) for name in self._subclasses]

    def line_of(self, key: str) -> int:
        return self._positions.lines.get(key, 0)

    def line_span(self, function: Symbol) -> range:
        span = self._positions.spans.get(function.name) if function.path == self.path else None
        return range(span[0][0], span[1][0] + 1) if span else range(0)

    def calls_in(self, function: Symbol) -> list[tuple[Target, int]]:
        start, end = self._positions.spans.get(function.name, ((0, 0), (0, 0)))
        inside = [site for site in self._links.calls if start <= (site.line, site.column) < end]
        ends = [(id, site.line) for site in inside for id in site.targets if path_of(id)]
        return [(Target(id), line) for id, line in ends if (id, "placeholder") not in self._links.shared]
