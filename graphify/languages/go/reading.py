"""What the names in recorded Go code mean, for frameworks."""

from graphify.toolkit.typed.code import TypedCode

from .rules import Go


class GoCode(TypedCode):
    language = "go"

    def rules(self, path: str) -> Go:
        return Go(self.lookup)
