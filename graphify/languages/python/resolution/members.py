"""Classes: their resolution order, and what an attribute of a value is."""

from graphify.languages.python import records
from graphify.languages.python.resolution import calls, containers, entries, evaluation, forms, namespaces
from graphify.languages.python.resolution.values import (
    Alias,
    Class,
    Container,
    External,
    Foreign,
    Function,
    Instance,
    Operation,
    Passed,
    Super,
    Unsolved,
    Value,
    Values,
    Variable,
    container,
    union,
)
from graphify.languages.python.terms import Attribute, Call, Name, Term
from graphify.model.lookup import Lookup

_UNKNOWN_BASE = Foreign("")
_ONLY_OBJECT = (External("builtins.object"),)
_EMPTY_LIST = container("list")
_ENUMS = ("enum.Enum", "enum.IntEnum", "enum.StrEnum", "enum.Flag", "enum.IntFlag")
# Outside bases that add no constructor.
_EMPTY_BASES = ("typing.Generic", "typing.Protocol", "abc.ABC")
_CONSTRUCTORS = ("__init__", "__new__")


def ancestry(lookup: Lookup, of: Class) -> Values:
    """The method resolution order, as instances whose type arguments use the class's own parameters."""
    return lookup.memo(_ancestry, of, fallback=(Instance(of),))


def _ancestry(lookup: Lookup, of: Class) -> Values:
    bases = [base for base in direct_bases(lookup, of) if identity(base) != of]
    entry = lookup.entry(of.path, records.BASES + of.name, entries.BASES)
    listed = next((base.parameters for base in bases if type(base) is Foreign and base.parameters), ())
    parameters = (entry.parameters if entry else ()) or listed or forms.parameters(tuple(bases))
    own = Instance(of, tuple([(Unsolved(name),) for name in parameters]))
    lines = [[one for one in _inherited(lookup, base) if identity(one) != of] for base in bases]
    return (own, *(lines[0] if len(lines) == 1 else _linearise([*lines, bases])))


def _inherited(lookup: Lookup, base: Value) -> Values:
    if type(base) is not Instance:
        return (base,)
    order = ancestry(lookup, base.of)
    if not base.arguments:
        return (base, *order[1:])
    solutions: forms.Solutions = dict(zip(forms.parameters(order[:1]), base.arguments, strict=False))
    return (base, *forms.substitute(order[1:], solutions))


def direct_bases(lookup: Lookup, of: Class) -> Values:
    path, entry = entries.typed(lookup, of.path, records.BASES + of.name, entries.BASES)
    if entry is None:
        return ()
    frame = evaluation.Frame(lookup, path)
    groups = []
    for term in [inner for base in entry.bases for inner in written_bases(base)]:
        found = frame.values(term)
        if found != _ONLY_OBJECT:
            groups.append(forms.instances(found) or (_UNKNOWN_BASE,))
    return union(groups)


def written_bases(term: Term) -> tuple[Term, ...]:
    """`six.with_metaclass(Meta, A, B)` stands for the bases `A, B`."""
    if (
        type(term) is Call
        and isinstance(term.callee, (Name, Attribute))
        and term.callee.name == "with_metaclass"
    ):
        return term.positional[1:]
    return (term,)


def identity(ancestor: Value) -> Value:
    """What makes two ancestors the same class, whatever their type arguments."""
    if type(ancestor) is Instance:
        return ancestor.of
    return Foreign(ancestor.name) if type(ancestor) is Foreign else ancestor


def _linearise(lines: list[list[Value]]) -> list[Value]:
    """C3. Where the bases allow no order, the first head is taken all the same."""
    ancestors = {identity(one): one for line in reversed(lines) for one in line}
    queues = [[identity(one) for one in line] for line in lines]
    order: list[Value] = []
    while queues := [queue for queue in queues if queue]:
        heads = (queue[0] for queue in queues if not any(queue[0] in other[1:] for other in queues))
        head = next(heads, queues[0][0])
        order.append(ancestors[head])
        queues = [[one for one in queue if one != head] for queue in queues]
    return order


def member(lookup: Lookup, of: Class, name: str, after: Class | None = None) -> Values:
    """What the first class in the order that has the name binds it to, counting from behind `after`."""
    return lookup.memo(_member, of, name, after, fallback=())


def _member(lookup: Lookup, of: Class, name: str, after: Class | None) -> Values:
    if after is None and (found := own_member(lookup, of, name)) is not None:
        return found
    order = list(map(identity, ancestry(lookup, of)))
    if (after or of) not in order:
        return ()
    for ancestor in order[order.index(after or of) + 1 :]:
        if type(ancestor) is Class:
            if (found := own_member(lookup, ancestor, name)) is not None:
                return found
        elif type(ancestor) is Container and name in containers.METHODS:
            return (Operation(ancestor, name),)
        elif name in _CONSTRUCTORS and getattr(ancestor, "name", "") not in _EMPTY_BASES:
            break
    return ()


def own_member(lookup: Lookup, of: Class, name: str) -> Values | None:
    path, key = of.path, f"{of.name}.{name}"
    term = lookup.entry(path, key, entries.TERM)
    if term is None and (path := entries.stub_of(lookup, path)):
        term = lookup.entry(path, key, entries.TERM)
    return None if term is None else namespaces.symbols(lookup, path, term)


def attribute(lookup: Lookup, owner: Value, name: str) -> Values:
    """`owner.name`. A variable or property among the answers is not yet read: see `read`."""
    if type(owner) is Instance or type(owner) is Class:
        return _of_class(lookup, owner, name)
    if type(owner) is Super:
        receiver = owner.receiver
        found = member(lookup, _class_of(receiver) or owner.after, name, owner.after)
        return _bind(found, receiver) or ((Operation(receiver, name),) if name == "__new__" else ())
    if type(owner) is Foreign:
        return () if owner.name.startswith("typing.") else (External(f"{owner.name}.{name}"),)
    if type(owner) is Container:
        return (Operation(owner, name),) if name in containers.METHODS else ()
    if type(owner) is Function:
        return union([attribute(lookup, one, name) for one in calls.decorated(lookup, owner)])
    if type(owner) is Unsolved:
        stand_ins = forms.classes(owner.bound) if owner.is_class else owner.bound
        return union([attribute(lookup, one, name) for one in stand_ins])
    if type(owner) is Alias:
        return union([attribute(lookup, one, name) for one in forms.classes(owner.instances)])
    return namespaces.attribute(lookup, owner, name)


def _of_class(lookup: Lookup, owner: Instance | Class, name: str) -> Values:
    of = owner.of if type(owner) is Instance else owner
    if found := member(lookup, of, name):
        return _bind(found, owner)
    if name == "__class__":
        return (of,) if of is not owner else ()
    if name == "__new__":
        return (Operation(owner, name),)
    if of is owner:
        metaclasses: Values = lookup.memo(metaclass, of, fallback=())
        return union([_of_class(lookup, one, name) for one in metaclasses if type(one) is Instance])
    return ()


def metaclass(lookup: Lookup, of: Class) -> Values:
    """As an instance of it, since that is what the class is."""
    order = [one for one in forms.classes(ancestry(lookup, of)) if type(one) is Class]
    return next((found for one in order if (found := own_metaclass(lookup, one))), ())


def own_metaclass(lookup: Lookup, of: Class) -> Values:
    entry = lookup.entry(of.path, records.BASES + of.name, entries.BASES)
    return evaluation.Frame(lookup, of.path).instances(entry.metaclass) if entry else ()


def _class_of(receiver: Value) -> Class | None:
    return receiver.of if type(receiver) is Instance else receiver if type(receiver) is Class else None


def _bind(found: Values, receiver: Value) -> Values:
    if len(found) == 1:
        return (_bound(found[0], receiver),)
    return tuple([_bound(one, receiver) for one in found])


def _bound(found: Value, receiver: Value) -> Value:
    if type(found) is Variable:
        return Variable(found.path, found.name, found.has_node, receiver)
    if type(found) is not Function or found.receiver is not None or found.role == "static":
        return found
    if found.role == "classmethod":
        return Function(found.path, found.name, found.role, _class_of(receiver))
    if type(receiver) is Instance or found.role == "property":
        return Function(found.path, found.name, found.role, receiver)
    return found


def read(lookup: Lookup, symbol: Value) -> Values:
    """The value of a variable or property. Anything else is its own value."""
    if type(symbol) is Variable:
        return lookup.memo(_held, symbol, fallback=())
    if type(symbol) is Function and symbol.role == "property" and symbol.receiver is not None:
        return calls.plain_result(lookup, symbol)
    return (symbol,)


def _held(lookup: Lookup, variable: Variable) -> Values:
    path, term = entries.typed(lookup, variable.path, records.VALUE + variable.name, entries.TERM)
    owner, _, name = variable.name.rpartition(".")
    receiver = variable.receiver
    of = None if receiver is None else _class_of(receiver)
    if receiver is None or of is None:
        return evaluation.Frame(lookup, path).values(term)
    declarer = Class(variable.path, owner)
    if variable.has_node and name[:1] != "_" and is_enum(lookup, declarer):
        return (Instance(declarer),)
    values = specialise(
        lookup, evaluation.Frame(lookup, path, owner, receiver).values(term), declarer, receiver
    )
    if variable.has_node:
        values = union([_described(lookup, value, receiver) for value in values])
    if all(type(value) is Passed or value == _EMPTY_LIST for value in values):
        # A base may declare what this class only assigns.
        further = _bind(member(lookup, of, name, declarer), receiver)
        kept = [one for one in further if type(one) is Variable or not variable.has_node]
        return union([values, *(read(lookup, one) for one in kept)])
    return values


def _described(lookup: Lookup, value: Value, receiver: Value) -> Values:
    """What the value of a class variable gives when it is reached through the class or an instance."""
    if type(value) is Function:
        return read(lookup, _bound(value, receiver))
    if type(value) is Instance and (getters := _bind(member(lookup, value.of, "__get__"), value)):
        results = union([calls.plain_result(lookup, getter) for getter in getters])
        # A descriptor gives itself when it is reached through the class.
        return results if type(receiver) is Class else tuple([one for one in results if one != value])
    return (value,)


def specialise(lookup: Lookup, values: Values, declarer: Class, receiver: Value) -> Values:
    """Fill in `Self`, and the type parameters of the class that declared the values."""
    of = _class_of(receiver)
    if of is None or not values or not forms.parameters(values):
        return values
    subject = receiver if type(receiver) is Instance else Instance(of)
    solutions: dict[str | Passed, Values] = {forms.SELF: (subject,)}
    for ancestor in _inherited(lookup, subject):
        if type(ancestor) is Instance and ancestor.of == declarer:
            names = forms.parameters(ancestry(lookup, declarer)[:1])
            solutions.update(zip(names, ancestor.arguments, strict=False))
    return forms.substitute(values, solutions)


def is_enum(lookup: Lookup, of: Class) -> bool:
    return any(type(one) is Foreign and one.name in _ENUMS for one in ancestry(lookup, of))


def is_instance(lookup: Lookup, value: Value, kind: Value) -> bool:
    """Whether a value is sure to pass `isinstance` for the class of `kind`."""
    if type(value) is Instance:
        return any(is_instance(lookup, identity(ancestor), kind) for ancestor in ancestry(lookup, value.of))
    if type(value) is Container and type(kind) is Container:
        return value.shape == kind.shape or {value.shape, kind.shape} == {"list", "tuple"}
    return value == identity(kind)
