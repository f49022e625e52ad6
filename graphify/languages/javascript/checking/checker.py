"""Evaluates terms for the link of one file.

A checker's caches die with it. So all that it learns of other files has passed through the look-up for
this very file, and a result that a cycle or a limit cut short cannot reach another file. What files do
share goes through `sharing`.
"""

from collections.abc import Callable
from typing import Any

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import (
    calls,
    instances,
    matching,
    members,
    packages,
    prelude,
    signatures,
    types,
)
from graphify.languages.javascript.checking.budget import SiteBudget
from graphify.languages.javascript.checking.combining import intersection, options_of, texts_of, union
from graphify.languages.javascript.checking.prelude import PRELUDE
from graphify.languages.javascript.checking.types import Frame, Lazy, Object, Opaque, Place, Type
from graphify.languages.javascript.resolution import auto_imports, platforms, tsconfig
from graphify.languages.javascript.resolution.exports import SYMBOL
from graphify.languages.javascript.resolution.modules import resolve
from graphify.languages.javascript.resolution.suffixes import is_script
from graphify.languages.javascript.terms import Member, Ref, Symbol, Term
from graphify.model import ids
from graphify.model.cuts import note_cut
from graphify.model.lookup import Lookup

_MAX_REEXPORTS = 1000
# Following one re-export takes this many steps. They are given back, since `_MAX_REEXPORTS` is the bound.
_STEPS_PER_REEXPORT = 2
_GLOBAL_MARKS = terms.GLOBAL_VALUE + terms.GLOBAL_TYPE
_NOT_ASKED = Symbol()
_ATOMS = {
    atom.kind: atom for atom in (terms.PRIMITIVE, terms.NOTHING, terms.OBJECT, *terms.LITERALS.values())
}


class Checker:
    """The state of one file's link: its symbols, those that it has looked up, and its budget."""

    def __init__(
        self, lookup: Lookup, path: str, symbols: dict[str, Symbol], for_props: bool = False
    ) -> None:
        """Makes a checker for one file. With `for_props`, it tells which props a component requires."""
        self.lookup = lookup
        self.path = path
        self.budget = SiteBudget()
        self._symbols = symbols
        self._prelude = prelude.symbols_for_props() if for_props else prelude.symbols()
        self.for_props = for_props
        self._entries: dict[tuple[str, str], Symbol | None] = {}
        self._frames: dict[str, Frame] = {}
        self._modules: dict[tuple[str, str, bool, bool], Type] = {}
        self._globals: dict[tuple[str, str], list[Place]] = {}
        self._from_packages: dict[ids.Target, Place | None] = {}
        self._followed: dict[tuple[Frame, str], Place | None] = {}
        # Calls that pass the same kinds of primitives and callbacks, such as `new App()`, mean one overload.
        self.alike_calls: dict[tuple[Type, bool, bool, tuple[str, ...]], types.Signature] = {}
        # Whether some module that it has met has a file for each platform.
        self.has_platforms = False
        self._all_frames: list[Frame] = []
        self.home = self.frame(path)

    def close(self) -> None:
        """Breaks the cycles between frames and types, so that they are freed without the collector."""
        for frame in self._all_frames:
            del frame.bindings, frame.values, frame.declared_types, frame.calls
        self._all_frames.clear()
        self.alike_calls.clear()
        self._followed.clear()

    def frame(self, path: str) -> Frame:
        """Returns the frame of a file in which no type parameter is bound."""
        frame = self._frames.get(path)
        if frame is None:
            frame = self._frames[path] = Frame(path, {}, self._all_frames)
            self._all_frames.append(frame)
        return frame

    def symbol(self, path: str, key: str) -> Symbol | None:
        if path == self.path:
            return self._symbols.get(key)
        if path == PRELUDE:
            return self._prelude.get(key) or packages.declared(self.lookup, key, self.for_props)
        # Terms are told apart by identity, so each entry must be one object for the whole link.
        symbol = self._entries.get((path, key), _NOT_ASKED)
        if symbol is _NOT_ASKED:
            symbol = self._entries[path, key] = self.lookup.entry(path, key, SYMBOL)
        return symbol

    def evaluate(self, term: Term, frame: Frame) -> Type:
        """Returns the type of a term, or None if it is unknown."""
        budget = self.budget
        if term is None or not budget.enter():
            return None
        found = _EVALUATORS[type(term)](self, term, frame)
        # This is `leave`, spelt out for the hottest path.
        budget.depth -= 1
        return found

    def cached(self, term: Term, frame: Frame) -> Type:
        """Evaluates a term once for each frame. A term that needs itself is unknown."""
        values = frame.values
        if term in values:
            return values[term]
        values[term] = None
        found = values[term] = self.evaluate(term, frame)
        return found

    def places(self, term: Term, frame: Frame) -> list[Place]:
        """Returns what a term names: several things for a member of a union, and none if it is no name."""
        if type(term) is Ref:
            key = term.key
            if key[0] in _GLOBAL_MARKS:
                return self._global(key, frame.path)
            symbol = self.symbol(frame.path, key)
            if symbol is None:
                return []
            # A top-level symbol cannot depend on type parameters, so all its users share the file's frame.
            if frame.bindings and terms.LOCAL not in key:
                frame = self.frame(frame.path)
            return [Place(frame, key, symbol)]
        if type(term) is Member:
            owner = self.cached(term.owner, frame)
            return [] if owner is None else members.members(self, owner, term.name)
        if type(term) is terms.Import:
            return [Place(known=self.module(term, frame))]
        return instances.viewed(self, term, frame) if type(term) is terms.Viewed else []

    def _global(self, key: str, path: str) -> list[Place]:
        """Returns the global that a file sees: the prelude's, or the first that its program declares."""
        found = self._globals.get((key, path))
        if found is None:
            name = key[1:]
            # The prelude's one-letter names are its own type parameters.
            if (symbol := self._prelude.get(name) if len(name) > 1 else None) is not None:
                found = [Place(self.frame(PRELUDE), name, symbol)]
            elif not (found := members.auto_imported(self, path, name)):
                declarers = self.lookup.declarers(terms.global_key(key))
                visible = [each for each in declarers if each == path or self._share_program(path, each)]
                found = [Place(self.frame(each), key, self.symbol(each, key)) for each in visible[:1]]
            self._globals[key, path] = found
        return found

    def _share_program(self, path: str, declarer: str) -> bool:
        config = tsconfig.governing(self.lookup, path)
        return config is not None and config.includes(declarer) and config.compiles(declarer)

    def module(self, term: terms.Import, frame: Frame) -> Type:
        """Returns the module that an import means, or None if it is no script."""
        asked = frame.path, term.specifier, term.required, term.dynamic
        if asked not in self._modules:
            kind, name = resolve(self.lookup, *asked) if term.specifier else ("file", frame.path)
            if kind == "file":
                # With a query such as `?raw`, a bundler makes another module of the file.
                is_module = is_script(self.lookup, name) and "?" not in term.specifier
                files = [name]
                if term.specifier:
                    files = platforms.files_of(self.lookup, frame.path, term.specifier, name)
                self.has_platforms |= len(files) > 1
                self._modules[asked] = union([types.Module(each) for each in files]) if is_module else None
            elif name == auto_imports.MODULE and kind == "external":
                self._modules[asked] = types.AutoImports(frame.path)
            else:
                target = (
                    ids.external("js", name) if kind == "external" else ids.placeholder(ids.file_id(name))
                )
                self._modules[asked] = Opaque(target, is_module=True)
        return self._modules[asked]

    def assigned_export(self, path: str) -> Type:
        """Returns the type of what `module.exports` or `export =` is set to."""
        return self.evaluate(Ref(terms.ASSIGNED_EXPORT), self.frame(path))

    def follow(self, place: Place) -> Place | None:
        """Returns the place past all imports and re-exports, or None if they lead nowhere or in a circle."""
        if place.symbol is None or place.symbol.role != terms.IMPORT:
            return place
        if place.frame is not None and (place.frame, place.key) in self._followed:
            return self._followed[place.frame, place.key]
        passed: list[tuple[Frame, str]] = []
        current: Place | None = place
        while current and (frame := current.frame) and (symbol := current.symbol):
            if symbol.role != terms.IMPORT:
                break
            step = frame, current.key
            if step in self._followed:
                current = self._followed[step]
                break
            if len(passed) > _MAX_REEXPORTS:
                note_cut("typescript: chain of re-exports")
                current = None
                break
            self._followed[step] = None
            passed.append(step)
            self.budget.refund(_STEPS_PER_REEXPORT)
            current = next(iter(self.places(symbol.value, frame)), None)
        self._followed.update(dict.fromkeys(passed, current))
        return current

    def value(self, place: Place) -> Type:
        """Returns the type of the value in a place."""
        frame, key, symbol = place.frame, place.key, place.symbol
        if frame is None or symbol is None or place.known is not None:
            return place.known
        if key in frame.values:
            return frame.values[key]
        frame.values[key] = None
        if symbol.role == terms.IMPORT and (origin := self.follow(place)) is not None:
            found = self.value(origin)
        elif type(symbol.value) is terms.Call:
            found = calls.result(self, key, symbol.value, frame)
        else:
            found = self.evaluate(symbol.value, frame)
        if symbol.has_statics and type(symbol.value) is not terms.Class:
            found = intersection([types.Statics(key, frame), *filter(None, [found])])
        frame.values[key] = found
        return found

    def declared_type(self, place: Place, arguments: tuple[Lazy, ...]) -> Type:
        """Returns the type that a place declares, with these type arguments."""
        origin = self.follow(place)
        if origin is None:
            return None
        if origin.known is not None:
            origin = self.in_prelude(origin.known) or origin
        frame, key, symbol = origin.frame, origin.key, origin.symbol
        if frame is None or symbol is None or symbol.meaning is None:
            return self.instance_of(self.value(origin), arguments)
        if type(symbol.meaning) is terms.TypeVariable:
            bound = frame.bindings.get(key)
            return self.cached(symbol.meaning.constraint, frame) if bound is None else bound.get()
        if arguments:
            return self._apply(symbol, key, frame, arguments)
        if key not in frame.declared_types:
            frame.declared_types[key] = None
            frame.declared_types[key] = self._apply(symbol, key, frame, arguments)
        return frame.declared_types[key]

    def in_prelude(self, typ: Type) -> Place | None:
        """Returns a framework's declaration of something that is taken from a package, if it has one."""
        if type(typ) is not Opaque or typ.target.shared != "external":
            return None
        if typ.target not in self._from_packages:
            package, _, name = typ.outside_name.rpartition(".")
            key = packages.key_of(package, name) if package else packages.key_of(name, "default")
            symbol = self.symbol(PRELUDE, key)
            self._from_packages[typ.target] = Place(self.frame(PRELUDE), key, symbol) if symbol else None
        return self._from_packages[typ.target]

    def _apply(self, symbol: Symbol, key: str, frame: Frame, arguments: tuple[Lazy, ...]) -> Type:
        """Returns the type that a symbol declares, with its type parameters bound to the arguments."""
        shape = symbol.meaning if type(symbol.meaning) is terms.Shape else None
        if shape is None and not symbol.generics:
            return self.evaluate(symbol.meaning, frame)
        inner, generics = frame.extended({}), symbol.generics
        if len(arguments) != len(generics):
            defaults = [Lazy(self.default_of, (each, inner)) for each in generics[len(arguments) :]]
            arguments = (*arguments[: len(generics)], *defaults)
        for position, generic in enumerate(generics):
            inner.bindings[generic] = arguments[position]
        if shape is None:
            return self.evaluate(symbol.meaning, inner)
        instance = Object(shape, inner, arguments)
        inner.bindings[members.this_key(key)] = Lazy(None, (), instance)
        return instance

    def default_of(self, key: str, frame: Frame) -> Type:
        """Returns the default of a type parameter, or else its constraint."""
        symbol = self.symbol(frame.path, key)
        if symbol is None or not isinstance(variable := symbol.meaning, terms.TypeVariable):
            return None
        return self.evaluate(variable.default or variable.constraint, frame)

    def instance(self, builtin: str, *arguments: Lazy) -> Type:
        """Returns an instance of one of the prelude's containers, such as `Array`."""
        return self._apply(self._prelude[builtin], builtin, self.frame(PRELUDE), arguments)

    def instance_of(self, constructor: Type, arguments: tuple[Lazy, ...]) -> Type:
        """Returns what `new` makes of a value."""
        if type(constructor) is types.Module:
            constructor = self.assigned_export(constructor.path)
        if type(constructor) is types.Intersection:
            made = [self.instance_of(part, arguments) for part in constructor.parts]
            return intersection([each for each in made if each is not None])
        if type(constructor) is types.Class:
            symbol = self.symbol(constructor.frame.path, constructor.term.key)
            return self._apply(symbol, constructor.term.key, constructor.frame, arguments) if symbol else None
        if type(constructor) is types.Function:
            key = constructor.term.key
            return Object(terms.Shape(key), constructor.frame) if key else None
        found = signatures.signatures(self, constructor, constructs=True)
        return signatures.returned(self, found[0]) if found else None


def _ref(checker: Checker, term: Ref, frame: Frame) -> Type:
    if (key := term.key) in frame.values and terms.LOCAL in key:
        return frame.values[key]
    found = checker.places(term, frame)
    return checker.value(found[0]) if found else None


def _member(checker: Checker, term: Member, frame: Frame) -> Type:
    owner = checker.cached(term.owner, frame)
    return None if owner is None else members.member_type(checker, owner, term.name)


def _named(checker: Checker, term: terms.Named, frame: Frame) -> Type:
    name = term.name
    key = name.key if type(name) is Ref else ""
    if (bound := frame.bindings.get(key)) is not None:
        return bound.get()
    arguments: tuple[Lazy, ...] = ()
    if term.arguments:
        evaluate = checker.evaluate
        arguments = tuple([Lazy(evaluate, (argument, frame)) for argument in term.arguments])
    if key in _SPECIAL_TYPES:
        first, second = (*arguments, Lazy(), Lazy())[:2]
        return _SPECIAL_TYPES[key](checker, first.get(), second.get())
    if found := checker.places(name, frame):
        return checker.declared_type(found[0], arguments)
    return checker.instance_of(checker.evaluate(name, frame), arguments)


def _omit(checker: Checker, whole: Type, names: Type) -> Type:
    is_known = all(isinstance(each, terms.Text | types.Keys) for each in options_of(names))
    return types.Omit(whole, names) if is_known else None


def _all_awaited(checker: Checker, promises: Type, _: Type) -> Type:
    """Returns what `Promise.all` resolves to."""
    if type(promises) is types.Tuple:
        return types.Tuple(
            tuple([types.known(members.awaited(checker, item.get())) for item in promises.items])
        )
    return checker.instance(
        "Array", types.known(members.awaited(checker, members.element(checker, promises)))
    )


def _exclude(checker: Checker, whole: Type, unwanted: Type) -> Type:
    return union([each for each in options_of(whole) if not matching.fits(checker, each, unwanted)])


# These global types cannot be written as terms in the prelude.
_SPECIAL_TYPES: dict[str, Callable[[Checker, Type, Type], Type]] = {
    "!Omit": _omit,
    "!Exclude": _exclude,
    "!@AllAwaited": _all_awaited,
}


def _derived(checker: Checker, term: terms.Derived, frame: Frame) -> Type:
    operand = checker.evaluate(term.operand, frame)
    if term.how == "awaited":
        return members.awaited(checker, operand)
    if term.how == "element":
        return members.element(checker, operand)
    if term.how == "keys":
        return types.Keys(operand)
    found = signatures.signatures(checker, operand)
    return signatures.returned(checker, found[-1]) if found else None


def _index(checker: Checker, term: terms.Index, frame: Frame) -> Type:
    owner = checker.evaluate(term.owner, frame)
    names = None if owner is None else texts_of(checker.evaluate(term.index, frame))
    if names is None:
        return members.indexed(checker, owner)
    return union([members.member_type(checker, owner, name) for name in names])


def _expected(checker: Checker, term: terms.Expected, frame: Frame) -> Type:
    found = calls.resolve_call(checker, term.call, frame)
    return signatures.expected(checker, found[0], term.position) if found else None


def _parameter_of(checker: Checker, term: terms.ParameterOf, frame: Frame) -> Type:
    found = signatures.signatures(checker, checker.cached(term.function, frame))
    return signatures.parameter(checker, found[0], term.position) if found else None


def _this(checker: Checker, term: terms.This, frame: Frame) -> Type:
    key = members.this_key(term.key)
    if (bound := frame.bindings.get(key)) is not None:
        return bound.get()
    if key not in frame.declared_types and (symbol := checker.symbol(frame.path, term.key)) is not None:
        own = [terms.Named(Ref(generic)) for generic in symbol.generics]
        frame.declared_types[key] = checker.evaluate(terms.Named(Ref(term.key), tuple(own)), frame)
    return frame.declared_types.get(key)


_EVALUATORS: dict[type, Callable[[Checker, Any, Frame], Type]] = {
    Ref: _ref,
    Member: _member,
    terms.Import: Checker.module,
    terms.Named: _named,
    terms.Atom: lambda checker, term, frame: _ATOMS[term.kind],
    terms.Text: lambda checker, term, frame: term,
    terms.Function: lambda checker, term, frame: types.Function(term, frame),
    terms.Shape: lambda checker, term, frame: Object(term, frame),
    terms.Class: lambda checker, term, frame: types.Class(term, frame),
    terms.Mapped: lambda checker, term, frame: types.Mapped(term, frame),
    terms.Either: lambda checker, term, frame: union([checker.evaluate(x, frame) for x in term.options]),
    terms.Both: lambda checker, term, frame: intersection([checker.evaluate(x, frame) for x in term.parts]),
    terms.Items: lambda checker, term, frame: types.Tuple(
        tuple([Lazy(checker.evaluate, (item, frame)) for item in term.items])
    ),
    terms.Derived: _derived,
    terms.Index: _index,
    terms.Expected: _expected,
    terms.ParameterOf: _parameter_of,
    terms.This: _this,
    terms.Instance: lambda checker, term, frame: types.Instance(
        checker.cached(term.options, frame), term.only_props
    ),
    terms.Conditional: matching.conditional,
    terms.Narrowed: calls.narrowed,
    # These terms count only as the value or the declared type of a symbol.
    **dict.fromkeys(
        (terms.Call, terms.TypeVariable, terms.Names, terms.Viewed), lambda checker, term, frame: None
    ),
}
