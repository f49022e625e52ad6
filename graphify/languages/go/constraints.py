"""Build constraints: whether some build has two given files in it."""

import re
from itertools import product

from msgspec import msgpack

from graphify.model import paths
from graphify.model.cuts import note_cut
from graphify.model.lookup import Lookup

from .records import BUILD

_UNIX = "aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris"
_SYSTEMS = f"{_UNIX} js nacl plan9 wasip1 windows zos".split()
_MACHINES = [
    *("386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "mips64le", "mipsle"),
    *("ppc", "ppc64", "ppc64le", "riscv64", "s390x", "sparc64", "wasm"),
]
_IMPLIED = {"android": "linux", "illumos": "solaris", "ios": "darwin"}
_OPERATORS = ("(", ")", "!", "&&", "||")
_TOKEN = r"&&|\|\||[()!]|[\w.]+"
# A constraint that is larger than this is taken to hold.
_MAX_FREE_TAGS = 6
_MAX_TOKENS = 200
_TEXT = msgpack.Decoder(str)


def written_in(header: str) -> str:
    """Returns the constraint in the text above a package clause, in the form of `//go:build`."""
    if match := re.search(r"(?m)^//go:build\s(.*)", header):
        return match[1].strip()
    lines = re.findall(r"(?m)^//\s*\+build\s(.*)", header)
    return "&&".join("(" + "||".join(line.replace(",", "&&").split()) + ")" for line in lines)


def build_together(lookup: Lookup, one: str, other: str) -> bool:
    """Tells whether some build compiles both files."""
    terms = (*_terms(lookup, one), *_terms(lookup, other))
    return lookup.memo(_is_satisfiable, "&&".join(f"({term})" for term in terms), fallback=True)


def needs_tags(constraint: str) -> bool:
    """Tells whether a file with this constraint is built, on any system, only if `-tags` is given."""
    tokens = re.findall(_TOKEN, constraint)
    given = {token for token in tokens if re.fullmatch(r"cgo|gc|unix|go1\.\d+", token)}
    if not tokens or len(tokens) > _MAX_TOKENS:
        return False
    builds = product(_SYSTEMS, _MACHINES, (given, set()))
    return not any(_holds(tokens[::-1], {system, machine, *more}) for system, machine, more in builds)


def _terms(lookup: Lookup, path: str) -> list[str]:
    """Returns the constraints on a file: those in its name, as in `a_linux_arm.go`, and its written one."""
    words = paths.name(path).partition(".")[0].removesuffix("_test").split("_")[1:]
    terms = [words.pop()] if words and words[-1] in _MACHINES else []
    terms += [word for word in words[-1:] if word in _SYSTEMS]
    return [*terms, *filter(None, [lookup.entry(path, BUILD, _TEXT)])]


def _is_satisfiable(lookup: Lookup, constraint: str) -> bool:
    tokens = re.findall(_TOKEN, constraint)
    free = sorted(set(tokens).difference(_OPERATORS, _SYSTEMS, _MACHINES, ["unix"]))
    if not tokens:
        return True
    if len(free) > _MAX_FREE_TAGS or len(tokens) > _MAX_TOKENS:
        note_cut("go: size of a build constraint")
        return True
    machines = ["", *(each for each in _MACHINES if each in tokens)]
    for system, *others in product(_SYSTEMS, machines, *(("", tag) for tag in free)):
        tags = {system, _IMPLIED.get(system, ""), "unix" if system in _UNIX else "", *others}
        if _holds(tokens[::-1], tags):
            return True
    return False


def _holds(tokens: list[str], tags: set[str]) -> bool:
    """Evaluates one expression, which it takes off the end of `tokens` with its closing bracket."""
    earlier, current, negated = False, True, False
    while tokens and (token := tokens.pop()) != ")":
        if token == "||":
            earlier, current = earlier or current, True
        elif token == "!":
            negated = not negated
        elif token != "&&":
            value = _holds(tokens, tags) if token == "(" else token in tags
            current, negated = current and value != negated, False
    return earlier or current
