"""What the names in recorded C# code mean, for frameworks."""

import re

from graphify.toolkit.typed.code import TypedCode
from graphify.toolkit.typed.types import Place

from .evaluator import CSharpEvaluator
from .names import foreign_namespaces
from .records import LANGUAGE
from .rules import CSharp

_ARITY = re.compile(r"\$\d+")


class CSharpCode(TypedCode):
    language = LANGUAGE
    evaluator_type = CSharpEvaluator

    def rules(self, path: str) -> CSharp:
        return CSharp(self.lookup)

    def outside_names(self, place: Place, name: str, is_member: bool) -> list[str]:
        """Returns a name in each outside namespace that is open, where it has none of its own."""
        name = _ARITY.sub("", name)
        is_bare = name.count(".") == is_member
        namespaces = foreign_namespaces(self.rules(place.path), place) if is_bare else []
        return [f"{namespace}.{name}" for namespace in namespaces] or [name]
