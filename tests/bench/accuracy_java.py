"""Scores Java calls against javac: `python -m tests.bench.accuracy_java REPO`.

javac compiles all the files as one program, lists the call sites and says what each resolves to. Where a
written constructor is called, only that constructor counts towards recall, not its class.
"""

import tempfile
from functools import cache

from tests.bench import accuracy, oracles


def ask_javac(root, classpath):
    paths = sorted(
        str(path.relative_to(root)) for path in root.rglob("*.java") if path.name != "module-info.java"
    )
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as listing:
        listing.write("\n".join(paths))
        listing.flush()
        oracle = oracles.source("JavacCalls.java")
        output = oracles.output("java", "-Dfile.encoding=UTF-8", oracle, listing.name, classpath, cwd=root)
    return [row.split("\t") for row in dict.fromkeys(output.splitlines())]


def sites(root, classpath):
    definitions = oracles.definitions(root)

    @cache
    def units(path):
        return (root / path).read_bytes().decode("utf-8", "replace").encode("utf-16-le")

    def position(path, offset):
        """javac counts UTF-16 units."""
        before = units(path)[: 2 * int(offset)].decode("utf-16-le")
        return before.count("\n") + 1, len(before.rpartition("\n")[2].encode())

    @cache
    def node_at(path, name, start, end):
        first, last = position(path, start)[0], position(path, end)[0]
        inside = [each for each in definitions[path, name] if first <= each.line <= last]
        # A variable is meant only where nothing else fits: a record's component stands for its accessor.
        inside.sort(key=lambda each: each.kind not in ("class", "method"))
        return oracles.last_or_miss(inside[:1], path, name, first)

    for path, offset, kind, resolved, *rest in ask_javac(root, classpath):
        targets = [node_at(*rest[at : at + 4]) for at in range(0, len(rest), 4)]
        text = units(path)[2 * int(offset) :][:120].decode("utf-16-le", "replace").partition("\n")[0]
        answered = resolved == "true"
        expected, confirmed = frozenset(targets[:1]), frozenset(targets[1:])
        yield accuracy.Site(
            path, *position(path, offset), text, kind, answered, expected, confirmed, answered and not targets
        )


def main():
    parser = accuracy.argument_parser(__doc__)
    parser.add_argument("--classpath", default="", help="the repository's dependencies, if at hand")
    arguments = parser.parse_args()
    oracles.run(arguments, lambda root: sites(root, arguments.classpath))


if __name__ == "__main__":
    main()
