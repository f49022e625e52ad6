"""Times one copy of a repository beside several under separate roots, and then the worst cases.

python -m tests.bench.scale REPO [--copies 10] [--only copies|worst]
"""

import argparse
import itertools
import os
import re
import shutil
import statistics
import tempfile
from collections import Counter
from pathlib import Path

import graphify
from tests.bench import watcher
from tests.bench.measuring import COMMAND, add_function, clone, compile_byte_code, cost, typical_file
from tests.scenario import Project

_IDENTITY = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgSign=false")
_COMMENTS = {".py": "# {}\n", ".ts": "// {}\n"}


def commit(project):
    project.git("add", "-A")
    project.git(*_IDENTITY, "commit", "--no-verify", "-qm", "Change")


def copies_of(repository, count, folder):
    """Each source gets a comment of its own, or the facts cache would parse only the first copy."""
    project = Project(folder)
    for n in range(count):
        copy = clone(repository, folder / f"copy{n}")
        shutil.rmtree(copy.root / ".git")
        for path in copy.root.rglob("*"):
            if path.suffix in _COMMENTS and path.is_file():
                path.write_bytes(path.read_bytes() + b"\n" + _COMMENTS[path.suffix].format(n).encode())
    project.git("init")
    commit(project)
    return project


def cold_build(project):
    for folder in (project.output, project.root / ".git/graphify"):
        shutil.rmtree(folder, ignore_errors=True)
    return cost([*COMMAND, "rebuild"], project.root)


def compare_copies(repository, count, scratch):
    """The two sizes take turns, so that drift hits both alike."""
    projects = [copies_of(repository, n, scratch / f"{n} copies") for n in (1, count)]
    edited, numbers = {project: typical_file(project) for project in projects}, itertools.count()

    def turns(times, work):
        return zip(*([work(project) for project in projects] for _ in range(times)), strict=True)

    def edit(project):
        add_function(edited[project], next(numbers))
        os.sync()
        return cost([*COMMAND, "update"], project.root).seconds

    def show(name, samples, pick=statistics.median):
        one, many = map(pick, samples)
        print(f"{name:<26}{one:>10.3f}{many:>12.3f}{many / one:>8.2f}", flush=True)

    print(f"{'':<26}{'1 copy':>10}{f'{count} copies':>12}{'ratio':>8}")
    builds = list(turns(3, cold_build))
    show("cold build, s", [[each.seconds for each in size] for size in builds])
    show("cold peak, MB", [[each.megabytes for each in size] for size in builds], max)
    show("one-file edit, s", turns(15, edit))
    show("watcher, s", turns(3, lambda project: watcher.visible_seconds(project, next(numbers) * 100)))


def rename_most_imported(project):
    graph = graphify.load(project.root)
    imported = Counter(target for _, target, key in graph.edges(keys=True) if key == "imports_from")
    name = next(id for id, _ in imported.most_common() if graph.nodes[id]["source_location"])
    node = graph.nodes[name]
    path = project.root / node["source_file"]
    path.write_text(re.sub(rf"\b{re.escape(node['label'])}\b", node["label"] + "2", path.read_text()))
    return f"renaming {name}"


def worst_cases(repository, scratch):
    def report(case, where):
        spent = cost([*COMMAND, "update"], where.root)
        print(f"{case}: {spent.seconds:.2f} s\n    {spent.output.splitlines()[0]}")
        return spent

    project = clone(repository, scratch / "worst")
    # Only here: once this process has loaded the graph, its size counts towards a child's peak.
    print(f"    peak: {report('cold build', project).megabytes:.0f} MB")
    report(rename_most_imported(project), project)
    project.git("restore", ".")
    cost([*COMMAND, "update"], project.root)
    suffix = typical_file(project).suffix
    sources = sorted(path for path in project.root.rglob(f"*{suffix}") if path.stat().st_size)
    changed = [sources[len(sources) * n // 500] for n in range(500)]
    for n, path in enumerate(changed):
        add_function(path, n)
    commit(project)
    report(f"{len(set(changed))} files changed, none seen before", project)
    project.git("checkout", "-q", "HEAD~1")
    report("a checkout back", project)
    project.git("worktree", "add", "-q", "--detach", scratch / "worktree")
    report("a new worktree", Project(scratch / "worktree"))
    for n in range(12_500):
        add_function(project.root / f"long{suffix}", n)
    report("a new file of 50,000 lines", project)
    add_function(project.root / f"long{suffix}", 12_500)
    report("an edit to it", project)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--only", choices=("copies", "worst"))
    arguments = parser.parse_args()
    compile_byte_code()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.only != "worst":
            compare_copies(arguments.repository, arguments.copies, Path(scratch))
        if arguments.only != "copies":
            worst_cases(arguments.repository, Path(scratch))


if __name__ == "__main__":
    main()
