"""Finds the tests that Cargo runs: marked functions, test targets, and examples in documentation."""

import re
from collections.abc import Set

from graphify.languages.rust.targets import Target, modules_of, targets_of
from graphify.model import paths
from graphify.model.runners import Codebase, Discovery

# The name of an attribute that makes a test.
TEST_ATTRIBUTE = r"(\w+::)*((\w+_)?test|rstest|test_case|test_matrix|quickcheck|proptest)"

# The text is searched, since tests are often written inside macros or made by them.
_TESTS = re.compile(rf"^[ \t]*#\[({TEST_ATTRIBUTE}[\](]|cfg\(test\)\]\s*mod \w*tests? \{{)", re.MULTILINE)
_FENCE = re.compile(r"^[ \t]*+(?://[/!]|\*)?[ \t]*(?:```+|~~~+)(.*)", re.MULTILINE)
_INDENTED = re.compile(r"//[/!]\n[ \t]*//[/!] {5,}\S")
_INCLUDED = re.compile(r'\bdoc\s*=\s*include_str!\(\s*"([^"]+)"|doctest!\(\s*"([^"]+)"')
_RUST_TAG = re.compile(r"rust|no_run|should_panic|compile_fail|test_harness|standalone_crate|edition\d+|E\d+")


def discover(codebase: Codebase, sources: Set[str], named: Set[str]) -> Discovery:
    texts = {path: codebase.text(path) for path in sources}
    tests = {*named, *(path for path, text in texts.items() if _TESTS.search(text))}
    doc_tests: dict[str, str] = {}
    for manifest in (path for path in codebase.files if paths.name(path) == "Cargo.toml"):
        for target in targets_of(codebase, paths.parent(manifest)):
            if target.kind == "test":
                tests.add(target.root)
            elif documented := files_with_doc_tests(codebase, target):
                # An example may use any of the library, as its root does.
                tests |= {target.root, *documented}
                doc_tests |= dict.fromkeys(modules_of(codebase, target), target.root)
    return Discovery(tests & sources, doc_tests=doc_tests)


def files_with_doc_tests(codebase: Codebase, target: Target) -> list[str]:
    # Cargo cannot link an example to a library that is built only for other languages.
    is_linkable = re.search("'(r?lib|proc-macro)'", str(target.settings.get("crate-type", ["lib"])))
    if target.kind != "lib" or not is_linkable or target.settings.get("doctest") is False:
        return []
    return [path for path in modules_of(codebase, target) if _has_doc_test(codebase, path)]


def _has_doc_test(codebase: Codebase, path: str) -> bool:
    text = codebase.text(path)
    if _INDENTED.search(text):
        return True
    included = (paths.join(paths.parent(path), "".join(names)) for names in _INCLUDED.findall(text))
    # Every other fence opens a block, and says what is in it.
    openings = [tags for each in (text, *map(codebase.text, included)) for tags in _FENCE.findall(each)[::2]]
    blocks = (re.findall(r"[\w-]+", tags) for tags in openings)
    return any("ignore" not in tags and (not tags or any(map(_RUST_TAG.fullmatch, tags))) for tags in blocks)
