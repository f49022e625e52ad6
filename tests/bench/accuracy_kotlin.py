"""Scores Kotlin calls against kotlinc: `python -m tests.bench.accuracy_kotlin REPO --kotlin-home DIR`.

The compiler's front end analyses all the files as one program, and says what each call resolves to. Unlike
class files, it has columns and inline functions, and it goes on where a dependency is missing. The sites are
calls, references to functions, operators, and uses of Java's getters and setters as properties. Where a
written constructor is called, only that constructor counts towards recall, not its class.
"""

import os
import re
import tempfile
from functools import cache
from pathlib import Path

from tests.bench import accuracy, oracles


def ask_kotlinc(folders, arguments):
    files = [
        path for folder in folders for path in folder.resolve().rglob("*") if path.suffix in (".kt", ".java")
    ]
    paths = sorted(
        str(path) for path in files if not re.search(f"module-info|{arguments.exclude}", str(path))
    )
    jars = arguments.kotlin_home / "lib"
    classpath = [*[jars / f"{name}.jar" for name in ("kotlin-stdlib", "kotlin-test")], *arguments.classpath]
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as listing:
        listing.write("\n".join(paths))
        listing.flush()
        java = ("java", "-Xss16m", "-Dfile.encoding=UTF-8", "-cp", jars / "kotlin-compiler.jar")
        oracle = oracles.source("KotlincCalls.java")
        return oracles.output(*java, oracle, listing.name, os.pathsep.join(map(str, classpath))).splitlines()


def sites(root, rows):
    definitions = oracles.definitions(root)

    @cache
    def units(path):
        return (root / path).read_text("utf-8", "replace").encode("utf-16-le")

    def position(path, offset):
        """The compiler counts UTF-16 units."""
        before = units(path)[: 2 * int(offset)].decode("utf-16-le")
        return before.count("\n") + 1, len(before.rpartition("\n")[2].encode())

    def inside(path):
        return str(Path(path).relative_to(root)) if Path(path).is_relative_to(root) else None

    @cache
    def node_at(path, offset, name, kind):
        line = position(path, offset)[0]
        namesakes = [each for each in definitions[path, name] if (each.kind == "class") == (kind == "class")]
        # A constructor's offset is that of its first annotation.
        after = [each for each in namesakes if each.kind != "variable" and line <= each.line <= line + 8]
        return oracles.last_or_miss(after[:1], path, name, line)

    for whole, offset, kind, answered, *rest in (row.split("\t") for row in dict.fromkeys(rows)):
        if path := inside(whole):
            declared = [rest[at : at + 4] for at in range(0, len(rest), 4)]
            targets = [node_at(inside(file), *others) for file, *others in declared if inside(file)]
            is_made = len(targets) == 2 and declared[1][3] == "class"
            expected, confirmed = frozenset(targets[:1] if is_made else targets), frozenset(targets)
            text = units(path)[2 * int(offset) :][:120].decode("utf-16-le", "replace").partition("\n")[0]
            # The compiler makes no call of `equals` for a comparison with null.
            is_answered = answered == "true" and not re.match(r"[!=]= null\b", text)
            expected = expected if is_answered else frozenset()
            yield accuracy.Site(
                path,
                *position(path, offset),
                text,
                kind,
                is_answered,
                expected,
                confirmed,
                is_answered and not targets,
            )


def main():
    parser = accuracy.argument_parser(__doc__)
    parser.add_argument(
        "--kotlin-home", type=Path, required=True, help="the folder that has the compiler's lib/"
    )
    parser.add_argument("--classpath", nargs="*", default=[], help="the jars of dependencies, if at hand")
    parser.add_argument("--sources", nargs="*", type=Path, default=[], help="the folders of dependencies")
    parser.add_argument("--exclude", default="(?!)", help="a pattern for the paths of other platforms' files")
    arguments = parser.parse_args()
    root = arguments.repository.resolve()
    graph = accuracy.build(root)
    rows = oracles.cached(arguments.cache, lambda: ask_kotlinc([root, *arguments.sources], arguments))
    accuracy.judge(sites(root, rows), graph, arguments)


if __name__ == "__main__":
    main()
