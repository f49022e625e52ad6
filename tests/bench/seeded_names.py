"""Renames what strings name, one commit each, and counts how many of these breaks the review catches.

python -m tests.bench.seeded_names REPOSITORY [--each N] [--seed N]

There are five kinds: routes, URL names, templates, model fields and modules. The definitions and their uses
are found by patterns in the text, so the graph has no say in them. A break is caught if the diff gates give
an error at one of those uses. A pattern may take something for a use that is none: read the misses.
"""

import argparse
import math
import random
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import graphify
from tests.bench.false_alarms import clone_of, findings_between, git

# An error is at a use if it is at most this many lines from it: a call or a list may span several.
# A URL is often kept in a variable, so for a route any line of the file will do.
NEAR = 6
SUFFIX = "_renamed"


class Break(NamedTuple):
    name: str
    path: str
    # Where the suffix goes in the file's text. With None, the file itself is renamed.
    offset: int | None
    # The pattern of a use.
    use: str


def routes(path, text):
    """The last word in the path of a route. A use is a URL in a test that ends as that path does."""
    start = r"\bpath\(|@\w+\.(?:route|get|post|put|patch|delete)\(|routes=\["
    declared = rf"""(?:{start})\s*["']([^"'\n]+)["'](?!, include)"""
    for found in re.finditer(declared, text) if path.endswith(".py") and "test" not in path else ():
        pieces = re.split(r"(<[^>]*>|\{[^}]*\})", found[1])
        blanked = "".join("/" * len(piece) if at % 2 else piece for at, piece in enumerate(pieces))
        if words := list(re.finditer(r"[A-Za-z]{3,}", blanked)):
            tail = "".join(r"""[^/"']+""" if at % 2 else re.escape(piece) for at, piece in enumerate(pieces))
            use = rf"""(?:client\.\w+\(\s*|url = )f?["'](?:[^"'\n]*/)?{tail.removeprefix("/")}["'?]"""
            yield Break(found[1], path, found.start(1) + words[-1].end(), use)


def url_names(path, text):
    declared = r"""(?:\bname=|\.as_view\(\s*)["']([\w-]+)["']"""
    for found in re.finditer(declared, text) if re.search(r"urlpatterns|Blueprint\(", text) else ():
        use = (
            rf"""(?:\breverse\w*\(|\bredirect\(|\burl_for\(|\{{% url )\s*["'](?:[\w-]*[:.])*{found[1]}["']"""
        )
        yield Break(found[1], path, found.end(1), use)


def templates(path, text):
    if name := f"/{path}".partition("/templates/")[2]:
        yield Break(name, path, None, rf"""["']{re.escape(name)}["']""")


def model_fields(path, text):
    """A use is a keyword or a string in a query that starts at the model's name."""
    for model in re.finditer(r"^class (\w+)\(.*\n(?:(?: .*)?\n)*", text, re.MULTILINE):
        declared = r"^    (\w+)(?::.*?)? = [\w.]*(?:Field|ForeignKey|Column|mapped_column)\("
        for found in re.finditer(declared, model[0], re.MULTILINE) if "model" in path else ():
            word = rf"""(?:\b{found[1]}(?:__\w+)?=|["']-?{found[1]}["'])"""
            use = rf"\b{model[1]}\.(?:objects|query)\.(?:\w+\([^()]*\)\.)*\w+\((?:[^()]*,)?\s*{word}"
            yield Break(f"{model[1]}.{found[1]}", path, model.start() + found.end(1), use)


def modules(path, text):
    name = path.removeprefix("src/").removesuffix(".py").replace("/", ".")
    if path.endswith(".py") and "." in name:
        yield Break(name, path, None, rf"""(?<!getLogger\()["']{re.escape(name)}[.:\w]*["']""")


KINDS = (routes, url_names, templates, model_fields, modules)


def uses_of(seed, texts):
    return [
        (path, text.count("\n", 0, found.end()) + 1)
        for path, text in texts.items()
        if "/migrations/" not in path and not (seed.offset is None and path == seed.path)
        for found in re.finditer(seed.use, text)
    ]


def commit(clone, seed, texts):
    file = clone / seed.path
    if seed.offset is None:
        git(clone, "mv", seed.path, str(file.with_stem(file.stem + SUFFIX)))
    else:
        text = texts[seed.path]
        file.write_bytes((text[: seed.offset] + SUFFIX + text[seed.offset :]).encode())
    git(clone, "commit", "--quiet", "--all", "--message", "Rename")
    return git(clone, "rev-parse", "HEAD")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("--each", type=int, default=10, help="how many breaks of each kind")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    made, caught = Counter(), Counter()
    with clone_of(arguments.repository) as clone:
        base = git(clone, "rev-parse", "HEAD")
        graphify.update(clone)
        listed = git(clone, "ls-files", "-z", "*.py", "*.html", "*/templates/*").strip("\0").split("\0")
        texts = {path: (clone / path).read_bytes().decode(errors="replace") for path in listed}
        for kind in KINDS:
            seeds = [seed for path, text in texts.items() for seed in kind(path, text)]
            random.Random(arguments.seed).shuffle(seeds)
            for seed in seeds:
                if made[kind] == arguments.each or not (uses := uses_of(seed, texts)):
                    continue
                findings = [each for _, each in findings_between(clone, base, commit(clone, seed, texts))]
                git(clone, "reset", "--quiet", "--hard", base)
                near = math.inf if kind is routes else NEAR
                at_uses = {
                    each.severity
                    for each in findings
                    if any(each.file == path and abs(each.line - line) <= near for path, line in uses)
                }
                made[kind] += 1
                caught[kind] += "error" in at_uses
                if "error" not in at_uses:
                    verdict = "only a warning" if at_uses else "missed"
                    print(f"  {verdict}: {seed.name} of {seed.path}, used at {uses[0]}", flush=True)
            print(f"{kind.__name__}: {caught[kind]} of {made[kind]}", flush=True)
    print(f"caught {caught.total()} of {made.total()}")


if __name__ == "__main__":
    main()
