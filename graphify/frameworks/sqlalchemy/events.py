"""The functions that SQLAlchemy calls by itself: listeners, validators and the parts of a declaration."""

from collections.abc import Sequence

from graphify.frameworks.sqlalchemy.api import is_call_of
from graphify.frameworks.sqlalchemy.class_bodies import owner_of
from graphify.frameworks.sqlalchemy.field_names import link_field
from graphify.frameworks.sqlalchemy.models import is_model
from graphify.model.code import Invocation, SourceFile, Symbol
from graphify.model.ids import Target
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
            elif call.name == "listens_for":
                _link_trigger(file, call.argument(0, "target").symbols(), call.source, call.line, links)
    for call in file.invocations("listen"):
        for listener in call.argument(2, "fn").symbols() if is_call_of(call, "listen") else ():
            if listener.kind == "function":
                (target,) = listener.targets
                _link_trigger(file, call.argument(0, "target").symbols(), target.id, call.line, links)
                if listener.path == file.path:
                    links.entry_point(target.id, _ROLES["listens_for"])


def _link_validator(file: SourceFile, call: Invocation, links: Links) -> None:
    """Links a validator and the fields that it checks."""
    model = owner_of(Symbol("function", file.path, call.holder))
    doubt = "" if is_model(file.lookup, model) else "a subclass may supply it"
    for name in [text for argument in call.arguments() if model.name and (text := argument.text())]:
        field = link_field(file.lookup, links, call.source, model, name, call.line, doubt)
        _link_trigger(file, [field.symbol] if field else (), call.source, call.line, links)


def _link_trigger(
    file: SourceFile, watched: Sequence[Symbol], listener: str, line: int, links: Links
) -> None:
    """Makes a watched model or field of this file call its listener. Making a model sets its fields too."""
    for one in [one for one in watched[:1] if one.path == file.path]:
        owners = [owner_of(one)] if one.kind == "variable" and "." in one.name else []
        for source in [target for symbol in (one, *owners) for target in symbol.targets]:
            links.add(source.id, Target(listener), "calls", line, inferred=True)
