"""Scores the graph's PHP calls against Xdebug's trace of a real test run.

python -m tests.bench.accuracy_php REPO [--cache FILE] -- /usr/bin/phpunit [ARGUMENTS]

The tests are run, so read them first. REPO's dependencies must be installed, in a `vendor/` that git ignores.

- A site is a call with a written name, or a `new`. It is judged only if the trace has a call of that name on
  its lines. The trace has no columns, so sites of one name on one line share their answers.
- A run shows the method that ran, where the graph has the one that the receiver's type declares. So an edge
  is right if it ends at what ran, or at a declaration which that overrides or implements. PHP's reflection
  tells which those are.
- `new` is judged by its constructor. A class with none leaves nothing in the trace.
- A site at which only a mock or a library's method ran counts for precision, and not for recall.
- Calls with no name of their own are left out: `$f()`, `$a->$b()`, callbacks and magic methods.
"""

import json
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import tree_sitter
import tree_sitter_php

import graphify
from graphify.model.facts import definition_id
from graphify.store.database import Store
from tests.bench import accuracy

_PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_php.language_php()))
_SETTINGS = ("xdebug.mode=trace", "xdebug.use_compression=0", "xdebug.collect_params=0", "memory_limit=-1")
_KINDS = {
    "function_call_expression": "function",
    "member_call_expression": "method",
    "nullsafe_member_call_expression": "method",
    "scoped_call_expression": "static method",
    "object_creation_expression": "new",
}
_ANONYMOUS = re.compile(r"\{anonymous-class:(.*):(\d+)-\d+\}")


def run(repository, command):
    """Returns the functions that were called, by file and line, and what reflection says of them."""
    tracer = Path(__file__).with_name("php_tracer.php").resolve()
    options = [f"-d{one}" for one in (*_SETTINGS, f"auto_prepend_file={tracer}")]
    calls = defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"TRACED_REPOSITORY": f"{repository}/", "TRACE_FOLDER": folder}
        done = subprocess.run(
            ["php", *options, *command], cwd=repository, env=environment, capture_output=True, check=False
        )
        print(*done.stdout.decode(errors="replace").strip().splitlines()[-1:])
        with open(f"{folder}/calls.xt", errors="replace") as trace:
            for row in trace:
                if len(cells := row.split("\t", 10)) > 9 and cells[2] == "0":
                    calls[cells[8], int(cells[9])].add(cells[5])
        return calls, json.loads(Path(folder, "declarations.json").read_text())


def key_of(traced):
    owner, _, name = traced.replace("->", "::").rpartition("::")
    if anonymous := _ANONYMOUS.fullmatch(owner):
        return f"{anonymous[1]}:{anonymous[2]}::{name.lower()}"
    return traced.replace("->", "::").lower()


def written_calls(file):
    """Yields the node, the name's node and the kind of each call in a file."""
    pending = [_PARSER.parse(file.read_bytes()).root_node]
    for node in pending:
        pending += node.named_children
        if kind := _KINDS.get(node.type):
            name = node.child_by_field_name("name") or node.named_children[0]
            name = name.named_children[-1] if name.type in ("qualified_name", "relative_name") else name
            if name.type == "name" or kind == "new":
                yield node, name, kind


def sites_of(repository, command):
    calls, reflected = run(repository, command)
    graphify.update(repository)
    with Store.read(repository / ".graphify") as store:
        definitions = {path: facts.definitions for path in store.files() if (facts := store.facts(path))}
    # A function is known by its file and its last line, which reflection and the parser agree on.
    ids = {
        (str(repository / path), one.end_line): definition_id(path, one)
        for path, listed in definitions.items()
        for one in listed
        if one.kind in ("function", "method")
    }
    classes = defaultdict(set)
    for path, listed in definitions.items():
        for one in listed:
            if one.kind == "class":
                classes[one.label].add(definition_id(path, one))
    for path in sorted(path for path in definitions if path.endswith(".php")):
        written = list(written_calls(repository / path))
        named_on = {(name.start_point[0] + 1, _called(name, kind)) for _, name, kind in written}
        for node, name, kind in written:
            line, called = name.start_point[0] + 1, _called(name, kind)
            lines = [at for at in range(line + 1, node.end_point[0] + 2) if (at, called) not in named_on]
            keys = {
                key_of(one) for at in (line, *lines) for one in calls.get((str(repository / path), at), ())
            }
            keys = {key for key in keys if re.split(r"::|\\", key)[-1] == called}
            keys = {key for key in keys if ("::" in key) != (kind == "function")}
            ran = [reflected["functions"].get(key, [["", 0]]) for key in keys]
            if kind == "new" and name.type == "name" and name.text not in (b"self", b"static"):
                own = reflected["constructors"].get(name.text.decode().lower(), ())
                ran = [one for one in ran if one[0] in own]
            site = _site(path, node, name, kind, [[ids.get(tuple(one)) for one in each] for each in ran])
            # A fixture's record has to allow for the edge to the class that a `new` names.
            made = classes.get(name.text.decode(errors="replace"), ()) if kind == "new" else ()
            yield site._replace(confirmed=site.confirmed.union(made))


def _called(name, kind):
    return "__construct" if kind == "new" else name.text.decode(errors="replace").lower()


def _site(path, node, name, kind, ran):
    """`ran` has a list for each function that ran: its id, and those that it overrides. None is outside."""
    expected = frozenset(one for each in ran if each[0] for one in each if one)
    confirmed = frozenset(one for each in ran for one in each if one)
    text = " ".join(node.text.decode(errors="replace").split())[-90:]
    row, column = name.start_point
    is_outside = any(None in each for each in ran)
    return accuracy.Site(path, row + 1, column, text, kind, bool(ran), expected, confirmed, is_outside)


def main():
    parser = accuracy.argument_parser(__doc__)
    parser.add_argument("command", nargs="*", default=["main.php"], help="what to pass to php")
    arguments = parser.parse_intermixed_args()
    repository = arguments.repository.resolve()
    sites = accuracy.remembered(arguments.cache, lambda: sites_of(repository, arguments.command))
    graph = accuracy.build(repository)
    # The trace cannot confirm the second edge of a `new`, to the class, so it is not counted.
    calls = {
        at: frozenset(one for one in ends if graph.kinds[one] != "class") for at, ends in graph.calls.items()
    }
    accuracy.judge(sites, graph._replace(calls=calls), arguments)


if __name__ == "__main__":
    main()
