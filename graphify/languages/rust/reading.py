"""What the names in recorded Rust code mean, for frameworks."""

from graphify.toolkit.typed.code import TypedCode

from .rules import RustRules


class RustCode(TypedCode):
    language = "rust"

    def rules(self, path: str) -> RustRules:
        return RustRules(self.lookup)
