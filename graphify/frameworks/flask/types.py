"""What Flask's functions return, and what stands behind its proxies."""

import re
from collections.abc import Mapping
from typing import ClassVar

from graphify.frameworks.flask import USER_LOADERS
from graphify.languages.python.resolution import calls
from graphify.languages.python.resolution.combining import union
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.outside import UNKNOWN_VALUE, Types
from graphify.languages.python.resolution.values import External, ExternalInstance, Function, Instance, Values
from graphify.languages.python.terms import Action
from graphify.model.code import Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.web.routers import registered_by

# What the project keeps on `g` or on the application. It may be one of the project's own objects.
_KEPT_OBJECT = re.compile(
    r"flask\.(?:g|current_app(?!\.(?:blueprints|cli|config|jinja_env|json|logger|url_map)$))\.\w+"
)


class _FlaskTypes(Types):
    returns: ClassVar[Mapping[str, str]] = {
        "Flask.test_client": "flask.testing.FlaskClient",
        "Flask.test_cli_runner": "flask.testing.FlaskCliRunner",
        "Api.namespace": "flask_restx.Namespace",
    }

    def member(self, frame: Frame, owner: External, name: str) -> Values:
        """Keeps a call through a proxy from ending at an external, where nobody would look for it."""
        if owner.name.endswith(".current_user"):
            return frame.attribute(_users(frame.lookup), name) or UNKNOWN_VALUE
        return UNKNOWN_VALUE if _KEPT_OBJECT.fullmatch(owner.name) else ()

    def step(self, lookup: Lookup, operand: ExternalInstance, action: Action) -> Values:
        return (operand,) if action == "enter" and operand.name.endswith(".FlaskClient") else ()


TYPES = _FlaskTypes()


def _users(lookup: Lookup) -> Values:
    """Returns the instances that the project's user loaders give."""
    loaders = [Function(one.path, one.name, "function") for one in lookup.derived(_loaders, (), "") or ()]
    results = union([calls.implicit_result(lookup, loader) for loader in loaders])
    return tuple([one for one in results if type(one) is Instance])


@derived_table(list[Symbol])
def _loaders(lookup: Lookup) -> dict[str, list[Symbol]]:
    """Lists the functions that are registered to load a user, under an empty key."""
    registrations = [call for name in USER_LOADERS for call in lookup.code("python").invocations(name)]
    return {"": [one for call in registrations for one in registered_by(call, 0, "callback").symbols()]}
