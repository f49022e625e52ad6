"""Reads the options of `node --test`."""

from graphify.languages.javascript.testing.settings import NPX, Collector
from graphify.model.runners import RunnerSetup

_ENDING = ".?(c|m)[jt]s"
DEFAULT_TESTS = tuple(f"**/{stem}{_ENDING}" for stem in ("*[._-]test", "test-*", "test", "test/**/*"))


def read(collector: Collector) -> RunnerSetup:
    start, folder = collector.start, collector.start.folder
    collector.load(folder, start.values("--import", "--require", "-r", "--loader", "--test-global-setup"))
    is_sure = not any("$" in place for place in start.places)
    if not (start.places and is_sure):
        collector.tests |= collector.matching(folder, DEFAULT_TESTS)
    if not is_sure:
        collector.tests |= collector.declaring_tests(collector.below(folder))
    by_default = collector.matching(folder, DEFAULT_TESTS)
    for place in start.places:
        collector.tests |= collector.matching(folder, [place])
        # Up to version 20, Node searches a folder that it is given.
        collector.tests |= collector.matching(folder, [f"{place}/**"]) & by_default
    program = (*NPX, "tsx") if start.program == ("tsx",) else ("node",)
    return collector.setup(*program, *start.option_words("(?!--test$).*"), "--test")
