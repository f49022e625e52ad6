"""Tells the types of queries, and finds the methods behind a model's scopes, relations and accessors.

A query, a relation or a collection has its model for a type argument. A query on a bare table, and a
relation with a pivot table, have a built-in type that names the table.
"""

from graphify.frameworks.laravel import RELATIONS
from graphify.frameworks.laravel.reading import php_code
from graphify.languages.php.evaluate import PhpEvaluator
from graphify.languages.php.records import UNTYPED, WRITES
from graphify.languages.php.rules import Php, classes_of
from graphify.model.code import Symbol
from graphify.toolkit.spelling import capitalized, studly_case
from graphify.toolkit.typed.records import NOTHING, Expression
from graphify.toolkit.typed.types import UNKNOWN, Found, Type

from . import methods
from .models import PACKAGE, is_model

BUILDER = Type("outside", f"{PACKAGE}.Builder")
TABLE_QUERY = Type("outside", "Illuminate.Database.Query.Builder")
COLLECTION = Type("outside", f"{PACKAGE}.Collection")
COLLECTIONS = (COLLECTION.name, "Illuminate.Support.Collection")
RELATION = f"{PACKAGE}.Relations."
_QUERIES = (BUILDER.name, TABLE_QUERY.name, RELATION, "Illuminate.Contracts.Database.Eloquent.Builder")
TABLE = "table "
_OF_A_QUERY = (
    *(methods.GIVE_THE_QUERY, methods.GIVE_A_MODEL, methods.GIVE_MODELS),
    *(methods.READ, methods.WRITE, methods.WRITE_THE_PIVOT),
)


def is_query(rules: Php, type: Type) -> bool:
    if type.form == "declared":
        return rules.seen_as(type, BUILDER) is not None
    return type.form == "outside" and type.name.startswith(_QUERIES)


def is_relation(type: Type) -> bool:
    return type.name.startswith(RELATION)


def is_eloquents(method: str) -> bool:
    """Tells whether models or queries are known to have a method, so that it is no scope."""
    known = (*_OF_A_QUERY, methods.GIVE_THE_MODEL, methods.OTHERS_OF_A_MODEL)
    return method in RELATIONS or any(names.fullmatch(method) for names in known)


def model_of(rules: Php, type: Type) -> Type | None:
    """Returns the model that a type is, or is a query for."""
    if is_model(rules, type):
        return type
    if not is_query(rules, type):
        return None
    arguments = (*type.arguments[:1], *(rules.seen_as(type, BUILDER) or type).arguments[:1])
    return next((one for one in map(rules.erase, arguments) if is_model(rules, one)), None)


def named_table(query: Type) -> str:
    """Returns the table of `DB::table`, or the pivot table of a relation."""
    return next((one.name.removeprefix(TABLE) for one in query.arguments if one.name.startswith(TABLE)), "")


def receiver_of(evaluator: PhpEvaluator, use: Expression) -> Type:
    """Returns the one class that a member is used on."""
    classes = classes_of(evaluator.value(use.operands[0]).type)
    return evaluator.rules.erase(classes[0]) if len(classes) == 1 else UNKNOWN


def text_at(evaluator: PhpEvaluator, index: int) -> str:
    """Returns the text of an expression that is a string with a plain name."""
    is_string = index != NOTHING and evaluator.expressions[index].operation == "typed"
    return evaluator.expressions[index].name if is_string else ""


def project_method(rules: Php, owner: Type, name: str) -> Found | None:
    found = rules.declared_members(owner, name, is_method=True) if name.isidentifier() else []
    return found[0] if found and found[0].member.definition else None


def scope_of(rules: Php, model: Type, name: str) -> Found | None:
    if found := project_method(rules, model, f"scope{capitalized(name)}"):
        return found
    found = project_method(rules, model, name)
    marks = php_code(rules.lookup).declarations.annotations(_symbol(found)) if found else ()
    return found if any(one.is_of(PACKAGE, "Scope") for one in marks) else None


def relation_of(rules: Php, model: Type, name: str) -> Found | None:
    found = project_method(rules, model, name)
    return found if found and is_relation(result_of(rules, found)) else None


def accessor_of(rules: Php, model: Type, name: str, use: Expression | None = None) -> Found | None:
    """Returns the method that gives an attribute its value, or that is passed the value which `use` sets."""
    verb = "set" if use and use.count == WRITES else "get"
    if found := project_method(rules, model, f"{verb}{studly_case(name)}Attribute"):
        return found
    found = project_method(rules, model, studly_case(name))
    is_cast = found and rules.member_type(found, found.member.type).name == f"{PACKAGE}.Casts.Attribute"
    return found if is_cast else None


def result_of(rules: Php, method: Found) -> Type:
    """Returns the type of a method's result. Its body tells the model of a query, if the type does not."""
    declared = rules.member_type(method, method.member.type)
    is_vague = declared.name in COLLECTIONS or is_query(rules, declared)
    if (is_vague and not declared.arguments) or (declared == UNKNOWN and UNTYPED in method.member.flags):
        returned = rules.memo(_returned, _symbol(method), fallback=UNKNOWN)
        if is_query(rules, returned) or returned.name in COLLECTIONS:
            is_alike = is_vague and is_query(rules, returned) == is_query(rules, declared)
            is_general = declared == UNKNOWN or (declared.name == f"{RELATION}Relation" and is_alike)
            return returned if is_general else declared.of(returned.arguments) if is_alike else declared
    return declared


def _returned(rules: Php, method: Symbol) -> Type:
    types = set(php_code(rules.lookup).returned_types(method))
    return types.pop() if len(types) == 1 else UNKNOWN


def _symbol(method: Found) -> Symbol:
    return Symbol("function", method.path, method.member.definition)


def builder_of(rules: Php, model: Type) -> Type:
    """Returns the type of a new query for a model, whose class may be the project's own."""
    for name in ("newEloquentBuilder", "query"):
        found = project_method(rules, model, name)
        own = rules.erase(rules.member_type(found, found.member.type)) if found else UNKNOWN
        if own.form == "declared" and is_query(rules, own):
            return own.of((model,))
    return BUILDER.of((model,))
