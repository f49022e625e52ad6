"""Breaks functions one at a time, and scores `affected --narrow` with an old recording.

python -m tests.bench.recordings REPO ENVIRONMENT [--script FILE] [--trace FILE] [-- ARGUMENTS]

REPO is a scratch clone, which is edited. Record its tests at an old commit, run `graphify coverage import`
there, and check out the new one. The other arguments are those of `tests.bench.selection`.

The functions are drawn from those that a fresh trace shows some test to run, and each is made to raise. A
miss is a test that was not selected, fails with the mutation, and passes without it. To find them, the
unselected tests that the trace shows to run the function are run. If it also ran on import, or for the first
test of a file or a class, as shared set-up does, so are two more: one from there, one from elsewhere.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from graphify.registry.bodies import bodies_of
from tests.bench.selection import executed_functions, file_of, per_test_coverage
from tests.scenario import Project

FAILURE = re.compile(r"^(?:FAILED|FAIL:|ERROR:?) ([^\s(]\S*(?: \(\S+\))?)", re.MULTILINE)


class Score(NamedTuple):
    running: int
    selected: int
    missed: set[str]


def holder_of(test):
    return test.rpartition("::")[0]


def first_tests(repository, tests):
    """The first of each file or class: by place, as pytest runs them, and by name, as unittest does."""
    groups = defaultdict(list)
    for test in tests:
        groups[holder_of(test)].append(test)
    found = set()
    for holder, group in groups.items():
        source = (repository / file_of(holder)).read_text()
        found |= {min(group), min((source.find(f"def {test.split('::')[-1]}("), test) for test in group)[1]}
    return found


@contextmanager
def mutated(repository, place):
    """The function at `file:line` raises before its first statement. Yields the lines of its body."""
    path, _, line = place.rpartition(":")
    source = (repository / path).read_bytes()
    below = (each.lines for each in bodies_of(path, source).functions if each.lines.start > int(line))
    body = min(below, key=lambda lines: lines.start)
    lines = source.splitlines(keepends=True)
    indentation = re.match(rb"\s*", lines[body.start - 1])[0]
    lines.insert(body.start - 1, indentation + b"raise RuntimeError('mutated')\n")
    (repository / path).write_bytes(b"".join(lines))
    try:
        yield body
    finally:
        (repository / path).write_bytes(source)


def failures(arguments, tests):
    """Runs the tests, and returns those that fail. A run that breaks before its tests counts as one."""
    if not tests:
        return set()
    repository = arguments.repository.resolve()
    if arguments.script:
        labels = (test.replace(".py::", ".").replace("::", ".").replace("/", ".") for test in sorted(tests))
        command = [arguments.script, *arguments.runner_arguments, *labels]
    else:
        command = ["-m", "pytest", "-p", "no:cacheprovider", *arguments.runner_arguments, *sorted(tests)]
    search_path = os.pathsep.join(map(str, (repository / "src", repository)))
    variables = {"PYTHONPATH": search_path, "PYTHONPYCACHEPREFIX": str(repository / ".git" / "pycache")}
    done = subprocess.run(
        [arguments.environment.absolute() / "bin" / "python", *command],
        cwd=repository,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    return (
        (set(FAILURE.findall(done.stdout + done.stderr)) or {"the whole run"}) if done.returncode else set()
    )


def score(arguments, place, running, trace, firsts):
    tests, contexts = trace["tests"], trace["lines"][place.rpartition(":")[0]]
    with mutated(arguments.repository, place) as body:
        answer = Project(arguments.repository).json("affected", "--since", "HEAD", "--narrow")
        chosen = {each["test"] for each in answer["tests"]}
        left = [test for test in tests if test not in chosen and file_of(test) not in chosen]
        suspects = running.intersection(left)
        if running & firsts or any("" in contexts.get(str(line), ()) for line in body):
            near = set(map(holder_of, running & firsts))
            suspects.update({holder_of(t) in near and holder_of(t): t for t in left}.values())
        failing = failures(arguments, suspects)
    failing_anyway = failures(arguments, suspects) if failing else set()
    if "the whole run" in failing_anyway:
        raise SystemExit(f"these tests do not run even with no mutation: {sorted(suspects)}")
    found = Score(len(running), len(tests) - len(left), failing - failing_anyway)
    print(
        f"{place}: {found.running} run it, {found.selected} selected, "
        f"{len(answer['recording']['doubts'])} doubts; {len(suspects)} more run, {len(found.missed)} missed",
        *sorted(found.missed)[:3],
        flush=True,
    )
    return found


def report(scores, tests):
    running, selected = sum(each.running for each in scores), sum(each.selected for each in scores)
    ratios = [each.selected / each.running for each in scores]
    print(
        f"{len(scores)} mutations, {sum(len(each.missed) for each in scores)} failing tests missed; "
        f"{selected / running:.1f} times the tests that run the function ({selected} for {running}), "
        f"median {statistics.median(ratios):.1f}, at most 3 for {sum(ratio <= 3 for ratio in ratios)}; "
        f"{selected / len(scores) / len(tests):.1%} of the {len(tests)} tests on average"
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("environment", type=Path)
    parser.add_argument("runner_arguments", nargs="*")
    parser.add_argument("--script", default="", help="runs the tests through unittest, in place of pytest")
    parser.add_argument("--trace", type=Path, help="keeps the fresh trace, and is used if it is there")
    parser.add_argument("--mutations", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_intermixed_args()
    repository = arguments.repository.resolve()
    if (summary := Project(repository).json("coverage", "status")["recording"]) is None:
        parser.error("the repository has no recording")
    print("recording:", json.dumps(summary))
    trace = per_test_coverage(
        repository, arguments.environment, arguments.script, arguments.runner_arguments, arguments.trace
    )
    functions = list(executed_functions(repository, trace))
    chosen = random.Random(arguments.seed).sample(functions, min(arguments.mutations, len(functions)))
    firsts = first_tests(repository, trace["tests"])
    report([score(arguments, place, running, trace, firsts) for place, running in chosen], trace["tests"])


if __name__ == "__main__":
    main()
