"""Links models to their tables, and queries and attributes to the tables and columns that they use."""

import re
from collections.abc import Iterator

from graphify.languages.ruby.constants import remembered
from graphify.languages.ruby.expressions import is_symbol
from graphify.languages.ruby.members import added_by_macros
from graphify.languages.ruby.reading import RubyFile, RubyInvocation
from graphify.languages.ruby.records import INSTANCE, Value
from graphify.model import ids
from graphify.model.code import Expression
from graphify.model.links import Links, Relation
from graphify.model.tables import TableUse
from graphify.toolkit.orm import tables

from . import ASSOCIATIONS, models, query_methods
from .added_methods import enums
from .macros import macro_of
from .schema import has_column

# The methods that Active Record makes for a column.
_ATTRIBUTE = re.compile(
    r"(?:saved_change_to_|will_save_change_to_)?(\w+?)"
    r"(?:_was|_change|(?:_previously)?_changed|_before_last_save|_in_database|_before_type_cast)?[=?]?"
)
_MIGRATION = re.compile(r"(^|/)db/\w*migrat")
_MAX_NESTING = 4


def link(file: RubyFile, links: Links) -> None:
    lookup = file.lookup
    for name, id, line in file.classes():
        if table := models.table_of(lookup, name):
            tables.link_declaration(links, id, table, "", line)
    _link_added_methods(file, links)
    for call in file.invocations(*file.invoked_names()):
        if call.is_resolved() and call.name != "new":
            continue
        for receiver in call.receivers():
            if model := models.queried_model(lookup, receiver):
                _link_query(call, model, links)
            elif receiver.side == INSTANCE and models.is_model(lookup, receiver.name):
                _link_record(call, receiver.name, links)


def _link_added_methods(file: RubyFile, links: Links) -> None:
    """Links the node of each association, scope and enum."""
    lookup = file.lookup
    nodes: dict[str, dict[str, None]] = {}
    for key, found in remembered(lookup, added_by_macros, file.path):
        nodes.setdefault(key, {})[found.target.id] = None
    for call in file.invocations(*ASSOCIATIONS, "scope", "enum") if nodes else ():
        own = models.table_of(lookup, call.owner)
        for source in nodes.get(call.key, ()):
            if call.name in ASSOCIATIONS:
                _link_association(call, source, links)
            elif own:
                columns = [name for name, _ in enums(call)] if call.name == "enum" else []
                known = [one for one in columns if len(columns) == 1 and has_column(lookup, own, one)]
                tables.link_query(links, source, "reads", own, known, call.line)


def _link_association(call: RubyInvocation, source: str, links: Links) -> None:
    code, lookup, macro = call.code, call.code.lookup, macro_of(call)
    name, model = macro.arguments[0], models.associated_model(lookup, macro)
    symbol = code.symbol_of(model, call.path) if model else None
    if macro.option("polymorphic") != "true":
        shown = macro.option("class_name") or name
        links.use(source, "associated model", shown, call.line, symbol.targets if symbol else ())
    if table := models.table_of(lookup, model):
        tables.link_query(links, source, "reads", table, (), call.line)
    if through := macro.option("through"):
        _use_association(call, source, call.owner, through, links)
    elif holder := models.table_of(lookup, call.owner) if call.name == "belongs_to" else table:
        key = macro.option("foreign_key") or f"{name}_id" * (call.name == "belongs_to")
        if key and has_column(lookup, holder, key):
            tables.link_foreign_key(links, source, holder, key, call.line)


def _use_association(call: RubyInvocation, source: str, model: str, name: str, links: Links) -> None:
    methods = call.code.methods_of(Value(model), name, call.path)
    links.use(source, "association", f"{model}.{name}", call.line, [one.targets[0] for one in methods])


def _link_query(call: RubyInvocation, model: str, links: Links) -> None:
    name, table = call.name, models.table_of(call.code.lookup, model)
    is_finder = name.startswith("find_by_") and name not in query_methods.READS
    relations: list[Relation] = ["reads"] if name in query_methods.READS or is_finder else []
    relations += ["writes"] if name in query_methods.WRITES else []
    for relation in relations if table else ():
        tables.link_query(links, call.source, relation, table, (), call.line)
    if name in query_methods.JOINS:
        _link_joins(call, model, [*call.arguments(), call.options], links)
    elif is_finder and name != "find_by_sql":
        for column in name.removeprefix("find_by_").rstrip("!").split("_and_"):
            _use_column(call, table, column, "reads", links)
    elif relations or name in query_methods.BUILDS:
        _link_attributes(call, model, relations[-1] if relations else "writes", links)


def _link_joins(
    call: RubyInvocation, model: str, named: list[Expression], links: Links, depth: int = 0
) -> None:
    lookup = call.code.lookup
    for one in [item for each in named for item in each.as_list()] if depth < _MAX_NESTING else ():
        for name in one.texts() if is_symbol(one) else one.keys():
            _use_association(call, call.source, model, name, links)
            macro = models.association(lookup, model, name)
            if macro and one.keys() and (inner := models.associated_model(lookup, macro)):
                _link_joins(call, inner, [one.entry(name)], links, depth + 1)


def _link_record(call: RubyInvocation, model: str, links: Links) -> None:
    name, table = call.name, models.table_of(call.code.lookup, model)
    if not table:
        return
    if name in query_methods.RECORD_WRITES:
        tables.link_query(links, call.source, "writes", table, (), call.line)
        _link_attributes(call, model, "writes", links)
        # The class leads on to the callbacks and validations.
        if symbol := call.code.symbol_of(model, call.path):
            for target in [one for one in symbol.targets if one.id != call.source]:
                links.add(call.source, target, "references", call.line, inferred=True)
    elif name in query_methods.RECORD_READS:
        tables.link_query(links, call.source, "reads", table, (), call.line)
    elif (attribute := _ATTRIBUTE.fullmatch(name)) and (name.endswith("=") or not call.count):
        plain = name.rstrip("=?")
        is_column = has_column(call.code.lookup, table, plain)
        if is_column or name not in query_methods.OF_EVERY_RECORD:
            relation: Relation = "writes" if name.endswith("=") else "reads"
            _use_column(call, table, plain if is_column else attribute[1], relation, links)


def _named_attributes(call: RubyInvocation) -> Iterator[str]:
    if call.name not in query_methods.TAKE_NO_COLUMNS:
        for one in (*call.arguments(), call.options):
            yield from (key for key in one.keys() if key.isidentifier())  # noqa: SIM118
    if call.name in query_methods.TAKE_COLUMNS:
        is_pair = call.name in ("update_attribute", "update_column")
        named = call.arguments()[:1] if is_pair else call.arguments()
        yield from (text for one in named if is_symbol(one) and (text := one.text()))


def _link_attributes(call: RubyInvocation, model: str, relation: Relation, links: Links) -> None:
    """Links the attributes that a call names. Each is a column, or else a method such as an association."""
    lookup, table = call.code.lookup, models.table_of(call.code.lookup, model)
    for name in _named_attributes(call) if table else ():
        methods = call.code.methods_of(Value(model), name + "=" * (relation == "writes"), call.path)
        for method in methods if not has_column(lookup, table, name) else ():
            links.add(call.source, method.targets[0], "references", call.line, inferred=True)
        if not methods or has_column(lookup, table, name):
            _use_column(call, table, name, relation, links)


def _use_column(call: RubyInvocation, table: str, column: str, relation: Relation, links: Links) -> None:
    if table:
        column = column.lower()
        targets = [ids.table(table, column)] if has_column(call.code.lookup, table, column) else []
        doubt = "a migration runs against an earlier schema" * bool(_MIGRATION.search(call.path))
        links.use(call.source, "column", f"{table}.{column}", call.line, targets, relation, True, doubt)
        links.tables += [TableUse(table, column, call.line) for _ in targets]
