"""Seeds dead functions in a copy of a repository, and counts those that `check` reports as unused.

A seed in a package's public API, in a module that is loaded whole, or in a class with an outside base is not
meant to be reported. So the count is given for the first seeds wherever they fell, and again for the first
seeds that fell elsewhere.

It also prints a sample of the repository's own unused and placeholder findings, for labelling.

python -m tests.bench.unused REPOSITORY
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from graphify.check.soundness import examine
from graphify.model import paths
from graphify.model.graph import Node
from graphify.model.vocabulary import CALLABLES
from graphify.revisions.sides import Sides
from graphify.sources.listing import Folder
from graphify.unseen.code import CodeTexts
from graphify.unseen.usage.edges import Uses
from graphify.unseen.usage.signs import signs_of_use
from tests.bench.false_alarms import clone_of

_SCRIPT = {
    "plain": "function NAME() { return 1; }",
    "exported": "export function NAME() { return 1; }",
    "method": "NAME() { return 1; }",
}
_C = {"plain": "static int NAME(void) { return 1; }", "exported": "int NAME(void) { return 1; }"}
_MEMBERS = {
    "plain": "private static int NAME() { return 1; }",
    "exported": "public static int NAME() { return 1; }",
    "method": "public int NAME() { return 1; }",
}
SEEDS = {
    "python": {
        "plain": "def NAME(): return 1",
        "exported": "def NAME(): return 1",
        "method": "def NAME(self): return 1",
    },
    "javascript": _SCRIPT,
    "typescript": _SCRIPT,
    "java": _MEMBERS,
    "csharp": _MEMBERS,
    "go": {
        "plain": "func NAME() int { return 1 }",
        "exported": "func NAME() int { return 1 }",
        "method": "func (RECEIVER) NAME() int { return 1 }",
    },
    "rust": {
        "plain": "fn NAME() -> i32 { 1 }",
        "exported": "pub fn NAME() -> i32 { 1 }",
        "method": "pub fn NAME(&self) -> i32 { 1 }",
    },
    "c": _C,
    "cpp": _C,
}
# One in this many of the seeds that are no methods takes the name of a live function elsewhere.
_NAMESAKE_EVERY = 4
_LEFT_OUT_ON_PURPOSE = ("public API", "loaded module", "outside base")


class Seed(NamedTuple):
    shape: str
    name: str
    is_namesake: bool
    # The definition that it is put after.
    anchor: Node

    def text(self, lines):
        code = SEEDS[self.anchor.language][self.shape]
        if code.startswith("export") and not any(re.match(r"(import|export)\b", line) for line in lines):
            is_commonjs = any(re.search(r"\brequire\(|\bexports\b", line) for line in lines)
            code = "exports.NAME = function () { return 1; };" if is_commonjs else _SCRIPT["plain"]
        code = code.replace("NAME", self.name)
        receiver = self.anchor.signature.partition("(")[2].partition(")")[0]
        return re.match(r"\s*", lines[self.anchor.first_line - 1])[0] + code.replace("RECEIVER", receiver)


def examined(root):
    """Returns the graph, its findings, and the sign of use for each callable with no edge."""
    with Sides(str(root)) as sides:
        side = sides.one(None)
        graph = side.graph()
        sources = CodeTexts(graph.nodes, Folder(str(root)).read)
        uses, foreign = Uses(graph.nodes, graph.edges), set(graph.diagnostics.foreign)
        signs = signs_of_use(side.content, uses, sources, foreign)
    return graph, examine(graph).findings, signs


def anchors_by_shape(graph):
    """Returns the definitions that a seed can follow: those in the project's own code, outside its tests."""
    nodes = {node.id: node for node in graph.nodes}
    foreign = set(graph.diagnostics.foreign)
    tests = Uses(graph.nodes, graph.edges).test_files
    found = defaultdict(list)
    for edge in graph.edges:
        node, parent = nodes[edge.target], nodes[edge.source]
        if edge.relation != "contains" or node.kind not in CALLABLES or node.language not in SEEDS:
            continue
        if node.file in foreign or node.file in tests or ".d.ts" in node.file:
            continue
        # A new member would change an interface, or not compile in a trait's `impl` or an anonymous class.
        if re.search(r" as |\$|::tests\.", node.id) or re.search(r"\b(interface|trait)\b", parent.signature):
            continue
        # A primary constructor ends before the body of its class begins.
        if node.label == parent.label:
            continue
        if node.kind == "method" and parent.kind == "class":
            shapes = (
                _MEMBERS if SEEDS[node.language] is _MEMBERS else {"method"} & SEEDS[node.language].keys()
            )
        else:
            shapes = ("plain", "exported") if node.kind == "function" and parent.is_file else ()
        for shape in shapes:
            if not node.signature.startswith("#define"):
                found[shape].append(node)
    return found


def new_name(language, shape, number):
    if language == "csharp" or (language == "go" and shape != "plain"):
        return f"LeftOver{number}"
    if language in ("python", "rust", "c", "cpp"):
        return "_" * (language == "python" and shape == "plain") + f"left_over_{number}"
    return f"leftOver{number}"


def live_name(anchor, shape, live, root, chance):
    """Returns the name of a live function that the anchor's folder never spells, or None."""
    if anchor.language in ("c", "cpp") and shape == "exported":
        return None
    folder = (root / anchor.file).parent
    nearby = "".join(
        path.read_text(errors="replace") for path in sorted(folder.glob("*" + paths.suffix(anchor.file)))
    )
    names = sorted(
        {node.label for node in live if node.language == anchor.language and node.label not in nearby}
    )
    return chance.choice(names) if names else None


def choose_seeds(graph, root, count, chance):
    anchors = anchors_by_shape(graph)
    called = {edge.target for edge in graph.edges if edge.relation == "calls"}
    live = [node for node in anchors["plain"] if node.id in called]
    shapes = sorted(shape for shape in anchors if anchors[shape])
    seeds = []
    for number in range(count if shapes else 0):
        shape = shapes[number % len(shapes)]
        anchor = chance.choice(anchors[shape])
        is_due = shape != "method" and number // len(shapes) % _NAMESAKE_EVERY == 0
        name = live_name(anchor, shape, live, root, chance) if is_due else None
        live = [node for node in live if node.label != name]
        seeds.append(Seed(shape, name or new_name(anchor.language, shape, number), bool(name), anchor))
    return seeds


def plant(seeds, root):
    for seed in sorted(seeds, key=lambda seed: -seed.anchor.end_line):
        path = root / seed.anchor.file
        lines = path.read_text(encoding="utf-8", errors="surrogateescape").split("\n")
        lines.insert(seed.anchor.end_line, seed.text(lines))
        path.write_text("\n".join(lines), encoding="utf-8", errors="surrogateescape")


def show_sample(findings, kind, size, root, chance):
    found = [each for each in findings if each.kind == kind]
    print(f"{kind}: {len(found)} findings")
    for finding in sorted(chance.sample(found, min(size, len(found))), key=lambda each: each.file):
        lines = (root / finding.file).read_text(errors="replace").split("\n")
        print(f"  {finding}\n      {''.join(lines[finding.line - 1 : finding.line]).strip()[:150]}")


def show_count(title, seeds, outcomes):
    counts = Counter(outcomes[seed] for seed in seeds)
    reported = counts.pop("reported", 0)
    shapes = dict(Counter(seed.shape for seed in seeds))
    print(f"{title}: {reported} of {len(seeds)} reported; seeds {shapes}; left out {dict(counts)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("--functions", type=int, default=50, help="how many dead functions to seed")
    parser.add_argument("--sample", type=int, default=20, help="how many findings of each kind to print")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with clone_of(arguments.repository) as root:
        graph, findings, _ = examined(root)
        errors = [each for each in findings if each.is_error]
        print(f"errors: {len(errors)}", *(f"  {each.kind}: {each}" for each in errors), sep="\n")
        for kind in ("unused_callable", "placeholder"):
            show_sample(findings, kind, arguments.sample, root, random.Random(arguments.seed))
        seeds = choose_seeds(graph, root, 3 * arguments.functions, random.Random(arguments.seed))
        plant(seeds, root)
        graph, findings, signs = examined(root)
    unused = {each.owner for each in findings if each.kind == "unused_callable"}
    ids = {(node.file, node.label): node.id for node in graph.nodes}
    outcomes = {}
    for seed in seeds:
        id = ids.get((seed.anchor.file, seed.name))
        outcomes[seed] = "reported" if id in unused else signs.get(id) or "not a candidate"
    elsewhere = [seed for seed in seeds if outcomes[seed] not in _LEFT_OUT_ON_PURPOSE][: arguments.functions]
    show_count("seeded anywhere", seeds[: arguments.functions], outcomes)
    show_count("seeded where findings are meant", elsewhere, outcomes)
    for seed in elsewhere:
        if outcomes[seed] != "reported":
            name = seed.name + " (a namesake)" * seed.is_namesake
            print(f"  {outcomes[seed]}: {seed.shape} {name}, after {seed.anchor.id}")


if __name__ == "__main__":
    main()
