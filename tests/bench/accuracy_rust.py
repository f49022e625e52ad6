"""Scores Rust calls against rust-analyzer: `python -m tests.bench.accuracy_rust REPO`.

It needs `cargo`, `rust-analyzer` and the sources of the standard library (`rust-src`, or `RUST_SRC_PATH`).
The oracle sees the workspace's own crates with all their features and `cfg(test)`, and no others.

A site is a name in front of `(`, in macro arguments too. Functions and methods count towards recall. Struct
literals, tuple constructors and macros count towards precision alone, since patterns look the same.
"""

import json
import os
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote, urlparse

from tests.bench import accuracy, oracles

# What follows one of these is declared or is a type, and is not called.
NO_CALL = "(?<!-> )" + "".join(
    rf"(?<!\b{word} )" for word in ("fn", "mod", "for", "enum", "impl", "trait", "struct")
)
NAME = re.compile(NO_CALL + r"\b(?!Self\b)(\w+)(?:::<.*?>)?(\(|!|\s*\{)")


def crates(root):
    metadata = json.loads(
        oracles.output("cargo", "metadata", "--no-deps", "--offline", "--format-version=1", cwd=root)
    )
    targets = [(package, target) for package in metadata["packages"] for target in package["targets"]]
    libraries = {
        package["name"]: {"crate": index, "name": target["name"].replace("-", "_")}
        for index, (package, target) in enumerate(targets)
        if {"lib", "rlib", "proc-macro"} & set(target["kind"])
    }
    host = oracles.output("rustc", "--print", "cfg", cwd=root).split()
    for index, (package, target) in enumerate(targets):
        names = {each["name"]: each["rename"] for each in package["dependencies"]} | {package["name"]: None}
        yield {
            "root_module": target["src_path"],
            "edition": target["edition"],
            "deps": [
                libraries[name] | ({"name": rename.replace("-", "_")} if rename else {})
                for name, rename in names.items()
                if name in libraries and libraries[name]["crate"] != index
            ],
            "cfg": ["test", *host, *(f'feature="{each}"' for each in package["features"])],
            "is_workspace_member": True,
            "source": {"include_dirs": [str(root)], "exclude_dirs": []},
        }


def ask_analyzer(root):
    """For each position of a name, the positions of its definitions. Columns count UTF-16 units."""
    sysroot = oracles.output("rustc", "--print", "sysroot", cwd=root).strip()
    sources = os.environ.get("RUST_SRC_PATH", f"{sysroot}/lib/rustlib/src/rust/library")
    with tempfile.TemporaryDirectory(dir=root) as folder, tempfile.TemporaryDirectory() as library:
        # With its manifest, the library needs a registry, and loads only in part where there is none.
        for crate in filter(Path.is_dir, Path(sources).resolve().iterdir()):
            Path(library, crate.name).symlink_to(crate)
        project = {"sysroot": sysroot, "sysroot_src": library, "crates": list(crates(root))}
        Path(folder, "rust-project.json").write_text(json.dumps(project))
        records = [
            json.loads(line)
            for line in oracles.output("rust-analyzer", "lsif", folder, cwd=root).splitlines()
        ]
    vertices = {each["id"]: each for each in records if each["type"] == "vertex"}
    edges, files = defaultdict(list), {}
    for edge in (each for each in records if each["type"] == "edge"):
        ends = edge.get("inVs") or [edge.get("inV")]
        edges[edge["outV"], edge["label"]] += ends
        if edge["label"] in ("contains", "item"):
            uri = vertices[edge.get("document", edge["outV"])].get("uri", "")
            files |= dict.fromkeys(ends, os.path.relpath(unquote(urlparse(uri).path) or "/", root))

    def position(span):
        return files[span], vertices[span]["start"]["line"] + 1, vertices[span]["start"]["character"]

    return {
        position(span): [
            position(each)
            for result in edges[results, "textDocument/definition"]
            for each in edges[result, "item"]
        ]
        for span in files
        for results in edges[span, "next"]
    }


def sites(root):
    answers = ask_analyzer(root)
    definitions = oracles.definitions(root)
    paths = sorted(
        path for path in oracles.output("git", "ls-files", "-z", "*.rs", cwd=root).split("\0") if path
    )
    lines = {path: (root / path).read_text("utf-8", "replace").split("\n") for path in paths}

    def definition(path, line, column):
        """Its id, and whether it is a function."""
        text = lines[path][line - 1]
        name = re.match(r"(?:r#)?(\w*)", text[column:])[1]
        above = [each for each in definitions[path, name] if each.line <= line]
        # A local variable has no node, and is not the function that it hides.
        fitting = [] if text[:column].endswith(("let ", "let mut ")) else above
        return oracles.last_or_miss(fitting, path, name, line), text[:column].endswith("fn ")

    for path in paths:
        for number, text in enumerate(lines[path], 1):
            for match in NAME.finditer(text):
                before = text[: match.start()]
                found = answers.get((path, number, len(before.encode("utf-16-le")) // 2))
                inside = [definition(*each) for each in found or () if each[0] in lines]
                expected = frozenset(id for id, is_function in inside if is_function and match[2] == "(")
                kind = "method" if before.endswith(".") else "path" if before.endswith("::") else "bare"
                yield accuracy.Site(
                    *(path, number, len(before.encode()), f"{match[1]} in {text.strip()}", kind),
                    *(found is not None, expected, frozenset(id for id, _ in inside), not inside),
                )


def main():
    oracles.run(accuracy.argument_parser(__doc__).parse_args(), sites)


if __name__ == "__main__":
    main()
