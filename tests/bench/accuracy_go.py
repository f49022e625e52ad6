"""Scores Go calls against go/types: `python -m tests.bench.accuracy_go REPO`. Needs Go 1.23 or later.

Each package is checked with its tests, once for each operating system, and a site's answers are pooled.
Functions and methods count towards recall. A call of a field or variable can only confirm an edge to it.
"""

import json
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench import accuracy, oracles


def ask_go(root, systems):
    oracle = oracles.source("go_calls.go")
    with TemporaryDirectory() as folder:
        program = Path(folder) / "calls"
        oracles.output("go", "build", "-o", program, oracle, cwd=folder)
        return map(json.loads, oracles.output(program, *systems, cwd=root).splitlines())


def sites(root, systems):
    definitions = oracles.definitions(root)

    def node_at(name, path, line):
        return oracles.last_or_miss(
            [each for each in definitions[path, name] if each.line == line], path, name, line
        )

    answers = defaultdict(dict)
    for site, name, kind, target in ask_go(root, systems):
        answers[*site, name][target and node_at(name, *target[:2])] = kind
    for (path, line, column, name), targets in answers.items():
        known = {node: kind for node, kind in targets.items() if kind != "unknown"}
        expected = frozenset(node for node, kind in known.items() if node and kind != "value")
        confirmed, kind = frozenset(filter(None, known)), min(known.values(), default="unknown")
        yield accuracy.Site(path, line, column, name, kind, bool(known), expected, confirmed, None in known)


def main():
    parser = accuracy.argument_parser(__doc__)
    parser.add_argument("--systems", nargs="+", default=["linux", "darwin", "windows"], metavar="GOOS")
    arguments = parser.parse_args()
    oracles.run(arguments, lambda root: sites(root, arguments.systems))


if __name__ == "__main__":
    main()
