"""Scores `affected --tests` against per-test coverage from a real test run.

python -m tests.bench.selection REPO ENVIRONMENT [--script FILE] [--trace FILE] [--misses] [-- ARGUMENTS]

ENVIRONMENT is a virtual environment with coverage, in which REPO's tests run. They are run by pytest, or by
a script that runs them through unittest: `--script manage.py -- test`.
Every function outside the tests that some test executes is taken in turn for the change.
"""

import argparse
import statistics
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import tree_sitter
import tree_sitter_python

from graphify.engine.pool import Pool
from graphify.engine.verify import fresh_store
from graphify.query.changes import named
from graphify.query.graph import Graph
from graphify.query.selection.select import Selector
from graphify.sources.root import find_root
from graphify.sources.settings import load_settings
from tests.bench.environments import recorded

# Set-up and teardown count as part of a test. What runs while tests are collected belongs to none.
TRACER = """
import inspect, json, os, runpy, sys, unittest
import coverage

result, script, *arguments = sys.argv[1:]
root = sys.path[0] = os.getcwd()
measured = coverage.Coverage(data_file=None, config_file=False, include=[os.path.join(root, "*")])
tests = set()

def start(file, *names):
    test = "::".join([os.path.relpath(file, root), *names])
    tests.add(test)
    measured.switch_context(test)

def run_pytest():
    import pytest

    class Plugin:
        @pytest.hookimpl(hookwrapper=True)
        def pytest_runtest_protocol(self, item):
            start(item.path, *item.nodeid.partition("[")[0].split("::")[1:])
            yield
            measured.switch_context("")

    pytest.main(["-q", "-p", "no:cacheprovider", *arguments], [Plugin()])

def run_script():
    # A suite calls this before each test, whether or not its class is set up already.
    set_up_class = unittest.TestSuite._handleClassSetUp

    def before(suite, test, outcome):
        start(inspect.getfile(type(test)), type(test).__name__, test._testMethodName)
        set_up_class(suite, test, outcome)

    unittest.TestSuite._handleClassSetUp = before
    sys.argv = [script, *arguments]
    runpy.run_path(script, run_name="__main__")

measured.start()
try:
    run_script() if script else run_pytest()
finally:
    measured.stop()
    data = measured.get_data()
    lines = {os.path.relpath(file, root): data.contexts_by_lineno(file) for file in data.measured_files()}
    if tests:
        with open(result, "w") as file:
            json.dump({"tests": sorted(tests), "lines": lines}, file)
"""

MODES = {"default": {}, "narrow": {"narrow": True}, "narrow, depth 3": {"narrow": True, "depth": 3}}


class Case(NamedTuple):
    function: str
    executing: set[str]
    selected: set[str]


def per_test_coverage(repository, environment, script, arguments, kept):
    return recorded(repository, environment, ["-c", TRACER], [script, *arguments], kept)


def functions_in(node):
    for child in node.named_children:
        if child.type == "function_definition":
            yield child
        yield from functions_in(child)


def own_lines(function):
    """Those of its body, less the bodies of the functions in it."""

    def body(node):
        first = max(node.child_by_field_name("body").start_point[0], node.start_point[0] + 1)
        return set(range(first + 1, node.end_point[0] + 2))

    return body(function).difference(*map(body, functions_in(function)))


def executed_functions(repository, coverage):
    """Each as `file:line`, with the tests that execute it. Our own `ast` may be too old for the source."""
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    test_files = set(map(file_of, coverage["tests"]))
    for path, contexts in sorted(coverage["lines"].items()):
        if not path.endswith(".py") or path in test_files or not (repository / path).is_file():
            continue
        for node in functions_in(parser.parse((repository / path).read_bytes()).root_node):
            tests = {test for line in own_lines(node) for test in contexts.get(str(line), ())} - {""}
            if tests:
                yield f"{path}:{node.start_point[0] + 1}", tests


def file_of(test):
    return test.partition("::")[0]


def cases(graph, functions, tests, options):
    selector = Selector(graph, use_recording=False)
    for place, executing in functions:
        changes = named(graph, [place])
        chosen = {each.test for each in selector.select(changes, **options).tests}
        selected = {test for test in tests if test in chosen or file_of(test) in chosen}
        yield Case(changes.touched[0].id, executing, selected)


def recall(pairs):
    return sum(len(wanted & got) for wanted, got in pairs) / sum(len(wanted) for wanted, _ in pairs)


def report(mode, found, tests, show_misses):
    by_test = [(case.executing, case.selected) for case in found]
    by_file = [(set(map(file_of, wanted)), set(map(file_of, got))) for wanted, got in by_test]
    shares = [len(case.selected) / len(tests) for case in found]
    print(
        f"{mode}: recall of test files {recall(by_file):.1%}, of tests {recall(by_test):.2%}; "
        f"no test missed for {statistics.mean(wanted <= got for wanted, got in by_test):.1%} of functions; "
        f"tests selected: mean {statistics.mean(shares):.1%}, median {statistics.median(shares):.1%}"
    )
    if show_misses:
        missed = Counter({case.function: len(case.executing - case.selected) for case in found})
        examples = {case.function: min(case.executing - case.selected, default="") for case in found}
        for function, count in (+missed).most_common():
            print(f"  {count:5} {function}, such as {examples[function]}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("environment", type=Path)
    parser.add_argument("runner_arguments", nargs="*")
    parser.add_argument("--script", default="", help="runs the tests through unittest, in place of pytest")
    parser.add_argument("--trace", type=Path, help="keeps the run's coverage, and is used if it is there")
    parser.add_argument("--mode", action="append", choices=MODES, help="what to score (default: all)")
    parser.add_argument("--misses", action="store_true", help="list the functions for which tests are missed")
    arguments = parser.parse_intermixed_args()
    repository = arguments.repository.resolve()
    coverage = per_test_coverage(
        repository, arguments.environment, arguments.script, arguments.runner_arguments, arguments.trace
    )
    root, tests = find_root(repository), coverage["tests"]
    with fresh_store(root, load_settings(root.path), Pool()) as store:
        graph = Graph(store, root.path)
        sources = set(graph.index.sources())
        functions = [
            each for each in executed_functions(repository, coverage) if each[0].rpartition(":")[0] in sources
        ]
        if not functions:
            sys.exit("no test executes a function of the repository; is it installed as editable?")
        floor = statistics.mean(len(executing) / len(tests) for _, executing in functions)
        print(
            f"{len(tests)} tests in {len(set(map(file_of, tests)))} files execute {len(functions)} functions"
        )
        print(f"a perfect selection would take {floor:.1%} of the tests on average")
        for mode in arguments.mode or MODES:
            report(mode, list(cases(graph, functions, tests, MODES[mode])), tests, arguments.misses)


if __name__ == "__main__":
    main()
