"""Scores C and C++ calls against clang: `python -m tests.bench.accuracy_c REPO --build FOLDER`.

The folder holds the build's `compile_commands.json`. The sites are the calls of functions, methods,
constructors and macros that this build compiles, and whose name is written at the site. So operators,
implicit calls and what macros expand to are left out. A call of a constructor confirms its class too.

Clang sees one platform. Two scores are given: one in which every edge into a file that the build leaves out
is wrong, and one in which such an edge is not judged if another edge of the same site stays inside the build.
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import graphify
from graphify.model.ids import path_of, symbol_id
from tests.bench import accuracy


def ask_clang(root, arguments):
    if arguments.cache and arguments.cache.exists():
        return json.loads(arguments.cache.read_text())
    oracle = Path(__file__).resolve().with_name("clang_calls.py")
    command = [arguments.python, str(oracle), str(root), str(arguments.build.resolve())]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    if arguments.cache:
        arguments.cache.write_text(output)
    return json.loads(output)


def sites(root, rows):
    definitions = defaultdict(list)
    for node, data in graphify.load(root).nodes(data=True):
        if data["source_location"]:
            line = int(data["source_location"][1:])
            definitions[data["source_file"], data["label"]].append((line, data["kind"] == "class", node))

    def node_at(path, line, name):
        """Variants of a definition are one node, which has the line of the first."""
        before = [each for each in definitions[path, name] if each[0] <= line and not each[1]]
        # A definition that we have no node for still counts, as a miss.
        return max(before)[2] if before else symbol_id(path, f"{name}@{line}")

    classes = defaultdict(set)
    for (_, label), nodes in definitions.items():
        classes[label].update(node for _, is_class, node in nodes if is_class)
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
    parser.add_argument("--build", type=Path, required=True, help="the folder of compile_commands.json")
    parser.add_argument("--python", default=sys.executable, help="a Python that has clang's bindings")
    arguments = parser.parse_args()
    root = arguments.repository.resolve()
    graph = accuracy.build(root)
    answer = ask_clang(root, arguments)
    listed = list(sites(root, answer["sites"]))
    print("Where definitions for other platforms are not judged:")
    accuracy.report(accuracy.score(listed, within(graph, set(answer["files"]))), arguments.examples)
    print("\nWhere they are wrong:")
    accuracy.report(accuracy.score(listed, graph), 0)


if __name__ == "__main__":
    main()
