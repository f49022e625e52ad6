"""Finds the breaches of the architecture rules in the settings."""

import re
from collections.abc import Collection, Iterator, Sequence

from graphify.check.dependencies import LOADS, Chain, Dependencies
from graphify.check.findings import Finding, shown_file
from graphify.model import paths
from graphify.model.ids import file_of
from graphify.model.settings import NAMES_NO_FILE, Rule
from graphify.model.wildcards import STAR, without_backtracking
from graphify.registry.conventions import is_test_code
from graphify.revisions.graph import WholeGraph

# The files of each package, by the package's path.
_Packages = dict[str, set[str]]


def rule_findings(graph: WholeGraph) -> Iterator[Finding]:
    """Yields each breach, and each path in a rule that matches no file."""
    files = {node.id: node.file for node in graph.nodes if node.is_file}
    by_allowed: dict[frozenset[str], Dependencies] = {}
    for rule in graph.diagnostics.rules:
        allowed = frozenset(rule.allow)
        if allowed not in by_allowed:
            by_allowed[allowed] = Dependencies(graph, allowed)
        yield from _Check(rule, files, by_allowed[allowed]).findings()


def _expression(glob: str) -> re.Pattern[str]:
    """Compiles a glob. Its first group is the file or the folder that the glob matched."""
    if glob.startswith(NAMES_NO_FILE):
        return re.compile(f"({'.*'.join(map(re.escape, glob.split('*')))})([./:].*)?", re.DOTALL)
    wildcards = {"**/": "(?:[^/]+/)*?", "**": ".+?", "*": STAR}
    parts = [wildcards.get(part) or re.escape(part) for part in re.split(r"(\*\*/|\*\*|\*)", glob)]
    return re.compile(f"({without_backtracking(''.join(parts))})(/.*)?", re.DOTALL)


class _Check:
    def __init__(self, rule: Rule, files: dict[str, str], dependencies: Dependencies) -> None:
        """`files` has the path of each source file, by its id."""
        self._rule, self._files, self._dependencies = rule, files, dependencies
        self._unmatched: list[str] = []

    def findings(self) -> list[Finding]:
        rule = self._rule
        found = [*self._layers(), *self._forbidden(), *self._independent(), *self._entered()]
        for glob in self._unmatched:
            found.append(
                Finding("empty_rule", glob, "", 0, "", f"{rule.name}: it matches no file", rule=rule.name)
            )
        return found

    def _packages(self, globs: Sequence[str]) -> _Packages:
        """Returns what the globs match. Each file or folder that one matches is a package."""
        found: _Packages = {}
        for glob in globs:
            names = (
                {id: id for id in self._dependencies.shared}
                if glob.startswith(NAMES_NO_FILE)
                else self._files
            )
            match = _expression(glob).fullmatch
            matched = [(one[1], id) for id, name in names.items() if (one := match(name))]
            tested = _tested_packages([(package, names[id]) for package, id in matched])
            for package, id in matched:
                found.setdefault(tested.get(package, package), set()).add(id)
            # A library or a table that nothing uses is what such a rule asks for.
            if not matched and not glob.startswith(NAMES_NO_FILE):
                self._unmatched.append(glob)
        return found

    def _all(self, globs: Sequence[str]) -> set[str]:
        return set().union(*self._packages(globs).values())

    def _layers(self) -> Iterator[Finding]:
        parts = [(rank, globs) for rank, layer in enumerate(self._rule.layers) for globs in layer]
        matched = {", ".join(globs): self._all(globs) for _, globs in parts}
        groups = _innermost(matched)
        ranks = {", ".join(globs): rank for rank, globs in parts}
        for (name, other), chain in self._between(groups, ranks):
            yield self._finding(
                chain, f"{name} is {'beside' if ranks[name] == ranks[other] else 'below'} {other}"
            )

    def _independent(self) -> Iterator[Finding]:
        packages = self._packages(self._rule.independent)
        # `plugins/*` means the folders, if there are any, and not an `__init__.py` beside them.
        is_file = set(self._files.values()).difference(self._rule.independent).__contains__
        groups = _innermost({name: ids for name, ids in packages.items() if not is_file(name)} or packages)
        for (name, other), chain in self._between(groups, dict.fromkeys(groups, 0)):
            yield self._finding(chain, f"{name} must be independent of {other}")

    def _between(self, groups: _Packages, ranks: dict[str, int]) -> Iterator[tuple[tuple[str, str], Chain]]:
        """Yields the chains from each group to another of the same or a lower rank, with the two names."""
        everything = set().union(*groups.values())
        owners = {id: name for name, ids in groups.items() for id in ids}
        for other, targets in groups.items():
            sources = {id for id in everything - targets if ranks[owners[id]] >= ranks[other]}
            for chain in self._dependencies.chains(sources, targets, everything):
                yield (owners[file_of(chain[0].source)], other), chain

    def _forbidden(self) -> Iterator[Finding]:
        rule = self._rule
        groups = _innermost({"from": self._all(rule.sources), "forbid": self._all(rule.forbidden)})
        for chain in self._dependencies.chains(groups["from"], groups["forbid"], groups["from"]):
            yield self._finding(chain, f"{', '.join(rule.sources)} must not use {', '.join(rule.forbidden)}")

    def _entered(self) -> Iterator[Finding]:
        rule, has_entries = self._rule, set[str]()
        packages = self._packages(rule.packages)
        for package, inside in packages.items():
            entries: set[str] = set()
            for glob in rule.entries:
                match = _expression(glob).fullmatch
                found = {id for id in inside if match(self._files[id].removeprefix(f"{package}/"))}
                has_entries.update([glob] if found else [])
                entries |= found
            if package not in self._files.values():
                for chain in self._entering(inside, entries):
                    yield self._finding(chain, f"{package} is entered through {', '.join(rule.entries)}")
        self._unmatched += [glob for glob in rule.entries if packages and glob not in has_entries]

    def _entering(self, inside: Collection[str], entries: set[str]) -> Iterator[Chain]:
        """Yields the edges into a package that pass its entries by.

        A file that imports an entry may use what that hands on, such as a name that it exports again.
        """
        through = self._dependencies.needing(entries, LOADS)
        for source, ends in self._dependencies.edges.items():
            for end, edges in ends.items() if source not in inside else ():
                is_direct = edges[0].relation in LOADS or source not in through
                if is_direct and end in inside and end not in entries:
                    yield (edges[0],)

    def _finding(self, chain: Chain, cause: str) -> Finding:
        rule, first = self._rule, chain[0]
        ends = [self._dependencies.end_of(edge) for edge in chain]
        name = " -> ".join([first.file, *[shown_file(end) if end in self._files else end for end in ends]])
        detail = f"{rule.name}: {cause}" + f". {rule.reason}" * bool(rule.reason)
        owner = file_of(first.source)
        return Finding(
            "rule_breach", name, first.file, first.line, owner, detail, rule=rule.name, chain=chain
        )


def _tested_packages(matched: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Maps each package of nothing but tests to the one of the same name, as `src/test/a` to `src/main/a`.

    `matched` has pairs of a package and one of its files.
    """
    with_code = {package for package, path in matched if not is_test_code(path)}
    by_name: dict[str, list[str]] = {}
    for package in with_code:
        by_name.setdefault(paths.name(package), []).append(package)
    namesakes = {package: by_name.get(paths.name(package), []) for package, _ in matched}
    return {one: found[0] for one, found in namesakes.items() if one not in with_code and len(found) == 1}


def _innermost(groups: _Packages) -> _Packages:
    """Gives a file that several groups match to the smallest, as when one lies inside another."""
    owners = {id: name for name in sorted(groups, key=lambda name: -len(groups[name])) for id in groups[name]}
    return {name: {id for id in ids if owners[id] == name} for name, ids in groups.items()}
