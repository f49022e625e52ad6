"""Compares the graph's routes with the framework's own list.

python -m tests.bench.routes REPO ENVIRONMENT --django SETTINGS [--urlconf MODULE] [--list FILE]
python -m tests.bench.routes REPO ENVIRONMENT --app MODULE:EXPRESSION [--list FILE]
python -m tests.bench.routes REPO --list FILE

ENVIRONMENT is a virtual environment of Python 3.11 or later in which the application loads. Django is loaded
with `DEBUG` off, as in its tests. A Flask or FastAPI application is named as `shop.main:app` or
`shop:create_app()`. A saved list needs no environment.

A real route is a method and a path, without the automatic HEAD and OPTIONS. "Found" is the share of the
project's real routes that one of ours matches, and "right" is the share of ours that match a real one. So a
route of ours that the application lacks under these settings is wrong.

- The paths must be equal, with `{}` for each parameter or regex group. An optional part of a regex may be
  there or not, and a wildcard outside a group may be `{}` or stay as it is written.
- The methods must be equal, where the framework knows them. `ANY` stands for all methods of a Django view.
- If the handler is the project's, our route must call it: the function, or the class or its method for that
  verb.
- Routes that the project does not declare are counted apart, and need not be found. A Django pattern is the
  project's if its code makes it, or if a router makes it for one of its viewsets. A Flask or FastAPI route is
  the project's if its handler is.
"""

import argparse
import re
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

from graphify.engine.pool import Pool
from graphify.engine.verify import fresh_store
from graphify.query.graph import Graph
from graphify.sources.root import find_root
from graphify.sources.settings import load_settings
from tests.bench.environments import recorded

_PARAMETER = {"angles": re.compile(r"<[^>]*>"), "braces": re.compile(r"\{[^}]*\}")}
_REGEX_ATOM = re.compile(r"\[(\\.|[^\]])*\]|\\.|.")
_QUANTIFIER = re.compile(r"(([?*+]|\{[\d,]+\})\??)?")


class Real(NamedTuple):
    method: str
    # The ways to write its path, the usual one first.
    paths: tuple[str, ...]
    # Empty if the handler is not the project's.
    handlers: tuple[str, ...]
    # Why it is not the project's, or None.
    apart: str | None

    def __str__(self):
        return f"{self.method} {self.paths[0]} -> {' or '.join(self.handlers) or 'outside the project'}"


class Ours(NamedTuple):
    method: str
    path: str
    handlers: frozenset[str]
    place: str

    def __str__(self):
        return f"{self.method} {self.path} -> {', '.join(sorted(self.handlers)) or 'nothing'} ({self.place})"


def regex_atoms(regex):
    """Yields each outermost group, character class or character of a regex, with its quantifier."""
    start = position = depth = 0
    while position < len(regex):
        atom = _REGEX_ATOM.match(regex, position)
        position = atom.end()
        depth += {"(": 1, ")": -1}.get(atom[0], 0)
        if not depth:
            quantifier = _QUANTIFIER.match(regex, position)
            yield regex[start:position], quantifier[0]
            start = position = quantifier.end()


def atom_spellings(atom, quantifier):
    if atom in ("^", "$", r"\A", r"\Z") or atom.startswith(("(?!", "(?=", "(?<")):
        return [""]
    if atom.startswith("("):
        ways = ["{}", *(spellings("regex", atom[3:-1]) if atom.startswith("(?:") else ())]
    elif re.match(r"\[|\\[a-zA-Z]", atom) or quantifier not in ("", "?"):
        ways = ["{}", atom + quantifier]
    else:
        ways = [atom[-1], atom[-1] + quantifier]
    return ways + [""] * (quantifier == "?")


def joined(choices):
    return tuple(dict.fromkeys(map("".join, product(*map(dict.fromkeys, choices)))))


def spellings(syntax, pattern):
    """Returns the ways to write one pattern in a route's label."""
    if syntax == "regex":
        return joined(atom_spellings(*atom) for atom in regex_atoms(pattern))
    return (_PARAMETER[syntax].sub("{}", pattern),)


def real_routes(rows):
    routes = (
        Real(
            row["method"],
            joined(spellings(*part) for part in row["parts"]),
            tuple(row["handlers"]),
            row["apart"],
        )
        for row in rows
    )
    return list(dict.fromkeys(routes))


def our_routes(graph, folder):
    for node in graph.all_nodes():
        if node.kind == "route" and Path(node.file).is_relative_to(folder):
            method, _, path = node.label.partition(" ")
            handlers = {re.sub(r"#\d+", "", edge.target) for edge in graph.outgoing(node.id, ("calls",))}
            yield Ours(method, path, frozenset(handlers), f"{node.file}:{node.line}")


def difference(ours, real, framework):
    """Says how two routes with the same path differ. None if they match."""
    if real.method not in ("ANY", ours.method) and (ours.method, framework) != ("ANY", "django"):
        return "method"
    return "handler" if real.handlers and ours.handlers.isdisjoint(real.handlers) else None


def compare(ours, real, framework):
    """Returns the real routes that are missed and ours that are wrong, each with what differs."""
    differences = defaultdict(set)
    for one, other in product(ours, real):
        if one.path in other.paths:
            found = difference(one, other, framework)
            differences[one].add(found)
            differences[other].add(found)

    def unmatched(routes):
        return [
            (min(differences[each], default="path"), each) for each in routes if None not in differences[each]
        ]

    return unmatched(each for each in real if not each.apart), unmatched(ours)


def report(ours, real, framework, show_apart):
    missed, wrong = compare(ours, real, framework)
    declared = [each for each in real if not each.apart]
    for name, total, bad in (
        ("found", len(declared), missed),
        ("paths found whole", len({each.paths for each in declared}), {each.paths for _, each in missed}),
        ("right", len(ours), wrong),
    ):
        share = f"{1 - len(bad) / total:.1%}" if total else "no routes"
        print(f"{name}: {share} ({total - len(bad)}/{total})")
    apart = defaultdict(list)
    for each in real:
        if each.apart:
            apart[each.apart].append(each)
    for reason, routes in apart.items():
        print(f"counted apart, {reason}: {len(routes)}, such as {routes[0].method} {routes[0].paths[0]}")
        for each in routes if show_apart else ():
            print(f"  {each}")
    for verdict, routes in ("missed", missed), ("wrong", wrong):
        for what, each in routes:
            print(f"{verdict} {what}: {each}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("environment", type=Path, nargs="?")
    application = parser.add_mutually_exclusive_group()
    application.add_argument("--django", metavar="SETTINGS", help="a Django project's settings module")
    application.add_argument("--app", metavar="MODULE:EXPRESSION", help="a Flask or FastAPI application")
    parser.add_argument("--urlconf", action="append", default=[], help="another root URL conf, as of a host")
    parser.add_argument("--folder", default=".", help="the application's; routes elsewhere are not scored")
    parser.add_argument("--list", type=Path, help="keeps the framework's list, and is used if it is there")
    parser.add_argument("--apart", action="store_true", help="list all the routes that are counted apart")
    arguments = parser.parse_args()
    if not (arguments.django or arguments.app or (arguments.list and arguments.list.exists())):
        parser.error("give --django, --app, or a --list that has been saved")
    repository = arguments.repository.resolve()
    wanted = ["django", arguments.django, *arguments.urlconf] if arguments.django else ["app", arguments.app]
    lister = Path(__file__).with_name("routes_lister.py")
    listed = recorded(
        repository, arguments.environment, [lister], [arguments.folder, *wanted], arguments.list
    )
    root = find_root(repository)
    with fresh_store(root, load_settings(root.path), Pool()) as store:
        ours = list(our_routes(Graph(store, root.path), listed["folder"]))
    report(ours, real_routes(listed["routes"]), listed["framework"], arguments.apart)


if __name__ == "__main__":
    main()
