"""Records a script's calls, `new`s and decorators for frameworks. A handle is a term of the checker."""

import re
from collections.abc import Sequence

from msgspec import Struct, msgpack
from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction import elements, flow
from graphify.languages.javascript.extraction.bindings import ITERATING, Bindings, Function
from graphify.languages.javascript.extraction.carriers import CallNotes
from graphify.languages.javascript.extraction.functions import ParameterSyntax
from graphify.languages.javascript.extraction.state import Receiver, Scope
from graphify.languages.javascript.extraction.steps import Steps
from graphify.languages.javascript.extraction.value_readers import CALLS, READERS
from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.languages.javascript.terms import Import, Member, Ref, Symbol
from graphify.model.code import PASSES_LOADER
from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.toolkit.reading import EVERY_DECORATOR, readers
from graphify.toolkit.reading import terms as values
from graphify.toolkit.reading.carriers import may_give_url
from graphify.toolkit.reading.recorder import CallSyntax, Recorder, Spot
from graphify.toolkit.walker import children, first_child

_ENCODE = msgpack.Encoder().encode
_HANDLE = msgpack.Decoder(terms.Term)
# Finds the name of a local in its key, which `ScriptWalker.new_key` made.
_NAME_IN_KEY = re.compile(r"^.*?(?<![\w$])([\w$]++)(~\d+)?$")
_STARTS_WITH_LOADER = re.compile(rb"\(\s*(?:async\s*)?\(\)\s*=>\s*(?:await\s+)?import\(").match
_STARTS_WITH_ROUTE = re.compile(rb"""\(\s*["'`][/*]""").match
_ADDS_HANDLERS = frozenset({"get", "post", "put", "patch", "delete", "head", "options", "all", "use"})
_SETS_FIELD = re.compile(rb"this\.(\w++)\.set\(").match
_CALLABLE = ("function", "method")


class _Surroundings(Struct):
    names: Scope
    receiver: Receiver


class ScriptRecorder(Recorder):
    readers = READERS

    def __init__(self, walker: ScriptWalker, interests: Interests) -> None:
        super().__init__(walker, "javascript", walker.outline.definitions, interests)
        self.walker = walker
        # The module that each `require(...)` or `import(...)` loads.
        self.loaded: dict[Node, Import] = {}
        # The expression of the decorator that is being walked.
        self.decorator: Node | None = None
        # The terms in handles. Other files evaluate them, so their symbols must be published.
        self.published: list[terms.Term] = []
        self.bindings = Bindings()
        self._typed_functions: dict[str, Spot] = {}
        self._calls = CallNotes(walker)
        self._held: dict[Symbol, list[Spot]] = {}
        self.steps = Steps(walker, self._held)
        self._assigned: list[tuple[Ref, Spot]] = []
        self._references: dict[str, values.Term] = {}

    # During the walk.

    def spot(self, node: Node) -> Spot:
        return Spot(node, self.walker.owner, _Surroundings(self.walker.scope, self.walker.receiver))

    def note_call(self, node: Node, name: str, arguments: Node | None) -> None:
        source, bracket = self.source, node.end_byte if arguments is None else arguments.start_byte
        is_decorator = self.decorator is not None and node == self.decorator
        if not name and (module := self.loaded.get(node.child_by_field_name("function") or node)):
            # `require("fastify")()` goes by the name of the package.
            name = module.specifier
        if is_decorator and "*" in self.asked:
            self.note_in_group(self.spot(node), EVERY_DECORATOR)
            self.note_invocation(self.spot(node), name, is_decorator=True)
        elif self.is_asked(name, bracket):
            self.note_invocation(self.spot(node), name, is_decorator)
        elif source.startswith(b"expect(", node.start_byte):
            # An assertion neither passes a router on nor sends a request, and tests are full of them.
            return
        if arguments is not None:
            if self.walker.file.may_load and _STARTS_WITH_LOADER(source, bracket):
                self.note_invocation(self.spot(node), PASSES_LOADER)
            if name in ITERATING:
                self.bindings.note_iteration(node, arguments)
        for group, pattern in self.patterns.items():
            if pattern.match(source, bracket):
                self.note_in_group(self.spot(node), group)
        if arguments is not None and name in ("super", "set"):
            self._note_for_class(node, name, arguments)
        elif not is_decorator and self._calls.note(node, name, arguments):
            self.carriers.append(self.spot(node))

    def note_setting(self, assignment: Node, target: Node) -> None:
        """Notes `a.b = c` as the call `a.b(c)`, if a framework asks for the name `b=`."""
        name = self.text(target.child_by_field_name("property"))
        if f"{name}=" in self.asked:
            self.note_invocation(self.spot(assignment), f"{name}=")
        # This one member would turn a request into another.
        if name == "method":
            self.steps.note_member(self.text(first_child(target)), self.spot(assignment))

    def _note_for_class(self, node: Node, name: str, arguments: Node) -> None:
        """Notes `super(a)`, and `this.url.set(a)` for a field that is named like a URL."""
        this, given = self.walker.receiver.this, first_child(arguments)
        if type(this) is not terms.This or given is None:
            return
        owner = self.walker.symbols[this.key].node
        if name == "super":
            self.values[owner + values.SUPER_CALL] = [self.spot(node)]
        elif (field := _SETS_FIELD(self.source, node.start_byte)) and may_give_url(
            label := field[1].decode()
        ):
            self.values.setdefault(f"{owner}.{label}{values.SET_LATER}", []).append(self.spot(given))

    def note_property(self, symbol: Symbol, constructor: Symbol, position: int, default: Node | None) -> None:
        """Notes a field that a constructor's parameter declares."""
        is_text = default is not None and default.type == "string"
        text = self.term(self.spot(default), default) if default and is_text else None
        self.add_value(symbol.node, values.Parameter(constructor.node, "", position, text))

    def note_value(self, symbol: Symbol, value: Node) -> None:
        self._held.setdefault(symbol, []).append(self.spot(value))

    def note_typed_function(self, symbol: Symbol, function: Node) -> None:
        """Notes a function whose variable has a declared type, and so is no function to the checker."""
        self._typed_functions[symbol.node] = self.spot(function)

    def note_assignment(self, variable: Ref, value: Node) -> None:
        self._assigned.append((variable, self.spot(value)))

    def note_result(self, value: Node) -> None:
        if function := self.bindings.functions.get(self.walker.scope.function):
            function.results.append(self.spot(value))

    def note_function(self, node: Node, parameters: list[ParameterSyntax]) -> None:
        """Notes the function whose scope was just opened. The first in a function's definition is its own."""
        walker, results = self.walker, list[Spot]()
        owner = self.definitions.get(walker.owner)
        is_own = owner is not None and owner.kind in _CALLABLE and owner.name not in self.results
        if is_own := is_own and not walker.is_in_inline_function:
            self.results[walker.owner] = results
        spot = Spot(node, walker.owner, _Surroundings(walker.scope.parent or walker.scope, walker.receiver))
        self.bindings.functions[walker.scope] = Function(spot, parameters, walker.owner * is_own, results)

    def note_loop(self, node: Node) -> None:
        """Notes the `for ... of` or `for ... in` whose scope was just opened."""
        scope = self.walker.scope
        surroundings = _Surroundings(scope.parent or scope, self.walker.receiver)
        self.bindings.loops[scope] = Spot(node, self.walker.owner, surroundings)

    def note_class(self, key: str) -> None:
        """Publishes a class under the name of its definition, whether or not it is exported."""
        alias = terms.CLASS + self.walker.symbols[key].node
        self.walker.symbols[alias] = Symbol(Ref(key), terms.IMPORT)
        self.published.append(Ref(alias))

    # After the walk.

    def finish(self) -> Facts:
        symbols, narrowed = self.walker.symbols, self.walker.assignments.narrowed
        shared = {terms.ASSIGNED_EXPORT}
        for variable, spot in self._assigned:
            key = narrowed.get(variable.key, variable.key)
            if key in symbols:
                self._held.setdefault(symbols[key], []).append(spot)
                shared.update([key] if terms.LOCAL not in key else [])
            elif (owner := symbols.get(key.rpartition(".")[0])) and owner.node:
                # A class sets a field that it inherits.
                self.values.setdefault(f"{owner.node}.{key.rpartition('.')[2]}", []).append(spot)
        for symbol, (_, _, spot) in self.steps.parts.items():
            if symbol.node and self._is_short(spot):
                self.add_value(symbol.node, self.steps.part(self, symbol))
        for node, holder, scope, receiver in self._calls.leading_to(self.carriers):
            self.carriers.append(Spot(node, holder, _Surroundings(scope, receiver)))
        # A member that is only assigned to has no definition, and goes by its key.
        names = {symbols[key]: key for key in shared if key in symbols}
        for symbol, spots in self._held.items():
            if name := symbol.node or names.get(symbol):
                self.values.setdefault(name, []).extend(spots)
        for name, spot in self._typed_functions.items():
            self.add_value(name, self.bindings.function_term(self, spot))
        return super().finish()

    def returned_by(self, spots: list[Spot]) -> values.Term:
        return None if elements.is_rendered(self, spots) else flow.returned(self, spots)

    def guard(self, spot: Spot) -> values.Term:
        return flow.guard(self, spot)

    def implementers(self, functions: Sequence[str]) -> list[tuple[str, values.Term]]:
        names = set(functions)
        uses = [use for use in self.walker.uses if use.of_member and use.source in names]
        return [(use.source, values.Name(self.handle(use.term))) for use in uses if use.term is not None]

    def handle(self, term: terms.Term) -> bytes:
        self.published.append(term)
        return _ENCODE(term)

    def member(self, owner: values.Term, name: str) -> values.Term:
        """Returns the term for `owner.name`. Only a member of a name has a handle."""
        handle = owner.handle if type(owner) is values.Name or type(owner) is values.Declared else b""
        return values.Name(handle and _ENCODE(Member(_HANDLE.decode(handle), name)), name, owner)

    def reference(self, written: str, scope: Scope | None = None, name: str = "") -> values.Term:
        """Returns the term for the symbol with a key. `name` is how it is written in the scope."""
        if (term := self._references.get(written)) is None:
            term = self._references[written] = self._reference(written, scope, name)
        return term

    def _reference(self, written: str, scope: Scope | None, name: str) -> values.Term:
        key = self.walker.assignments.narrowed.get(written, written)
        symbol, handle = self.walker.symbols.get(key), self.handle(Ref(written))
        if symbol is None or symbol.node:
            return values.Name(handle)
        if symbol.role != terms.IMPORT:
            stored = self.stored(symbol, f"{key}=", lambda _: self._local(key, symbol, scope, name))
            return values.Declared(handle, stored)
        if type(symbol.value) is Member and type(symbol.value.owner) is Import:
            # It may be an entry of `module.exports = {...}` that the checker has no symbol for.
            return values.Name(handle, symbol.value.name, values.Name(self.handle(symbol.value.owner)))
        return values.Name(handle)

    def _local(self, key: str, symbol: Symbol, scope: Scope | None, name: str) -> values.Term:
        options = [self.term(spot, spot.node) for spot in self._held.get(symbol, ())]
        part = symbol.value
        if bound := self.bindings.term_of(self, scope, key, name):
            options.append(bound)
        elif symbol in self.steps.parts:
            options.append(self.steps.part(self, symbol))
        elif not options and type(part) is Member and type(part.owner) is Ref:
            whole = self.reference(part.owner.key, scope, _NAME_IN_KEY.sub(r"\1", part.owner.key))
            options.append(self.member(whole, part.name))
        return values.either(options)

    def is_always_kept(self, spot: Spot) -> bool:
        return self.source.startswith(b"import(", spot.node.start_byte)

    def call_syntax(self, spot: Spot) -> CallSyntax | None:
        node, fields = spot.node, self.walker.fields
        kind, field = node.type, node.child_by_field_id
        if kind in elements.TAGS:
            return elements.syntax_of(self, spot)
        if kind == "assignment_expression":
            target, value = readers.terms_of(self, spot, [field(fields.left), field(fields.right)])
            return CallSyntax("", node, target, [value])
        callee = (field(fields.function) or field(fields.constructor) or node) if kind in CALLS else node
        # With type arguments, the grammar reads `await f<T>()` as `(await f)<T>()`.
        while callee.type in ("await_expression", "non_null_expression") and (inner := first_child(callee)):
            callee = inner
        at = callee.child_by_field_id(fields.property) or callee
        listed = field(fields.arguments)
        arguments = children(listed) if listed is None or listed.type == "arguments" else [listed]
        name = self.text(at) if at.type.endswith("identifier") else ""
        adds_handlers = at is not callee and name in _ADDS_HANDLERS
        if adds_handlers and listed and _STARTS_WITH_ROUTE(self.source, listed.start_byte):
            self.bindings.handlers.update(arguments)
        return CallSyntax(
            name,
            at,
            self.term(spot, callee),
            [self.term(spot, argument) for argument in arguments],
            constructs=kind == "new_expression",
            loops=self.bindings.loops_around(self, spot.scope.names),
        )
