"""Tells PHP's linker what the members of models and queries stand for, and what they give."""

from msgspec.structs import replace

from graphify.frameworks.laravel import RELATIONS
from graphify.frameworks.laravel.reading import facade_names
from graphify.languages.php import operators
from graphify.languages.php.evaluate import PhpEvaluator
from graphify.languages.php.magic import BOUND, COMPUTED, Magic
from graphify.languages.php.records import CLASS_STRING, ITEM
from graphify.languages.php.rules import Php
from graphify.toolkit.orm.tables import table_name
from graphify.toolkit.spelling import snake_case, studly_case
from graphify.toolkit.typed.records import ARRAY, NOTHING, UNWRITTEN, Expression, Member, Scope
from graphify.toolkit.typed.types import UNKNOWN, Found, Type, builtin

from . import methods
from .members import (
    BUILDER,
    COLLECTION,
    COLLECTIONS,
    RELATION,
    TABLE,
    TABLE_QUERY,
    accessor_of,
    builder_of,
    is_eloquents,
    is_query,
    model_of,
    project_method,
    receiver_of,
    relation_of,
    result_of,
    scope_of,
    text_at,
)
from .models import MODEL, PACKAGE, class_of, is_model

_FACTORY = Type("outside", f"{PACKAGE}.Factories.Factory")
_TO_ONE = [RELATION + studly_case(name) for name, is_many in RELATIONS.items() if not is_many]
_CONNECTIONS = (
    *facade_names("DB"),
    "Illuminate.Database.Connection",
    "Illuminate.Database.ConnectionInterface",
)


def _flagged(found: Found, flag: str) -> Found:
    return found._replace(member=replace(found.member, flags=(*found.member.flags, flag)))


class Eloquent(Magic):
    def member(self, rules: Php, owner: Type, name: str, is_method: bool, own: Found | None) -> Found | None:
        if own and own.member.definition and not (is_method and "protected" in own.member.flags):
            return None
        if (model := model_of(rules, owner := rules.erase(owner))) is None:
            return None
        if not is_method:
            return self._property(rules, model, name, own) if owner == model and name[0] == "$" else None
        if scope := scope_of(rules, model, name):
            return _flagged(scope, BOUND)
        if own and own.member.definition:
            return None
        if found := project_method(rules, builder_of(rules, model), name):
            return found
        is_known = owner == model and is_eloquents(name)
        return (
            Found(Member(name, "", Scope(), parameters=()), "", Type("outside", MODEL)) if is_known else None
        )

    def _property(self, rules: Php, model: Type, name: str, own: Found | None) -> Found | None:
        method = accessor_of(rules, model, name[1:]) or relation_of(rules, model, name[1:])
        if method is None:
            return None
        return method._replace(
            member=replace(method.member, parameters=None, type=UNWRITTEN, flags=(COMPUTED,))
        )

    def type_of(
        self, evaluator: PhpEvaluator, use: Expression, own: Type, found: Found | None
    ) -> Type | None:
        rules, receiver = evaluator.rules, receiver_of(evaluator, use)
        if use.operation == "member":
            is_computed = found and COMPUTED in found.member.flags
            return _property_type(rules, receiver, use.name) if is_computed else None
        if found and found.member.definition:
            return _result_of_own(rules, receiver, own, found)
        if use.operands[0] == NOTHING and use.name.lstrip(".") == "collect":
            items = [operators.part_of(rules, one, ITEM) for one in evaluator.argument_types(use)[:1]]
            return Type("outside", COLLECTIONS[1]).of(tuple(items)) if items not in ([], [UNKNOWN]) else None
        if use.name in RELATIONS and receiver.form == "declared":
            return _relation(evaluator, use, receiver)
        if receiver.name in _CONNECTIONS and use.name in ("table", "connection"):
            table = text_at(evaluator, (*use.operands, NOTHING)[1]).partition(" ")[0]
            named = (builtin(TABLE + table_name(table)),) if table else ()
            return TABLE_QUERY.of(named) if use.name == "table" else Type("outside", _CONNECTIONS[2])
        if receiver.name in COLLECTIONS and receiver.arguments:
            is_item = methods.GIVE_AN_ITEM.fullmatch(use.name)
            return (
                receiver.arguments[-1]
                if is_item
                else receiver
                if methods.KEEP_THE_ITEMS.fullmatch(use.name)
                else None
            )
        if receiver.name == _FACTORY.name:
            return _result_of_factory(use, receiver)
        return _result_of_query(evaluator, use, receiver)

    def passed_to_closure(self, evaluator: PhpEvaluator, call: Expression) -> Type | None:
        rules, receiver = evaluator.rules, receiver_of(evaluator, call)
        if receiver.name in COLLECTIONS and receiver.arguments:
            return receiver.arguments[-1] if methods.PASS_AN_ITEM.fullmatch(call.name) else None
        if (model := model_of(rules, receiver)) is None:
            return None
        if methods.PASS_THE_QUERY.fullmatch(call.name):
            return builder_of(rules, model)
        relation = text_at(evaluator, call.operands[1]) if methods.NAME_RELATIONS.fullmatch(call.name) else ""
        if found := relation_of(rules, model, relation):
            return BUILDER.of(result_of(rules, found).arguments[:1])
        return (
            COLLECTION.of((model,))
            if call.name.startswith("chunk")
            else model
            if call.name == "each"
            else None
        )


def _property_type(rules: Php, model: Type, name: str) -> Type:
    """Returns the type of an accessor or a relation as a property. A docblock of the class counts first."""
    for described in rules.declared_members(model, name, is_method=False):
        own = rules.member_type(described, described.member.type)
        if own != UNKNOWN and (own.name not in COLLECTIONS or own.arguments):
            return own
    if found := project_method(rules, model, f"get{studly_case(name[1:])}Attribute"):
        return result_of(rules, found)
    found = relation_of(rules, model, name[1:])
    relation = result_of(rules, found) if found else UNKNOWN
    if (related := model_of(rules, relation)) is None or relation.name == f"{RELATION}Relation":
        return UNKNOWN
    return related if relation.name in _TO_ONE else COLLECTION.of((related,))


def _result_of_own(rules: Php, receiver: Type, own: Type, found: Found) -> Type | None:
    """Returns the result of one of the project's functions, if it is a query or a collection."""
    model = model_of(rules, receiver)
    if model and BOUND in found.member.flags:
        is_query_kept = own == UNKNOWN or own.name in ("void", "null") or is_query(rules, own)
        return (builder_of(rules, model) if receiver == model else receiver) if is_query_kept else None
    is_of_builder = model and (is_query(rules, found.owner) or found.member.name in ("query", "newQuery"))
    if model and is_of_builder and (own == model or is_query(rules, own)):
        is_first = own == model and rules.member_type(found, found.member.type).is_same(model)
        return None if is_first else builder_of(rules, model)
    is_vague = own.name in COLLECTIONS or is_query(rules, own) or (model and own == UNKNOWN)
    refined = result_of(rules, found) if is_vague and not own.arguments else UNKNOWN
    return refined if refined.name in COLLECTIONS or is_query(rules, refined) else None


def _relation(evaluator: PhpEvaluator, call: Expression, owner: Type) -> Type:
    made = Type("outside", RELATION + studly_case(call.name.replace("morphedByMany", "morphToMany")))
    given = evaluator.argument_types(call)[:1]
    if not given or given[0].name != CLASS_STRING:
        return made
    related = evaluator.rules.erase(operators.instance(given[0]))
    if call.name != "belongsToMany":
        return made.of((related,))
    usual = "_".join(sorted([snake_case(class_of(one).label) for one in (owner, related)]))
    is_usual = len(call.operands) == 2 and all(is_model(evaluator.rules, one) for one in (owner, related))
    pivot = usual if is_usual else "" if call.keywords else text_at(evaluator, (*call.operands, NOTHING)[2])
    return made.of((related, builtin(TABLE + table_name(pivot))) if pivot else (related,))


def _result_of_query(evaluator: PhpEvaluator, call: Expression, receiver: Type) -> Type | None:
    rules, name = evaluator.rules, call.name
    model = model_of(rules, receiver)
    if model is None:
        is_kept = methods.GIVE_THE_QUERY.fullmatch(name) and is_query(rules, receiver)
        return receiver if is_kept else None
    if methods.GIVE_THE_QUERY.fullmatch(name):
        return builder_of(rules, model) if receiver == model else receiver
    if name == "factory":
        return _FACTORY.of((COLLECTION.of((model,)) if _counts(evaluator, call) else model,))
    finds_many = name.startswith("find") and any(
        one.name == ARRAY for one in evaluator.argument_types(call)[:1]
    )
    if finds_many or methods.GIVE_MODELS.fullmatch(name):
        return COLLECTION.of((model,))
    is_model_given = methods.GIVE_A_MODEL.fullmatch(name) or methods.GIVE_THE_MODEL.fullmatch(name)
    return model if is_model_given else None


def _counts(evaluator: PhpEvaluator, call: Expression) -> bool:
    """Tells whether `factory` is passed a number of models to make."""
    return any(one.name != ARRAY for one in evaluator.argument_types(call)[:1])


def _result_of_factory(call: Expression, factory: Type) -> Type | None:
    """The argument of a factory's type is what it makes. Any other method is taken for a state."""
    made = (*factory.arguments, UNKNOWN)[0]
    if call.name in ("count", "times") and made.name != COLLECTION.name:
        return _FACTORY.of((COLLECTION.of((made,)),))
    if call.name in ("create", "make", "createOne", "makeOne", "createQuietly"):
        return made
    return None if call.name in ("raw", "createMany", "lazy") else factory


ELOQUENT = Eloquent()
