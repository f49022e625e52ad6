"""What Flask's functions return."""

from collections.abc import Mapping
from typing import ClassVar

from graphify.languages.python.resolution.outside import Types
from graphify.languages.python.resolution.values import ExternalInstance, Values
from graphify.languages.python.terms import Action
from graphify.model.lookup import Lookup


class _FlaskTypes(Types):
    returns: ClassVar[Mapping[str, str]] = {
        "Flask.test_client": "flask.testing.FlaskClient",
        "Flask.test_cli_runner": "flask.testing.FlaskCliRunner",
        "Api.namespace": "flask_restx.Namespace",
    }

    def step(self, lookup: Lookup, operand: ExternalInstance, action: Action) -> Values:
        return (operand,) if action == "enter" and operand.name.endswith(".FlaskClient") else ()


TYPES = _FlaskTypes()
