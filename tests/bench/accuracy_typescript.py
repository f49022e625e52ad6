"""Compares the calls in a repository's JavaScript and TypeScript with the TypeScript compiler's checker.

python -m tests.bench.accuracy_typescript REPOSITORY
"""

import json
import subprocess
from collections import defaultdict
from pathlib import Path

import graphify
from graphify.model.ids import symbol_id
from tests.bench import accuracy

TYPESCRIPT = "typescript@5.9.3"
INSTALLED = Path(__file__).parents[2] / ".bench" / "typescript"
ORACLE = Path(__file__).with_name("typescript_oracle.cjs")


def compiler():
    folder = INSTALLED / "node_modules" / "typescript"
    if not folder.exists():
        INSTALLED.mkdir(parents=True, exist_ok=True)
        options = ["--no-save", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run(["npm", "install", *options, "--prefix", INSTALLED, TYPESCRIPT], check=True)
    return folder


def visible_files(root):
    listed = subprocess.run(["git", "ls-files", "-zco", "--exclude-standard"], cwd=root, capture_output=True)
    if listed.returncode == 0:
        names = listed.stdout.decode(errors="replace").split("\0")
    else:
        names = [str(path.relative_to(root)) for path in root.rglob("*") if "node_modules" not in path.parts]
    return sorted(name for name in names if (root / name).is_file() and not (root / name).is_symlink())


def ask_oracle(root, cache):
    """The oracle's own rows are what is kept, since the ids in a site depend on the graph."""
    if cache and cache.exists():
        output = cache.read_text()
    else:
        command = ["node", "--max-old-space-size=4096", ORACLE, compiler(), root]
        files = json.dumps(visible_files(root))
        output = subprocess.run(command, input=files, stdout=subprocess.PIPE, text=True, check=True).stdout
        if cache:
            cache.write_text(output)
    return [json.loads(line) for line in output.split("\n") if line]


class Nodes:
    """Finds the node for a declaration: the smallest one of that name around its line."""

    def __init__(self, root):
        self._spans = defaultdict(list)
        for node_id, node in graphify.load(root).nodes(data=True):
            if node["source_location"] and "::" in node_id:
                start, end = int(node["source_location"][1:]), node["end_line"]
                self._spans[node["source_file"], node["label"]].append((end - start, start, end, node_id))

    def ids(self, declarations, *natures):
        found = set()
        for each in declarations:
            if each["nature"] in natures:
                spans = self._spans[each["path"], each["name"]]
                around = sorted(span for span in spans if span[1] <= each["line"] <= span[2])
                # A declaration that the graph lacks still counts, as a miss.
                lacking = symbol_id(each["path"], f"{each['name']}@{each['line']}")
                found |= {span[3] for span in around if span[:3] == around[0][:3]} or {lacking}
        return frozenset(found)


def sites(rows, nodes, with_values):
    for row in rows:
        declarations = row["declarations"]
        is_counted = with_values or any(each["nature"] == "function" for each in declarations)
        yield accuracy.Site(
            *(row[field] for field in ("path", "line", "column", "text", "kind", "answered")),
            expected=nodes.ids(declarations, "function", "value") if is_counted else frozenset(),
            confirmed=nodes.ids(declarations, "value", "other"),
            outside=any(each["nature"] == "outside" for each in declarations),
        )


def main():
    parser = accuracy.argument_parser(__doc__)
    parser.add_argument(
        "--values",
        action="store_true",
        help="also count calls of members and top-level variables that are not written as functions",
    )
    arguments = parser.parse_args()
    root = arguments.repository.resolve()
    graph = accuracy.build(root)
    found = sites(ask_oracle(root, arguments.cache), Nodes(root), arguments.values)
    accuracy.judge(found, graph, arguments)


if __name__ == "__main__":
    main()
