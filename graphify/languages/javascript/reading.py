"""What the names in recorded scripts mean, for frameworks. See `toolkit.reading`."""

import weakref
from collections.abc import Callable, Iterator

from msgspec.msgpack import Decoder, encode

from graphify.languages.javascript import builtin_results, terms
from graphify.languages.javascript.checking import targets, types
from graphify.languages.javascript.checking.checker import Checker
from graphify.languages.javascript.checking.combining import options_of
from graphify.languages.javascript.checking.prelude import PRELUDE
from graphify.languages.javascript.checking.types import Frame, Place
from graphify.languages.javascript.resolution.exports import exported_names
from graphify.languages.javascript.terms import Member, Named, Ref, Term
from graphify.model import ids
from graphify.model.code import Symbol
from graphify.model.declarations import Declarations
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.reading import terms as values
from graphify.toolkit.reading.code import RecordedCode, RecordedFile
from graphify.toolkit.reading.origins import Origin
from graphify.toolkit.reading.search import Search

_HANDLE: Decoder[Term] = Decoder(Term)
_CLASSES = ("class", "outside")


def _symbol_of(place: Place) -> Symbol | None:
    known, symbol = place.known, place.symbol
    if type(known) is types.Module:
        return Symbol("module", known.path)
    if type(known) is types.Opaque:
        if known.target.shared == "external":
            return Symbol("outside", "", known.outside_name)
        return Symbol("missing", ids.path_of(known.target.id), ids.short_name(known.target.id))
    if place.frame is None or symbol is None or place.frame.path == PRELUDE:
        return None
    path = place.frame.path
    if symbol.node == terms.WHOLE_FILE:
        return Symbol("module", path)
    if not symbol.node:
        return Symbol("field", path, place.key)
    if type(symbol.meaning) is terms.Shape:
        return Symbol("class", path, symbol.node)
    return Symbol("function" if type(symbol.value) is terms.Function else "variable", path, symbol.node)


class ScriptCode(RecordedCode):
    language = "javascript"
    left_out = values.Constant(None)
    keywords_are_props = True
    same_members = ("href",)

    def __init__(self, lookup: Lookup, checker: Checker | None = None) -> None:
        """Opens the scripts through their interfaces. A `checker` that is passed reads its own file whole."""
        super().__init__(lookup)
        self._checker = checker or Checker(lookup, "", {})
        weakref.finalize(self, self._checker.close)
        # A file repeats most of its handles many times.
        self._named: dict[tuple[str, bytes], list[Symbol]] = {}
        self._classes: dict[tuple[str, bytes], list[Symbol]] = {}
        self._members: dict[tuple[Symbol, str], list[Symbol]] = {}
        self._ancestors: dict[Symbol, list[Symbol]] = {}

    def _places(self, term: Term, frame: Frame) -> list[Place]:
        self._checker.budget.refill()
        places = self._checker.places(term, frame)
        return targets.with_aliases(self._checker, places) if places else []

    def _symbols(self, term: Term, frame: Frame) -> list[Symbol]:
        found = [symbol for place in self._places(term, frame) if (symbol := _symbol_of(place))]
        return list(dict.fromkeys(found)) if len(found) > 1 else found

    @property
    def declarations(self) -> Declarations:
        from graphify.languages.javascript.declarations import ScriptDeclarations

        return ScriptDeclarations(self)

    def places(self, term: Term | bytes, path: str) -> list[Place]:
        """Returns where a term of a file, or a handle, is declared."""
        return self._places(
            _HANDLE.decode(term) if isinstance(term, bytes) else term, self._checker.frame(path)
        )

    def named_in(self, term: Term, frame: Frame) -> list[Symbol]:
        return self._symbols(term, frame)

    def named_at(self, term: Term, path: str) -> list[Symbol]:
        return self._symbols(term, self._checker.frame(path))

    def named(self, path: str, handle: bytes) -> list[Symbol]:
        if (path, handle) not in self._named:
            self._named[path, handle] = self._symbols(_HANDLE.decode(handle), self._checker.frame(path))
        return self._named[path, handle].copy()

    def classes(self, path: str, handle: bytes) -> Iterator[Symbol]:
        if (path, handle) not in self._classes:
            self._classes[path, handle] = list(self._classes_of(path, handle))
        return iter(self._classes[path, handle])

    def _classes_of(self, path: str, handle: bytes) -> Iterator[Symbol]:
        checker, term = self._checker, _HANDLE.decode(handle)
        # The checker has no instances of outside types, so those are read from the annotation.
        for place in self._places(term, checker.frame(path)):
            written = place.symbol.value if place.symbol else None
            for option in written.options if type(written) is terms.Either else (written,):
                if type(option) is Named and place.frame:
                    yield from [
                        one for one in self._symbols(option.name, place.frame) if one.kind in _CLASSES
                    ]
        for instance in options_of(checker.evaluate(term, checker.frame(path))):
            if type(instance) is types.Object and instance.shape.key:
                found = self._symbols(Ref(instance.shape.key), instance.frame)
                yield from [one for one in found if one.kind == "class"]

    def own_member(self, owner: Symbol, name: str) -> list[Symbol]:
        if (owner, name) not in self._members:
            self._members[owner, name] = self._own_member(owner, name)
        return self._members[owner, name].copy()

    def _own_member(self, owner: Symbol, name: str) -> list[Symbol]:
        frame, whole = self._checker.frame(owner.path), Ref(terms.CLASS + owner.name)
        if owner.kind == "module":
            return self._symbols(Member(terms.Import(""), name), frame)
        return self._symbols(Member(Named(whole), name), frame) or self._symbols(Member(whole, name), frame)

    def constructors(self, of: Symbol) -> list[Symbol]:
        return [Symbol("function", of.path, f"{of.name}.constructor")]

    def builtin_result(self, search: Search, origin: Origin, call: values.Call) -> values.Term:
        return builtin_results.result_of(search, origin, call)

    def _class(self, of: Symbol) -> terms.Class | None:
        found = (
            self._places(Ref(terms.CLASS + of.name), self._checker.frame(of.path))
            if of.kind == "class"
            else []
        )
        value = found[0].symbol.value if found and found[0].symbol else None
        return value if type(value) is terms.Class else None

    def member_names(self, owner: Symbol) -> list[str]:
        if owner.kind == "module":
            return exported_names(self.lookup, owner.path)
        declared = self._class(owner)
        if declared is None:
            return []
        starts = (f"{declared.key}.", f"{declared.key}:")
        names = {key[len(starts[0]) :] for key in self.lookup.keys(owner.path) if key.startswith(starts)}
        return sorted(name for name in names if name and terms.LOCAL not in name)

    def ancestors(self, of: Symbol) -> list[Symbol]:
        if of.kind != "class":
            return []
        if of not in self._ancestors:
            found = self._ancestors[of] = [of]
            for one in found:
                if declared := self._class(one):
                    bases = self._symbols(declared.base, self._checker.frame(one.path))
                    found += [base for base in bases if base.kind in _CLASSES and base not in found]
        return self._ancestors[of][1:]


class ScriptFile(RecordedFile):
    def __init__(self, checker: Checker, body: terms.Body, links: Links) -> None:
        subclasses = [use.source for use in body.uses if use.relation == "inherits"]
        super().__init__(ScriptCode(checker.lookup, checker), checker.path, body.positions, subclasses, links)
        self.body = body

    def other_calls(self, is_wanted: Callable[[Symbol], bool]) -> list[tuple[values.Call, int]]:
        wanted = {
            id
            for id in dict.fromkeys([id for site in self._links.calls for id in site.targets])
            if (path := ids.path_of(id)) and is_wanted(Symbol("function", path, ids.short_name(id)))
        }
        if not wanted:
            return []
        places = {(site.line, site.column) for site in self._links.calls if wanted.intersection(site.targets)}
        recorded = {(self.line_of(call.key), call.name) for call in self.carriers()}
        return [
            (self._unrecorded(site), site.line)
            for site in self.body.sites
            if (site.line, site.column) in places and (site.line, site.name) not in recorded
        ]

    def _unrecorded(self, site: terms.Site) -> values.Call:
        call = self.body.symbols[site.call].value
        assert type(call) is terms.Call
        arguments = (None,) * len(call.arguments) + (values.Spliced(None),) * call.spreads
        return values.Call(
            "", site.name, site.source, "", False, False, self._name(call.callee), arguments, ()
        )

    def _name(self, term: Term) -> values.Term:
        if type(term) is terms.This:
            return values.Declared(encode(term), values.This(self.body.symbols[term.key].node))
        if type(term) is Member:
            return values.Name(encode(term), term.name, self._name(term.owner))
        return None if term is None else values.Name(encode(term))
