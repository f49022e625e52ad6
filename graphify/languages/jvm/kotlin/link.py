"""Kotlin's linker."""

from collections.abc import Sequence
from functools import partial

from graphify.languages.jvm.doubts import may_exist
from graphify.languages.jvm.source_sets import platform_of
from graphify.model.code import SourceFile
from graphify.model.ids import Target, external, path_of, placeholder, symbol_id
from graphify.model.links import Arguments, Links, Misfit
from graphify.model.lookup import Lookup
from graphify.model.paths import parent
from graphify.toolkit.typed.link import Linker
from graphify.toolkit.typed.records import NOTHING, WILDCARD, Expression, Member
from graphify.toolkit.typed.types import UNKNOWN, Callee, Found, Place

from . import names, scopes
from .calls import FUNCTION_VALUE
from .evaluate import KotlinEvaluator
from .misfits import misfit_among
from .overloads import Passed
from .records import IMPLICIT, TRAILING
from .rules import Kotlin
from .scopes import Group

# Members that plug-ins of the compiler add, as that of kotlinx.serialization does.
_ADDED_BY_PLUGINS = ("serializer", "Companion", "CREATOR", "describeContents", "writeToParcel")

_MAX_DOMAIN = 3


class KotlinLinker(Linker):
    evaluator_type = KotlinEvaluator
    evaluator: KotlinEvaluator
    rules: Kotlin

    def __init__(self, rules: Kotlin, path: str, body: bytes, links: Links) -> None:
        super().__init__(rules, path, body, links)
        # The files whose top-level members are used, by package.
        self._used: dict[str, dict[str, None]] = {}

    def link_overrides(self, method: Member, line: int) -> None:
        rules = self.rules
        found = Found(method, self.path, rules.self_type(Place(self.path, method.scope)))
        if method.scope.owner:
            above = list(rules.overridden(found))
        else:
            namesakes = names.members_of_package(rules, method.scope.namespace, method.name)
            above = [far for far in namesakes if "expect" in far.member.flags and rules.hides(found, far)]
        self.add_overrides(found, above, line)

    def link_use(self, index: int, expression: Expression) -> None:
        value = self.evaluator.value(index)
        if value.static and value.type.form == "missing":
            missing = placeholder(value.type.name)
            self._doubt(expression, missing)
            # What a Java class lacks is most likely a getter, whose use was a call.
            if expression.name[:1].islower() and path_of(missing.id).endswith(".java"):
                return self._add_call(expression, [missing], None)
        found = value.found
        if found is None or found.member.parameters is None:
            self._note_use(found)
            return super().link_use(index, expression)
        # It is a property only to Kotlin: a getter or a setter is called.
        targets, arguments = self.rules.member_targets(found), Arguments(len(found.member.parameters))
        self._add_call(expression, targets, arguments)

    def link_call(self, call: Expression, callee: Callee) -> None:
        found = callee.matches[0].found if callee.matches else None
        is_property = found is not None and found.member.parameters is None
        if property := found if is_property else callee.through:
            self.refer(call, self.rules.member_targets(property) if property.path else ())
        self._note_use(callee.through or found)
        is_implicit = call.operation == "call" and call.count == IMPLICIT
        if is_property or (is_implicit and not (found and found.path)):
            return
        targets = [] if found and found.member is FUNCTION_VALUE else list(self.chosen_targets(callee))
        if callee.made:
            if callee.made.form == "declared":
                self.named.setdefault(callee.made.of(()), call.line)
            targets = [target for target in targets if not target.shared]
            # A constructor that hands over to another makes no second instance.
            made = None if call.operation == "chain" and targets else self.rules.type_target(callee.made)
            targets = [made, *targets] if made else targets
        if callee.absent:
            if callee.made:
                self.link_type(call.origin, callee.made, "references", call.line)
            targets = [callee.absent]
            self._doubt(call, callee.absent)
        keywords = tuple([each for each in call.keywords if each not in ("", TRAILING)])
        arguments = Arguments(len(call.operands) - 1 - len(keywords), keywords)
        self._add_call(call, targets, None if call.operation == "reference" else arguments)
        if not callee.matches and call.operation != "reference":
            self.links.calls[-1].misfit = self._misfit(call, callee)

    def _misfit(self, call: Expression, callee: Callee) -> Misfit | None:
        """Returns why a call fits nothing. It is None if something that is not known may be called."""
        rules, evaluator = self.rules, self.evaluator
        receiver, is_bare = evaluator.value(call.operands[0]), call.operands[0] == NOTHING
        if not (callee.made or callee.absent):
            return None
        around, passed = (
            evaluator.surroundings(call),
            Passed([UNKNOWN] * len(call.operands[1:]), call.keywords),
        )
        if callee.made:
            holders, groups = [], iter([Group(scopes.constructors(rules, callee.made))])
        elif is_bare:
            holders, groups = [*around.receivers], scopes.bare(rules, around, call.name, True)
        else:
            holders, groups = [receiver], scopes.on_receiver(rules, around, receiver, call.name, True)
        misfit = misfit_among(rules, around, groups, passed)
        if misfit is None or any(rules.has_open_ancestor(one.type) for one in holders):
            return None
        return None if evaluator.untyped_callee(call).matches else misfit

    def _add_call(self, call: Expression, targets: Sequence[Target], arguments: Arguments | None) -> None:
        source = self.sources[call.origin]
        self.links.call(source, targets, call.name, call.line, call.column, arguments, self.is_inferred(call))

    def _note_use(self, found: Found | None) -> None:
        if found and found.path and not found.member.scope.owner:
            self._used.setdefault(found.member.scope.namespace, {})[found.path] = None

    def _doubt(self, use: Expression, target: Target) -> None:
        """Marks a missing member as unsure if the code may compile all the same."""
        if target.shared != "placeholder":
            return
        rules, receiver = self.rules, self.evaluator.value(use.operands[0] if use.operands else NOTHING)
        # A smart cast may have been missed, or the type of an argument inferred wrongly.
        is_base = receiver.type.form == "declared" and not rules.has_flag(receiver.type, "final")
        may_be_cast = is_base and not receiver.static and not rules.members(receiver.type, use.name)
        may_fit = use.operation == "call" and bool(self.evaluator.untyped_callee(use).matches)
        # A bare name may be that of a generated function in the same package.
        is_generated = use.name in _ADDED_BY_PLUGINS or (
            use.operands[:1] == (NOTHING,) and may_exist(rules.lookup, symbol_id(parent(self.path), use.name))
        )
        if may_be_cast or may_fit or is_generated or names.unseen_sources(rules, self.path):
            self.links.unsure.add(target.id)

    def doubt_foreign_imports(self) -> None:
        """Marks as unsure what is missing from a package that the project may share with a library."""
        own = tuple(self.places[0].scope.namespace.split(".")) if self.places else ()
        for imported, _ in self.body.imports:
            # A short first part, such as `com`, says nothing of whose a package is.
            length = 2 if len(imported.parts[0]) <= _MAX_DOMAIN else 1
            if imported.parts[:length] != own[:length]:
                targets = self.rules.import_targets(self.path, imported)
                self.links.unsure.update([one.id for _, one in targets if one.shared == "placeholder"])

    def link_packages(self) -> None:
        """Links the imports of whole packages. The files that are used stand for a package."""
        for imported, line in self.body.imports:
            package = ".".join(imported.parts)
            if (
                imported.name == WILDCARD
                and names.follow(self.rules, self.path, imported.parts).form == "namespace"
            ):
                types = [type.path for type in self.named if type.name == f"{package}.{type.definition}"]
                self.import_files([*types, *self._used.get(package, ())], line)
                if not names.is_project_package(self.rules, package):
                    self.add_import(external(self.rules.language, package), line)


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> SourceFile | None:
    linker = KotlinLinker(Kotlin(lookup), path, body, links)
    linker.link()
    linker.link_packages()
    linker.doubt_foreign_imports()
    links.doubt(partial(_may_exist, lookup, path))
    return linker.source_file()


def _may_exist(lookup: Lookup, path: str, id: str) -> bool:
    home = path_of(id)
    # Other platforms import packages by default that the table lacks, and protoc makes classes like `UserKt`.
    is_elsewhere = platform_of(path) not in ("jvm", "android", "common") or home.endswith("Kt.kt")
    return (is_elsewhere and not lookup.is_file(home)) or may_exist(lookup, id)
