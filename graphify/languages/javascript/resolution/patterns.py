"""The two kinds of pattern in configuration: globs over paths, and specifiers with one `*`."""

from collections.abc import Iterable
from fnmatch import fnmatchcase


def matches_glob(glob: str, path: str, or_below: bool = False) -> bool:
    """Whether the glob matches the path or, with `or_below`, a folder above it. `**` is any folders."""
    if "*" not in glob and "?" not in glob and "{" not in glob:
        return path == glob or (or_below and (not glob or path.startswith(f"{glob}/")))
    parts = path.split("/") if path else []
    # How many parts of the path the glob so far can have taken.
    reached = {0}
    for step in glob.split("/") if glob else ():
        if step == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {count + 1 for count in reached if count < len(parts) and _matches(step, parts[count])}
        if not reached:
            return False
    return or_below or len(parts) in reached


def _matches(step: str, name: str) -> bool:
    if step == "*" or step == name:
        return True
    if "{" in step and "}" in (rest := step.partition("{")[2]) and step.count("{") < 4:
        options, _, tail = rest.partition("}")
        return any(_matches(step.partition("{")[0] + option + tail, name) for option in options.split(","))
    return ("*" in step or "?" in step) and fnmatchcase(name, step.replace("[", "[[]"))


def best_pattern(patterns: Iterable[str], specifier: str) -> tuple[str, str] | None:
    """The pattern that is the specifier, else the one with the longest prefix; and what its `*` matched."""
    best: tuple[tuple[int, int], str, str] | None = None
    for pattern in patterns:
        prefix, star, suffix = pattern.partition("*")
        if not star:
            if pattern == specifier:
                return pattern, ""
        elif specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            rank = len(prefix), len(suffix)
            if best is None or rank > best[0]:
                best = rank, pattern, specifier[len(prefix) : len(specifier) - len(suffix)]
    return None if best is None else best[1:]
