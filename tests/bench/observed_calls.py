"""Scores `callers` against the calls of a real test run.

python -m tests.bench.observed_calls REPO [ENVIRONMENT] [--trace FILE] [--misses] [-- ARGUMENTS]

ENVIRONMENT is a virtual environment of Python 3.12 or later, in which REPO's tests run: by pytest, or by a
script (`--script manage.py -- test`). A saved trace needs none.

A pair is a caller and a callee, both functions of the repository, where the callee's frame ran directly under
the caller's. Frames of C code do not show, so `sorted(key=f)` calls `f`. A library's Python frame parts the
two. The score is the share of distinct pairs for which `graphify callers CALLEE` lists the caller.

- Test code is left out: folders named `test` or `tests`, `test_*.py`, `*_test.py`, `tests.py` and
  `conftest.py`.
- Module and class bodies are no functions, and are left out on either side.
- A lambda or comprehension is part of the function that it stands in, and its calls are that function's. A
  call of one is left out, since it has no name to ask about.
- A generator or coroutine is called by the function that creates it. Running or resuming it is left out. But
  no call expression creates one that is a special method or a property, so there its first run is the call.
- Properties, other descriptors and special methods count like any function, although no call is written.
- A decorator wrapper is a nested function that is given to `wraps` or `update_wrapper`, or that calls a
  parameter of a function around it whose name follows an `@` in a traced file. Calls of a wrapper are left
  out, and so are its calls of such a parameter. Its other calls count.
- `callers` lists a decorator's call under the definition that it decorates. That counts for the function
  around it.
"""

import argparse
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tree_sitter
import tree_sitter_python

from graphify.engine.pool import Pool
from graphify.engine.verify import fresh_store
from graphify.model.ids import short_name
from graphify.query.calls import callers
from graphify.query.graph import Graph
from graphify.sources.root import find_root
from graphify.sources.settings import load_settings
from tests.bench.environments import recorded

_TEST_CODE = re.compile(r"(^|/)(tests?/|(test_[^/]*|[^/]*_test|tests|conftest)\.py$)")
_SPECIAL = re.compile(r"__\w+__")
_PROPERTY = re.compile(r"(property|\.setter|\.getter|\.deleter)$")
_DEFINITIONS = ("function_definition", "class_definition")
_PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))


class Definition(NamedTuple):
    """A function or class, read apart from graphify's own extractor."""

    path: str
    # Qualified, as in `Engine.run`.
    name: str
    syntax: tree_sitter.Node
    outer: "Definition | None"

    def __str__(self):
        return f"{self.path}::{self.name}"

    @property
    def label(self):
        return self.name.rpartition(".")[2]

    @property
    def is_function(self):
        return self.syntax.type == "function_definition"

    @property
    def decorators(self):
        return [node for node in self.syntax.parent.children if node.type == "decorator"]

    @property
    def decorator_names(self):
        return [text(node.named_children[0]).partition("(")[0] for node in self.decorators]

    @property
    def is_property(self):
        return any(map(_PROPERTY.search, self.decorator_names))

    @property
    def first_line(self):
        """Returns the line that Python gives its code, which is that of the first decorator."""
        return [*self.decorators, self.syntax][0].start_point[0] + 1

    @property
    def parameters(self):
        listed = self.syntax.child_by_field_name("parameters")
        return {re.match(r"\w*", text(node))[0] for node in listed.named_children} if listed else set()

    def around(self):
        """Yields the definitions that hold this one, innermost first."""
        if self.outer:
            yield self.outer
            yield from self.outer.around()


class Call(NamedTuple):
    caller: Definition
    callee: Definition
    line: int
    column: int


def text(node):
    return node.text.decode(errors="replace")


@cache
def definitions(repository, path):
    """Returns a file's functions and classes, each before those in it."""

    def visit(node, outer):
        for child in node.named_children:
            inner = outer
            if child.type in _DEFINITIONS:
                name = text(child.child_by_field_name("name"))
                inner = Definition(path, f"{outer.name}.{name}" if outer else name, child, outer)
                yield inner
            yield from visit(child, inner)

    file = repository / path
    return list(visit(_PARSER.parse(file.read_bytes()).root_node, None)) if file.is_file() else []


def function_of(repository, code):
    """Returns the function that a traced code object is, or is part of. None for a module or class body."""
    found = None
    for each in definitions(repository, code["path"]):
        body = each.syntax.child_by_field_name("body")
        if code["name"].startswith("<") and code["name"] != "<module>":
            if body.start_point[0] < code["line"] <= body.end_point[0] + 1:
                found = each
        elif (each.label, each.first_line) == (code["name"], code["line"]):
            found = each
    return found if found and found.is_function else None


def expression_at(call):
    """Returns the source from the start of the calling expression to the end of its line."""
    start = call.caller.syntax.start_point
    lines = (b" " * start[1] + call.caller.syntax.text).split(b"\n")
    row = call.line - 1 - start[0]
    return lines[row][call.column :].decode(errors="replace") if 0 <= row < len(lines) else ""


def wrapped_names(function, decorators):
    """Returns the parameters of the functions around a decorator wrapper. For any other function, none."""
    outer = [each for each in function.around() if each.is_function]
    names = set().union(*(each.parameters for each in outer)) - function.parameters - {"", "self", "cls"}
    if not names:
        return names
    marked = any(name.endswith("wraps") for name in function.decorator_names) or re.search(
        rf"(update_wrapper|wraps\(\w+\))\(\s*{function.label}\b", text(outer[0].syntax)
    )
    calls_one = names.intersection(re.findall(r"(?<![\w.])(\w+)\(", text(function.syntax)))
    return names if marked or (calls_one and any(each.label in decorators for each in outer)) else set()


def sort_events(repository, events):
    """Returns the calls that count, by pair, and the number of other pairs that each rule leaves out."""
    paths = {event[side]["path"] for event in events for side in ("caller", "callee")}
    decorators = {
        name.rpartition(".")[2]
        for path in paths
        for each in definitions(repository, path)
        for name in each.decorator_names
    }

    def rule_against(event, call):
        if not (call.caller and call.callee):
            return "module and class bodies"
        if event["callee"]["name"].startswith("<"):
            return "calls of lambdas and comprehensions"
        unwritten = _SPECIAL.fullmatch(call.callee.label) or call.callee.is_property
        if event["event"] == "resume" or (event["event"] == "start" and not unwritten):
            return "generators and coroutines being run"
        if wrapped_names(call.callee, decorators):
            return "calls of decorator wrappers"
        if expression_at(call).partition("(")[0] in wrapped_names(call.caller, decorators):
            return "wrappers calling what they wrap"
        return None

    counted, left_out = defaultdict(list), {}
    for event in events:
        codes = event["caller"], event["callee"]
        if any(_TEST_CODE.search(code["path"]) for code in codes):
            left_out[str(codes)] = "test code"
            continue
        call = Call(*(function_of(repository, code) for code in codes), event["line"], event["column"])
        pair = str(call.caller or codes[0]), str(call.callee or codes[1])
        if rule := rule_against(event, call):
            left_out.setdefault(pair, rule)
        else:
            counted[pair].append(call)
    return counted, Counter(rule for pair, rule in left_out.items() if pair not in counted)


def node_of(graph, definition):
    line = definition.syntax.start_point[0] + 1
    nodes = [
        node
        for node in graph.nodes_in(definition.path)
        if re.sub(r"#\d+", "", short_name(node.id)) == definition.name
    ]
    return min(nodes, key=lambda node: not node.first_line <= line <= (node.end_line or 0), default=None)


def decorated_at(repository, call):
    """Returns the definitions in the caller that have a decorator on the calling line."""
    return [
        each
        for each in definitions(repository, call.caller.path)
        if each.outer == call.caller and each.first_line <= call.line <= each.syntax.start_point[0]
    ]


def missed_calls(repository, graph, pairs):
    """Yields one call for each pair that `callers` does not list."""

    @cache
    def listed(node):
        return {call.source for call in callers(graph, node).calls} if node else set()

    def is_listed(call):
        sources = (node_of(graph, each) for each in [call.caller, *decorated_at(repository, call)])
        return any(node and node.id in listed(node_of(graph, call.callee)) for node in sources)

    return (calls[0] for calls in pairs.values() if not any(map(is_listed, calls)))


def likely_kind(call):
    callee, written = call.callee, expression_at(call)
    if callee.label in ("__init__", "__new__"):
        return "constructor"
    if _SPECIAL.fullmatch(callee.label):
        return "special method"
    if callee.is_property:
        return "property"
    if not re.search(rf"\b{callee.label}\(", text(call.caller.syntax.child_by_field_name("body"))):
        return "function value, not called by its name"
    if not callee.outer or callee.outer.is_function:
        return "function called by its name"
    if re.match(rf"(self|cls|super\(.*?\))\.{callee.label}\(", written):
        return "method of self, cls or super"
    return "method of another receiver"


def report(repository, pairs, left_out, misses, show_misses):
    def share(name, total, missed):
        if total:
            print(f"{name}: {1 - missed / total:.1%} ({total - missed}/{total})")

    def crosses(call):
        return call.caller.path != call.callee.path

    share("listed by callers", len(pairs), len(misses))
    share("across files", sum(crosses(calls[0]) for calls in pairs.values()), sum(map(crosses, misses)))
    print("pairs left out:", "; ".join(f"{rule} {count}" for rule, count in left_out.most_common()))
    for kind, count in Counter(map(likely_kind, misses)).most_common():
        print(f"{count:5} missed: {kind}")
        shown = [call for call in misses if show_misses and likely_kind(call) == kind]
        for call in sorted(shown, key=lambda call: (str(call.callee), call.caller.path, call.line)):
            line = (repository / call.caller.path).read_bytes().split(b"\n")[call.line - 1]
            print(f"        {call.caller.path}:{call.line} {call.caller.name} -> {call.callee}")
            print(f"            {line.decode(errors='replace').strip()}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("environment", type=Path, nargs="?")
    parser.add_argument("runner_arguments", nargs="*")
    parser.add_argument("--script", default="", help="runs the tests, in place of pytest")
    parser.add_argument("--trace", type=Path, help="keeps the run's calls, and is used if it is there")
    parser.add_argument(
        "--misses", action="store_true", help="list the pairs that are missed, by likely kind"
    )
    arguments = parser.parse_intermixed_args()
    repository = arguments.repository.resolve()
    events = recorded(
        repository,
        arguments.environment,
        [Path(__file__).with_name("observed_tracer.py")],
        [arguments.script, *arguments.runner_arguments],
        arguments.trace,
    )
    pairs, left_out = sort_events(repository, events)
    if not pairs:
        parser.exit(1, "no function of the repository called another; is it installed as editable?\n")
    root = find_root(repository)
    with fresh_store(root, load_settings(root.path), Pool()) as store:
        misses = list(missed_calls(repository, Graph(store, root.path), pairs))
    report(repository, pairs, left_out, misses, arguments.misses)


if __name__ == "__main__":
    main()
