"""Tells which models a call reads or writes, also through the methods of a generic class or a mixin."""

from typing import NamedTuple

from graphify.frameworks.sqlalchemy.api import label_of
from graphify.frameworks.sqlalchemy.results import BY_KEY, SESSIONS
from graphify.frameworks.sqlalchemy.statements import (
    JOINS,
    QUERIES,
    SECONDARY,
    STATEMENTS,
    SUBJECT,
    entities,
    held,
    kind_of,
    terms_of,
)
from graphify.languages.python import records
from graphify.languages.python.resolution import entries, members
from graphify.languages.python.resolution.combining import union
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import (
    Class,
    External,
    ExternalInstance,
    Function,
    Instance,
    Value,
    Values,
)
from graphify.languages.python.terms import Attribute, Call
from graphify.model.links import Relation
from graphify.model.lookup import Lookup

_CHANGING = ("insert", "update", "delete")


class Effect(NamedTuple):
    relation: Relation
    # An instance of the model, or the variable of a `Table`.
    entity: Value


def direct_effects(frame: Frame, callee: External, call: Call) -> list[Effect]:
    """Returns what a call of one of SQLAlchemy's own functions or methods reads and writes."""
    name, receiver = label_of(callee.name), callee.receiver
    kind = kind_of(receiver)
    relation = "writes" if name in _CHANGING else "reads"
    found: Values = ()
    if kind in SESSIONS and name in ("add", "delete", "merge"):
        relation, found = "writes", frame.argument(call, 0)
    elif kind in SESSIONS and name in ("add_all", "bulk_save_objects"):
        relation, found = "writes", frame.step("iterate", frame.argument(call, 0))
    elif kind in SESSIONS and name in ("bulk_insert_mappings", "bulk_update_mappings"):
        relation, found = "writes", _named(frame, call, 1)
    elif kind in (*SESSIONS, "SQLAlchemy") and name in BY_KEY:
        found = _named(frame, call, 1)
    elif (kind in SESSIONS and name == "query") or (
        kind in ("", "SQLAlchemy") and name in ("select", *_CHANGING)
    ):
        found = _named(frame, call, None)
    elif kind == "Table" and name in ("select", *_CHANGING) and type(call.callee) is Attribute:
        found = entities(frame, call.callee.owner)
    elif kind in (*QUERIES, *STATEMENTS) and type(receiver) is ExternalInstance:
        relation = "writes" if name in ("append", "extend", "remove", "add", "add_all") else relation
        found = held(receiver, SUBJECT) if kind in QUERIES else ()
        # Adding to a relationship of many to many, or removing from it, changes only the joining table.
        if secondary := held(receiver, SECONDARY):
            found = secondary if relation == "writes" else found + secondary
        found += _named(frame, call, 1) if name in JOINS else ()
    return [Effect(relation, one) for one in found]


def _named(frame: Frame, call: Call, count: int | None) -> Values:
    return union([entities(frame, term) for term in terms_of(frame, call)[:count]])


def added_effects(lookup: Lookup, method: Function) -> list[Effect]:
    """Returns what a bound method reads and writes only because of its receiver, as `user.save()` does.

    What it does for every receiver has edges from the method itself.
    """
    found = _effects_of(lookup, method)
    if not found:
        return []
    own = Class(method.path, method.name.rpartition(".")[0])
    receiver = Instance(own) if type(method.receiver) is Instance else own
    always = _effects_of(lookup, Function(method.path, method.name, method.role, receiver))
    return [one for one in found if one not in always]


def _effects_of(lookup: Lookup, method: Function) -> tuple[Effect, ...]:
    is_kept = lookup.entry(method.path, records.METHOD_CALLS + method.name, entries.TERMS)
    return lookup.memo(_method_effects, method, fallback=()) if is_kept else ()


def _method_effects(lookup: Lookup, method: Function) -> tuple[Effect, ...]:
    owner, receiver = method.name.rpartition(".")[0], method.receiver
    assert receiver is not None
    frame, found = Frame(lookup, method.path, owner, receiver), list[Effect]()
    for call in lookup.entry(method.path, records.METHOD_CALLS + method.name, entries.TERMS) or ():
        for callee in frame.values(call.callee) if type(call) is Call else ():
            if type(callee) is Function and callee.receiver is not None:
                found += _effects_of(lookup, callee) if _class_of(callee) == _class_of(method) else ()
            elif type(callee) is External and type(call) is Call:
                for relation, entity in direct_effects(frame, callee, call):
                    solved = members.specialise(lookup, (entity,), Class(method.path, owner), receiver)
                    found += [Effect(relation, one) for one in solved]
    return tuple(dict.fromkeys(found))


def _class_of(method: Function) -> Value | None:
    return method.receiver.of if type(method.receiver) is Instance else method.receiver
