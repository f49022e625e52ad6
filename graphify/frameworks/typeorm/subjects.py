"""Tells which entity a repository, an entity manager or an active record is asked about."""

from typing import NamedTuple

from graphify.frameworks.typeorm.entities import entity_named, model_of
from graphify.model.code import Code, Expression, Invocation
from graphify.model.declarations import DeclaredType
from graphify.toolkit.orm.object_queries import Model
from graphify.toolkit.web.script_servers.routers import is_from

_REPOSITORIES = ("Repository", "TreeRepository", "MongoRepository")
BUILDERS = ("SelectQueryBuilder", "QueryBuilder")
_MANAGERS = ("EntityManager", "DataSource", "Connection")
_MAX_DEPTH = 4


class Subject(NamedTuple):
    model: Model
    # The position of the first argument that does not name the entity.
    start: int = 0


def subject_of(code: Code, call: Invocation) -> Subject | None:
    """Returns the entity of a call such as `users.find()`, `User.find()` or `manager.find(User)`."""
    if call.project_callees():
        return None
    receiver, first = call.receiver(), call.argument(0)
    if model := _of_repository(code, receiver, 0) or _of_record(code, receiver):
        return Subject(model)
    if model := named_by(code, first):
        return Subject(model, 1)
    model = instance_in(code, first) if _is_manager(code, receiver) else None
    return Subject(model) if model else None


def named_by(code: Code, value: Expression) -> Model | None:
    return next(filter(None, (model_of(code.lookup, one) for one in value.symbols())), None)


def instance_in(code: Code, value: Expression) -> Model | None:
    """Returns the entity that a value is an instance of, or a list of."""
    for one in value.items()[:1] or [value]:
        for declared in code.declarations.types(one):
            if model := _model(code, declared) or _model(code, declared.argument(0)):
                return model
        for call in one.invocations():
            if call.name == "create" or call.name.startswith("find"):
                given = _of_repository(code, call.receiver(), 0) or named_by(code, call.argument(0))
                if given := given or named_by(code, call.receiver()):
                    return given
    return None


def typed_as(code: Code, value: Expression, names: tuple[str, ...]) -> Model | None:
    """Returns `User`, for a value whose type is or extends one such as `Repository<User>`."""
    for declared in code.declarations.types(value):
        for one in (declared, *code.declarations.bases(declared)):
            if _is_among(one, names) and (model := _model(code, one.argument(0))):
                return model
    return None


def _is_among(declared: DeclaredType, names: tuple[str, ...]) -> bool:
    return any(is_from(one, "typeorm") and one.label in names for one in declared.symbols)


def _model(code: Code, declared: DeclaredType) -> Model | None:
    return model_of(code.lookup, declared.project_class) if declared.project_class else None


def _of_repository(code: Code, value: Expression, depth: int) -> Model | None:
    for call in value.invocations() if depth < _MAX_DEPTH else ():
        first = call.argument(0)
        if call.name in ("getRepository", "getTreeRepository", "getMongoRepository"):
            named = entity_named(code.lookup, first.text() or "")
            return model_of(code.lookup, named) if named else named_by(code, first)
        if call.name in ("extend", "withRepository"):
            return _of_repository(code, call.receiver() if call.name == "extend" else first, depth + 1)
    return typed_as(code, value, _REPOSITORIES)


def _of_record(code: Code, value: Expression) -> Model | None:
    model = named_by(code, value) or (None if value.items() else instance_in(code, value))
    return model if model and code.extends(model.symbol, "typeorm", "BaseEntity") else None


def _is_manager(code: Code, value: Expression) -> bool:
    if any(_is_among(one, _MANAGERS) for one in code.declarations.types(value)):
        return True
    names = [*value.parameters(), *[name for _, name in value.selections()]]
    return any(name.lower().endswith("manager") for name in names)
