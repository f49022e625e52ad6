"""What the benchmarks of compiled languages share: running an oracle, and finding the nodes that it means."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import graphify
from graphify.model.ids import symbol_id
from tests.bench import accuracy


class Definition(NamedTuple):
    line: int
    id: str
    end_line: int
    kind: str


def source(name):
    """The path of an oracle's program."""
    return Path(__file__).resolve().with_name(name)


def output(*command, cwd=None):
    command = [str(word) for word in command]
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def cached(cache, ask):
    """The JSON value that `ask()` gives, read from `cache` if an earlier run left it there."""
    if cache and cache.exists():
        return json.loads(cache.read_text())
    answer = ask()
    if cache:
        cache.write_text(json.dumps(answer))
    return answer


def definitions(root):
    """The graph's definitions by path and label, each list in the order of its lines."""
    found = defaultdict(list)
    for node, data in graphify.load(root).nodes(data=True):
        if data["source_location"]:
            definition = Definition(int(data["source_location"][1:]), node, data["end_line"], data["kind"])
            found[data["source_file"], data["label"]].append(definition)
    for namesakes in found.values():
        namesakes.sort()
    return found


def last_or_miss(fitting, path, name, line):
    """The id of the last definition. A declaration that we have no node for still counts, as a miss."""
    return fitting[-1].id if fitting else symbol_id(path, f"{name}@{line}")


def run(arguments, sites):
    """Build the graph, and report its score on `sites(root)`."""
    root = arguments.repository.resolve()
    graph = accuracy.build(root)
    listed = accuracy.remembered(arguments.cache, lambda: sites(root))
    accuracy.judge(listed, graph, arguments)
