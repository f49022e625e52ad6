"""Scores Ruby's calls against a trace of a real test run.

    TRACE_ROOT=REPO TRACE_FILE=FILE ruby -r ./tests/bench/ruby_trace.rb ...   # the repository's tests
    python -m tests.bench.accuracy_ruby REPO FILE

With no FILE, it traces the repository's `main.rb`.

A trace has lines and no columns, so a site is a name that is written on a line, and that the line was seen to
call. Sites that never ran are not judged. Operators, indexing and `super` count; calls that are not written,
such as those of `to_s` in a string, do not. `new` stands for the `initialize` that it runs.

- An edge is right if the site ran its target, or ran a method that overrides the target, going by Ruby's own
  `super_method`. Any other edge at a site that ran is wrong, even if another input would have reached it.
- A site is found only if we link to a method that it ran. A method that the repository makes as it runs
  counts too, although it has no node.
- A call of an alias is right if it ends at an alias of the same two names.
- An edge to a class, which `new` has beside that to `initialize`, is not judged.
"""

import json
import os
import subprocess
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import tree_sitter
import tree_sitter_ruby

import graphify
from graphify.languages.ruby.constants import is_test_code
from graphify.store.database import Store
from tests.bench import accuracy

_PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_ruby.language()))


def _written(source):
    """Yields each token that may be a call, as its line, its name, its name in a trace, and its column."""
    pending = [(_PARSER.parse(source).root_node, "")]
    while pending:
        node, method = pending.pop()
        parent, text = node.parent, node.text.decode(errors="replace") if not node.child_count else ""
        if node.type in ("method", "singleton_method"):
            method = node.child_by_field_name("name").text.decode()
        pending += [(child, method) for child in node.children]
        if not text or parent is None:
            continue
        names = []
        if node.type in ("identifier", "constant", "simple_symbol") or parent.type == "binary":
            names = [text.lstrip(":")]
        elif parent.type == "element_reference" and text == "[":
            names = ["[]"]
        holder = parent.parent
        if holder and holder.type.endswith("assignment") and holder.child(0) == parent:
            names += [f"{name}=" for name in names]
        if node.type == "super":
            yield node.start_point[0] + 1, "super", method, node.start_point[1]
        for name in names:
            yield node.start_point[0] + 1, name, "initialize" if name == "new" else name, node.start_point[1]
            if name == "new":
                yield node.start_point[0] + 1, name, name, node.start_point[1]


def _sites(root, trace, nodes):
    methods, aliases = defaultdict(list), defaultdict(set)
    for id, node in nodes.items():
        if node["kind"] in ("method", "function"):
            lines = range(int(node["source_location"].lstrip("L")), node["end_line"] + 1)
            methods[node["source_file"], node["label"]].append((id, lines))
            aliases[node.get("signature", "").partition("alias ")[2]].add(id)

    def node_at(place, name):
        own = (id for id, lines in methods[place[0], name] if place[1] in lines)
        return next(own, f"{place[0]}::{name} at {place[1]}")

    ran = defaultdict(lambda: defaultdict(list))
    for path, line, name, original, callee, chain in map(json.loads, trace.read_text().splitlines()):
        # A trace does not tell where an alias is written, only the two names.
        callees = aliases.get(f"{name} {original}") or ({node_at(callee, name)} if callee else set())
        ran[path][line, name].append((callees, {node_at(each, name) for each in chain}))
    for path, calls in sorted(ran.items()):
        source = (root / path).read_bytes() if path in nodes else b""
        seen = defaultdict(list)
        for line, name, traced in sorted({token[:3] for token in _written(source)}):
            seen[line, name] += calls.get((line, traced), ())
        for (line, name), rows in seen.items():
            if rows:
                text = source.split(b"\n")[line - 1].decode(errors="replace").strip()
                expected = frozenset(id for callees, _ in rows for id in callees)
                confirmed = frozenset(id for _, chain in rows for id in chain)
                outside = not all(callees for callees, _ in rows)
                yield accuracy.Site(path, line, name, text[:100], name, True, expected, confirmed, outside)


def _with_columns(root, sites, nodes):
    """Yields the sites whose name is written once on their line, at its column, as a fixture records them."""
    columns = defaultdict(set)
    for path in {site.path for site in sites}:
        for line, name, _, column in _written((root / path).read_bytes()):
            columns[path, line, name].add(column)
    classes = {id: node["label"] for id, node in nodes.items() if node["kind"] == "class"}
    for site in sites:
        if len(found := columns[site.path, site.line, site.column]) == 1:
            made = {
                id for id, label in classes.items() if site.column == "new" and f"{label}.new" in site.text
            }
            yield site._replace(column=min(found), confirmed=site.confirmed | made)


def _trace_main(root, folder):
    trace = Path(folder, "trace")
    environment = os.environ | {"TRACE_ROOT": str(root), "TRACE_FILE": str(trace)}
    tracer = Path(__file__).with_name("ruby_trace.rb")
    subprocess.run(["ruby", "-r", tracer, "main.rb"], cwd=root, env=environment, check=True)
    return trace


def main():
    parser = accuracy.argument_parser(__doc__.partition("\n")[0])
    parser.add_argument("trace", type=Path, nargs="?")
    options = parser.parse_args()
    root = options.repository.resolve()
    graphify.update(root)
    nodes = dict(graphify.load(root).nodes(data=True))
    calls = defaultdict(frozenset)
    with Store.read(root / ".graphify") as store:
        for path in store.files():
            for site in store.call_sites(path):
                # A site's name takes the place of its column.
                calls[path, site.line, site.name] |= {
                    id for id in site.targets if nodes[id]["kind"] != "class"
                }
    graph = accuracy.Graph(calls, {id: node["kind"] for id, node in nodes.items()})
    with TemporaryDirectory() as folder:
        sites = list(_sites(root, options.trace or _trace_main(root, folder), nodes))
    if options.sites:
        accuracy.write_sites(options.sites, list(_with_columns(root, sites, nodes)))
    accuracy.report(accuracy.score(sites, graph), options.examples)
    product = accuracy.score([site for site in sites if not is_test_code(site.path)], graph)
    print(f"Outside tests: precision {product.precision}, cross-file recall {product.cross_file_recall}")


if __name__ == "__main__":
    main()
