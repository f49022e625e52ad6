"""What the names in recorded C and C++ code mean, for frameworks."""

from msgspec import msgpack

from graphify.toolkit.typed.code import TypedCode

from .link import CEvaluator
from .records import IS_CPP
from .rules import CppRules, CRules

_FLAG = msgpack.Decoder(bool)


class CCode(TypedCode):
    language = "c"
    evaluator_type = CEvaluator

    def rules(self, path: str) -> CppRules:
        return (CppRules if self.lookup.entry(path, IS_CPP, _FLAG) else CRules)(self.lookup, path)
