"""What the names in recorded Java and Kotlin code mean, for frameworks."""

from collections.abc import Sequence

from graphify.model.code import Symbol
from graphify.toolkit.typed.code import TypedCode
from graphify.toolkit.typed.evaluate import Evaluator
from graphify.toolkit.typed.records import NOTHING, WILDCARD, Expression, Import
from graphify.toolkit.typed.types import Place

from .java.names import imported_type, is_project_package
from .java.rules import Java
from .source_sets import is_kotlin


def _is_of_type(imported: Import) -> bool:
    """Tells whether an import of Kotlin's, which has no word for that, takes members from a type."""
    return any(part[:1].isupper() for part in imported.parts[: None if imported.name == WILDCARD else -1])


class JvmCode(TypedCode):
    language = "java"

    def rules(self, path: str) -> Java:
        return Java(self.lookup)

    def new_evaluator(
        self, path: str, expressions: Sequence[Expression], places: Sequence[Place]
    ) -> Evaluator:
        # Code is read by the rules of its own language, and declarations as Java sees them.
        if not is_kotlin(self.lookup, path):
            return super().new_evaluator(path, expressions, places)
        from .kotlin.evaluate import KotlinEvaluator
        from .kotlin.rules import Kotlin

        return KotlinEvaluator(Kotlin(self.lookup), expressions, places)

    def named(self, path: str, handle: bytes) -> list[Symbol]:
        found = super().named(path, handle)
        expression = self.evaluator(path, handle).expressions[0]
        is_bare_call = expression.operation == "call" and expression.operands[0] == NOTHING
        if (is_bare_call or expression.operation == "name") and not any(one.path for one in found):
            found += [one for one in self._statically_imported(path, expression.name) if one not in found]
        elif (
            expression.operation == "call"
            and is_kotlin(self.lookup, path)
            and not any(one.path for one in found)
        ):
            found += [one for one in self._as_member(path, handle) if one not in found]
        return found

    def _as_member(self, path: str, handle: bytes) -> list[Symbol]:
        """Returns a call of a library's extension as one of a method, which is how frameworks know it."""
        evaluator = self.evaluator(path, handle)
        call = evaluator.expressions[0]
        is_absent = bool(evaluator.callee(0).absent) and not evaluator.value(call.operands[0]).static
        owners = (
            self._types_of(evaluator, call.operands[0], evaluator.value(call.operands[0]).type)
            if is_absent
            else []
        )
        return [Symbol("outside", "", f"{one.name}.{call.name}") for one in owners if one.kind == "outside"]

    def _statically_imported(self, path: str, name: str) -> list[Symbol]:
        """Returns the members of outside types that static imports may give a name to."""
        rules = self.rules(path)
        single = rules.index.imports(path, name)
        sources = [
            imported_type(rules, path, one.parts[:-1] if single else one.parts)
            for one in single or rules.index.imports(path, WILDCARD)
            if "static" in one.flags or (is_kotlin(self.lookup, path) and _is_of_type(one))
        ]
        return [Symbol("outside", "", f"{one.name}.{name}") for one in sources if one.form == "outside"]

    def opened_namespaces(self, place: Place) -> list[str]:
        rules = self.rules(place.path)
        packages = [".".join(one.parts) for one in rules.index.imports(place.path, WILDCARD) if not one.flags]
        return [package for package in packages if not is_project_package(rules, package)]
