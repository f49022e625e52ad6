"""Works out the method resolution order of classes, and the attributes of values."""

from graphify.languages.python import records
from graphify.languages.python.resolution import (
    calls,
    containers,
    entries,
    evaluation,
    namespaces,
    outside,
    types,
)
from graphify.languages.python.resolution.combining import container, union
from graphify.languages.python.resolution.records import Hooks
from graphify.languages.python.resolution.values import (
    Alias,
    BuiltinMethod,
    Class,
    Container,
    External,
    ExternalInstance,
    Function,
    Instance,
    Parameter,
    Super,
    TypeVariable,
    Value,
    Values,
    Variable,
)
from graphify.languages.python.terms import Attribute, Call, Name, Term
from graphify.model.lookup import Lookup

_UNKNOWN_BASE = ExternalInstance("")
_ONLY_OBJECT = (External("builtins.object"),)
_NO_ORDER: tuple[Values, bool] = ((), False)
_NO_HOOKS = Hooks()
_EMPTY_LIST = container("list")
_ENUMS = ("enum.Enum", "enum.IntEnum", "enum.StrEnum", "enum.Flag", "enum.IntFlag")
# These external bases add no constructor.
_EMPTY_BASES = ("typing.Generic", "typing.Protocol", "abc.ABC")
_CONSTRUCTORS = ("__init__", "__new__")


def mro(lookup: Lookup, of: Class) -> Values:
    """Returns the method resolution order, as instances whose type arguments use the class's parameters."""
    return lookup.memo(_mro, of, fallback=(Instance(of),))


def _mro(lookup: Lookup, of: Class) -> Values:
    bases = [base for base in direct_bases(lookup, of) if _bare_class(base) != of]
    entry = lookup.entry(of.path, records.BASES + of.name, entries.BASES)
    parameters = entry.parameters if entry else ()
    for base in bases:
        if type(base) is ExternalInstance:
            parameters = parameters or base.parameters
    parameters = parameters or types.type_variables(tuple(bases))
    own = Instance(of, tuple([(TypeVariable(name),) for name in parameters]))
    lines = [[one for one in _with_ancestors(lookup, base) if _bare_class(one) != of] for base in bases]
    return (own, *(lines[0] if len(lines) == 1 else _linearise([*lines, bases])))


def _with_ancestors(lookup: Lookup, base: Value) -> Values:
    """Returns a base and its ancestors, with the base's type arguments filled in."""
    if type(base) is not Instance:
        return (base,)
    order = mro(lookup, base.of)
    if not base.arguments:
        return (base, *order[1:])
    solutions: types.Solutions = dict(zip(types.type_variables(order[:1]), base.arguments, strict=False))
    return (base, *types.substitute(order[1:], solutions))


def direct_bases(lookup: Lookup, of: Class) -> Values:
    """Returns an instance of each base that the class statement names, apart from `object`."""
    return lookup.memo(_direct_bases, of, fallback=())


def _direct_bases(lookup: Lookup, of: Class) -> Values:
    path, entry = entries.type_entry(lookup, of.path, records.BASES + of.name, entries.BASES)
    if entry is None:
        return ()
    frame = evaluation.Frame(lookup, path)
    groups = []
    for term in [inner for base in entry.bases for inner in written_bases(base)]:
        found = frame.values(term)
        if found != _ONLY_OBJECT:
            groups.append(types.instances(found) or (_UNKNOWN_BASE,))
    return union(groups)


def written_bases(term: Term) -> tuple[Term, ...]:
    """Returns the bases that a term stands for: itself, or `A, B` for `six.with_metaclass(Meta, A, B)`."""
    if (
        type(term) is Call
        and isinstance(term.callee, (Name, Attribute))
        and term.callee.name == "with_metaclass"
    ):
        return term.positional[1:]
    return (term,)


def _bare_class(ancestor: Value) -> Value:
    """Returns an ancestor's class without type arguments, by which ancestors are compared."""
    if type(ancestor) is Instance:
        return ancestor.of
    return ExternalInstance(ancestor.name) if type(ancestor) is ExternalInstance else ancestor


def _linearise(lines: list[list[Value]]) -> list[Value]:
    """Merges the orders of the bases by C3. Where they conflict, the first head is taken all the same."""
    ancestors = {_bare_class(one): one for line in reversed(lines) for one in line}
    queues = [[_bare_class(one) for one in line] for line in lines]
    order: list[Value] = []
    while queues := [queue for queue in queues if queue]:
        head = next(
            (queue[0] for queue in queues if not any(queue[0] in other[1:] for other in queues)), queues[0][0]
        )
        order.append(ancestors[head])
        queues = [[one for one in queue if one != head] for queue in queues]
    return order


def member(lookup: Lookup, of: Class, name: str, after: Class | None = None) -> Values:
    """Returns a member from the first class in the resolution order that has it, starting past `after`."""
    own = lookup.entry(of.path, f"{of.name}.{name}", entries.TERM) if after is None else None
    found = namespaces.symbols(lookup, of.path, own) if own else _further_member(lookup, of, name, after)
    if not found:
        return hooks(lookup, of).attached.get(name, ()) if after is None else ()
    field = found[0] if len(found) == 1 else None
    if type(field) is Variable and not field.has_node and f"{name}.setter" in hooks(lookup, of).names:
        # What looks like the assignment of a field sets a property of a base.
        declarer = Class(field.path, field.name.rpartition(".")[0])
        return lookup.memo(member, of, name, declarer, fallback=()) or found
    return found


def _further_member(lookup: Lookup, of: Class, name: str, after: Class | None) -> Values:
    """Returns a member that the class has from its stub or from an ancestor."""
    order, stubs = lookup.memo(_search_order, of, fallback=_NO_ORDER)
    if stubs and after is None and (found := own_member(lookup, of, name)) is not None:
        return found
    if after is not None and after not in order:
        return ()
    for ancestor in order[1 if after is None else order.index(after) + 1 :]:
        if type(ancestor) is Class:
            if term := lookup.entry(ancestor.path, f"{ancestor.name}.{name}", entries.TERM):
                return namespaces.symbols(lookup, ancestor.path, term)
            if stubs and (found := own_member(lookup, ancestor, name)) is not None:
                return found
        elif type(ancestor) is Container and name in containers.METHODS:
            return (BuiltinMethod(ancestor, name),)
        elif name in _CONSTRUCTORS and getattr(ancestor, "name", "") not in _EMPTY_BASES:
            break
    return ()


def _search_order(lookup: Lookup, of: Class) -> tuple[Values, bool]:
    """Returns the resolution order without type arguments, and whether any class in it has a stub."""
    order = tuple(map(_bare_class, mro(lookup, of)))
    return order, any(entries.stub_of(lookup, one.path) for one in order if type(one) is Class)


def hooks(lookup: Lookup, of: Class) -> Hooks:
    return lookup.memo(_hooks, of, fallback=_NO_HOOKS)


def _hooks(lookup: Lookup, of: Class) -> Hooks:
    names = frozenset(lookup.entry(of.path, records.HOOKS + of.name, entries.NAMES) or ())
    header = lookup.entry(of.path, records.BASES + of.name, entries.BASES)
    is_open, has_metaclass = False, header is not None and header.metaclass is not None
    attached = _attached(lookup, of.path, header.decorators) if header and header.decorators else {}
    for base in direct_bases(lookup, of):
        if type(base) is Instance:
            inherited = hooks(lookup, base.of)
            names, is_open = names | inherited.names, is_open or inherited.is_open
            has_metaclass, attached = (
                has_metaclass or inherited.has_metaclass,
                {**inherited.attached, **attached},
            )
        else:
            is_open = is_open or getattr(base, "name", "") not in _EMPTY_BASES
    return Hooks(names.union(attached), is_open, has_metaclass, attached)


def _attached(lookup: Lookup, path: str, decorators: tuple[Term, ...]) -> dict[str, Values]:
    """Returns the methods that a class's decorators set on it, as with `cls.__eq__ = same_id`."""
    found: dict[str, Values] = {}
    for term in reversed(decorators):
        for one in namespaces.symbols(lookup, path, term):
            if type(one) is Function:
                listed = lookup.entry(one.path, records.ATTACHED + one.name, entries.TERMS_BY_NAME) or {}
                found |= {name: namespaces.symbols(lookup, one.path, given) for name, given in listed.items()}
    return found


def own_member(lookup: Lookup, of: Class, name: str) -> Values | None:
    """Returns a member that the class itself or its stub declares, or None."""
    path, key = of.path, f"{of.name}.{name}"
    term = lookup.entry(path, key, entries.TERM)
    if term is None and (path := entries.stub_of(lookup, path)):
        term = lookup.entry(path, key, entries.TERM)
    return None if term is None else namespaces.symbols(lookup, path, term)


def attribute(lookup: Lookup, owner: Value, name: str) -> Values:
    """Returns `owner.name`. A variable or property among the answers is not yet read: see `read`."""
    if type(owner) is Instance or type(owner) is Class:
        return _class_attribute(lookup, owner, name)
    if type(owner) is Super:
        receiver = owner.receiver
        found = member(lookup, _class_of(receiver) or owner.after, name, owner.after)
        if not found and name != "__new__" and isinstance(receiver, (Class, Instance)):
            return outside.inherited(lookup, receiver, mro(lookup, _class_of(receiver) or owner.after), name)
        return _bind_all(found, receiver) or ((BuiltinMethod(receiver, name),) if name == "__new__" else ())
    if type(owner) is ExternalInstance:
        return () if owner.name.startswith("typing.") else outside.attribute(lookup, owner, name)
    if type(owner) is Container:
        return (BuiltinMethod(owner, name),) if name in containers.METHODS else ()
    if type(owner) is Function:
        return union([attribute(lookup, one, name) for one in calls.decorated(lookup, owner)])
    if type(owner) is TypeVariable:
        upper_bounds = types.classes(owner.bound) if owner.is_class else owner.bound
        return union([attribute(lookup, one, name) for one in upper_bounds])
    if type(owner) is Alias:
        return union([attribute(lookup, one, name) for one in types.classes(owner.instances)])
    return namespaces.attribute(lookup, owner, name)


def _class_attribute(lookup: Lookup, owner: Instance | Class, name: str) -> Values:
    of = owner.of if type(owner) is Instance else owner
    if found := member(lookup, of, name):
        return _bind_all(found, owner)
    if name == "__class__":
        return (of,) if of is not owner else ()
    if name == "__new__" or (name == "__subclasses__" and of is owner):
        return (BuiltinMethod(owner, name),)
    if found := outside.inherited(lookup, owner, mro(lookup, of), name):
        return found
    if of is owner:
        metaclasses = metaclass(lookup, of)
        return union([_class_attribute(lookup, one, name) for one in metaclasses if type(one) is Instance])
    return ()


def metaclass(lookup: Lookup, of: Class) -> Values:
    """Returns an instance of the class's own or inherited metaclass, since that is what the class is."""
    return lookup.memo(_metaclass, of, fallback=()) if hooks(lookup, of).has_metaclass else ()


def _metaclass(lookup: Lookup, of: Class) -> Values:
    order = [one for one in types.classes(mro(lookup, of)) if type(one) is Class]
    return next((found for one in order if (found := own_metaclass(lookup, one))), ())


def own_metaclass(lookup: Lookup, of: Class) -> Values:
    entry = lookup.entry(of.path, records.BASES + of.name, entries.BASES)
    return evaluation.Frame(lookup, of.path).instances(entry.metaclass) if entry else ()


def _class_of(receiver: Value) -> Class | None:
    return receiver.of if type(receiver) is Instance else receiver if type(receiver) is Class else None


def _bind_all(found: Values, receiver: Value) -> Values:
    if len(found) == 1:
        return (_bind(found[0], receiver),)
    return tuple([_bind(one, receiver) for one in found])


def _bind(found: Value, receiver: Value) -> Value:
    """Returns a member as it is when reached through the receiver: a method becomes a bound method."""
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
    """Returns the value of a variable or property. Anything else is its own value."""
    if type(symbol) is Variable:
        return lookup.memo(_variable_value, symbol, fallback=())
    if type(symbol) is Function and symbol.role == "property" and symbol.receiver is not None:
        return calls.implicit_result(lookup, symbol)
    return (symbol,)


def _variable_value(lookup: Lookup, variable: Variable) -> Values:
    path, term = entries.type_entry(lookup, variable.path, records.VALUE + variable.name, entries.TERM)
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
        values = union([_apply_descriptor(lookup, value, variable, receiver) for value in values])
    if all(type(value) is Parameter or value == _EMPTY_LIST for value in values):
        # A base may declare what this class only assigns.
        further = _bind_all(member(lookup, of, name, declarer), receiver)
        kept = [one for one in further if type(one) is Variable or not variable.has_node]
        return union([values, *(read(lookup, one) for one in kept)])
    return values


def _apply_descriptor(lookup: Lookup, value: Value, variable: Variable, receiver: Value) -> Values:
    """Returns what reading a class variable gives: a function is bound, and a descriptor is asked."""
    if type(value) is Function:
        return read(lookup, _bind(value, receiver))
    if type(value) is ExternalInstance:
        return outside.described(lookup, value, variable)
    if type(value) is Instance and (getters := _bind_all(member(lookup, value.of, "__get__"), value)):
        results = union([calls.implicit_result(lookup, getter) for getter in getters])
        # A descriptor gives itself when it is reached through the class.
        return results if type(receiver) is Class else tuple([one for one in results if one != value])
    if type(value) is Instance:
        return outside.described_subclass(lookup, value, mro(lookup, value.of), variable)
    return (value,)


def specialise(lookup: Lookup, values: Values, declarer: Class, receiver: Value) -> Values:
    """Fills in `Self`, and the type parameters of the class that declared the values."""
    of = _class_of(receiver)
    if of is None or not values or not types.type_variables(values):
        return values
    subject = receiver if type(receiver) is Instance else Instance(of)
    solutions: dict[str | Parameter, Values] = {types.SELF: (subject,)}
    for ancestor in _with_ancestors(lookup, subject):
        if type(ancestor) is Instance and ancestor.of == declarer:
            names = types.type_variables(mro(lookup, declarer)[:1])
            solutions.update(zip(names, ancestor.arguments, strict=False))
    return types.substitute(values, solutions)


def is_enum(lookup: Lookup, of: Class) -> bool:
    bases = [one.name for one in mro(lookup, of) if type(one) is ExternalInstance]
    return any(name in _ENUMS or outside.is_enum(lookup, name) for name in bases)


def is_instance(lookup: Lookup, value: Value, kind: Value) -> bool:
    """Tells whether a value is sure to pass `isinstance` for the class of `kind`."""
    if type(value) is Instance:
        return any(is_instance(lookup, _bare_class(ancestor), kind) for ancestor in mro(lookup, value.of))
    if type(value) is Container and type(kind) is Container:
        return value.shape == kind.shape or {value.shape, kind.shape} == {"list", "tuple"}
    return value == _bare_class(kind)
