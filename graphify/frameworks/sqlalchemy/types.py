"""The types of SQLAlchemy's API, and of the fields of a project's models."""

from graphify.frameworks.sqlalchemy import RELATIONSHIPS, results, statements
from graphify.frameworks.sqlalchemy.api import label_of
from graphify.frameworks.sqlalchemy.models import FLASK_MODEL, GENERATED_BASE, MODEL_BASES
from graphify.frameworks.sqlalchemy.parameters import session_calls
from graphify.frameworks.sqlalchemy.relationships import Relationship, backref_of, relationship_of
from graphify.frameworks.sqlalchemy.results import CONNECTIONS, RESULTS, SESSIONS
from graphify.frameworks.sqlalchemy.statements import QUERIES, QUERY, STATEMENTS, held, kind_of
from graphify.languages.python.resolution import members, outside, types
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.combining import container, outside_instance, union
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import (
    Alias,
    Class,
    External,
    ExternalInstance,
    Instance,
    Parameter,
    Values,
    Variable,
)
from graphify.languages.python.terms import Action, Argument, Call
from graphify.model.code import Symbol
from graphify.model.lookup import Lookup

_SESSION = ExternalInstance("sqlalchemy.orm.Session")
_ASYNC_SESSION = ExternalInstance("sqlalchemy.ext.asyncio.AsyncSession")
_MAPPED = ("Mapped", "WriteOnlyMapped", "DynamicMapped")
_FIELDS = (*_MAPPED, "Column", "MappedColumn", "Field", "Relationship")
_ITERABLES = (*QUERIES, *RESULTS, "Pagination")
_STARTERS = {name.lower(): f"sqlalchemy.{name}" for name in ("Select", "Insert", "Update", "Delete")}
# The class of what a function returns, and of what a method of these classes does.
_MADE = {
    "mapped_column": "sqlalchemy.orm.MappedColumn",
    "deferred": "sqlalchemy.orm.MappedColumn",
    "scoped_session": "sqlalchemy.orm.scoped_session",
    "async_scoped_session": "sqlalchemy.ext.asyncio.async_scoped_session",
    "object_session": _SESSION.name,
    "create_engine": "sqlalchemy.Engine",
    "create_async_engine": "sqlalchemy.ext.asyncio.AsyncEngine",
    **dict.fromkeys(RELATIONSHIPS, "sqlalchemy.orm.Relationship"),
}
_OPENED = {
    "sessionmaker": _SESSION,
    "async_sessionmaker": _ASYNC_SESSION,
    "scoped_session": _SESSION,
    "async_scoped_session": _ASYNC_SESSION,
    "Engine": ExternalInstance("sqlalchemy.Connection"),
    "AsyncEngine": ExternalInstance("sqlalchemy.ext.asyncio.AsyncConnection"),
}
# SQLModel's methods that return an instance of the class that they are called on.
_VALIDATING = (
    "model_validate",
    "model_validate_json",
    "model_copy",
    "from_orm",
    "parse_obj",
    "sqlmodel_update",
)


class SqlAlchemyTypes(outside.Types):
    def result(self, frame: Frame, callee: External, call: Call) -> Values:
        name, receiver = label_of(callee.name), callee.receiver
        if type(receiver) is not ExternalInstance:
            return _function_result(name, frame, call)
        kind = kind_of(receiver)
        if kind == "SQLAlchemy":
            return _function_result(name, frame, call) or results.of_session(receiver, name, frame, call)
        if kind in _OPENED and name in ("__call__", "connect", "begin"):
            return (kind.endswith("maker") and held(receiver)) or (_OPENED[kind],)
        if kind in SESSIONS or kind in CONNECTIONS:
            if name == "query_property":
                return (ExternalInstance("sqlalchemy.orm.QueryPropertyDescriptor"),)
            return results.of_session(receiver, name, frame, call)
        if kind in QUERIES and name == "select":
            rows = (container("tuple", held(receiver), (), (("0", held(receiver)),)),)
            return (outside_instance(_STARTERS[name], rows, held(receiver)),)
        if kind in QUERIES or kind in STATEMENTS:
            return statements.built(receiver, name, frame, call) or results.of_result(receiver, name)
        if kind == "Table" and name in _STARTERS:
            table = statements.entities(frame, getattr(call.callee, "owner", None))
            return (outside_instance(_STARTERS[name], (), table),)
        if kind == "registry" and name == "generate_base":
            return _function_result("declarative_base", frame, call)
        return results.of_result(receiver, name) if kind in RESULTS else ()

    def attribute(self, lookup: Lookup, owner: ExternalInstance, name: str) -> Values:
        kind = kind_of(owner)
        if kind == "SQLAlchemy" and name == "Model":
            return (Alias(held(owner)), External(FLASK_MODEL))
        if kind == "SQLAlchemy" and name in ("session", "engine"):
            return (ExternalInstance(_MADE["scoped_session" if name == "session" else "create_engine"]),)
        if kind == "Pagination" and name == "items":
            return (container("list", held(owner)),)
        if kind == "Mapped":
            # A `declared_attr` method is annotated with it, and gives what it holds.
            return union([members.attribute(lookup, one, name) for one in held(owner)])
        own = [one for one in held(owner, statements.QUERY_CLASS) if type(one) is Instance]
        return union(
            [members.attribute(lookup, one, name) for one in own if members.member(lookup, one.of, name)]
        )

    def inherited(self, lookup: Lookup, owner: Class | Instance, base: ExternalInstance, name: str) -> Values:
        kind, of = kind_of(base), owner.of if isinstance(owner, Instance) else owner
        if kind in (*SESSIONS, *QUERIES, "SQLAlchemy"):
            return outside.attribute(lookup, base, name)
        if kind not in MODEL_BASES:
            return ()
        if name == "query":
            return _query_of(lookup, of)
        if name == "__table__":
            return (outside_instance(statements.TABLE, (Instance(of),)),)
        if kind == "SQLModel" and name in _VALIDATING:
            return (container("callable", (Instance(of),)),)
        backref = None if name[:2] == "__" else backref_of(lookup, Symbol("class", of.path, of.name), name)
        return _related(backref, owner is of) if backref else ()

    def described(self, lookup: Lookup, value: ExternalInstance, variable: Variable) -> Values:
        kind, receiver = kind_of(value), variable.receiver
        if kind == "QueryPropertyDescriptor":
            of = receiver.of if type(receiver) is Instance else receiver
            return _query_of(lookup, of) if type(of) is Class else ()
        if kind not in _FIELDS:
            return ()
        is_class = type(receiver) is Class
        if found := relationship_of(lookup, Symbol("variable", variable.path, variable.name)):
            return _related(found, is_class)
        declared = held(value) if kind in _MAPPED else ()
        return (
            (outside_instance(statements.ATTRIBUTE, declared),)
            if is_class
            else declared or outside.UNKNOWN_VALUE
        )

    def parameter(self, frame: Frame, parameter: Argument) -> Values:
        if type(frame) is not BodyFrame or not (calls := session_calls(frame, parameter)):
            return ()
        passed = frame.fill_parameters(
            parameter, (Parameter(frame.path, parameter.function, parameter.name),)
        )
        is_awaited = any(call.arguments and call.arguments.awaited for call in calls)
        return passed or (_ASYNC_SESSION if is_awaited else _SESSION,)

    def step(self, lookup: Lookup, operand: ExternalInstance, action: Action) -> Values:
        kind = kind_of(operand)
        if action in ("enter", "async_enter"):
            return (operand,) if kind in SESSIONS or kind in CONNECTIONS else ()
        if kind == "Mapped":
            return Frame(lookup, "").step(action, held(operand))
        return held(operand) if kind in _ITERABLES and action != "await" else ()

    def index(self, lookup: Lookup, operand: ExternalInstance, is_slice: bool) -> Values:
        if kind_of(operand) not in QUERIES:
            return ()
        return (container("list", held(operand)),) if is_slice else held(operand)


def _function_result(name: str, frame: Frame, call: Call) -> Values:
    def given(keyword: str) -> Values:
        return frame.instances(dict(call.keywords).get(keyword))

    if name in _STARTERS:
        return statements.started(_STARTERS[name], frame, call)
    if name in ("aliased", "with_polymorphic", "col"):
        return frame.argument(call, 0)
    if name == "declarative_base":
        return (Alias((*given("cls"), ExternalInstance(GENERATED_BASE))),)
    if name == "SQLAlchemy":
        return (outside_instance("flask_sqlalchemy.SQLAlchemy", given("model_class")),)
    if name in ("sessionmaker", "async_sessionmaker"):
        # Code annotates its sessions with the factory too, so it also stands for their class.
        sessions = given("class_") or (_OPENED[name],)
        return outside_instance(f"sqlalchemy.orm.{name}", sessions), Alias(sessions)
    if name == "registry":
        return (ExternalInstance("sqlalchemy.orm.registry"),)
    return (ExternalInstance(_MADE[name]),) if name in _MADE else ()


def _query_of(lookup: Lookup, model: Class) -> Values:
    """Returns `Model.query`."""
    own = Frame(lookup, model.path).read(members.member(lookup, model, "query_class"))
    return (outside_instance(QUERY, (Instance(model),), (Instance(model),), types.instances(own)),)


def _related(relationship: Relationship, is_class: bool) -> Values:
    """Returns what reading a relationship gives, on its model's class or on an instance."""
    one, holds = (Instance(Class(relationship.target.path, relationship.target.name)),), relationship.holds
    if is_class:
        return (outside_instance(statements.ATTRIBUTE, one),)
    if holds == "query":
        secondary = tuple([Variable(table.path, table.name, True) for table in relationship.secondary])
        return (outside_instance("sqlalchemy.orm.AppenderQuery", one, one, (), secondary),)
    many = (container("dict" if holds == "dict" else "list", one),)
    return one if holds == "one" else one + many if holds == "either" else many


TYPES = SqlAlchemyTypes()
