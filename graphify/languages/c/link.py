"""Turns one file of C or C++ into edges."""

from collections.abc import Sequence
from functools import partial

from msgspec import msgpack

from graphify.model.code import SourceFile
from graphify.model.ids import Target
from graphify.model.links import Arguments, Links, Misfit
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.evaluate import Evaluator
from graphify.toolkit.typed.link import Linker, decode_body
from graphify.toolkit.typed.records import NOTHING, Expression
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import Callee, Found, Groups, Place, Type

from .arity import ArgumentCounter
from .doubts import may_exist
from .includes import absent_target, compile_options, find_include
from .macro_heads import functions_named
from .operators import standard_result
from .pointers import functions_in
from .records import BodyExtra
from .rules import CppRules, CRules

_EXTRA = msgpack.Decoder(BodyExtra)
_MAKERS = {"make_unique": "std.unique_ptr", "make_shared": "std.shared_ptr"}

# The place of a call, its name, and the number of its operands.
_PlainCall = tuple[Place, str, int]


class CEvaluator(Evaluator):
    rules: CppRules

    def __init__(self, rules: Rules, expressions: Sequence[Expression], places: Sequence[Place]) -> None:
        super().__init__(rules, expressions, places)
        self._plain_callees: dict[_PlainCall, Callee] = {}

    def as_plain(self, call: Expression) -> _PlainCall | None:
        """Returns all that the meaning of a call rests on, if it is of a bare name in C."""
        if self.rules.overloading or call.operands[0] != NOTHING or call.operation != "call":
            return None
        return self.places[call.origin], call.name, len(call.operands)

    def likely_candidates(self, call: Expression, arguments: Sequence[Type]) -> Groups:
        place, receiver = self.places[call.origin], call.operands[0]
        if not self.rules.overloading:
            return self.candidates(call)
        if receiver == NOTHING:
            return self.rules.find_functions(place, call.name, arguments)
        return self.rules.in_scope(place.path, self.value(receiver).type, call.name, arguments)

    def _construct(self, call: Expression, type: Type, arguments: Sequence[Type]) -> Callee:
        return Callee(self.choose(call, [self.rules.constructors(type, arguments)], arguments), type)

    def find_callee(self, call: Expression) -> Callee:
        if plain := self.as_plain(call):
            if plain not in self._plain_callees:
                self._plain_callees[plain] = super().find_callee(call)
            return self._plain_callees[plain]
        callee = super().find_callee(call)
        if call.operation != "call" or call.operands[0] != NOTHING or not self.rules.overloading:
            return callee
        if callee.made or any(match.found.owner.form != "unknown" for match in callee.matches):
            return callee
        return self._by_arguments(call, callee)

    def _by_arguments(self, call: Expression, callee: Callee) -> Callee:
        """Looks for a free function in the namespaces of its arguments' types too."""
        known = [*(match.found for match in callee.matches), *self._beside_arguments(call, narrows=True)]
        chosen = self.choose(call, [list(dict.fromkeys(known))], self.argument_types(call))
        return Callee(chosen) if chosen else callee

    def _beside_arguments(self, call: Expression, narrows: bool = False) -> list[Found]:
        """Returns the functions of the call's name in the namespaces of its arguments' types."""
        rules, path = self.rules, self.places[call.origin].path
        types = [each for argument in self.argument_types(call) for each in (argument, *argument.arguments)]
        spaces = dict.fromkeys(found.scope.namespace for each in types if (found := rules.declaration(each)))
        arguments = self.argument_types(call) if narrows else ()
        groups = (
            group
            for each in spaces
            for group in rules.in_scope(path, Type("namespace", each), call.name, arguments)
        )
        return [found for group in groups for found in group]

    def declarations(self, call: Expression) -> list[Found]:
        """Returns all that the name in a call can mean, whatever the number of its arguments."""
        rules, is_bare = self.rules, call.operands[0] == NOTHING
        if not is_bare and self.value(call.operands[0]).type.form == "unknown":
            return []
        found = [each for group in self.candidates(call) for each in group]
        if not is_bare or any(each.owner.form != "unknown" for each in found):
            return found
        if rules.overloading:
            return found + self._beside_arguments(call)
        # The candidates have one declaration of a C function, and each branch of an `#if` may have its own.
        return rules.names.in_namespace(rules.path, "", call.name) or found

    def result_type(self, index: int) -> Type:
        call, callee = self.expressions[index], self.callee(index)
        if callee.absent is None or callee.absent.shared != "external":
            return super().result_type(index)
        if call.name in _MAKERS and call.types:
            return Type(
                "outside", _MAKERS[call.name], (self.rules.resolve(self.places[call.origin], call.types[0]),)
            )
        if call.name == "move" and len(call.operands) == 2:
            return self.value(call.operands[1]).type
        return standard_result(self.value(call.operands[0]).type, call.name)


class _Linker(Linker):
    evaluator_type = CEvaluator
    evaluator: CEvaluator

    def __init__(self, rules: Rules, path: str, body: bytes, links: Links) -> None:
        super().__init__(rules, path, body, links)
        # The calls that were found to have a fitting number of arguments.
        self._fitting: set[_PlainCall] = set()
        self._macro_named: dict[str, list[Target]] = {}

    def link_call(self, call: Expression, callee: Callee) -> None:
        made = callee.made
        if made and (made.form == "builtin" or self.rules.has_flag(made, "enum")):
            return
        if call.operation == "chain" and (made is None or made.form != "declared"):
            return
        pointers = [each.found for each in callee.matches if each.found.member.parameters is None]
        # A pointer may hold more than the functions that are seen, so the call itself stays unresolved.
        if pointers:
            self.refer(call, self.rules.targets_of(pointers))
        for pointer in pointers:
            self.link_pointer(call.origin, pointer, call.line)
        if callee.absent and call.operands[0] == NOTHING and (named := self._named_by_macro(call.name)):
            source, arguments = self.sources[call.origin], Arguments(len(call.operands) - 1, ())
            self.links.call(source, named, call.name, call.line, call.column, arguments)
            self.links.calls[-1].is_counted = True
            return
        super().link_call(call, Callee() if pointers else callee)
        site = self.links.calls[-1]
        site.is_counted = True
        if (plain := self.evaluator.as_plain(call)) not in self._fitting:
            site.misfit = self._misfit(call, callee)
            if plain and not site.misfit:
                self._fitting.add(plain)

    def link_use(self, index: int, expression: Expression) -> None:
        super().link_use(index, expression)
        value = self.evaluator.value(index)
        if expression.operation == "name" and not value.found and not value.static:
            self.refer(expression, self._named_by_macro(expression.name))

    def link_pointer(self, origin: int, pointer: Found, line: int) -> None:
        """Adds an inferred call of each function that is stored in a variable or a field."""
        for function in functions_in(self.evaluator.rules, pointer):
            self.links.add(self.sources[origin], Target(function), "calls", line, inferred=True)

    def _named_by_macro(self, name: str) -> list[Target]:
        if name not in self._macro_named:
            self._macro_named[name] = [*map(Target, functions_named(self.rules.lookup, self.path, name))]
        return self._macro_named[name]

    def _misfit(self, call: Expression, callee: Callee) -> Misfit | None:
        rules = self.evaluator.rules
        counter = ArgumentCounter(rules, self.evaluator)
        if counter.is_settled_by(match.found for match in callee.matches):
            return None
        if callee.made:
            return counter.of_constructor(call, callee.made)
        if call.name in _MAKERS and call.types and callee.absent and callee.absent.shared == "external":
            return counter.of_constructor(call, rules.resolve(self.places[call.origin], call.types[0]))
        return (
            counter.of_function(call, self.evaluator.declarations(call)) if call.operation == "call" else None
        )

    def chosen_targets(self, callee: Callee) -> Sequence[Target]:
        if not callee.matches:
            return ()
        if all("macro" in match.found.member.flags for match in callee.matches):
            return self.rules.targets_of(match.found for match in callee.matches)
        return super().chosen_targets(callee)


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> SourceFile | None:
    extra = _EXTRA.decode(decode_body(body).extra)
    linker = _Linker((CppRules if extra.is_cpp else CRules)(lookup, path), path, body, links)
    for include, line in extra.includes:
        found = find_include(lookup, path, include, compile_options(lookup, path).folders)
        target = lookup.file_target(found.path) if found else absent_target(lookup, path, include)
        linker.add_import(target, line, inferred=bool(found and found.inferred))
    linker.link()
    for index, line in extra.indirect_calls:
        if (pointer := linker.evaluator.value(index).found) and pointer.member.parameters is None:
            linker.link_pointer(linker.body.expressions[index].origin, pointer, line)
    links.doubt(partial(may_exist, lookup, path))
    return linker.source_file()
