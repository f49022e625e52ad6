"""Tells that a parameter with no annotation is a session, from what its function hands to it.

The evidence is a model or a statement as the argument: `db.query(User)`, `db.execute(select(...))`, or
`db.add(User())` along with `db.commit()`.
"""

from functools import lru_cache

from graphify.frameworks.sqlalchemy.api import label_of
from graphify.frameworks.sqlalchemy.models import is_model
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.values import Class, External
from graphify.languages.python.terms import (
    Argument,
    Assigned,
    Attribute,
    Call,
    Declared,
    Defined,
    Either,
    Grown,
    Imported,
    Name,
    Starred,
    Term,
)
from graphify.model.code import Symbol

_RUNNING = ("execute", "scalar", "scalars", "exec")
_KEEPING = ("add", "delete", "merge")
_SAVING = ("commit", "flush")
_METHODS = frozenset(("query", *_RUNNING, *_KEEPING, *_SAVING))
_STATEMENTS = ("select", "insert", "update", "delete", "text")
_NAMES = (Assigned, Defined, Imported, Name, Starred)
_MAX_CHAIN = 40


def session_calls(frame: BodyFrame, parameter: Argument) -> list[Call]:
    """Returns the calls of a session's methods on a parameter, if they show it to be a session."""
    calls = _calls_on_parameters(frame).get((parameter.function, parameter.name), [])
    saves = any(name in _SAVING for name, _ in calls)
    for name, call in calls:
        if call.positional and (name not in _KEEPING or saves):
            for root in frame.values(_root(frame, call.positional[0])):
                is_statement = type(root) is External and label_of(root.name) in _STATEMENTS
                is_mapped = type(root) is Class and is_model(
                    frame.lookup, Symbol("class", root.path, root.name)
                )
                if is_statement if name in _RUNNING else is_mapped:
                    return [call for _, call in calls]
    return []


# This reads nothing but the file's own body, so keeping it hides no look-up.
@lru_cache(maxsize=1)
def _calls_on_parameters(frame: BodyFrame) -> dict[tuple[str, str], list[tuple[str, Call]]]:
    slots, found = frame.body.slots, dict[tuple[str, str], list[tuple[str, Call]]]()
    for site in frame.body.sites:
        call = slots[site.slot] if site.name in _METHODS else None
        if type(call) is Call and type(call.callee) is Attribute and type(call.callee.owner) is int:
            owner = slots[call.callee.owner]
            # After `db.add(user)`, the extractor takes `db` for a collection that has grown.
            while type(owner) is Grown and type(owner.container) is int:
                owner = slots[owner.container]
            owner = owner.options[0] if type(owner) is Either else owner
            if type(owner) is Argument:
                found.setdefault((owner.function, owner.name), []).append((site.name, call))
    return found


def _root(frame: BodyFrame, term: Term) -> Term:
    """Returns `User` for `User(...)`, `User.id` or a parameter of that type, and `select` for a statement.

    It gives no local variable, whose value may rest on the parameter that is being asked about.
    """
    named = None
    for _ in range(_MAX_CHAIN):
        if type(term) is int:
            named, term = None, frame.body.slots[term]
        elif type(term) is Call:
            named, term = None, term.callee
        elif type(term) is Declared:
            term = term.annotation
        elif type(term) is Attribute:
            named, term = named or term, term.owner
        else:
            break
    if type(term) not in _NAMES or getattr(term, "local", None) is not None:
        return None
    return Either((term, named))
