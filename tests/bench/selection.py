"""Scores `affected --tests` against per-test coverage from a real pytest run.

python -m tests.bench.selection REPO ENVIRONMENT [--misses] [-- PYTEST ARGUMENTS]

ENVIRONMENT is a virtual environment with pytest and coverage, in which REPO is installed as editable.
Every function outside the tests that some test executes is taken in turn for the change.
"""

import argparse
import ast
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from graphify.engine.pool import Pool
from graphify.engine.verify import fresh_store
from graphify.query.changes import named
from graphify.query.graph import Graph
from graphify.query.selection.select import select
from graphify.registry.conventions import is_test_file
from graphify.sources.root import find_root
from graphify.sources.settings import load_settings

# Set-up and teardown count as part of a test. What runs while tests are collected belongs to none.
PLUGIN = """
import json, os
import coverage, pytest

root = os.getcwd()
measured = coverage.Coverage(data_file=None, config_file=False, include=[os.path.join(root, "*")])
tests = set()
measured.start()

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    test = "::".join([os.path.relpath(item.path, root), *item.nodeid.partition("[")[0].split("::")[1:]])
    tests.add(test)
    measured.switch_context(test)
    yield
    measured.switch_context("")

def pytest_sessionfinish():
    measured.stop()
    data = measured.get_data()
    lines = {os.path.relpath(file, root): data.contexts_by_lineno(file) for file in data.measured_files()}
    with open(os.environ["PER_TEST_COVERAGE"], "w") as file:
        json.dump({"tests": sorted(tests), "lines": lines}, file)
"""

MODES = {"safe": {}, "narrow": {"narrow": True}, "narrow, depth 3": {"narrow": True, "depth": 3}}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Case(NamedTuple):
    function: str
    executing: set[str]
    selected: set[str]


def per_test_coverage(repository, environment, arguments):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "per_test_coverage.py").write_text(PLUGIN)
        result = Path(scratch, "coverage.json")
        variables = {
            "PYTHONPATH": scratch,
            "PER_TEST_COVERAGE": str(result),
            "PYTHONDONTWRITEBYTECODE": "1",
            "COVERAGE_CORE": "ctrace",
        }
        plugins = ["-p", "per_test_coverage", "-p", "no:cacheprovider"]
        command = [environment.absolute() / "bin" / "python", "-m", "pytest", "-q", *plugins, *arguments]
        done = subprocess.run(
            command, cwd=repository, env=os.environ | variables, capture_output=True, text=True
        )
        if done.returncode not in (0, 1) or not result.exists():
            sys.exit(f"pytest did not run:\n{done.stdout}{done.stderr}")
        print("pytest:", done.stdout.splitlines()[-1])
        return json.loads(result.read_text())


def own_lines(function):
    """Those of its body, less the bodies of the functions in it."""

    def body(node):
        return set(range(max(node.body[0].lineno, node.lineno + 1), node.end_lineno + 1))

    inner = [node for node in ast.walk(function) if isinstance(node, FUNCTIONS) and node is not function]
    return body(function).difference(*map(body, inner))


def executed_functions(repository, coverage):
    """Each as `file:line`, with the tests that execute it."""
    for path, contexts in sorted(coverage["lines"].items()):
        if not path.endswith(".py") or is_test_file(path) or not (repository / path).is_file():
            continue
        for node in ast.walk(ast.parse((repository / path).read_bytes())):
            if isinstance(node, FUNCTIONS):
                tests = {test for line in own_lines(node) for test in contexts.get(str(line), ())} - {""}
                if tests:
                    yield f"{path}:{node.lineno}", tests


def file_of(test):
    return test.partition("::")[0]


def cases(graph, functions, tests, options):
    for place, executing in functions:
        changes = named(graph, [place])
        chosen = {each.test for each in select(graph, changes, **options).tests}
        selected = {test for test in tests if test in chosen or file_of(test) in chosen}
        yield Case(changes.touched[0].id, executing, selected)


def recall(pairs):
    return sum(len(wanted & got) for wanted, got in pairs) / sum(len(wanted) for wanted, _ in pairs)


def report(mode, found, tests, show_misses):
    by_test = [(case.executing, case.selected) for case in found]
    by_file = [(set(map(file_of, wanted)), set(map(file_of, got))) for wanted, got in by_test]
    shares = [len(case.selected) / len(tests) for case in found]
    print(
        f"{mode}: recall of test files {recall(by_file):.1%}, of tests {recall(by_test):.1%}; "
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
    parser.add_argument("pytest_arguments", nargs="*")
    parser.add_argument("--misses", action="store_true", help="list the functions for which tests are missed")
    arguments = parser.parse_intermixed_args()
    repository = arguments.repository.resolve()
    coverage = per_test_coverage(repository, arguments.environment, arguments.pytest_arguments)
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
        for mode, options in MODES.items():
            report(mode, list(cases(graph, functions, tests, options)), tests, arguments.misses)


if __name__ == "__main__":
    main()
