"""The sessions and clients of requests and httpx."""

from collections.abc import Mapping
from typing import ClassVar

from graphify.languages.python.resolution.outside import Types
from graphify.languages.python.resolution.values import ExternalInstance, Values
from graphify.languages.python.terms import Action
from graphify.model.lookup import Lookup

CLIENTS = ("Session", "Client", "AsyncClient")


class _ClientTypes(Types):
    returns: ClassVar[Mapping[str, str]] = {"session": "requests.Session"}

    def step(self, lookup: Lookup, operand: ExternalInstance, action: Action) -> Values:
        return (operand,) if action.endswith("enter") and operand.name.rpartition(".")[2] in CLIENTS else ()


TYPES = _ClientTypes()
