"""Writes the commands that run chosen tests with PHPUnit and Pest."""

import re
from collections.abc import Iterator, Sequence

from graphify.model import paths
from graphify.model.runners import Codebase, Command, Discovery, WantedTest, argument, nearest_folder

from . import composer
from .discovery import is_pest_test, project_of

_DEPENDS = re.compile(r"@depends\b|\bDepends\w*\(")
# The first release of PHPUnit that takes several paths.
_SEVERAL_PATHS = 11


def phpunit(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    """Yields the commands for all but Pest's tests, which only Pest can load."""
    return _commands(codebase, "phpunit", [one for one in wanted if not is_pest_test(codebase, one.path)])


def pest(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    return _commands(codebase, "pest", wanted)


def _commands(codebase: Codebase, program: str, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    """Yields a command for each file, or one for all the whole files of a project whose runner allows it."""
    files: dict[str, list[WantedTest]] = {}
    for test in wanted:
        files.setdefault(test.path, []).append(test)
    together: dict[tuple[str, str], list[WantedTest]] = {}
    for path, tests in files.items():
        folder = project_of(codebase, path)
        installed, is_recent = _installation(codebase, folder, program)
        # A test is skipped if the one that it depends on is filtered out.
        if all(test.id for test in tests) and not _DEPENDS.search(codebase.text(path)):
            names = "|".join(sorted({test.names[-1] for test in tests}))
            yield Command(folder, (installed, "--filter", rf"/::({names})\b/", argument(path, folder)), tests)
        elif is_recent:
            together.setdefault((folder, installed), []).extend(tests)
        else:
            yield Command(folder, (installed, argument(path, folder)), tests)
    for (folder, installed), tests in together.items():
        yield Command(
            folder, (installed, *dict.fromkeys([argument(one.path, folder) for one in tests])), tests
        )


def _installation(codebase: Codebase, folder: str, program: str) -> tuple[str, bool]:
    """Returns the runner as seen from a folder, and whether every version allowed takes several paths."""
    home = nearest_folder(codebase, paths.child(folder, program), "composer.json")
    if home is None:
        return program, False
    manifest = composer.parse(codebase.text(paths.child(home, "composer.json")))
    config = composer.table(manifest, "config")
    programs = config.get("bin-dir") or f"{config.get('vendor-dir') or 'vendor'}/bin"
    allowed = str(composer.table(manifest, "require-dev").get("phpunit/phpunit", ""))
    majors = [int(one) for one in re.findall(r"(?<![\d.])[0-9]{1,3}", allowed)]
    is_recent = program == "phpunit" and min(majors, default=0) >= _SEVERAL_PATHS
    return argument(paths.join(home, f"{programs}/{program}"), folder), is_recent
