"""Turns selected tests into the shell commands that run them with one runner."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from graphify.model import ids, paths
from graphify.model.runners import Command, WantedTest, relative
from graphify.model.suites import SuiteConventions
from graphify.query.layout import Layout
from graphify.query.selection.selected import SelectedTest
from graphify.query.selection.suite import Suite
from graphify.registry import loading
from graphify.registry.conventions import all_conventions

# Windows allows a command 32,767 characters, and every other system allows more.
_MAX_LENGTH = 30_000


class ShellCommand(NamedTuple):
    """One process that runs some of the selected tests."""

    # Where to start it, from the root.
    folder: str
    arguments: tuple[str, ...]
    environment: dict[str, str]
    # The selected tests that it runs.
    tests: list[str]
    # All of the above for a POSIX shell, in the user's folder.
    shell: str


class Commands(NamedTuple):
    """The answer to `affected --runner`."""

    runner: str
    commands: list[ShellCommand]
    # The selected tests that this runner cannot run.
    not_run: list[str]


def runners() -> dict[str, SuiteConventions]:
    """Maps each runner's name to the conventions of its language."""
    return {name: each.tests for each in all_conventions() for name, _ in each.tests.runners}


def commands_for(runner: str, tests: Sequence[SelectedTest], suite: Suite) -> Commands:
    conventions = runners()[runner]
    found = suite.discoveries.get(conventions)
    own = {ids.source_file(path): path for path in found.tests} if found else {}
    wanted = {
        WantedTest(own[each.file], "" if each.test == each.file else each.test): each.test
        for each in tests
        if each.file in own
    }
    write = partial(loading.function(dict(conventions.runners)[runner]), suite.codebase, found)
    commands = [
        ShellCommand(
            each.folder,
            each.words,
            dict(entry.split("=", 1) for entry in each.environment),
            [wanted[test] for test in each.tests],
            _shell_line(each, suite.codebase.start),
        )
        for each in (_short_enough(write, list(wanted)) if wanted else ())
    ]
    run = {test for command in commands for test in command.tests}
    return Commands(runner, commands, [each.test for each in tests if each.test not in run])


def script(found: Commands) -> list[str]:
    """Returns lines for `sh` that run every command, and then fail if any has failed."""
    lines = [command.shell for command in found.commands]
    if len(lines) < 2:
        return lines
    # As one subshell it is read whole before a runner can read the pipe, and it can be pasted.
    return ["(", "failed=0", *(f"{line} || failed=1" for line in lines), "exit $failed", ")"]


def command_notes(found: Commands, layout: Layout) -> Iterator[str]:
    if found.not_run:
        yield f"warning: {found.runner} cannot run these selected tests, so no command has them:"
        yield from layout.cut(found.not_run, str, "  ")


def _short_enough(
    write: Callable[[Sequence[WantedTest]], Iterable[Command]], wanted: Sequence[WantedTest]
) -> Iterator[Command]:
    """Yields the commands for the tests. One that is too long is written again for each half of its tests."""
    for command in write(wanted):
        half = len(command.tests) // 2
        if half and len(paths.encode(shlex.join(command.words))) > _MAX_LENGTH:
            yield from _short_enough(write, command.tests[:half])
            yield from _short_enough(write, command.tests[half:])
        else:
            yield command


def _shell_line(command: Command, start: str) -> str:
    settings = (entry.partition("=") for entry in command.environment)
    line = " ".join(
        [*(f"{name}={_quoted(value)}" for name, _, value in settings), *map(_quoted, command.words)]
    )
    if command.folder == start:
        return line
    # With a leading dot, `cd` does not search CDPATH. The last slash keeps a final line break in the name.
    folder = relative(command.folder, start)
    folder = folder if f"{folder}/".startswith("../") else f"./{folder}"
    return f"(cd {_quoted(folder if folder.isprintable() else f'{folder}/')} && {line})"


def _quoted(word: str) -> str:
    """Quotes a word for the shell. What a terminal must not be sent is left for `printf` to make."""
    if word.isprintable():
        return shlex.quote(word)
    spelled = (
        chr(byte) if chr(byte).isalnum() and byte < 128 else f"\\{byte:03o}" for byte in paths.encode(word)
    )
    return f"\"$(printf '{''.join(spelled)}')\""
