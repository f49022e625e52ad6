"""Finds the table of a model, and links the model to it."""

from graphify.frameworks.laravel.reading import php_code
from graphify.languages.php.rules import Php
from graphify.model import ids
from graphify.model.code import Symbol
from graphify.model.links import Links
from graphify.toolkit.orm import english, tables
from graphify.toolkit.spelling import snake_case
from graphify.toolkit.typed.steps import TypedFile
from graphify.toolkit.typed.types import Type

from .schema import was_made

PACKAGE = "Illuminate.Database.Eloquent"
MODEL = f"{PACKAGE}.Model"
_PIVOTS = (f"{PACKAGE}.Relations.Pivot", f"{PACKAGE}.Relations.MorphPivot")
_BASES = {MODEL, *_PIVOTS, "Illuminate.Foundation.Auth.User", "Eloquent"}
_UNCOUNTABLE = (
    "advice audio baggage compensation data education emoji evidence feedback furniture gold hardware "
    "homework knowledge luggage management media metadata music news progress research software staff "
    "traffic weather"
)
# Where Laravel's inflector differs from the shared rules.
_PLURALS = {
    **{word: word for word in _UNCOUNTABLE.split()},
    **{word: f"{word}es" for word in ("campus", "canvas", "echo", "hero", "potato", "plus", "bonus")},
    "criterion": "criteria",
    "human": "humans",
    "leaf": "leaves",
    "quota": "quotas",
    "foot": "feet",
    "cafe": "cafes",
    "safe": "safes",
    "tooth": "teeth",
    "thief": "thieves",
    "meta": "metas",
    "encyclopedia": "encyclopedias",
}


def is_model(rules: Php, type: Type) -> bool:
    """Tells whether a type is one of the project's models."""
    return type.form == "declared" and any(one.name in _BASES for one in rules.ancestors(type))


def class_of(model: Type) -> Symbol:
    return Symbol("class", model.path, model.definition)


def table_of(rules: Php, model: Type) -> str:
    """Returns the table of a model. It is empty if the model has none, or if only a run would tell."""
    return rules.memo(_table, model.of(()), fallback="")


def _table(rules: Php, model: Type) -> str:
    code, owner = php_code(rules.lookup), class_of(model)
    if methods := code.methods(owner, "getTable"):
        return tables.table_name(code.result_of(methods[0]).text() or "")
    if rules.declared_members(model, "$table", is_method=False):
        return tables.table_name(code.member(owner, "$table").text() or "")
    name = snake_case(owner.label)
    is_pivot = any(one.name in _PIVOTS for one in rules.ancestors(model))
    table = english.singular(name, _PLURALS) if is_pivot else english.plural(name, _PLURALS)
    # A base class of other models seldom has a table itself.
    is_base = rules.has_flag(model, "abstract") or rules.has_subtypes(model)
    return "" if not name.isidentifier() or (is_base and not was_made(rules.lookup, table)) else table


def link(file: TypedFile, links: Links) -> None:
    """Links each model to its table, and to those of the columns that it lists which migrations make."""
    code, rules = file.code, Php(file.lookup)
    for model in file.subclasses():
        if is_model(rules, type := code.declared(model)) and (table := table_of(rules, type)):
            source, line = ids.symbol_id(file.path, model.name), file.line_of_definition(model)
            tables.link_declaration(links, source, table, "", line)
            listed = [one.text() or "" for one in code.member(model, "$fillable").items()]
            for column in dict.fromkeys([*listed, *code.member(model, "$casts").keys()]):
                if column and was_made(file.lookup, table, column):
                    tables.link_declaration(links, source, table, column, line)
