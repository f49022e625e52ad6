"""Turns one file's body into edges."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from msgspec import msgpack

from graphify.model.code import SourceFile
from graphify.model.ids import Target, file_id, symbol_id
from graphify.model.links import Arguments, Links, Relation
from graphify.model.vocabulary import SUBTYPING

from .evaluate import Evaluator
from .records import CALLS, CONSTRUCTOR, NOTHING, Body, Expression, Member, Scope, TypeRef
from .rules import Rules
from .types import Callee, Found, Place, Type

decode_body = msgpack.Decoder(Body).decode


class Linker:
    """Adds the edges of one file to `links`.

    A language whose edges differ from the usual ones overrides the hooks in a subclass.
    """

    evaluator_type: ClassVar[type[Evaluator]] = Evaluator

    def __init__(self, rules: Rules, path: str, body: bytes, links: Links) -> None:
        self.rules = rules
        self.path = path
        self.body = decode_body(body)
        self.links = links
        self.places = [Place(path, origin.scope) for origin in self.body.origins]
        self.sources = [symbol_id(path, origin.source) for origin in self.body.origins]
        self.evaluator = self.evaluator_type(rules, self.body.expressions, self.places)
        # The project's types that the file names, each with its first line.
        self.named: dict[Type, int] = {}

    def link(self) -> None:
        """Adds the edges of the imports, the mentions of types, the overriding methods and the code."""
        for imported, line in self.body.imports:
            for relation, target in self.rules.import_targets(self.path, imported):
                self.add_import(target, line, relation)
        for mention in self.body.mentions:
            self._link_mention(mention.origin, mention.type, mention.relation, mention.line)
        for method, line in self.body.methods:
            self.link_overrides(method, line)
        for index, expression in enumerate(self.body.expressions):
            self.evaluator.value(index)
            if not expression.line:
                continue
            if expression.operation in CALLS:
                self.link_call(expression, self.evaluator.callee(index))
            elif expression.operation in ("name", "member"):
                self.link_use(index, expression)

    def source_file(self) -> SourceFile | None:
        """Returns the file as frameworks read it, or None if the project uses none for the language."""
        lookup, language = self.rules.lookup, self.rules.language
        if not lookup.frameworks(language):
            return None
        from .code import TypedCode
        from .steps import TypedFile

        code = lookup.code(language)
        assert isinstance(code, TypedCode)
        return TypedFile(code, self, self.links)

    # Hooks that a language may override.

    def link_type(self, origin: int, type: Type, relation: Relation, line: int) -> None:
        """Adds the edge to a type that is named at one of `Body.origins`."""
        if type.form == "declared":
            self.named.setdefault(type.of(()), line)
        target = self.rules.type_target(type)
        is_wanted = relation != "references" or self.rules.is_worth_mention(type)
        if target and is_wanted and target.id != self.sources[origin]:
            self.links.add(self.sources[origin], target, relation, line)
        if target is None and relation in SUBTYPING and type.form != "builtin":
            self.links.unresolved_bases.add(self.sources[origin])

    def link_overrides(self, method: Member, line: int) -> None:
        """Adds the `overrides` edges of one of `Body.methods`."""
        rules, place = self.rules, Place(self.path, method.scope)
        owner = rules.resolve(place, method.receiver) if method.receiver else rules.self_type(place)
        found = Found(method, self.path, owner)
        overridden = rules.for_call(method.name, lambda: rules.parameter_types(found)).overridden(found)
        self.add_overrides(found, overridden, line)

    def link_use(self, index: int, expression: Expression) -> None:
        """Adds the edges of a name or member that is not called."""
        value = self.evaluator.value(index)
        if value.static:
            self.link_type(expression.origin, value.type, "references", expression.line)
        elif value.found and value.found.path:
            self.refer(expression, self.rules.member_targets(value.found))

    def link_call(self, call: Expression, callee: Callee) -> None:
        """Records the call site, with or without targets."""
        targets = list(self.chosen_targets(callee))
        if callee.made:
            if callee.made.form == "declared":
                self.named.setdefault(callee.made.of(()), call.line)
            made = self.rules.type_target(callee.made)
            # A constructor that hands over to another makes no second instance.
            is_wanted = call.operation != "chain" or not (callee.matches and callee.made.form == "declared")
            targets = [target for target in targets if not target.shared]
            targets = [made, *targets] if made and is_wanted else targets
        elif callee.absent:
            targets = [callee.absent]
        positional = len(call.operands) - 1 - len(call.keywords)
        arguments = None if call.operation == "reference" else Arguments(positional, call.keywords)
        name = "new" if call.name == CONSTRUCTOR else call.name
        source, inferred = self.sources[call.origin], self.is_inferred(call)
        self.links.call(source, targets, name, call.line, call.column, arguments, inferred)

    def chosen_targets(self, callee: Callee) -> Sequence[Target]:
        """Returns where a call ends. Overloads that cannot be told apart count if all end at one node."""
        options = [self.rules.member_targets(match.found) for match in callee.matches]
        return options[0] if options and options.count(options[0]) == len(options) else ()

    # What the hooks are written with.

    def add_import(
        self, target: Target, line: int, relation: Relation = "imports", inferred: bool = False
    ) -> None:
        """Adds an edge from the file, unless it would end there too."""
        if target.id != file_id(self.path):
            self.links.add(file_id(self.path), target, relation, line, inferred)

    def import_files(self, files: Iterable[str], line: int) -> None:
        for path in files:
            self.add_import(self.rules.lookup.file_target(path), line)

    def add_overrides(self, method: Found, overridden: Sequence[Found], line: int) -> None:
        """Adds a method's `overrides` edges. If it is marked so and finds none, its only base lacks one."""
        rules, member = self.rules, method.member
        source, targets = symbol_id(self.path, member.definition), rules.targets_of(overridden)
        if not overridden and "override" in member.flags:
            bases = [base for base in rules.bases(method.owner) if not base.is_same(rules.top)]
            absent = rules.absent_member(bases[0], member.name) if len(bases) == 1 else None
            targets = [absent] if absent else []
        for target in targets:
            if target.id != source:
                self.links.add(source, target, "overrides", line)

    def refer(self, expression: Expression, targets: Iterable[Target]) -> None:
        """Adds `references` edges from the definition around the expression, except to itself."""
        source, inferred = self.sources[expression.origin], self.is_inferred(expression)
        for target in targets:
            if target.id != source:
                self.links.add(source, target, "references", expression.line, inferred)

    def is_inferred(self, expression: Expression) -> bool:
        """Tells whether the expression's meaning rests on the type of a value, and not on scope alone."""
        receiver = expression.operands[0] if expression.operands else NOTHING
        if receiver == NOTHING or self.body.expressions[receiver].operation in ("self", "base"):
            return False
        return not self.evaluator.value(receiver).static

    def _link_mention(self, origin: int, written: TypeRef, relation: Relation, line: int) -> None:
        if written.form == "variable":
            return
        place = self.places[origin]
        type = self.rules.resolve(place, written, through_aliases=False)
        if relation == "inherits":
            inside = Place(self.path, Scope(place.scope.namespace, self.body.origins[origin].source))
            relation = self.rules.base_relation(self.rules.self_type(inside), type)
        self.link_type(origin, type, relation, line)
        for argument in written.arguments:
            self._link_mention(origin, argument, "references", line)
