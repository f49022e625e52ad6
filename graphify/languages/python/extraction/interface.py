"""Writes what other files may learn of this one. `records` lists the keys."""

from msgspec.msgpack import Encoder

from graphify.languages.python import records
from graphify.languages.python.extraction.definitions import Definitions, Function, is_fixture
from graphify.languages.python.extraction.scopes import Scope
from graphify.languages.python.records import Bases, Openness, Returns
from graphify.languages.python.terms import (
    Argument,
    Assigned,
    Attribute,
    Call,
    Declared,
    Defined,
    Display,
    Either,
    Grown,
    Imported,
    Name,
    Narrowed,
    Receiver,
    Starred,
    Step,
    Subscript,
    Term,
    TypeParameter,
)

_MAX_DEPTH = 14
_MAX_TERMS = 400
_ENCODE = Encoder().encode
_LEAVES = frozenset((Argument, Defined, Imported, Receiver))
_SAYS_LITTLE = ("Any", "object")


def interface(reading: Definitions) -> dict[str, bytes]:
    writer = _Writer(reading)
    for scope in (reading.module, *reading.classes.values()):
        writer.names(scope)
    writer.functions()
    writer.classes()
    writer.module()
    return {key: _ENCODE(entry) for key, entry in writer.entries.items()}


class _Writer:
    def __init__(self, reading: Definitions) -> None:
        self.entries: dict[str, object] = {}
        self._reading = reading
        self._slots = reading.slots
        self._room = 0
        self._open: set[int] = set()

    def names(self, scope: Scope) -> None:
        for name in {**scope.bindings, **scope.assigned_later}:
            qualified = scope.qualify(name)
            if type(last := scope.flow.get(name)) in (Defined, Imported) and not (
                name in scope.assigned_later or name in scope.added
            ):
                self.entries[qualified] = last
                continue
            reaching = (
                [scope.flow[name]] if name in scope.flow else [b for _, b in scope.bindings.get(name, ())]
            )
            values: list[Term] = []
            symbols = [self._symbol(term, qualified, values) for term in reaching]
            later = scope.assigned_later.get(name, [])
            if scope.kind == "module":
                symbols += [self._symbol(term, qualified, values) for term in later]
            else:
                values += later
            self.entries[qualified] = _either(symbols) or self._variable(qualified)
            value = self._value(values, scope.added.get(name, []))
            if value is not None:
                self.entries[records.VALUE + qualified] = value

    def _variable(self, name: str) -> Defined:
        return Defined(name, "variable" if name in self._reading.outline.definitions else "field")

    def _symbol(self, term: Term, name: str, values: list[Term], depth: int = 0) -> Term:
        """What the name is bound to. The values of a variable go to `values`."""
        opened = self._slots.open(term)
        if type(opened) is Defined or type(opened) is Imported:
            return opened
        if depth < _MAX_DEPTH and type(opened) is Starred:
            return Starred(
                opened.modules, opened.name, self._symbol(opened.otherwise, name, values, depth + 1)
            )
        if depth < _MAX_DEPTH and type(opened) is Either:
            return _either([self._symbol(option, name, values, depth + 1) for option in opened.options])
        values.append(opened.value if type(opened) is Assigned else term)
        return self._variable(name)

    def _value(self, values: list[Term], added: list[Term]) -> Term:
        opened = [self._slots.open(value) for value in values]
        declared = next((one for one in opened if type(one) is Declared), None)
        value = self._slots.either([one.value if type(one) is Declared else one for one in opened])
        if added:
            value = Grown(value, self._slots.either(added))
        return self.detach(value if declared is None else Declared(declared.annotation, value))

    def functions(self) -> None:
        variants: dict[str, list[Function]] = {}
        for function in self._reading.functions:
            names = [decorator.name for decorator in function.decorators]
            if "setter" not in names and "deleter" not in names:
                variants.setdefault(function.scope.name, []).append(function)
        for name, functions in variants.items():
            overloads = [one for one in functions if any(d.name == "overload" for d in one.decorators)]
            returns = [self._returns(function, bool(overloads)) for function in overloads or functions]
            if any(one.value is not None or one.annotations for one in returns):
                self.entries[records.RETURNS + name] = returns
            if decorators := [self.detach(decorator.term) for decorator in functions[-1].decorators]:
                self.entries[records.DECORATORS + name] = decorators

    def _returns(self, function: Function, is_overload: bool) -> Returns:
        parameters = function.signature.parameters
        returns = Returns(self.detach(self._result(function)))
        if returns.value is None and not is_overload and not function.scope.name.endswith(".__init__"):
            return returns
        returns.positional = self._reading.body.parameters[function.scope.name]
        annotations = {name: self.detach(annotation) for name, annotation in function.annotations.items()}
        returns.annotations = {name: term for name, term in annotations.items() if term is not None}
        if is_overload:
            returns.positional = tuple([one.name for one in parameters if one.kind.startswith("positional")])
            returns.required = tuple([one.name for one in parameters if not one.optional])
            returns.is_variadic = any(one.kind == "variadic" for one in parameters)
            if all(one.kind != "keywords" for one in parameters):
                returns.keywords = tuple([one.name for one in parameters])
        return returns

    def _result(self, function: Function) -> Term:
        scope, written = function.scope, function.signature.returns
        result = self._slots.either(scope.returned)
        if scope.yielded:
            result = Display("list", (self._slots.either(scope.yielded),))
        if written or function.returns is not None:
            says_little = "Callable" in written or written.rpartition(".")[2] in _SAYS_LITTLE
            evident = result if says_little else None
            result = None if function.returns is None else Declared(function.returns, evident)
        elif function.documented is not None:
            result = Declared(function.documented, result, is_narrowed=True)
        if result is None:
            return None
        if any(map(is_fixture, function.decorators)):
            return Step("iterate", result) if scope.yielded else result
        if any(decorator.name.endswith("contextmanager") for decorator in function.decorators):
            return Display("context", (Step("iterate", result),))
        return (
            Display("awaitable", (result,)) if function.signature.is_async and not scope.yielded else result
        )

    def classes(self) -> None:
        for name, bases in self._reading.bases.items():
            if bases.bases or bases.metaclass is not None or bases.parameters:
                detached = tuple([self.detach(base) for base in bases.bases])
                self.entries[records.BASES + name] = Bases(
                    detached, self.detach(bases.metaclass), bases.parameters
                )

    def module(self) -> None:
        reading = self._reading
        openness = Openness(reading.module.stars, reading.is_dynamic)
        if reading.listed is not None:
            openness.exports = "computed" if reading.listed_is_computed else "listed"
            self.entries |= dict.fromkeys([records.LISTED + name for name in reading.listed], True)
        if openness != Openness():
            self.entries[records.OPENNESS] = openness
        self.entries |= {records.FIXTURE + name: function for name, function in reading.fixtures.items()}
        if reading.plugins:
            self.entries[records.PLUGINS] = reading.plugins

    def detach(self, term: Term) -> Term:
        """The term with its slots written out, as far as a bound on its depth and size allows."""
        if term is None:
            return None
        self._room = _MAX_TERMS
        return self._detach(term, _MAX_DEPTH)

    def _detach(self, term: Term, depth: int) -> Term:
        self._room -= 1
        if term is None or depth == 0 or self._room < 0:
            return None
        if type(term) in _LEAVES:
            return term
        if type(term) is int:
            # A loop makes a slot depend on itself.
            if term in self._open:
                return None
            self._open.add(term)
            detached = self._detach(self._slots.terms[term], depth)
            self._open.remove(term)
            return detached
        if type(term) is Name:
            return term if term.local is None else self._detach(term.local, depth)
        if type(term) is Assigned:
            return self._detach(term.value, depth - 1)
        if type(term) is Attribute:
            return (owner := self._detach(term.owner, depth - 1)) and Attribute(owner, term.name)
        if type(term) is Call:
            return self._call(term, depth - 1)
        return self._rebuild(term, depth - 1)

    def _rebuild(self, term: Term, depth: int) -> Term:
        detach = self._detach
        if type(term) is Either:
            return _either([detach(option, depth) for option in term.options])
        if type(term) is Display:
            items = tuple([detach(item, depth) for item in term.items])
            return Display(term.shape, items, term.labels, detach(term.keys, depth))
        if type(term) is Step:
            return (operand := detach(term.operand, depth)) and Step(term.action, operand, term.index)
        if type(term) is Subscript:
            owner = detach(term.owner, depth)
            return owner and Subscript(owner, tuple([detach(one, depth) for one in term.indices]), term.label)
        if type(term) is Declared:
            return Declared(detach(term.annotation, depth), detach(term.value, depth), term.is_narrowed)
        if type(term) is Grown:
            container, item = detach(term.container, depth), detach(term.item, depth)
            return (container and item and Grown(container, item)) or container
        if type(term) is Narrowed:
            return Narrowed(detach(term.value, depth), detach(term.classes, depth), term.holds)
        if type(term) is Starred:
            return Starred(term.modules, term.name, detach(term.otherwise, depth))
        if type(term) is TypeParameter:
            return TypeParameter(term.name, detach(term.bound, depth))
        return term

    def _call(self, call: Call, depth: int) -> Term:
        callee = self._detach(call.callee, depth)
        if callee is None:
            return None
        if not call.positional and not call.keywords:
            return Call(callee)
        # Arguments seldom decide a result, so they get little room.
        inner = min(depth, 4)
        positional = [self._detach(argument, inner) for argument in call.positional]
        while positional and positional[-1] is None:
            positional.pop()
        keywords = [(name, self._detach(argument, inner)) for name, argument in call.keywords]
        return Call(callee, tuple(positional), tuple([one for one in keywords if one[1] is not None]))


def _either(options: list[Term]) -> Term:
    flat: list[Term] = []
    for option in options:
        for one in option.options if type(option) is Either else (option,):
            if one is not None and one not in flat:
                flat.append(one)
    return Either(tuple(flat)) if len(flat) > 1 else flat[0] if flat else None
