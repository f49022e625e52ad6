"""What one written name or attribute refers to, and what calling it reaches."""

from msgspec import Struct
from msgspec.msgpack import Encoder

from graphify.languages.python.records import Body
from graphify.languages.python.resolution import calls, forms
from graphify.languages.python.resolution.body import BodyFrame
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
    Defined,
    Either,
    Imported,
    Name,
    Starred,
    Term,
)
from graphify.model.ids import Target

_NAMING = frozenset((Name, Defined, Assigned, Imported, Starred))
_NAMESPACES = frozenset((Module, Class, External, Missing))
_KEY = Encoder().encode


class Reference(Struct, gc=False):
    # What is named on the way, such as `Engine` in `Engine.create()`, each with whether it is inferred.
    mentions: list[tuple[Target, bool]] = []
    # The first name, if nothing defines it.
    undefined: str = ""
    # It took more than scopes and imports to get this far.
    inferred: bool = False
    # Of a call.
    targets: list[Target] = []
    bound: bool = False
    # The callee has arguments that the call does not show.
    is_partial: bool = False


class References:
    """A file repeats most of its names, so each is resolved once."""

    def __init__(self, frame: BodyFrame, body: Body) -> None:
        self._frame = frame
        self._slots = body.slots
        self._imported = {note.binds for note in body.imports}
        self._uses: dict[bytes, Reference] = {}
        self._calls: dict[bytes, Reference] = {}

    def use(self, term: Term, assigns: bool) -> Reference:
        key = _KEY((term, assigns))
        reference = self._uses.get(key)
        if reference is None:
            reference = self._uses[key] = Reference()
            symbols = self._walk(term, reference)
            _mention(
                tuple([one for one in symbols if type(one) is not Missing]) if assigns else symbols, reference
            )
        return reference

    def call(self, callee: Term) -> Reference:
        key = _KEY(callee)
        reference = self._calls.get(key)
        if reference is None:
            reference = self._calls[key] = Reference()
            if symbols := self._walk(callee, reference):
                self._reach(symbols, self._values(callee, symbols), reference)
        return reference

    def base(self, term: Term) -> tuple[Reference, list[Value]]:
        reference = Reference()
        symbols = self._walk(term, reference)
        values = self._values(term, symbols)
        found: list[Value] = [one for one in values if isinstance(one, (Class, External, Missing))]
        found += [one for one in forms.classes(forms.instances(values)) if one not in found]
        reference.inferred |= bool(found) and values != symbols
        # As in `Base = declarative_base()`, a variable may be all that is known of the class.
        return reference, found or [symbol for symbol in symbols if type(symbol) is Variable]

    def _walk(self, term: Term, reference: Reference) -> Values:
        frame = self._frame
        if type(term) is Attribute:
            owner = term.owner
            symbols = self._walk(owner, reference)
            if not symbols:
                return ()
            if type(owner) is Attribute or type(owner) in _NAMING:
                _mention(symbols, reference)
                reference.inferred = reference.inferred or not _NAMESPACES.issuperset(map(type, symbols))
                symbols = self._values(owner, symbols)
            return frame.attribute(symbols, term.name)
        if type(term) not in _NAMING:
            reference.inferred = not (type(term) is int and _is_conditional(self._slots[term]))
            return frame.values(term)
        symbols = frame.symbols(term)
        if type(term) is Name and term.local is not None:
            reference.inferred = True
        # A name that is imported is bound, even if to nothing: the import has the fault.
        elif (
            type(term) is Name
            and symbols == (Missing(frame.path, term.name),)
            and term.name not in self._imported
        ):
            reference.undefined = term.name
        return symbols

    def _values(self, term: Term, symbols: Values) -> Values:
        frame = self._frame
        return frame.values(term) if type(term) is Assigned else frame.settle(term, frame.read(symbols))

    def _reach(self, symbols: Values, callees: Values, reference: Reference) -> None:
        # The functions in another file's table have their references from that table.
        here, groups = ("", self._frame.path), []
        for one in callees:
            if type(one) is not Function or one.listed_in in here:
                groups.append(calls.reached(self._frame.lookup, one))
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
        if variables and any(_is_made(callee) for callee in callees):
            reference.targets += variables
        else:
            _mention(holders, reference)
        reference.inferred = True


def _is_made(callee: Value) -> bool:
    """A closure or a partial is made at run time, and people know it by the variable that holds it."""
    return type(callee) is Partial or (
        type(callee) is Function and callee.role == "function" and "." in callee.name
    )


def _mention(symbols: Values, reference: Reference) -> None:
    """A module has its `imports` edge, and what is outside gets an edge only where it is called."""
    for symbol in symbols:
        is_module = type(symbol) is Module or (type(symbol) is Missing and not symbol.name)
        if not is_module and type(symbol) is not External and (end := target(symbol)):
            reference.mentions.append((end, reference.inferred))


def _is_conditional(term: Term) -> bool:
    """Whether a name is imported or defined in several branches."""
    return type(term) is Either and all(isinstance(option, (Defined, Imported)) for option in term.options)
