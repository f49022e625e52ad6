"""Scores Go calls against go/types: `python -m tests.bench.accuracy_go REPO`. Needs Go 1.23 or later.

Each package is checked with its tests, once for each operating system, and a site's answers are pooled.
Functions and methods count towards recall. A call of a field or variable can only confirm an edge to it.
"""

import json
import subprocess
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import graphify
from graphify.model.ids import symbol_id
from tests.bench import accuracy


def ask_go(root, systems):
    oracle = Path(__file__).resolve().with_name("go_calls.go")
    with TemporaryDirectory() as folder:
        program = Path(folder) / "calls"
        subprocess.run(["go", "build", "-o", program, oracle], cwd=folder, check=True)
        done = subprocess.run([program, *systems], cwd=root, check=True, stdout=subprocess.PIPE)
    return map(json.loads, done.stdout.splitlines())


def sites(root, systems):
    nodes = {
        (data["source_file"], data["source_location"], data["label"]): node
        for node, data in graphify.load(root).nodes(data=True)
    }
    answers = defaultdict(dict)
    for site, name, kind, target in ask_go(root, systems):
        # A declaration that we have no node for still counts, as a miss.
        node = target and nodes.get((target[0], f"L{target[1]}", name), symbol_id(target[0], f"{name}@"))
        answers[*site, name][node] = kind
    for (path, line, column, name), targets in answers.items():
        known = {node: kind for node, kind in targets.items() if kind != "unknown"}
        expected = frozenset(node for node, kind in known.items() if node and kind != "value")
        confirmed, kind = frozenset(filter(None, known)), min(known.values(), default="unknown")
        yield accuracy.Site(path, line, column, name, kind, bool(known), expected, confirmed, None in known)


def main():
    parser = accuracy.argument_parser(__doc__)
    parser.add_argument("--systems", nargs="+", default=["linux", "darwin", "windows"], metavar="GOOS")
    arguments = parser.parse_args()
    root = arguments.repository.resolve()
    graph = accuracy.build(root)
    listed = accuracy.remembered(arguments.cache, lambda: sites(root, arguments.systems))
    accuracy.report(accuracy.score(listed, graph), arguments.examples)


if __name__ == "__main__":
    main()
