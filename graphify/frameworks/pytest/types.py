"""The values that pytest hands to tests and fixtures."""

from msgspec.msgpack import Decoder

from graphify.frameworks.pytest import fixtures, parameters, records
from graphify.frameworks.pytest.records import Asker
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.outside import Provider, Types
from graphify.languages.python.resolution.values import External, ExternalInstance, Values
from graphify.languages.python.terms import Argument, Call, Term, Text

_ASKER = Decoder(Asker)
_FLAG = Decoder(bool)


class PytestTypes(Types):
    def provider(self, frame: Frame, parameter: Argument) -> Provider | None:
        asker = _asker(frame, parameter.function)
        if asker and parameter.name in asker.parameters:
            return fixtures.find(frame.lookup, frame.path, asker, parameter.name)
        return None

    def parameter(self, frame: Frame, parameter: Argument) -> Values:
        asker = _asker(frame, parameter.function) if parameter.name == "request" else None
        return (ExternalInstance("pytest.FixtureRequest"),) if asker and asker.asks_late else ()

    def passed(self, frame: BodyFrame, parameter: Argument) -> list[Term]:
        is_test = parameter.function.rpartition(".")[2].startswith("test")
        return parameters.written_for(frame, parameter) if is_test else []

    def result(self, frame: Frame, callee: External, call: Call) -> Values:
        if callee.name.endswith(".getfixturevalue") and call.place and call.positional:
            name, asker = call.positional[0], _asker(frame, call.place.holder)
            if type(name) is Text and asker:
                found = fixtures.find(frame.lookup, frame.path, asker, name.text)
                return frame.provided(found) if found else ()
        return ()


TYPES = PytestTypes()


def _asker(frame: Frame, function: str) -> Asker | None:
    has_any = frame.lookup.entry(frame.path, records.HAS_ASKERS, _FLAG)
    return frame.lookup.entry(frame.path, records.ASKS + function, _ASKER) if has_any else None
