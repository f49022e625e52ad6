"""Scores the graph's calls against an oracle's, for any language.

A benchmark lists the call sites by its own means, asks its oracle about each, and hands them here.

- Precision is the share of our edges that the oracle confirms, among the sites where it has an answer.
  An edge is one site and one target. An edge that leaves the repository is never counted as right: it is
  wrong if the oracle knows only targets inside, and otherwise it is left out.
- Recall is the share of the sites that the oracle resolves to a function, method or class in the
  repository, at which we link to one of those.
- An edge is cross-file if its target is in another file, and a site if all the oracle's targets are.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import graphify
from graphify.model.ids import path_of
from graphify.store.database import Store


class Site(NamedTuple):
    path: str
    line: int
    # In UTF-8 bytes from 0, of the called name.
    column: int
    # The call as written, and its kind, by which the lists of faults are grouped.
    text: str
    kind: str
    # Whether the oracle knows what is called, inside the repository or not.
    answered: bool
    # The ids of the functions, methods and classes in the repository that it resolves the call to.
    expected: frozenset[str]
    # Further ids that its answer confirms, such as the constructor of an expected class.
    confirmed: frozenset[str] = frozenset()
    # Whether its answer includes something outside the repository.
    outside: bool = False


class Graph(NamedTuple):
    # The targets of each call site, by path, line and column.
    calls: dict[tuple[str, int, int], frozenset[str]]
    # The kind of each node.
    kinds: dict[str, str]


class Share(NamedTuple):
    hits: int
    total: int

    def __str__(self):
        return f"{self.hits / self.total:.1%} ({self.hits}/{self.total})" if self.total else "none to judge"


class Finding(NamedTuple):
    site: Site
    ours: frozenset[str]
    cross_file: bool


class Score(NamedTuple):
    sites: int
    precision: Share
    cross_file_precision: Share
    recall: Share
    cross_file_recall: Share
    # Our edges inside the repository at sites where the oracle has no answer.
    unjudged: int
    missed: list[Finding]
    wrong: list[Finding]


def build(root: Path) -> Graph:
    """Bring the graph of the repository up to date, and read its call sites."""
    graphify.update(root)
    calls = defaultdict(frozenset)
    with Store.read(root / ".graphify") as store:
        for path in store.files():
            for site in store.call_sites(path):
                calls[path, site.line, site.column] |= frozenset(site.targets)
    return Graph(dict(calls), dict(graphify.load(root).nodes(data="kind")))


def score(sites: Iterable[Site], graph: Graph) -> Score:
    sites = list(sites)
    edges, found = [], []
    unjudged = 0
    for site in sites:
        ours = graph.calls.get((site.path, site.line, site.column), frozenset())
        inside = {target for target in ours if graph.kinds[target] not in ("external", "placeholder")}
        if not site.answered:
            unjudged += len(inside)
            continue
        for target in sorted(ours if site.expected and not site.outside else inside):
            edge = Finding(site, frozenset([target]), path_of(target) != site.path)
            edges.append((edge, target in site.expected or target in site.confirmed))
        if site.expected:
            cross_file = all(path_of(target) != site.path for target in site.expected)
            found.append((Finding(site, ours, cross_file), bool(ours & site.expected)))
    return Score(
        len(sites),
        *_shares(edges),
        *_shares(found),
        unjudged,
        missed=[finding for finding, right in found if not right],
        wrong=[finding for finding, right in edges if not right],
    )


def _shares(verdicts: list[tuple[Finding, bool]]) -> tuple[Share, Share]:
    overall = [right for _, right in verdicts]
    crossing = [right for finding, right in verdicts if finding.cross_file]
    return Share(sum(overall), len(overall)), Share(sum(crossing), len(crossing))


def argument_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("repository", type=Path, help="its graph is built in place, in .graphify/")
    parser.add_argument("--examples", type=int, default=3, metavar="N", help="list N faults of each kind")
    parser.add_argument("--cache", type=Path, metavar="FILE", help="keep the oracle's answers here")
    parser.add_argument("--sites", type=Path, metavar="FILE", help="write the sites that are scored here")
    return parser


def remembered(cache: Path | None, ask) -> list[Site]:
    """The sites that `ask()` gives, read from `cache` if an earlier run left them there."""
    if cache and cache.exists():
        return read_sites(cache)
    sites = list(ask())
    if cache:
        write_sites(cache, sites)
    return sites


def read_sites(file: Path) -> list[Site]:
    rows = json.loads(file.read_text())
    return [Site(*(frozenset(cell) if isinstance(cell, list) else cell for cell in row)) for row in rows]


def write_sites(file: Path, sites: list[Site]) -> None:
    file.write_text(json.dumps(sites, default=sorted))


def judge(sites: Iterable[Site], graph: Graph, arguments: argparse.Namespace) -> None:
    """Print the graph's score, and write the sites to `--sites`."""
    sites = list(sites)
    if arguments.sites:
        write_sites(arguments.sites, sites)
    report(score(sites, graph), arguments.examples)


def report(result: Score, examples: int) -> None:
    _list("Missed", result.missed, examples)
    _list("Wrong", result.wrong, examples)
    print(f"Call sites            {result.sites}")
    print(f"Precision             {result.precision}")
    print(f"Cross-file precision  {result.cross_file_precision}")
    print(f"Recall                {result.recall}")
    print(f"Cross-file recall     {result.cross_file_recall}")
    print(f"Edges with no answer from the oracle: {result.unjudged}")


def _list(title: str, findings: list[Finding], examples: int) -> None:
    kinds = defaultdict(list)
    for finding in findings:
        kinds[finding.site.kind].append(finding)
    for kind, group in sorted(kinds.items(), key=lambda item: (-len(item[1]), item[0])):
        crossing = sum(finding.cross_file for finding in group)
        print(f"{title}: {kind}: {len(group)}, of which {crossing} cross-file")
        # Spread over the group, since neighbours tend to have one cause.
        step = max(len(group) / examples, 1) if examples else 1
        for index in range(min(examples, len(group))):
            site, ours, _ = group[int(index * step)]
            print(f"  {site.path}:{site.line}  {site.text}")
            print(f"      oracle: {_names(site.expected or site.confirmed, 'outside the repository')}")
            print(f"      ours:   {_names(ours, 'unresolved')}")
    if findings:
        print()


def _names(ids: frozenset[str], otherwise: str) -> str:
    return ", ".join(sorted(ids)) or otherwise
