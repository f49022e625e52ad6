"""Works out what one written name or attribute refers to, and what calling it reaches."""

from msgspec.msgpack import Encoder

from graphify.languages.python.records import Access, Body, Use
from graphify.languages.python.resolution import accessors, calls, special_methods, subclasses, types
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.combining import union
from graphify.languages.python.resolution.records import Mention, Reference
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
)
from graphify.languages.python.terms import (
    Assigned,
    Attribute,
    Defined,
    Either,
    Imported,
    Name,
    Receiver,
    Starred,
    Term,
)

_NAME_TERMS = frozenset((Name, Defined, Assigned, Imported, Starred))
_NAMESPACES = frozenset((Module, Class, External, Missing))
_KEY = Encoder().encode


class References:
    """Resolves the references of one file. It remembers each, since a file repeats most of its names."""

    def __init__(self, frame: BodyFrame, body: Body) -> None:
        self._frame = frame
        self._slots = body.slots
        self._imported = {each.binds for each in body.imports}
        self._uses: dict[bytes, Reference] = {}
        self._calls: dict[bytes, Reference] = {}

    def use(self, use: Use) -> Reference:
        key = _KEY((use.term, use.access, use.is_optional))
        reference = self._uses.get(key)
        if reference is None:
            reference = self._uses[key] = Reference()
            symbols = self._walk(use.term, reference, use.access)
            if use.is_optional:
                symbols = tuple([one for one in symbols if type(one) is not Missing])
            _mention(symbols, reference)
        return reference

    def call(self, callee: Term) -> Reference:
        key = _KEY(callee)
        reference = self._calls.get(key)
        if reference is None:
            reference = self._calls[key] = Reference()
            symbols = self._walk(callee, reference)
            if not symbols and type(callee) is Attribute and type(callee.owner) is Receiver:
                symbols = subclasses.methods(
                    self._frame.lookup, self._frame.values(callee.owner)[0], callee.name
                )
            if symbols:
                self._add_targets(symbols, self._values(callee, symbols), reference)
        return reference

    def base(self, term: Term) -> tuple[Reference, list[Value]]:
        """Returns what is mentioned in the term of a base class, and the classes that it may be."""
        reference = Reference()
        symbols = self._walk(term, reference)
        values = self._values(term, symbols)
        found: list[Value] = [one for one in values if isinstance(one, (Class, External, Missing))]
        found += [one for one in types.classes(types.instances(values)) if one not in found]
        reference.inferred |= bool(found) and values != symbols
        # As in `Base = declarative_base()`, a variable may be all that is known of the class.
        return reference, found or [symbol for symbol in symbols if type(symbol) is Variable]

    def _walk(self, term: Term, reference: Reference, access: Access = "get") -> Values:
        """Returns what a term denotes, and notes in `reference` all that is named on the way."""
        frame = self._frame
        if type(term) is Attribute:
            owner = term.owner
            if type(owner) is Receiver:
                symbols, reference.inferred = frame.receiver(owner), True
            elif not (symbols := self._walk(owner, reference)):
                return ()
            elif type(owner) is Attribute or type(owner) in _NAME_TERMS:
                _mention(symbols, reference)
                reference.inferred = reference.inferred or not _NAMESPACES.issuperset(map(type, symbols))
                symbols = self._values(owner, symbols)
            found = frame.attribute(symbols, term.name)
            if found and type(found[0]) is Function and type(symbols[0]) is External:
                # A framework knew the type of the object behind an outside name.
                reference.inferred = True
            if symbols and not (access == "get" and len(found) == 1 and _is_plain(found[0])):
                reference.unseen += accessors.run_by_access(frame.lookup, symbols, term.name, found, access)
            return found
        if type(term) not in _NAME_TERMS:
            reference.inferred = not (type(term) is int and _is_conditional(self._slots[term]))
            return frame.values(term)
        symbols = frame.symbols(term)
        if type(term) is Name and term.local is not None:
            reference.inferred = True
        # A name that is imported is bound, even if to nothing: the import has the fault.
        elif (
            type(term) is Name
            and Missing in map(type, symbols)
            and symbols == (Missing(frame.path, term.name),)
            and term.name not in self._imported
        ):
            reference.undefined = term.name
        return symbols

    def _values(self, term: Term, symbols: Values) -> Values:
        frame = self._frame
        if len(symbols) == 1 and type(symbols[0]) in _NAMESPACES:
            return symbols
        return (
            frame.values(term) if type(term) is Assigned else frame.fill_parameters(term, frame.read(symbols))
        )

    def _add_targets(self, symbols: Values, callees: Values, reference: Reference) -> None:
        """Fills in the targets of a call, whose callee denotes `symbols` and has the values `callees`."""
        here, groups = ("", self._frame.path), []
        for one in callees:
            if type(one) is not Function or one.collected_in in here:
                groups.append(calls.definitions_run(self._frame.lookup, one))
            else:
                # Yet other files may supply other functions, so the call stays unresolved beside this edge.
                reference.unseen += (one,)
            if type(one) is Class:
                reference.unseen += special_methods.run_by_construction(self._frame.lookup, one)
            reference.is_partial |= type(one) is Partial
        reached = groups[0] if len(groups) == 1 else union(groups)
        for one in reached:
            if not is_builtin(one) and (end := target(one)) and end not in reference.targets:
                reference.targets.append(end)
                reference.bound |= type(one) is Function and one.receiver is not None
        if callees == symbols:
            return
        holders = tuple([symbol for symbol in symbols if symbol not in callees])
        variables = [end for one in holders if type(one) is Variable and (end := target(one))]
        if variables and not reached:
            # The code behind the variable is not known, so the call ends at the variable.
            reference.targets = variables
            return
        if variables and any(_is_made_at_run_time(callee) for callee in callees):
            reference.targets += variables
        else:
            _mention(holders, reference)
        reference.inferred = True


def _is_plain(symbol: Value) -> bool:
    """Tells whether reading a name that denotes the symbol surely runs no code."""
    if type(symbol) is Function:
        return symbol.role != "property"
    return type(symbol) is not Variable or not symbol.has_node


def _is_made_at_run_time(callee: Value) -> bool:
    """Tells whether a callee is a closure or a partial, which people know by the variable that holds it."""
    return type(callee) is Partial or (
        type(callee) is Function and callee.role == "function" and "." in callee.name
    )


def _mention(symbols: Values, reference: Reference) -> None:
    """Notes the project's definitions among the symbols.

    A module has its `imports` edge already, and an external name gets an edge only where it is called.
    """
    for symbol in symbols:
        is_module = type(symbol) is Module or (type(symbol) is Missing and not symbol.name)
        if not is_module and type(symbol) is not External and (end := target(symbol)):
            reference.mentions.append(Mention(end, reference.inferred))


def _is_conditional(term: Term) -> bool:
    """Tells whether a name is imported or defined in several branches."""
    return type(term) is Either and all(isinstance(option, (Defined, Imported)) for option in term.options)
