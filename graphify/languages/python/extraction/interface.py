"""Writes what other files may learn of this one. `records` lists the keys."""

from msgspec.msgpack import Encoder

from graphify.languages.python import records
from graphify.languages.python.extraction.declarations import Function
from graphify.languages.python.extraction.detaching import (
    MAX_DEPTH,
    ArgumentDetacher,
    Detacher,
    LiteralDetacher,
    flat_either,
)
from graphify.languages.python.extraction.passing import passed_on
from graphify.languages.python.extraction.scopes import Scope
from graphify.languages.python.extraction.walker import PythonWalker
from graphify.languages.python.records import Bases, Openness, Returns
from graphify.languages.python.standard import PLAIN_BUILTINS
from graphify.languages.python.terms import (
    Assigned,
    Attribute,
    Call,
    Constant,
    Declared,
    Defined,
    Display,
    Either,
    Grown,
    Imported,
    Name,
    Receiver,
    Starred,
    Step,
    Term,
    Text,
)
from graphify.model.cuts import note_cut

_ENCODE = Encoder().encode
# With these return types, what a function's body returns says more than its annotation.
_VAGUE_TYPES = ("Any", "object")
_NOT_HOOKS = ("__init__", "__new__", "__slots__", "__tablename__")


def write_interface(walker: PythonWalker) -> dict[str, bytes]:
    writer = _InterfaceWriter(walker)
    for scope in (walker.module, *walker.classes.values()):
        writer.add_names(scope)
    writer.add_growth()
    writer.add_functions()
    writer.add_classes()
    writer.add_hooks()
    writer.add_shared_calls()
    writer.add_method_calls()
    writer.add_passing_calls()
    writer.add_module()
    return {key: _ENCODE(entry) for key, entry in writer.entries.items()}


def declared_keys(walker: PythonWalker) -> list[str]:
    """Returns the keys by which other files find this one without importing it."""
    declarations = walker.declarations
    keys = [records.ADDED_ATTRIBUTE + name for name in sorted(declarations.added_attributes)]
    keys += [records.EXTENDS + name for name in declarations.subclasses]
    keys += [records.PASSES + name for name in declarations.passing]
    if declarations.search_path and (declarations.search_path.first or declarations.search_path.last):
        keys.append(records.CHANGES_PATH)
    return keys


def _has_result(function: Function) -> bool:
    scope = function.scope
    return (
        bool(scope.returned or scope.yielded)
        or function.returns is not None
        or function.documented is not None
    )


def _is_overload(function: Function) -> bool:
    return bool(function.decorators) and any(one.name == "overload" for one in function.decorators)


class _InterfaceWriter:
    """Collects the entries of an interface from a finished walk."""

    def __init__(self, walker: PythonWalker) -> None:
        self.entries: dict[str, object] = {}
        self._walker = walker
        self._declarations = walker.declarations
        self._slots = walker.slots
        undecorated = {one.scope.name for one in walker.declarations.functions if not one.decorators}
        plain = PLAIN_BUILTINS.difference(walker.module.bindings)
        self._detacher = Detacher(walker.slots, undecorated, plain)
        self._with_arguments = ArgumentDetacher(walker.slots, undecorated, plain).detach
        self._detach = self._detacher.detach
        self._with_literals = LiteralDetacher(walker.slots).detach

    def add_names(self, scope: Scope) -> None:
        for name in {**scope.bindings, **scope.assigned_later}:
            qualified = scope.qualify(name)
            if type(last := scope.flow.get(name)) in (Defined, Imported) and not (
                name in scope.assigned_later or name in scope.added
            ):
                self.entries[qualified] = last
                continue
            reaching = (
                [scope.flow[name]]
                if name in scope.flow
                else [one.term for one in scope.bindings.get(name, ())]
            )
            values: list[Term] = []
            symbols = [self._symbol(term, qualified, values) for term in reaching]
            later = scope.assigned_later.get(name, [])
            if scope.kind == "module":
                symbols += [self._symbol(term, qualified, values) for term in later]
            else:
                values += later
            self.entries[qualified] = flat_either(symbols) or self._variable(qualified)
            value = self._value(values, scope.added.get(name, []))
            if (type(text := self._slots.open(value)) is Text and not text.values) or type(text) is Constant:
                self.entries[records.LITERAL + qualified] = text
                continue
            if (detached := self._detach(value)) is not None:
                self.entries[records.VALUE + qualified] = detached
            if self._detacher.lost_literals:
                self.entries[records.LITERAL + qualified] = self._with_literals(value)

    def add_growth(self) -> None:
        """Writes what the module puts into lists that it has from star imports, as settings do."""
        module = self._walker.module
        for name, added in module.added.items() if module.stars else ():
            if name not in self.entries:
                self.entries[records.LITERAL + name] = self._with_literals(self._value([Name(name)], added))

    def _variable(self, name: str) -> Defined:
        return Defined(name, "variable" if name in self._walker.outline.definitions else "field")

    def _symbol(self, term: Term, name: str, values: list[Term], depth: int = 0) -> Term:
        """Returns the definition or import that a name is bound to. A variable's value goes into `values`."""
        opened = self._slots.open(term)
        if type(opened) is Defined or type(opened) is Imported:
            return opened
        if depth < MAX_DEPTH and type(opened) is Starred:
            return Starred(
                opened.modules, opened.name, self._symbol(opened.otherwise, name, values, depth + 1)
            )
        if depth < MAX_DEPTH and type(opened) is Either:
            return flat_either([self._symbol(option, name, values, depth + 1) for option in opened.options])
        if type(opened) is Starred or type(opened) is Either:
            note_cut("python: depth of the alternatives for one name")
        values.append(opened.value if type(opened) is Assigned else term)
        return self._variable(name)

    def _value(self, values: list[Term], added: list[Term]) -> Term:
        """Returns the value of a variable, given all that is assigned to it and put into it."""
        if len(values) == 1 and not added and type(only := self._slots.open(values[0])) is not Declared:
            return only
        opened = [self._slots.open(value) for value in values]
        declared = next((one for one in opened if type(one) is Declared), None)
        value = self._slots.either([one.value if type(one) is Declared else one for one in opened])
        if added:
            value = Grown(value, self._slots.either(added))
        return value if declared is None else Declared(declared.annotation, value)

    def add_functions(self) -> None:
        variants: dict[str, list[Function]] = {}
        for function in self._declarations.functions:
            names = [decorator.name for decorator in function.decorators] if function.decorators else ()
            if "setter" not in names and "deleter" not in names:
                variants.setdefault(function.scope.name, []).append(function)
        for name, functions in variants.items():
            last = functions[-1]
            if len(functions) == 1 and not (last.decorators or last.annotations or _has_result(last)):
                continue
            self._add_returns(name, functions)
            if name in self._walker.literal_holders:
                self._add_literal_result(last)
            if last.decorators:
                self.entries[records.DECORATORS + name] = [self._detach(one.term) for one in last.decorators]

    def _add_returns(self, name: str, functions: list[Function]) -> None:
        overloads = list(filter(_is_overload, functions))
        entry: list[Returns] = []
        for function in overloads or functions:
            entry.append(returns := self._returns(function, bool(overloads)))
            if returns.value is not None or returns.annotations:
                self.entries[records.RETURNS + name] = entry

    def _add_literal_result(self, function: Function) -> None:
        name, result = function.scope.name, self._given_back(function.scope)
        if function.signature.returns or function.returns or function.annotations or function.decorators:
            # Otherwise the result is what was detached last.
            self._detach(result)
        if self._detacher.lost_literals:
            returns = Returns(self._with_literals(result), self._walker.body.parameters[name])
            self.entries[records.LITERAL + records.RETURNS + name] = returns

    def _returns(self, function: Function, is_overload: bool) -> Returns:
        parameters = function.signature.parameters
        returns = Returns(self._detach(self._result(function)))
        if returns.value is None and not is_overload and not function.scope.name.endswith(".__init__"):
            return returns
        returns.positional = self._walker.body.parameters[function.scope.name]
        for name, annotation in function.annotations.items():
            if (detached := self._detach(annotation)) is not None:
                returns.annotations[name] = detached
        if is_overload:
            returns.positional = tuple([one.name for one in parameters if one.kind.startswith("positional")])
            returns.required = tuple([one.name for one in parameters if not one.optional])
            returns.is_variadic = any(one.kind == "variadic" for one in parameters)
            if all(one.kind != "keywords" for one in parameters):
                returns.keywords = tuple([one.name for one in parameters])
        return returns

    def _given_back(self, scope: Scope) -> Term:
        """Returns what the body of a function returns, or the list of what it yields."""
        if scope.yielded:
            return Display("list", (self._slots.either(scope.yielded),))
        return self._slots.either(scope.returned)

    def _result(self, function: Function) -> Term:
        """Returns what a call of the function gives, by its annotation, its docstring or its body."""
        scope, annotated = function.scope, function.signature.returns
        result = self._given_back(scope)
        if annotated or function.returns is not None:
            is_vague = "Callable" in annotated or annotated.rpartition(".")[2] in _VAGUE_TYPES
            evident = result if is_vague else None
            result = None if function.returns is None else Declared(function.returns, evident)
        elif function.documented is not None:
            result = Declared(function.documented, result, is_narrowed=True)
        if result is None:
            return None
        for decorator in function.decorators:
            if decorator.name.endswith("contextmanager"):
                return Display("context", (Step("iterate", result),))
        return (
            Display("awaitable", (result,)) if function.signature.is_async and not scope.yielded else result
        )

    def add_hooks(self) -> None:
        found = {
            name: [
                member
                for member in scope.bindings
                if member[:2] == "__" == member[-2:] and member not in _NOT_HOOKS
            ]
            for name, scope in self._walker.classes.items()
        }
        for function in self._declarations.functions:
            for decorator in function.decorators:
                owner, _, label = function.scope.name.rpartition(".")
                if decorator.name in ("setter", "deleter") and owner in found:
                    found[owner].append(f"{label}.{decorator.name}")
        self.entries |= {records.HOOKS + name: sorted(hooks) for name, hooks in found.items() if hooks}

    def add_classes(self) -> None:
        for name, functions in self._declarations.attached.items():
            self.entries[records.ATTACHED + name] = functions
        for label, names in self._declarations.subclasses.items():
            self.entries[records.SUBCLASSES + label] = names
        for name, bases in self._declarations.bases.items():
            if members := list(self._walker.classes[name].bindings):
                self.entries[records.MEMBERS + name] = members
            if bases.bases or bases.metaclass is not None or bases.parameters or bases.decorators:
                detached = tuple([self._detach(base) for base in bases.bases])
                keywords = tuple([(keyword, self._with_literals(term)) for keyword, term in bases.keywords])
                self.entries[records.BASES + name] = Bases(
                    detached, self._detach(bases.metaclass), bases.parameters, keywords, bases.decorators
                )

    def add_shared_calls(self) -> None:
        parameters = self._walker.body.parameters
        for name, calls in self._walker.shared_calls.items():
            self.entries[records.INVOKED + name] = [self._with_literals(call) for call in calls]
            for holder in [call.place.holder for call in calls if call.place]:
                if parameters.get(holder):
                    self.entries[records.PARAMETERS + holder] = parameters[holder]

    def add_method_calls(self) -> None:
        walker = self._walker
        if not walker.classes:
            return
        asked = [
            one for one in walker.interests.method_calls if any(map(walker.source.__contains__, one.words))
        ]
        names = {name for one in asked for name in one.names}
        found: dict[str, list[Term]] = {}
        for site in walker.body.sites if names else ():
            call = self._slots.open(site.slot)
            callee = call.callee if type(call) is Call else None
            is_own = type(callee) is Attribute and type(callee.owner) is Receiver
            is_in_method = (
                site.source in walker.body.parameters and site.source.rpartition(".")[0] in walker.classes
            )
            if is_in_method and (is_own or walker.renamed.get(site.name, site.name) in names):
                found.setdefault(records.METHOD_CALLS + site.source, []).append(self._detach(call))
        self.entries |= found

    def add_passing_calls(self) -> None:
        parameters = self._walker.body.parameters
        for name, calls in self._declarations.passing.items():
            # A file often repeats a call, and its place is not kept.
            detached = list({_ENCODE(one): one for one in map(self._with_arguments, calls)}.values())
            self.entries[records.PASSED + name] = detached
            for function in [one.function for call in detached for one in passed_on(call)]:
                self.entries[records.PARAMETERS + function] = parameters[function]

    def add_module(self) -> None:
        declarations = self._declarations
        openness = Openness(self._walker.module.stars, declarations.is_dynamic)
        if declarations.listed is not None:
            openness.exports = "computed" if declarations.listed_is_computed else "listed"
            self.entries |= dict.fromkeys([records.LISTED + name for name in declarations.listed], True)
        if openness != Openness():
            self.entries[records.OPENNESS] = openness
        if declarations.search_path:
            self.entries[records.SEARCH_PATH] = declarations.search_path
