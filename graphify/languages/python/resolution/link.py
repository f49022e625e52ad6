"""The edges, call sites and faults of one Python file."""

from msgspec.msgpack import Decoder

from graphify.languages.python.records import Body, Heir, Site
from graphify.languages.python.resolution import calls, fixtures, forms, heirs, members
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.imports import link_imports
from graphify.languages.python.resolution.targets import is_builtin, target
from graphify.languages.python.resolution.values import (
    Class,
    External,
    Function,
    Missing,
    Module,
    Partial,
    Value,
    Values,
    Variable,
    union,
)
from graphify.languages.python.terms import (
    Assigned,
    Attribute,
    Call,
    Defined,
    Either,
    Imported,
    Name,
    Starred,
    Subscript,
    Term,
)
from graphify.model.ids import Target, symbol_id
from graphify.model.links import Fault, Links
from graphify.model.lookup import Lookup

_BODY = Decoder(Body)
_NAMING = (Name, Defined, Assigned, Imported, Starred)
_NAMESPACES = (Module, Class, External, Missing)


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    decoded = _BODY.decode(body)
    link_imports(path, decoded, lookup, links)
    _Linker(path, decoded, lookup, links).run()


def _is_conditional(term: Term) -> bool:
    """Whether a name is imported or defined in several branches."""
    return type(term) is Either and all(isinstance(option, (Defined, Imported)) for option in term.options)


class _Linker:
    def __init__(self, path: str, body: Body, lookup: Lookup, links: Links) -> None:
        self._path = path
        self._body = body
        self._lookup = lookup
        self._links = links
        self._frame = BodyFrame(lookup, path, body)
        self._sources: dict[str, str] = {}
        self._reached: dict[Values, tuple[list[Target], bool]] = {}
        # Where the reference being linked is.
        self._source = ""
        self._line = 0
        self._guarded = False

    def run(self) -> None:
        for heir in self._body.heirs:
            self._heir(heir)
        for site in self._body.sites:
            self._call(site)
        for use in self._body.uses:
            self._move_to(use.source, use.line, use.guarded)
            self._refer(*self._walk(use.term))
        for request in self._body.requests:
            self._move_to(request.source, request.line, False)
            if function := fixtures.find(self._lookup, self._path, request.fixture):
                self._refer((function,), False)
        self._links.faults[:] = sorted(
            set(self._links.faults), key=lambda one: (one.line, one.kind, one.name)
        )

    def _move_to(self, source: str, line: int, guarded: bool) -> None:
        self._source = self._sources.get(source) or self._sources.setdefault(
            source, symbol_id(self._path, source)
        )
        self._line, self._guarded = line, guarded

    def _walk(self, term: Term) -> tuple[Values, bool]:
        """What a name or attribute denotes, and whether scopes and imports alone say so.

        It notes a reference to each owner on the way: to `Engine` in `Engine.create`.
        """
        frame = self._frame
        if type(term) is Attribute:
            symbols, is_plain = self._walk(term.owner)
            if not symbols:
                return (), False
            if type(term.owner) is Attribute or type(term.owner) in _NAMING:
                self._refer(symbols, is_plain)
            is_plain = is_plain and all(type(symbol) in _NAMESPACES for symbol in symbols)
            return frame.attribute(self._values(term.owner, symbols), term.name), is_plain
        if type(term) is int and _is_conditional(self._body.slots[term]):
            return frame.values(term), True
        symbols = frame.symbols(term)
        if type(term) is Name and symbols and type(symbols[0]) is Missing and term.local is None:
            self._note_undefined(term.name, symbols[0])
        return symbols, type(term) in _NAMING

    def _note_undefined(self, name: str, missing: Missing) -> None:
        # A name that is imported is bound, even if to nothing: the import has the fault.
        is_imported = any(note.binds == name for note in self._body.imports)
        if missing == Missing(self._path, name) and not self._guarded and not is_imported:
            self._links.faults.append(Fault("undefined_name", name, self._line))

    def _values(self, term: Term, symbols: Values) -> Values:
        frame = self._frame
        return frame.values(term) if type(term) is Assigned else frame.settle(term, frame.read(symbols))

    def _refer(self, symbols: Values, is_plain: bool) -> None:
        for symbol in symbols:
            if type(symbol) is not External and type(symbol) is not Module:
                end = target(symbol)
                if (
                    end is not None
                    and end.id != self._source
                    and (type(symbol) is not Missing or symbol.name)
                ):
                    self._links.add(self._source, end, "references", self._line, not is_plain)

    def _call(self, site: Site) -> None:
        call = self._body.slots[site.slot]
        assert type(call) is Call
        self._move_to(site.source, site.line, site.guarded)
        symbols, is_plain = self._walk(call.callee)
        callees = self._values(call.callee, symbols) if symbols else ()
        targets, bound = self._reached.get(callees) or self._reach(callees)
        arguments = call.arguments
        if callees != symbols:
            holders = tuple([symbol for symbol in symbols if symbol not in callees])
            variables = [end for one in holders if type(one) is Variable and (end := target(one))]
            if targets or not variables or any(is_builtin(callee) for callee in callees):
                self._refer(holders, is_plain)
                is_plain = False
            else:
                # The code behind the variable is not known, so the call ends at the variable.
                targets = variables
        if not is_plain and any(type(callee) is Partial for callee in callees):
            arguments = None
        self._links.call(
            self._source, targets, site.name, site.line, site.column, arguments, not is_plain, bound
        )

    def _reach(self, callees: Values) -> tuple[list[Target], bool]:
        reached = union([calls.reached(self._lookup, callee) for callee in callees])
        ends = [target(one) for one in reached if not is_builtin(one)]
        bound = any(type(one) is Function and one.receiver is not None for one in reached)
        self._reached[callees] = (list(dict.fromkeys([end for end in ends if end])), bound)
        return self._reached[callees]

    def _heir(self, heir: Heir) -> None:
        self._move_to(heir.name, heir.line, heir.guarded)
        own = Class(self._path, heir.name)
        for written in heir.bases:
            opened = self._body.slots[written] if type(written) is int else written
            for term in members.written_bases(opened):
                bases, is_plain = self._bases(term.owner if type(term) is Subscript else term)
                for base in bases:
                    if (end := target(base)) and base not in (own, External("builtins.object")):
                        self._links.add(self._source, end, "inherits", heir.line, not is_plain)
                        if heirs.implements(self._lookup, own, base):
                            self._links.add(self._source, end, "implements", heir.line, not is_plain)
        heirs.link_overrides(self._frame, heir, self._links)

    def _bases(self, term: Term) -> tuple[list[Value], bool]:
        symbols, is_plain = self._walk(term)
        values = self._values(term, symbols)
        found: list[Value] = [one for one in values if isinstance(one, (Class, External, Missing))]
        found += [one for one in forms.classes(forms.instances(values)) if one not in found]
        if found:
            return found, is_plain and values == symbols
        # As in `Base = declarative_base()`, the variable is all that is known of the class.
        return [symbol for symbol in symbols if type(symbol) is Variable], is_plain
