"""Builds large bodies of real code, and reports crashes, dangling edges, partial files and the slowest files.

python -m tests.bench.sweep FOLDER ... [--invalid PATTERN ...] [--show 10] [--json FILE]

Each folder is built in memory, in a process of its own, so nothing is written to it. Files that are invalid
on purpose are built too. `--invalid '*/testdata/*'` only keeps them out of the share of partial files.
The exit status is 1 if anything crashes or any edge dangles.
"""

import argparse
import json
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatchcase
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from graphify.engine import parser as parsing
from graphify.engine.linker import Linker
from graphify.engine.pool import Pool
from graphify.engine.verify import fresh_store
from graphify.model import paths
from graphify.model.records import HAS_FACTS
from graphify.registry.formats import possible_format_of
from graphify.sources.root import find_root
from graphify.sources.settings import load_settings
from graphify.store.export import graph_json


class File(NamedTuple):
    path: str
    language: str
    status: str
    reason: str
    # CPU time. Of several files with the same content, only one is parsed.
    parse_seconds: float
    link_seconds: float


class Build(NamedTuple):
    files: list[File]
    edges: int
    dangling: list[str]
    seconds: float


def timed(function, path_of, seconds):
    """Returns the function, changed to add the CPU time of each call to the file of its last argument."""

    def run(*arguments):
        started = time.process_time()
        result = function(*arguments)
        seconds[path_of(arguments[-1])] += time.process_time() - started
        return result

    return run


def dangling_edges(graph):
    nodes = {node["id"] for node in graph["nodes"]}
    return [
        f"{edge['source']} {edge['relation']} {edge['target']}"
        for edge in graph["links"]
        if edge["source"] not in nodes or edge["target"] not in nodes
    ]


def build(folder):
    """Builds one folder with one worker, which is this process."""
    root = find_root(folder)
    settings = load_settings(root.path)
    parse_seconds, link_seconds = Counter(), Counter()
    started = time.process_time()
    with (
        patch.object(parsing, "parse", timed(parsing.parse, lambda job: job.label, parse_seconds)),
        patch.object(Linker, "link", timed(Linker.link, lambda job: paths.decode(job.path), link_seconds)),
        fresh_store(root, settings, Pool(workers=1)) as store,
    ):
        seconds = time.process_time() - started
        graph = json.loads(b"".join(graph_json(store)))
        outcomes = {path: (file.status, file.reason) for path, file in store.files().items()}
        # Only these tell of a linker's crash.
        outcomes |= {problem.path: (problem.status, problem.reason) for problem in store.problems()}
    files = [
        File(path, format.language, status, reason, parse_seconds[path], link_seconds[path])
        for path, (status, reason) in sorted(outcomes.items())
        if status != "listed" and (format := possible_format_of(path, settings.extensions))
    ]
    return Build(files, len(graph["links"]), dangling_edges(graph), seconds)


def print_shares(files, invalid):
    """Prints a row for each language. The share is of the valid files that were parsed."""
    languages = defaultdict(Counter)
    for file in files:
        languages[file.language]["invalid" if file in invalid else file.status] += 1
    print("| Language | Valid files | Partial | Share | Skipped | Invalid on purpose |\n|---|" + "--:|" * 5)
    for language, count in sorted(languages.items()):
        read = sum(count[status] for status in HAS_FACTS)
        share = f"{count['partial'] / read:.1%}" if read else ""
        cells = (language, read, count["partial"], share, count["skipped"], count["invalid"])
        print(f"| {' | '.join(map(str, cells))} |")


def report(built, patterns, show):
    """Prints what one build found. Returns whether it had no crash and no dangling edge."""
    crashed = [file for file in built.files if file.status == "crashed"]
    invalid = {file for file in built.files if any(fnmatchcase(f"/{file.path}", each) for each in patterns)}
    print(
        f"{len(built.files)} files, {built.edges} edges, {built.seconds:.0f} CPU seconds; "
        f"{len(crashed)} crashed, {len(built.dangling)} dangling\n"
    )
    print_shares(built.files, invalid)
    print()
    for edge in built.dangling:
        print(f"dangling: {edge}")
    valid = [file for file in built.files if file not in invalid]
    by_status = (
        [file for file in valid if file.status == each] for each in ("partial", "skipped", "unreadable")
    )
    for file in (*crashed, *(file for group in by_status for file in group[:show])):
        print(f"{file.status}: {file.path}: {file.reason}")
    for file in sorted(built.files, key=lambda file: -file.parse_seconds - file.link_seconds)[:show]:
        print(f"slow: {file.path}: {file.parse_seconds:.2f} s to parse, {file.link_seconds:.2f} s to link")
    return not crashed and not built.dangling


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", metavar="FOLDER")
    parser.add_argument(
        "--invalid",
        action="append",
        default=[],
        metavar="PATTERN",
        help="* also matches /, and paths start with /",
    )
    parser.add_argument(
        "--show", type=int, default=10, help="how many partial, skipped and slow files to name"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="write every file's outcome and time here")
    arguments = parser.parse_args()
    if missing := [folder for folder in arguments.folders if not Path(folder).is_dir()]:
        parser.error(f"no such folder: {missing[0]}")
    failed, outcomes = [], {}
    for folder in arguments.folders:
        print(f"\n## {folder}\n", flush=True)
        try:
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                built = pool.submit(build, folder).result()
        except Exception as error:  # noqa: BLE001
            print(f"crashed: the whole build: {error!r}")
            failed.append(folder)
            continue
        outcomes[folder] = [file._asdict() for file in built.files]
        if not report(built, arguments.invalid, arguments.show):
            failed.append(folder)
    if arguments.json:
        arguments.json.write_text(json.dumps(outcomes))
    if failed:
        sys.exit(f"a crash or a dangling edge in: {', '.join(failed)}")


if __name__ == "__main__":
    main()
