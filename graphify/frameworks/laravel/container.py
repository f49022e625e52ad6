"""The service container: the class behind a facade, and what `app(Cart::class)` gives."""

from graphify.languages.php import operators
from graphify.languages.php.evaluate import PhpEvaluator
from graphify.languages.php.magic import Magic
from graphify.languages.php.records import CLASS_STRING
from graphify.languages.php.rules import Php
from graphify.model import code as model
from graphify.model.code import Code, Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed.records import NOTHING, Expression
from graphify.toolkit.typed.types import UNKNOWN, Found, Type

from . import BINDERS
from .eloquent.members import project_method, receiver_of, text_at
from .eloquent.models import class_of
from .reading import FACADES, classes_in, facade_names, php_code

_FACADE = Type("outside", f"{FACADES}.Facade")
# Laravel makes a facade for any class whose name is written after this prefix.
_REAL_TIME = "Facades."
_APPLICATION = Type("outside", "Illuminate.Foundation.Application")
_CONTAINERS = (
    *(_APPLICATION.name, "Illuminate.Contracts.Foundation.Application", *facade_names("App")),
    *("Illuminate.Container.Container", "Illuminate.Contracts.Container.Container"),
)
PROVIDER = Symbol("outside", "", "Illuminate.Support.ServiceProvider")


def _made_by(code: Code, given: model.Expression) -> list[Symbol]:
    """Returns the class that a binding names, that it is an instance of, or that its closure returns."""
    results = [code.result_of(one) for one in given.symbols() if one.kind == "inline"]
    made = [one for value in (given, *results) for one in value.types() if one.kind == "class"]
    return classes_in(given) or made


@derived_table(Symbol)
def _bound(lookup: Lookup) -> dict[str, Symbol]:
    """Gives the class for each name, such as `cart`, that is bound to only one."""
    code = php_code(lookup)
    pairs = [
        (call.argument(int(name == "alias")).text(), call.argument(int(name != "alias")))
        for name in BINDERS
        for call in code.invocations(name)
        if call.is_of("Illuminate") or call.is_of("App")
    ]
    for provider in code.declarations.subclasses(PROVIDER):
        pairs += [
            *code.member(provider, "$bindings").entries(),
            *code.member(provider, "$singletons").entries(),
        ]
    classes: dict[str, set[Symbol]] = {}
    for key, given in pairs:
        if key:
            classes.setdefault(key, set()).update(_made_by(code, given))
    return {key: min(own, key=str) for key, own in classes.items() if len(own) == 1}


def _class_named(lookup: Lookup, key: str) -> Type:
    code = php_code(lookup)
    found = code.find(key, "") if "\\" in key else [lookup.derived(_bound, (), key)] if key else []
    return code.declared(found[0]) if found and found[0] else UNKNOWN


def _behind(rules: Php, facade: Type) -> Type:
    code = php_code(rules.lookup)
    for method in code.methods(class_of(facade), "getFacadeAccessor"):
        accessor = code.result_of(method)
        classes = classes_in(accessor)
        return code.declared(classes[0]) if classes else _class_named(rules.lookup, accessor.text() or "")
    return UNKNOWN


class Container(Magic):
    def member(self, rules: Php, owner: Type, name: str, is_method: bool, own: Found | None) -> Found | None:
        if is_method and owner.form == "outside" and owner.name.startswith(_REAL_TIME):
            behind = owner.name.removeprefix(_REAL_TIME).replace(".", "\\")
            return project_method(rules, _class_named(rules.lookup, behind), name)
        if not is_method or owner.form != "declared" or (own and own.member.definition):
            return None
        is_facade = rules.seen_as(owner, _FACADE) is not None
        return (
            project_method(rules, rules.memo(_behind, owner, fallback=UNKNOWN), name) if is_facade else None
        )

    def type_of(
        self, evaluator: PhpEvaluator, use: Expression, own: Type, found: Found | None
    ) -> Type | None:
        rules, name = evaluator.rules, use.name.lstrip(".")
        if name not in ("$app", "app", "resolve", "make", "makeWith") or (found and found.member.definition):
            return None
        ancestors = rules.ancestors(receiver_of(evaluator, use))
        if name == "$app":
            return _APPLICATION if any(one.name.startswith("Illuminate.") for one in ancestors) else None
        is_function = use.operands[0] == NOTHING and name in ("app", "resolve")
        if not is_function and not (
            name.startswith("make") and any(one.name in _CONTAINERS for one in ancestors)
        ):
            return None
        if len(use.operands) == 1:
            return _APPLICATION
        given = evaluator.value(use.operands[1]).type
        if given.name == CLASS_STRING:
            return operators.instance(given)
        return _class_named(rules.lookup, text_at(evaluator, use.operands[1]))


CONTAINER = Container()
