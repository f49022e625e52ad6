"""Finds the service or message that a generated name comes from."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from operator import eq

from msgspec import Struct

from graphify.languages.protobuf.records import EVERY_FILE, qualified
from graphify.languages.protobuf.schemas import header_of, names_in, nearest
from graphify.model import ids
from graphify.model.lookup import Lookup, derived_table
from graphify.model.paths import closest

from .generators import GENERATORS, Role

# The key that `by_label` has if some name comes from a service.
_ANY_SERVICE = "<service>"


class Generated(Struct, array_like=True, frozen=True):
    """One name that a generator makes."""

    # The `.proto` file, its package, and the name of the service or message in it.
    path: str
    package: str
    name: str
    role: Role
    # The dotted name in the generated code, as far as the generator decides it.
    spelling: str

    @property
    def target(self) -> ids.Target:
        return ids.Target(ids.symbol_id(self.path, self.name))

    @property
    def full_name(self) -> str:
        return qualified(self.package, self.name)

    @property
    def stem(self) -> str:
        return _stem(self.path)

    def likeness(self, folders: Sequence[str]) -> int:
        """Counts how many of the last folders of generated code are those of the file or of its package."""
        own = (self.path.split("/")[:-1], self.package.split("."))
        return max(sum(takewhile(bool, map(eq, reversed(folders), reversed(one)))) for one in own)


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


@derived_table(list[Generated])
def by_label(lookup: Lookup, language: str) -> dict[str, list[Generated]]:
    """Lists the names that a language's generator makes of all the `.proto` files, by their last part."""
    table: dict[str, list[Generated]] = {}
    for path in lookup.declarers(EVERY_FILE):
        header = header_of(lookup, path)
        for name, role, spelling in GENERATORS[language](_stem(path), header, names_in(lookup, path)):
            one = Generated(path, header.package, name, role, spelling)
            table.setdefault(spelling.rpartition(".")[2], []).append(one)
            if role != "message":
                table[_ANY_SERVICE] = []
    return table


@derived_table(list[str])
def service_files(lookup: Lookup) -> dict[str, list[str]]:
    """Lists the files that declare each service, by its full name. On the wire, those are one service."""
    table: dict[str, list[str]] = {}
    for path in lookup.declarers(EVERY_FILE):
        for name in names_in(lookup, path).services:
            table.setdefault(qualified(header_of(lookup, path).package, name), []).append(path)
    return table


def labelled(lookup: Lookup, language: str, label: str) -> list[Generated]:
    return lookup.derived(by_label, (language,), label) or []


def has_services(lookup: Lookup, language: str) -> bool:
    return lookup.derived(by_label, (language,), _ANY_SERVICE) is not None


def best(
    user: str, candidates: Sequence[Generated], evidence: Callable[[Generated], int]
) -> Generated | None:
    """Returns the candidate with the most evidence, and of equal ones the nearest. 0 rules one out."""
    scores = list(map(evidence, candidates))
    most = max(scores, default=0)
    tied = {one.path: one for one, score in zip(candidates, scores, strict=True) if score == most}
    # Copies are as good as each other. Between different packages, only a nearer one is more than a guess.
    is_open = len({one.package for one in tied.values()}) > 1 and len(closest(user, list(tied))) > 1
    return tied[nearest(user, tied)] if most and not is_open else None
