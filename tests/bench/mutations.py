"""Breaks definitions that other files call, one commit each, and counts how many the review catches.

python -m tests.bench.mutations REPOSITORY --language python|typescript

The definitions and their uses come from jedi or the TypeScript compiler, and the edits from Python's or
TypeScript's own parser: the graph has no say in them. A mutation is caught if the diff gates give an error
on the very line of a use that the oracle found in another file.
"""

import argparse
import ast
import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import graphify
from graphify.model.ids import path_of
from tests.bench import accuracy, accuracy_typescript
from tests.bench.false_alarms import clone_of, findings_between, git

MUTATOR = Path(__file__).with_name("typescript_mutations.cjs")


class Mutation(NamedTuple):
    path: str
    name: str
    kind: str
    # Each puts a text in place of a range of bytes.
    edits: tuple[tuple[int, int, str], ...]


def python_mutations(root, cache):
    """Each mutation, with the path and line of the uses that it breaks."""
    from tests.bench import accuracy_python

    def ask():
        files = accuracy_python.python_files(root)
        oracle = accuracy_python.Oracle(root, files)
        return (site for path in files if path.endswith(".py") for site in oracle.sites(path))

    uses = defaultdict(set)
    for site in accuracy.remembered(cache, ask):
        for target in site.expected:
            if path_of(target) != site.path:
                uses[target].add((site.path, site.line))
    return {mutation: uses[target] for target in uses for mutation in _python_edits(root, target)}


def _python_edits(root, target):
    path, name = path_of(target), target.partition("::")[2]
    source = (root / path).read_bytes()
    starts = [0, 0, *accumulate(map(len, source.splitlines(keepends=True)))]
    nodes = list(_definitions(ast.parse(source), name))
    edits = defaultdict(list)
    for node in nodes:
        start = starts[node.lineno] + node.col_offset
        named = re.compile(rb"(?:async\s+)?(?:def|class)\s+\w+").match(source, start).end()
        edits["rename"].append((named, named, "_renamed"))
        first = min(each.lineno for each in (node, *node.decorator_list))
        edits["delete"].append((starts[first] + node.col_offset, starts[node.end_lineno + 1], "pass\n"))
        edits["add_parameter"].append(_python_addition(node, source, starts))
    return [Mutation(path, name, kind, tuple(found)) for kind, found in edits.items() if all(found)]


def _definitions(tree, wanted, prefix=""):
    for child in ast.iter_child_nodes(tree):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield from [child] * (prefix + child.name == wanted)
            yield from _definitions(child, wanted, f"{prefix}{child.name}.")
        else:
            yield from _definitions(child, wanted, prefix)


def _python_addition(node, source, starts):
    """The parameter comes last, and is keyword-only where it could not be required otherwise."""
    if isinstance(node, ast.ClassDef):
        node = next(_definitions(node, "__init__"), None)
    if node is None:
        return None
    listed = node.args
    star = "*, " * bool(listed.defaults and not listed.vararg and not listed.kwonlyargs)
    if listed.kwarg:
        at = source.rindex(b"**", 0, starts[listed.kwarg.lineno] + listed.kwarg.col_offset)
        return at, at, f"{star}added, "
    parts = [*listed.posonlyargs, *listed.args, listed.vararg, *listed.kwonlyargs]
    ends = [
        starts[each.end_lineno] + each.end_col_offset
        for each in (*parts, *listed.defaults, *listed.kw_defaults)
        if each
    ]
    if ends:
        at = re.compile(rb"(?:\s*,\s*/)?").match(source, max(ends)).end()
        return at, at, f", {star}added"
    at = source.index(b"(", starts[node.lineno]) + 1
    return at, at, "added"


def typescript_mutations(root, cache):
    uses = defaultdict(set)
    for row in accuracy_typescript.ask_oracle(root, cache):
        for each in row["declarations"]:
            if each["nature"] == "function" and each["path"] != row["path"]:
                uses[each["path"], each["line"], each["name"]].add((row["path"], row["line"]))
    command = ["node", MUTATOR, accuracy_typescript.compiler(), root]
    answers = subprocess.run(
        command, input=json.dumps(list(uses)), stdout=subprocess.PIPE, text=True, check=True
    )
    found = defaultdict(set)
    for (path, line, name), edits in zip(uses, json.loads(answers.stdout), strict=True):
        for kind, listed in edits.items():
            found[Mutation(path, name, kind, tuple(map(tuple, listed)))] |= uses[path, line, name]
    return found


def errors_of(clone, base, mutation):
    content = (clone / mutation.path).read_bytes()
    for start, end, text in sorted(mutation.edits, reverse=True):
        content = content[:start] + text.encode() + content[end:]
    (clone / mutation.path).write_bytes(content)
    git(clone, "commit", "--quiet", "--all", "--message", mutation.kind)
    findings = findings_between(clone, base, git(clone, "rev-parse", "HEAD"))
    git(clone, "reset", "--quiet", "--hard", base)
    return {(finding.file, finding.line) for _, finding in findings if finding.severity == "error"}


def measure(clone, chosen, uses):
    base = git(clone, "rev-parse", "HEAD")
    graphify.update(clone)
    tried, caught, totals = Counter(), Counter(), Counter()
    for mutation in chosen:
        errors = errors_of(clone, base, mutation)
        named = errors & uses[mutation]
        tried[mutation.kind] += 1
        caught[mutation.kind] += bool(named)
        totals.update(failed=bool(errors), named=len(named), uses=len(uses[mutation]))
        if not named:
            path, line = min(uses[mutation])
            what = f"{mutation.kind} {mutation.path}::{mutation.name}, used at {path}:{line}"
            print(f"missed: {what}{' (the review fails on another line)' * bool(errors)}", flush=True)
    for kind in sorted(tried):
        print(f"{kind}: {accuracy.Share(caught[kind], tried[kind])}")
    print(f"caught: {accuracy.Share(caught.total(), len(chosen))}")
    print(f"the review fails, on whatever line: {accuracy.Share(totals['failed'], len(chosen))}")
    print(f"uses named: {accuracy.Share(totals['named'], totals['uses'])}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("--language", choices=("python", "typescript"), required=True)
    parser.add_argument("--mutations", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, help="a file in which to keep the oracle's answers")
    arguments = parser.parse_args()
    with clone_of(arguments.repository) as clone:
        uses = (python_mutations if arguments.language == "python" else typescript_mutations)(
            clone, arguments.cache
        )
        chosen = random.Random(arguments.seed).sample(sorted(uses), min(arguments.mutations, len(uses)))
        print(f"{len(chosen)} of {len(uses)} possible mutations")
        measure(clone, chosen, uses)


if __name__ == "__main__":
    main()
