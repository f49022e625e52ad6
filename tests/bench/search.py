"""Asks `query` each commit's subject at its parent, and counts how often it names a changed file.

python -m tests.bench.search REPO [--commits 100] [--misses]

A commit counts if it is no merge, its subject has five words or more, and it changes one to three source
files, of which one existed before. Tests and documents are not source files. A hit is one of those among the
first five files of the answer, at the default budget. Whole-file BM25 is given the same words, once over all
code and once without the tests.
"""

import argparse
import sqlite3
import subprocess
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from graphify import NoMatch, Queries
from graphify.query.find import words_of
from graphify.registry.conventions import is_test_code
from graphify.registry.formats import format_of
from tests.scenario import Project

FIRST_FILES = 5


class Question(NamedTuple):
    parent: str
    subject: str
    changed: set[str]


def is_code(path):
    format = format_of(path)
    return bool(format and format.linker and format.file_type == "code")


def questions(project, head, count):
    """Returns the latest commits that count, oldest first, so that each update is small."""
    options = ["--no-merges", "--topo-order", "--no-renames", "--name-status", "--format=%x01%P %s"]
    command = ["git", "-c", "core.quotePath=false", "log", *options, f"-{count * 30}", head]
    log = subprocess.run(command, cwd=project.root, capture_output=True, check=True).stdout
    found = []
    for entry in log.decode(errors="replace").split("\x01")[1:]:
        title, *rows = filter(None, entry.split("\n"))
        parent, _, subject = title.partition(" ")
        statuses = {path: status for status, path in (row.split("\t") for row in rows)}
        sources = {path for path in statuses if is_code(path) and not is_test_code(path)}
        existing = {path for path in sources if statuses[path] != "A"}
        if existing and len(sources) <= 3 and len(subject.split()) >= 5:
            found.append(Question(parent, subject, existing))
    return found[:count][::-1]


class WholeFiles:
    """BM25 over the words of whole files and their paths."""

    def __init__(self, project):
        self._project = project
        self._rows = {}
        self._database = sqlite3.connect(":memory:")
        self._database.execute("CREATE VIRTUAL TABLE files USING fts5(path UNINDEXED, text, tokenize=porter)")

    def close(self):
        self._database.close()

    def update(self):
        listed = self._project.git("ls-files", "-sz").split("\0")
        present = {entry for entry in listed if entry.startswith("100") and is_code(entry.split("\t")[1])}
        for entry in self._rows.keys() - present:
            self._database.execute("DELETE FROM files WHERE rowid = ?", (self._rows.pop(entry),))
        for entry in present - self._rows.keys():
            path = entry.split("\t")[1]
            words = words_of(f"{path} {(self._project.root / path).read_text(errors='replace')}")
            added = self._database.execute("INSERT INTO files VALUES (?, ?)", (path, " ".join(words)))
            self._rows[entry] = added.lastrowid

    def ranked(self, text):
        wanted = " OR ".join(f'"{word}"' for word in words_of(text)) or '""'
        query = "SELECT path FROM files WHERE files MATCH ? ORDER BY rank, path"
        return [path for (path,) in self._database.execute(query, (wanted,))]


def answered_files(project, text):
    try:
        nodes = Queries(project.root).query(text).nodes
    except NoMatch:
        return []
    return list(dict.fromkeys(node.file for node in nodes if node.line is not None))


def rankings(repository, count, scratch):
    """Yields each question with the files that each method answers it with."""
    project = Project(scratch)
    project.git("clone", "-q", "--shared", "--no-checkout", repository.resolve(), ".")
    with closing(WholeFiles(project)) as whole_files:
        for question in questions(project, "HEAD", count):
            project.git("checkout", "-qf", question.parent)
            whole_files.update()
            plain = whole_files.ranked(question.subject)
            yield (
                question,
                {
                    "graphify query": answered_files(project, question.subject),
                    "whole-file BM25": plain,
                    "whole-file BM25, no tests": [path for path in plain if not is_test_code(path)],
                },
            )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=100, help="how many of the latest commits that count")
    parser.add_argument("--misses", action="store_true", help="print the subjects that `query` misses")
    arguments = parser.parse_args()
    hits, asked = Counter(), 0
    with tempfile.TemporaryDirectory() as scratch:
        for question, answers in rankings(arguments.repository, arguments.commits, Path(scratch)):
            asked += 1
            for method, files in answers.items():
                is_hit = not question.changed.isdisjoint(files[:FIRST_FILES])
                hits[method] += is_hit
                if arguments.misses and not is_hit and method == "graphify query":
                    print(f"{question.subject}: {', '.join(sorted(question.changed))}", flush=True)
    if not asked:
        raise SystemExit("no commit of this repository counts")
    for method, count in hits.items():
        print(f"{method}: {count} of {asked} ({count / asked:.0%})")


if __name__ == "__main__":
    main()
