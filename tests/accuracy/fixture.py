"""A small project in `fixtures/accuracy/`, with what its language's oracle says each call site calls.

A fixture's folder holds:

- `project/`, the code.
- `expected.jsonl`, which `tests.accuracy.record` writes: a hash of the code, and then a line for each site.
- `known-faults.txt`, if graphify has faults there: each as the test prints it, with its reason after `#`.
"""

import hashlib
import re
from pathlib import Path

import msgspec

from tests.bench import accuracy
from tests.scenario import FIXTURES

FOLDER = FIXTURES / "accuracy"


class Header(msgspec.Struct):
    project_sha256: str


class Answer(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The oracle's answer at one site. `accuracy.Site` explains the fields."""

    # Such as `src/shop.py:12:8 add`.
    site: str
    expected: list[str] = []
    confirmed: list[str] = []
    outside: bool = False


class Fixture:
    def __init__(self, name):
        self.name = name
        self.project = FOLDER / name / "project"
        self.record = FOLDER / name / "expected.jsonl"
        self.known = FOLDER / name / "known-faults.txt"

    def write_record(self, sites):
        """Records the sites at which the oracle has an answer."""
        answers = [
            Answer(label(site), sorted(site.expected), sorted(site.confirmed - site.expected), site.outside)
            for site in (site._replace(text=self._word_at(site)) for site in sorted(sites) if site.answered)
        ]
        lines = [msgspec.json.encode(each) for each in (Header(self._digest()), *answers)]
        self.record.write_bytes(b"".join(msgspec.json.format(line, indent=0) + b"\n" for line in lines))

    def faults(self, graph):
        """Returns a line for each way in which the graph of the project departs from the record."""
        header, *lines = self.record.read_bytes().splitlines()
        if msgspec.json.decode(header, type=Header).project_sha256 != self._digest():
            return [f"The project has changed. Run: python -m tests.accuracy.record {self.name}"]
        score = accuracy.score((_site(msgspec.json.decode(line, type=Answer)) for line in lines), graph)
        if not score.recall.total:
            return ["The record expects no edge."]
        found = {
            **{f"wrong {label(site)} -> {target}": site for site, (target,), _ in score.wrong},
            **{f"missed {label(site)}": site for site, _, _ in score.missed},
        }
        known = self._known_faults()
        return [
            *(f"{fault}  # It calls {_callees(site)}" for fault, site in found.items() if fault not in known),
            *(f"Take out of {self.known.name}: {fault}" for fault in known if fault not in found),
        ]

    def _known_faults(self):
        lines = self.known.read_text("utf-8").splitlines() if self.known.exists() else []
        return [fault for line in lines if (fault := re.split(r"(?:^|\s)#(?:\s|$)", line)[0].strip())]

    def _digest(self):
        files = {
            file.relative_to(self.project).as_posix(): file.read_bytes()
            for file in self.project.rglob("*")
            if file.is_file() and not _is_hidden(file.relative_to(self.project))
        }
        return hashlib.sha256(msgspec.json.encode(files, order="sorted")).hexdigest()

    def _word_at(self, site):
        line = (self.project / site.path).read_bytes().split(b"\n")[site.line - 1]
        return re.match(r"\W*\w*", line[site.column :].decode())[0]


def names():
    return sorted(project.parent.name for project in FOLDER.glob("*/project"))


def label(site):
    return f"{site.path}:{site.line}:{site.column} {site.text}"


def _site(answer):
    path, line, column, name = re.fullmatch(r"(.+):(\d+):(\d+) (.*)", answer.site).groups()
    targets = frozenset(answer.expected), frozenset(answer.confirmed)
    return accuracy.Site(path, int(line), int(column), name, "call", True, *targets, answer.outside)


def _callees(site):
    return ", ".join(sorted(site.expected or site.confirmed)) or "nothing in the project"


def _is_hidden(path: Path):
    """An editor or a build of the graph may leave such files in a checkout."""
    return any(part.startswith(".") for part in path.parts)
