"""Rules that answer only questions about types. C's resolver still derives from them."""

from collections.abc import Iterable

from graphify.model.ids import Target
from graphify.model.links import Relation

from .records import Import
from .rules import Rules
from .types import Groups, Place, Value


class Hierarchy(Rules):
    def find_name(self, place: Place, name: str) -> Value:
        raise NotImplementedError

    def find_functions(self, place: Place, name: str) -> Groups:
        raise NotImplementedError

    def import_targets(self, path: str, imported: Import) -> Iterable[tuple[Relation, Target]]:
        raise NotImplementedError
