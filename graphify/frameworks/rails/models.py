"""Which table a model has, and which model an association leads to."""

from graphify.languages.ruby.ancestry import ancestors, superclass_of
from graphify.languages.ruby.constants import has_parts, homes_of, is_anonymous
from graphify.languages.ruby.reading import RubyCode
from graphify.languages.ruby.records import SINGLETON, Value
from graphify.model.code import HOLE
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.orm.tables import table_name

from . import names
from .macros import ASSOCIATION, Macro, all_macros, own_macros

RELATION = "ActiveRecord::Relation"
_BASE = Value("ActiveRecord::Base")
_MAX_THROUGH = 6


def relation(model: str) -> Value:
    return Value(RELATION, items=(Value(model),))


def is_model(lookup: Lookup, name: str) -> bool:
    return not is_anonymous(name) and has_parts(lookup, name) and _BASE in ancestors(lookup, Value(name))[1:]


def queried_model(lookup: Lookup, receiver: Value) -> str:
    """Returns the model, if a value is a model's class or a relation."""
    if receiver.name == RELATION:
        return receiver.items[0].name if receiver.items else ""
    return receiver.name if receiver.side == SINGLETON and is_model(lookup, receiver.name) else ""


def _is_abstract(lookup: Lookup, model: str) -> bool:
    said = [one.arguments == ("true",) for one in own_macros(lookup, model, "abstract_class=")]
    return any(said) or bool(own_macros(lookup, model, "primary_abstract_class"))


@derived_table(str)
def _table(lookup: Lookup, model: str) -> dict[str, str]:
    code, home = RubyCode(lookup), next((one.path for one in homes_of(lookup, model)), "")
    if _is_abstract(lookup, model):
        return {}
    if code.methods_of(Value(model, SINGLETON), "table_name", home):
        return {"": code.returned_by(Value(model, SINGLETON), "table_name", home).text() or ""}
    for macro in list(all_macros(lookup, model, "table_name="))[-1:]:
        return {
            "": macro.arguments[0] if len(macro.arguments) == 1 and HOLE not in macro.arguments[0] else ""
        }
    # With single-table inheritance, the table is that of the first class below an abstract one.
    parent = superclass_of(lookup, model)
    if is_model(lookup, parent) and not _is_abstract(lookup, parent):
        return {"": table_of(lookup, parent)}
    outer, _, label = model.rpartition("::")
    own = names.plural(lookup, names.underscore(lookup, label))
    if outer and (around := table_of(lookup, outer)):
        return {"": f"{names.singular(lookup, around)}_{own}"}
    return {"": _prefix(code, outer, home) + own}


def _prefix(code: RubyCode, module: str, path: str) -> str:
    while module:
        if prefix := code.returned_by(Value(module, SINGLETON), "table_name_prefix", path).text():
            return prefix
        if own_macros(code.lookup, f"{module}::Engine", "isolate_namespace"):
            return names.underscore(code.lookup, module).replace("/", "_") + "_"
        module = module.rpartition("::")[0]
    return ""


def table_of(lookup: Lookup, model: str) -> str:
    """Returns a class's table. It is empty for an abstract model, a computed name, or any other class."""
    return table_name(lookup.derived(_table, (model,), "") or "") if is_model(lookup, model) else ""


@derived_table(Macro)
def _associations(lookup: Lookup, model: str) -> dict[str, Macro]:
    return {one.arguments[0]: one for one in all_macros(lookup, model, ASSOCIATION) if one.arguments}


def association(lookup: Lookup, model: str, name: str) -> Macro | None:
    return lookup.derived(_associations, (model,), name)


def is_collection(macro: Macro) -> bool:
    return macro.name.endswith("many")


def associated_model(lookup: Lookup, macro: Macro, depth: int = 0) -> str:
    """Returns the class that an association leads to, or nothing if that varies or is not the project's."""
    if not macro.arguments or macro.option("polymorphic") == "true" or depth > _MAX_THROUGH:
        return ""
    name, written = macro.arguments[0], macro.option("class_name") or macro.option("source_type")
    if not written and "class_name" in macro.options:
        return ""
    if not written and macro.option("through"):
        through = association(lookup, macro.owner, macro.option("through"))
        middle = associated_model(lookup, through, depth + 1) if through else ""
        tried = macro.options.get("source") or (names.singular(lookup, name), name)
        sources = [found for one in tried if middle and (found := association(lookup, middle, one))]
        return associated_model(lookup, sources[0], depth + 1) if sources else ""
    written = written or names.camelize(
        lookup, names.singular(lookup, name) if is_collection(macro) else name
    )
    model = RubyCode(lookup).resolve(written, macro.path, macro.owner)
    return model if any(home.path for home in homes_of(lookup, model)) else ""
