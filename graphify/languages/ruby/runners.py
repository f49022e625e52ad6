"""Tells RSpec's files from minitest's, and writes the commands that run them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from graphify.model import paths
from graphify.model.runners import (
    Codebase,
    Command,
    Discovery,
    RunnerSetup,
    WantedTest,
    argument,
    is_below,
    nearest_folder,
)

from .constants import is_test_code

_HAS_TESTS = re.compile(
    r"^[ \t]*(?:def test_|(?:RSpec\.)?(?:describe|feature)\b|(?:it|test|should)[ (]+['\"])", re.M
)
_REQUIRED = re.compile(r"(?:--require[ =]|-r ?)\s*(\S+)")
_BOOTED = re.compile(r"/(application|boot|environment|environments/test|initializers/.*)\.rb")
# Loads each file that is named, and leaves no argument for minitest to take for an option.
# Some projects leave `minitest/autorun` to their Rakefile, and without it no test would run.
_LOAD_ALL = (
    "ARGV.shift(ARGV.size).each { |file| require File.expand_path(file) }; "
    'require "minitest/autorun" if defined?(Minitest::Test)'
)


def discover(codebase: Codebase, sources: Set[str], named: Set[str]) -> Discovery:
    """Leaves out the files that are only named like tests, such as `test_helper.rb` and `lib/gem_spec.rb`."""
    groups: dict[tuple[str, str], set[str]] = defaultdict(set)
    for path in named:
        is_plain = path.endswith(("_spec.rb", "_test.rb")) and is_test_code(path)
        if is_plain or (
            not paths.name(path).endswith("helper.rb") and _HAS_TESTS.search(codebase.text(path))
        ):
            folder = _project_of(codebase, path)
            groups["rspec" if _is_rspec(codebase, folder, path) else "minitest", folder].add(path)
    setups = [
        RunnerSetup(runner, folder, tests, _loaded(codebase, runner, folder))
        for (runner, folder), tests in sorted(groups.items())
    ]
    return Discovery({path for setup in setups for path in setup.tests}, setups=setups)


def _project_of(codebase: Codebase, path: str) -> str:
    """Returns the folder that holds a test's `test` or `spec` folder, or else the nearest Gemfile."""
    holders = [paths.parent(each) for each in paths.ancestors(path) if paths.name(each) in ("test", "spec")]
    bundle = nearest_folder(codebase, path, "Gemfile") or ""
    return next((each for each in reversed(holders) if is_below(f"{each}/", bundle)), bundle)


def _is_rspec(codebase: Codebase, folder: str, path: str) -> bool:
    if not path.endswith("_spec.rb"):
        return False
    texts = codebase.text(path) + codebase.text(paths.child(folder, "spec/spec_helper.rb"))
    return "RSpec" in texts or not re.search(r"minitest/|test_helper", texts)


def _loaded(codebase: Codebase, runner: str, folder: str) -> set[str]:
    """Returns the files that every test loads. An application boots from its `config` folder."""
    config = paths.child(folder, "config")
    booted = [path for path in codebase.below(config) if _BOOTED.fullmatch(path, len(config))]
    found = set(booted if f"{config}/application.rb" in booted else ())
    return found | _loaded_by_rspec(codebase, folder) if runner == "rspec" else found


def _loaded_by_rspec(codebase: Codebase, folder: str) -> set[str]:
    """Returns what `.rspec` requires for every test, and the support files, which a glob usually loads."""
    names = _REQUIRED.findall(codebase.text(paths.child(folder, ".rspec")))
    tries = [f"{root}/{name.removesuffix('.rb')}.rb" for name in names for root in ("spec", "lib", ".")]
    support = [path for path in codebase.below(paths.child(folder, "spec/support")) if path.endswith(".rb")]
    return {path for each in tries if (path := paths.join(folder, each)) in codebase.files}.union(support)


def _commands(
    codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest], runner: str, *words: str
) -> Iterator[Command]:
    for setup in found.setups:
        if setup.runner == runner and (tests := [test for test in wanted if test.path in setup.tests]):
            is_bundled = nearest_folder(codebase, paths.child(setup.folder, "_"), "Gemfile") is not None
            start = ("bundle", "exec") * is_bundled + words
            if runner == "minitest" and paths.child(setup.folder, "bin/rails") in codebase.files:
                start = ("bin/rails", "test")
            files = dict.fromkeys(argument(test.path, setup.folder) for test in tests)
            yield Command(setup.folder, (*start, *files), tests)


def rspec(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    return _commands(codebase, found, wanted, "rspec", "rspec")


def minitest(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    """Yields a command that loads the files, as `rake test` does. That serves test-unit too."""
    return _commands(
        codebase, found, wanted, "minitest", "ruby", "-Ilib", "-Itest", "-Ispec", "-e", _LOAD_ALL
    )
