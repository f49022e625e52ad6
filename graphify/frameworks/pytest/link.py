"""Links tests and fixtures to the fixtures that they ask for, and tests to those that they get unasked."""

from collections.abc import Iterable
from functools import cache

from msgspec.msgpack import Decoder

from graphify.frameworks.pytest import automatic, fixtures, records
from graphify.frameworks.pytest.records import Asker, Body
from graphify.languages.python.resolution.outside import Provider
from graphify.languages.python.resolution.targets import target
from graphify.model import ids
from graphify.model.links import Links
from graphify.model.lookup import Lookup

_BODY = Decoder(Body)


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    def refer(source: str, line: int, found: Iterable[Provider | None]) -> None:
        for end in filter(None, [target(one.function) for one in found if one]):
            links.add(ids.symbol_id(path, source), end, "references", line, inferred=True)

    @cache
    def unasked(owner: str) -> list[Provider | None]:
        """Returns the fixtures that each test of a class gets, or else each test outside classes."""
        parts = owner.split(".") if owner else []
        asker = Asker("", tuple([".".join(parts[:count]) for count in range(len(parts), 0, -1)]))
        return [fixtures.find(lookup, path, asker, name) for name in automatic.names(lookup, path, asker)]

    decoded = _BODY.decode(body)
    for request in decoded.requests:
        refer(request.asker.name, request.line, [fixtures.find(lookup, path, request.asker, request.fixture)])
    if decoded.tests and fixtures.is_among_tests(path) and lookup.is_declared(records.HAS_AUTOMATIC):
        for test, line in decoded.tests.items():
            refer(test, line, unasked(test.rpartition(".")[0]))
