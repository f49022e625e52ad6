"""Tells which classes are models, finds one by its name, and works out the table of a model or a `Table`."""

import re
from collections.abc import Sequence

from graphify.frameworks.sqlalchemy import BASE_DECORATORS, FRAMEWORK, MAPPING_DECORATORS
from graphify.frameworks.sqlalchemy.api import is_call_of, label_of, made_by, option, outside_label
from graphify.frameworks.sqlalchemy.class_bodies import own_member
from graphify.frameworks.sqlalchemy.computed_names import computed_name
from graphify.languages.python import records
from graphify.languages.python.resolution import members
from graphify.languages.python.resolution.values import Class, ExternalInstance
from graphify.model import paths
from graphify.model.code import Code, Expression, Invocation, Symbol
from graphify.model.frameworks import USES
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.orm.tables import table_name

DECLARATIVE_BASES = ("DeclarativeBase", "DeclarativeBaseNoMeta")
# What `db.Model` and the result of `declarative_base()` are known as.
FLASK_MODEL = "flask_sqlalchemy.SQLAlchemy.Model"
GENERATED_BASE = "sqlalchemy.orm.declarative_base.Base"
MODEL_BASES = (*DECLARATIVE_BASES, "Model", "Base", "SQLModel")
# The bases from these packages add no fields.
_PLAIN_PACKAGES = ("abc", "builtins", "enum", "flask_login", "pydantic", "typing")


def lineage(code: Code, of: Symbol) -> list[Symbol]:
    """Returns a class and those of its ancestors that the project defines."""
    return [of, *[one for one in code.ancestors(of) if one.kind == "class"]]


def has_base(code: Code, of: Symbol, *labels: str) -> bool:
    return any(outside_label(one) in labels for one in code.ancestors(of))


def declarer(lookup: Lookup, of: Symbol, name: str) -> Symbol | None:
    """Returns the class from whose body a class has a member."""
    return next((one for one in lineage(lookup.code("python"), of) if own_member(lookup, one, name)), None)


def is_model(lookup: Lookup, of: Symbol) -> bool:
    """Tells whether a class is mapped to a table. A base, a mixin or an abstract model is not."""
    return of.kind == "class" and lookup.memo(_is_model, of, fallback=False)


def _is_model(lookup: Lookup, of: Symbol) -> bool:
    code = lookup.code("python")
    if has_base(code, of, "SQLModel"):
        return True in code.class_keyword(of, "table").constants()
    is_named = any(declarer(lookup, of, name) for name in ("__tablename__", "__table__"))
    if not is_named and not _is_flask_model(code, of):
        return False
    if own_member(lookup, of, "__abstract__") and True in code.member(of, "__abstract__").constants():
        return False
    bases = [getattr(base, "name", None) for base in members.direct_bases(lookup, Class(of.path, of.name))]
    if any(name and name.rpartition(".")[2] in DECLARATIVE_BASES for name in bases):
        return False
    return (
        has_base(code, of, *MODEL_BASES)
        or _is_decorated(code, of, MAPPING_DECORATORS)
        or any(_is_decorated(code, one, BASE_DECORATORS) for one in lineage(code, of)[1:])
        or (has_foreign_base(lookup, of) and bool(own_member(lookup, of, "__tablename__")))
    )


def has_foreign_base(lookup: Lookup, of: Symbol) -> bool:
    """Tells whether a base may be a model's: it is from an installed package, or cannot be followed."""
    names = [
        one.name for one in members.mro(lookup, Class(of.path, of.name)) if type(one) is ExternalInstance
    ]
    return any(not label_of(name) and name.partition(".")[0] not in _PLAIN_PACKAGES for name in names)


def _is_flask_model(code: Code, of: Symbol) -> bool:
    return Symbol("outside", "", FLASK_MODEL) in code.ancestors(of)


def _is_decorated(code: Code, of: Symbol, decorators: Sequence[str]) -> bool:
    return any(call.holder == of.name for name in decorators for call in code.invocations(name, of.path))


def table_of(lookup: Lookup, entity: Symbol) -> str:
    """Returns the table of a model, or of a variable that holds a `Table`, or "" if it is unknown."""
    return lookup.memo(_table_of, entity, fallback="")


def _table_of(lookup: Lookup, entity: Symbol) -> str:
    code = lookup.code("python")
    if calls := table_calls(lookup, entity):
        return declared_table(calls[0]) if len(calls) == 1 else ""
    if not is_model(lookup, entity):
        return ""
    parent = next((one for one in lineage(code, entity)[1:] if is_model(lookup, one)), None)
    name = _own_name(lookup, entity, parent)
    if name is None:
        return table_of(lookup, parent) if parent else ""
    return name and table_name(name, _schema(code, entity))


def _own_name(lookup: Lookup, model: Symbol, parent: Symbol | None) -> str | None:
    """Returns the name of a model's table, or None if it shares that of its parent."""
    code = lookup.code("python")
    owner = declarer(lookup, model, "__tablename__")
    written = owner and own_member(lookup, owner, "__tablename__")
    if written and written.kind == "function":
        return computed_name(lookup, written, model.label)
    if owner and (owner == model or not parent or owner not in lineage(code, parent)):
        given = code.member(owner, "__tablename__")
        return None if None in given.constants() else given.text() or ""
    if has_base(code, model, "SQLModel"):
        return model.label
    if _is_flask_model(code, model) and (not parent or _has_own_key(code, model)):
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", model.label).lstrip("_")
    return None


def _has_own_key(code: Code, model: Symbol) -> bool:
    calls = [call for name in code.member_names(model) for call in code.member(model, name).invocations()]
    return any(True in option(call, "primary_key").constants() for call in calls)


def _schema(code: Code, model: Symbol) -> str:
    arguments = code.member(model, "__table_args__")
    given = [
        value for part in (arguments, *arguments.items()) for key, value in part.entries() if key == "schema"
    ]
    return (given[0].text() or "") if given else _metadata_schema(code.member(model, "metadata"))


def _metadata_schema(metadata: Expression) -> str:
    return next((call.argument(0, "schema").text() or "" for call in made_by(metadata, "MetaData")), "")


def table_calls(lookup: Lookup, entity: Symbol) -> list[Invocation]:
    """Returns the calls of `Table` that a variable holds, or that a model has for its `__table__`."""
    code = lookup.code("python")
    if entity.kind == "class":
        is_given = own_member(lookup, entity, "__table__")
        return made_by(code.member(entity, "__table__"), "Table") if is_given else []
    owner = entity.name.rpartition(".")[0]
    return made_by(
        code.member(Symbol("class" if owner else "module", entity.path, owner), entity.label), "Table"
    )


def declared_table(call: Invocation) -> str:
    """Returns the table that a call of `Table` declares."""
    name = call.argument(0, "name").text()
    schema = option(call, "schema").text() or _metadata_schema(call.argument(1, "metadata"))
    return table_name(name, schema) if name else ""


def declared_columns(call: Invocation) -> dict[str, Invocation]:
    """Returns the calls of `Column` among a call's arguments, by the column's name."""
    made = [one for argument in call.arguments() for one in argument.invocations()]
    return {
        name: one for one in made if is_call_of(one, "Column") and (name := one.argument(0, "name").text())
    }


@derived_table(list[Symbol])
def _classes(lookup: Lookup) -> dict[str, list[Symbol]]:
    """Lists, by label, the subclasses in the files that may hold models."""
    keys = [USES + FRAMEWORK.name, *[records.INVOKES + name for name in FRAMEWORK.shared]]
    table: dict[str, list[Symbol]] = {}
    for path in sorted({path for key in keys for path in lookup.declarers(key)}):
        own_keys = lookup.keys(path)
        # The models that a migration declares for its own use are no part of the application.
        for key in own_keys if "down_revision" not in own_keys else ():
            if key.startswith(records.BASES):
                found = Symbol("class", path, key.removeprefix(records.BASES))
                table.setdefault(found.label, []).append(found)
    return table


def model_named(lookup: Lookup, name: str, path: str) -> Symbol | None:
    """Returns the model that a string means in a file. SQLAlchemy finds it whether or not it is imported."""
    module, _, label = name.rpartition(".")
    if not label.isidentifier():
        return None
    own = Symbol("class", path, label)
    if not module and is_model(lookup, own):
        return own
    ending = "/" + module.replace(".", "/")
    named = [
        one
        for one in lookup.derived(_classes, (), label) or ()
        if is_model(lookup, one) and (not module or ending in "/" + one.path)
    ]
    # A repository may hold several applications, so the nearest is meant.
    shared = [len(set(paths.ancestors(one.path)).intersection(paths.ancestors(path))) for one in named]
    nearest = [one for one, count in zip(named, shared, strict=True) if count == max(shared)]
    return nearest[0] if len(nearest) == 1 else None
