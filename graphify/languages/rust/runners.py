"""Writes the commands that run chosen test files with `cargo test`, which knows targets and names only."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from graphify.languages.rust.discovery import TEST_ATTRIBUTE, files_with_doc_tests
from graphify.languages.rust.targets import Target, modules_of, targets_of
from graphify.model.runners import Codebase, Command, Discovery, WantedTest, nearest_folder

_CARGO = ("cargo", "test")


def cargo(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    packages: dict[str, list[WantedTest]] = defaultdict(list)
    for test in wanted:
        if (folder := nearest_folder(codebase, test.path, "Cargo.toml")) is not None:
            packages[folder].append(test)
    for folder, tests in packages.items():
        crates = [(target, modules_of(codebase, target)) for target in targets_of(codebase, folder)]
        if not crates:
            continue
        if any(all(test.path not in modules for _, modules in crates) for test in tests):
            # A macro loads the file, or a test reads it, so any target may need it.
            yield Command(folder, (*_CARGO, "--no-fail-fast"), tests)
            continue
        for target, modules in crates:
            if own := [test for test in tests if test.path in modules]:
                chosen = {test.path for test in own}
                filters = _filters(
                    codebase, {path: modules[path] for path in modules if path in found.tests}, chosen
                )
                has_harness = target.settings.get("harness") is not False
                yield Command(folder, (*_CARGO, *_options(target), *(filters if has_harness else ())), own)
                if (documented := files_with_doc_tests(codebase, target)) and chosen & {
                    target.root,
                    *documented,
                }:
                    yield Command(folder, (*_CARGO, "--doc"), own)


def _options(target: Target) -> list[str]:
    required = target.settings.get("required-features")
    features = (
        [f"--features={','.join(map(str, required))}"] if isinstance(required, list) and required else []
    )
    return ["--lib" if target.kind == "lib" else f"--{target.kind}={target.name}", *features]


def _filters(codebase: Codebase, prefixes: dict[str, str], chosen: Set[str]) -> list[str]:
    """Returns the arguments that pick the chosen among the test files of a crate.

    A filter matches anywhere in a name. So the other files' tests are skipped, unless that may skip more.
    """
    if chosen >= prefixes.keys():
        return []
    wanted = sorted({prefixes[path] for path in chosen})
    names = [prefixes[path] + name for path in chosen for name in _test_names(codebase, path)]
    skips = set()
    for path in prefixes.keys() - chosen:
        prefix = prefixes[path]
        for name in _test_names(codebase, path):
            skip = prefix + "".join(name.partition("::")[:2])
            is_run = any(each in prefix + name for each in wanted)
            is_shared = any(each.endswith(prefix) or skip in each for each in wanted) or any(
                skip in n for n in names
            )
            if is_run and not is_shared:
                skips.add(skip)
    words = [*([] if "" in wanted else wanted), *(f"--skip={skip}" for skip in sorted(skips))]
    return ["--", *words] if words else []


def _test_names(codebase: Codebase, path: str) -> list[str]:
    return [
        each.name.replace(".", "::")
        for each in codebase.definitions(path)
        if any(re.fullmatch(TEST_ATTRIBUTE, name) for name in each.decorators)
    ]
