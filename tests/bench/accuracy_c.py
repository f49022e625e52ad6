"""Scores C and C++ calls against clang: `python -m tests.bench.accuracy_c REPO [--build FOLDER]`.

The folder holds the build's `compile_commands.json`. The sites are the calls of functions, methods,
constructors and macros that this build compiles, and whose name is written at the site. So operators,
implicit calls and what macros expand to are left out. A call of a constructor confirms its class too.

Clang sees one platform. Two scores are given: one in which every edge into a file that the build leaves out
is wrong, and one in which such an edge is not judged if another edge of the same site stays inside the build.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from graphify.model.ids import path_of
from tests.bench import accuracy, oracles


def ask_clang(root, arguments):
    oracle = oracles.source("clang_calls.py")
    return json.loads(oracles.output(arguments.python, oracle, root, (arguments.build or root).resolve()))


def sites(root, rows):
    definitions = oracles.definitions(root)

    def node_at(path, line, name):
        """Variants of a definition are one node, which has the line of the first."""
        before = [each for each in definitions[path, name] if each.line <= line and each.kind != "class"]
        return oracles.last_or_miss(before, path, name, line)

    classes = defaultdict(set)
    for (_, label), nodes in definitions.items():
        classes[label].update(each.id for each in nodes if each.kind == "class")
    for path, line, column, kind, name, places in rows:
        expected = frozenset(node_at(*place, name) for place in places)
        made = frozenset(classes[name] if kind == "constructor" else ())
        yield accuracy.Site(path, line, column, name, kind, True, expected, made, not places)


def within(graph, files):
    calls = {
        site: frozenset(each for each in targets if path_of(each) in files) or targets
        for site, targets in graph.calls.items()
    }
    return graph._replace(calls=calls)


def main():
    parser = accuracy.argument_parser(__doc__)
    parser.add_argument("--build", type=Path, help="the folder of compile_commands.json, if not REPO")
    parser.add_argument("--python", default=sys.executable, help="a Python that has clang's bindings")
    arguments = parser.parse_args()
    root = arguments.repository.resolve()
    graph = accuracy.build(root)
    answer = oracles.cached(arguments.cache, lambda: ask_clang(root, arguments))
    listed = list(sites(root, answer["sites"]))
    print("Where definitions for other platforms are not judged:")
    accuracy.judge(listed, within(graph, set(answer["files"])), arguments)
    print("\nWhere they are wrong:")
    accuracy.report(accuracy.score(listed, graph), 0)


if __name__ == "__main__":
    main()
