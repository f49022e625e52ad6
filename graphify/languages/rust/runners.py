"""Writes the commands that run chosen test files with `cargo test`, which knows targets and names only."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from graphify.languages.rust.discovery import TEST_ATTRIBUTE, files_with_doc_tests
from graphify.languages.rust.features import features_for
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
            by_features: dict[tuple[str, ...], list[WantedTest]] = defaultdict(list)
            for test in (each for each in tests if each.path in modules):
                by_features[features_for(codebase, test.path, modules)].append(test)
            prefixes = {path: modules[path] for path in modules if path in found.tests}
            for features, own in by_features.items():
                chosen = {test.path for test in own}
                has_harness = target.settings.get("harness") is not False
                filters = _filters(codebase, prefixes, chosen) if has_harness else []
                option = "--lib" if target.kind == "lib" else f"--{target.kind}={target.name}"
                switches = _feature_options(target, features)
                yield Command(folder, (*_CARGO, option, *switches, *filters), own)
                documented = files_with_doc_tests(codebase, target)
                if documented and chosen & {target.root, *documented}:
                    yield Command(folder, (*_CARGO, "--doc", *switches), own)


def _feature_options(target: Target, gates: Sequence[str]) -> list[str]:
    required = target.settings.get("required-features")
    features = dict.fromkeys([*map(str, required if isinstance(required, list) else ()), *gates])
    return [f"--features={','.join(features)}"] if features else []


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
