"""The functions that SQLAlchemy calls by itself: listeners, validators and the parts of a declaration."""

from graphify.frameworks.sqlalchemy.api import is_call_of
from graphify.frameworks.sqlalchemy.class_bodies import owner_of
from graphify.frameworks.sqlalchemy.field_names import link_field
from graphify.frameworks.sqlalchemy.models import is_model
from graphify.model.code import Invocation, SourceFile, Symbol
from graphify.model.links import Links

_ROLES = {
    "listens_for": "a SQLAlchemy event listener",
    "validates": "a SQLAlchemy validator",
    "reconstructor": "called when SQLAlchemy loads its model",
    "declared_attr": "part of a SQLAlchemy model's declaration",
    "directive": "part of a SQLAlchemy model's declaration",
    "compiles": "a SQLAlchemy compiler extension",
}


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations(*_ROLES):
        if call.is_decorator and is_call_of(call, call.name):
            links.entry_point(call.source, _ROLES[call.name])
            if call.name == "validates":
                _link_validator(file, call, links)
    for call in file.invocations("listen"):
        for listener in call.argument(2, "fn").symbols() if is_call_of(call, "listen") else ():
            if listener.kind == "function" and listener.path == file.path:
                links.entry_point(listener.targets[0].id, _ROLES["listens_for"])


def _link_validator(file: SourceFile, call: Invocation, links: Links) -> None:
    """Links a validator and its fields. Assigning a field calls it, so the field is its caller."""
    validator = Symbol("function", file.path, call.holder)
    model = owner_of(validator)
    doubt = "" if is_model(file.lookup, model) else "a subclass may supply it"
    for name in [text for argument in call.arguments() if model.name and (text := argument.text())]:
        field = link_field(file.lookup, links, call.source, model, name, call.line, doubt)
        if field and field.symbol.path == file.path:
            links.add(field.symbol.targets[0].id, validator.targets[0], "calls", call.line, inferred=True)
