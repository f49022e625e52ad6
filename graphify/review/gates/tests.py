"""Fails if the user's test command does."""

from collections.abc import Callable

from graphify.review.results import Finding, general_error
from graphify.sources.process import run_process
from graphify.sources.root import Root

_LINES_SHOWN = 40


def run_tests(root: Root, command: str, timeout: float, tell: Callable[[str], None]) -> list[Finding]:
    """Runs the command. The end of its output is shown if it fails, but not recorded: it may hold secrets."""
    ended = run_process(command, timeout, folder=root.path, stdout_to_stderr=True)
    if ended.status == 0:
        return []
    for line in ended.stderr.splitlines()[-_LINES_SHOWN:]:
        tell(f"tests: {line.expandtabs()}")
    fix = "make the tests pass" if ended.status is not None else "raise --timeout-tests, or find what hangs"
    return [general_error(f"the test command {ended.failure()}", fix)]
