"""Finds the test runners that the scripts of a `package.json` start, with their options."""

import re
import shlex
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from graphify.model import paths

_PROGRAMS = {
    "jest": "jest",
    "react-scripts": "jest",
    "craco": "jest",
    "vitest": "vitest",
    "mocha": "mocha",
    "_mocha": "mocha",
    "ts-mocha": "mocha",
    "node": "node",
    "tsx": "node",
}
# These start Jest under a command of their own.
_WITH_TEST_COMMAND = ("react-scripts", "craco")
# The options whose value may be the next word.
_WITH_VALUE = re.compile(
    r"-[cCfgjnOprRstu]|--(conditions|config|dir|env|env-file|environment|exclude|ext|extension|fgrep|file|globals?"
    r"|grep|ignore|import|jobs|(experimental-)?loader|mode|node-option|package|reporter(-options?)?|require"
    r"|retries|root|rootDir|roots|setupFiles(AfterEnv)?|slow|spec|testMatch|testRegex|timeout|ui|watch-\w+"
    r"|test-(concurrency|name-pattern|reporter(-destination)?|shard|skip-pattern|timeout))"
)
# With these, a run does not end by itself, or leaves tests out.
_UNWANTED = re.compile(r"-w|--(watch|inspect|test-only|test-shard).*")
# Jest and Vitest have many options for reports. Only these bear on which tests there are and how they run.
_KEPT = {
    "jest": "-c|--(config|env|rootDir|roots|setupFiles|setupFilesAfterEnv|testMatch|testRegex)",
    "vitest": "-[cr]|--(config|dir|environment|globals|mode|root|typecheck)",
}
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=[^$`]*")


class Start(NamedTuple):
    """One way in which a project starts a runner."""

    runner: str
    folder: str
    # The words that name the program, if not the runner's own name.
    program: tuple[str, ...] = ()
    environment: tuple[str, ...] = ()
    # Each flag, with its value if it has one.
    options: tuple[tuple[str, str | None], ...] = ()
    places: tuple[str, ...] = ()

    def values(self, *flags: str) -> list[str]:
        return [value or "" for flag, value in self.options if flag in flags]

    def option_words(self, pattern: str = ".*") -> list[str]:
        """Returns the options whose flags match, as they are given on a command line."""
        kept = [(flag, value) for flag, value in self.options if re.fullmatch(pattern, flag)]
        spelled = [[f] if v is None else [f"{f}={v}"] if f.startswith("--") else [f, v] for f, v in kept]
        return [word for words in spelled for word in words]


def starts_in(script: str, folder: str) -> Iterator[Start]:
    lexer = shlex.shlex(script, posix=True, punctuation_chars="();|&")
    lexer.whitespace_split = True
    try:
        tokens = list(lexer)
    except ValueError:
        return
    for _, group in groupby(tokens, lambda token: not token.strip("();|&")):
        words = list(group)
        if words[0] == "cd" and len(words) == 2:
            folder = paths.join(folder, words[1])
        elif (start := _start(words, folder)) and not paths.leaves_root(folder):
            yield start


def _start(words: list[str], folder: str) -> Start | None:
    names = [paths.name(word).removesuffix(".js") for word in words]
    # In `node --flag node_modules/.bin/jest`, the runner is Jest.
    places = sorted((_PROGRAMS[name] == "node", at) for at, name in enumerate(names) if name in _PROGRAMS)
    if not places:
        return None
    at = places[0][1]
    name, before, after = names[at], words[:at], words[at + 1 :]
    program: tuple[str, ...] = (name.lstrip("_"),)
    environment = list(filter(_ASSIGNMENT.fullmatch, before))
    if name in _WITH_TEST_COMMAND:
        if "test" not in after:
            return None
        program, environment = (name, "test"), ["CI=true", *environment]
    elif _PROGRAMS[name] == "node" and "--test" not in after:
        return None
    if "node" in before and (flags := [word for word in before if word.startswith("--experimental-")]):
        environment.append(f"NODE_OPTIONS={' '.join(flags)}")
    options, given = [], []
    while after and not re.match(r"\d?[<>]", word := after.pop(0)):
        flag, equals, value = word.partition("=")
        if not word.startswith("-"):
            given.append(word)
            continue
        if not equals and after and _WITH_VALUE.fullmatch(flag) and not after[0].startswith("-"):
            equals, value = "=", after.pop(0)
        if not (_UNWANTED.fullmatch(flag) or "$" in value or flag == "--"):
            options.append((flag, value if equals else None))
    if kept := _KEPT.get(_PROGRAMS[name]):
        options, given = [each for each in options if re.fullmatch(kept, each[0])], []
    return Start(_PROGRAMS[name], folder, program, tuple(environment), tuple(options), tuple(given))
