"""What linking one file gives: the edges whose site is in it, and its call sites."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Raw, Struct, msgpack

from graphify.model.facts import Definition
from graphify.model.ids import SharedKind, Target
from graphify.model.tables import Migration, TableUse

# The name of one of `vocabulary.RELATIONS`.
Relation = str


class Arguments(Struct, array_like=True, frozen=True, gc=False):
    """The shape of a call: enough to tell whether it fits a signature."""

    positional: int = 0
    keywords: tuple[str, ...] = ()
    # Whether it passes `*args` or `...args`.
    spreads: bool = False
    # Whether it passes `**kwargs`.
    spreads_keywords: bool = False
    awaited: bool = False
    # Whether the result is stored, returned or passed on, so that other code may await it.
    handed_on: bool = False


class Misfit(Struct, array_like=True, frozen=True, gc=False):
    """Why a call fits none of the declarations that it sees."""

    # The id of the one that comes closest.
    target: str
    # The fewest and the most arguments that each of them takes. None stands for any number.
    counts: tuple[tuple[int, int | None], ...]
    # How the call may be right after all. It is empty if the call is surely wrong.
    doubt: str = ""
    # What is wrong, where the counts do not say it, as when an argument has a name that no parameter has.
    problem: str = ""


class CallSite(Struct, array_like=True, gc=False):
    """One call in a file, resolved or not."""

    source: str
    # The called name as written: `run` in `engine.run()`. Line and column are those of this name.
    name: str
    line: int
    # The column counts UTF-8 bytes, from 0.
    column: int
    # None where the arguments cannot be told.
    arguments: Arguments | None
    # Empty for a call that is not resolved.
    targets: tuple[str, ...]
    # The language fills in the first parameter, as Python does with `self`.
    bound: bool = False
    # The linker has counted the arguments, as it must where prototypes and overloads decide what fits.
    is_counted: bool = False
    misfit: Misfit | None = None
    # It calls the method of some object, and is known to be no call of a base's method, as `super` makes.
    is_virtual: bool = False


class Fault(Struct, array_like=True, frozen=True, gc=False):
    """A reference that is sure to fail when it runs, or an import whose alias nothing is seen to define."""

    # The first is a bare name that nothing defines. The second imports a name that a project module lacks.
    kind: Literal["undefined_name", "missing_import", "unresolved_alias"]
    name: str
    line: int


class Omission(Struct, array_like=True, frozen=True, gc=False):
    """A place that leaves out a member which its target requires, as a JSX element may leave out a prop."""

    source: str
    line: int
    target: str
    member: str


class NameUse(Struct, array_like=True, frozen=True, gc=False):
    """A use of something by a name that only a framework resolves, such as a template's or a URL."""

    source: str
    # What sort of thing it names, in words for a message: `route`, `URL name`, `template`, `model field`.
    kind: str
    name: str
    line: int
    # Empty if nothing in the project has that name.
    targets: tuple[str, ...]
    # Why the use may be sound even with no target. Empty if there is no such reason.
    doubt: str = ""
    # The same, but only if the target was removed. One that was renamed has surely been left behind.
    doubt_if_removed: str = ""


class EntryPoint(Struct, array_like=True, frozen=True, gc=False):
    """A definition of this file that a framework calls, with no edge to show it."""

    id: str
    # Completes "It is ...", as in "a Django management command".
    role: str


class Sites(Struct, array_like=True):
    """What the store keeps of a file beside its edges."""

    calls: list[CallSite] = []
    faults: list[Fault] = []
    omissions: list[Omission] = []
    # The types that have a base which is not resolved, as in `class Page(db.Model)`.
    unresolved_bases: list[str] = []
    # The placeholders that may stand for something after all, as generated code does.
    unsure: list[str] = []
    uses: list[NameUse] = []
    entry_points: list[EntryPoint] = []
    tables: list[TableUse] = []
    migration: Migration | None = None


def decode_sites(data: bytes) -> Sites:
    return msgpack.decode(data, type=Sites)


def decode_tables(data: bytes) -> tuple[list[TableUse], Migration | None]:
    """Returns the `tables` and the `migration` of encoded `Sites`, without the cost of the rest."""
    fields = dict(zip(Sites.__struct_fields__, msgpack.decode(data, type=list[Raw]), strict=True))
    tables = msgpack.decode(fields["tables"], type=list[TableUse])
    return tables, msgpack.decode(fields["migration"], type=Migration | None)


class Links:
    """Collects one file's sites. The engine adds the `contains` edges and merges sites into edges."""

    def __init__(self) -> None:
        # The lines of each edge, by source, target and relation.
        self.sites: dict[tuple[str, str, Relation], list[int]] = {}
        # The edges that have a site which is not inferred.
        self.extracted: set[tuple[str, str, Relation]] = set()
        self.shared: set[tuple[str, SharedKind]] = set()
        # For a `reads` edge, the columns or keys that its source expects.
        self.assumed: dict[tuple[str, str, Relation], set[str]] = {}
        # The target and line of each import that only a type checker follows.
        self.type_only: set[tuple[str, int]] = set()
        self.calls: list[CallSite] = []
        self.faults: list[Fault] = []
        self.omissions: list[Omission] = []
        self.unresolved_bases: set[str] = set()
        self.unsure: set[str] = set()
        self.uses: list[NameUse] = []
        self.entry_points: list[EntryPoint] = []
        self.tables: list[TableUse] = []
        self.migration: Migration | None = None
        # The nodes that linking adds to the file, such as routes, by name.
        self.definitions: dict[str, Definition] = {}
        # The framework that made each edge.
        self.via: dict[tuple[str, str, Relation], str] = {}

    def add(self, source: str, target: Target, relation: Relation, line: int, inferred: bool = False) -> None:
        """Notes one site. It is `inferred` if it took more than scopes and imports to resolve."""
        end, shared = target
        edge = (source, end, relation)
        self.sites.setdefault(edge, []).append(line)
        if not inferred:
            self.extracted.add(edge)
        if shared:
            self.shared.add((end, shared))

    def call(
        self,
        source: str,
        targets: Sequence[Target],
        name: str,
        line: int,
        column: int,
        arguments: Arguments | None,
        inferred: bool = False,
        bound: bool = False,
    ) -> None:
        """Notes a call site, with a `calls` edge to each target. A call with none is kept as unresolved."""
        ids: tuple[str, ...] = ()
        for target in targets:
            self.add(source, target, "calls", line, inferred)
            ids += (target.id,)
        self.calls.append(CallSite(source, name, line, column, arguments, ids, bound))

    def use(
        self,
        source: str,
        kind: str,
        name: str,
        line: int,
        targets: Sequence[Target],
        relation: Relation = "references",
        inferred: bool = False,
        doubt: str = "",
        doubt_if_removed: str = "",
    ) -> None:
        """Notes a `NameUse`, with an edge to each target. `review` fails when one loses its targets."""
        for target in targets:
            self.add(source, target, relation, line, inferred)
        ends = tuple([one.id for one in targets])
        self.uses.append(NameUse(source, kind, name, line, ends, doubt, doubt_if_removed))

    def entry_point(self, node_id: str, role: str) -> None:
        self.entry_points.append(EntryPoint(node_id, role))

    def define(self, definition: Definition) -> None:
        """Adds a node that extraction could not know of. Of two with one name, the first stays."""
        self.definitions.setdefault(definition.name, definition)

    def absorb(self, added: "Links", framework: str) -> None:
        """Takes over what a framework has added. Its name goes on the edges that are new.

        Faults, unresolved bases and imports of types are left out. Only a file's language reports those.
        """
        for edge, lines in added.sites.items():
            if edge not in self.sites:
                self.via[edge] = framework
            self.sites.setdefault(edge, []).extend(lines)
        for edge, columns in added.assumed.items():
            self.assumed.setdefault(edge, set()).update(columns)
        self.extracted |= added.extracted
        self.shared |= added.shared
        self.unsure |= added.unsure
        self.calls += added.calls
        self.omissions += added.omissions
        self.uses += added.uses
        self.entry_points += added.entry_points
        self.tables += added.tables
        self.migration = self.migration or added.migration
        self.definitions = added.definitions | self.definitions

    def doubt(self, may_exist: Callable[[str], bool]) -> None:
        """Marks as unsure each of the file's placeholders whose id passes the test. Call it last."""
        self.unsure.update([id for id, kind in self.shared if kind == "placeholder" and may_exist(id)])
