"""Finds the names that code puts together at run time, as in `getattr(self, "do_" + command)`."""

import re
from collections.abc import Iterable, Iterator

from graphify.model.graph import Node
from graphify.model.usage import NEVER
from graphify.unseen.code import CodeText, numbered_matches

_HOLE = r"[$#]?\{[^{}\n]*\}|%(?:\(\w+\))?[sv]"
# PHP joins strings with a dot. Elsewhere, a dot after a string starts the call of a method.
_DOT = r"\s*\.\s*(?:\$|uc|str(?:to|_)|[A-Z]\w*::)|[ ]\.[ ]"
_STRING = re.compile(
    rf"""(?P<before>\+\s*|\.\s*|[Ee]nds_?[Ww]ith\(|(?P<test>[Ss]tarts_?[Ww]ith\())?(?P<quote>["'`])"""
    rf"""(?P<text>(?>(?:\w|{_HOLE})+))(?P<mark>[?!=]?)(?P=quote)(?P<after>\s*\+|{_DOT})?"""
)
# The preprocessor's `get_##name`. The parameter is not told from the fixed part, so either may be.
_PASTED = re.compile(r"\b(\w+_)[ \t]*##|##[ \t]*(_\w+)")
_FEWEST_LETTERS = 2
# How far from a look-up by name its string is looked for, in lines.
_NEAR = 12


def computed_names(files: Iterable[CodeText]) -> re.Pattern[str]:
    """Returns a pattern for the whole of any name that the files may put together and look up."""
    patterns = {pattern for file in files for _, pattern in computed_at(file)}
    return re.compile("|".join(sorted(patterns)) or NEVER)


def computed_at(file: CodeText) -> Iterator[tuple[int, str]]:
    """Yields the line of each look-up by name, with a pattern for each name that is put together near it."""
    reflection = re.compile(file.usage.reflection)
    for at in dict.fromkeys(at for at, _ in numbered_matches(file.usage.reflection, file.text)):
        near = slice(max(0, at - 1 - _NEAR), at - 1 + _NEAR)
        # Taking the comments out costs the most, and few files get that far.
        if any(_patterns("\n".join(file.written_lines[near]))) and reflection.search(file.lines[at - 1]):
            yield from ((at, pattern) for pattern in _patterns("\n".join(file.lines[near])))


def dispatching_to(
    holder: Node, family: Iterable[CodeText], users: Iterable[CodeText]
) -> Iterator[tuple[CodeText, int]]:
    """Yields the lines that may call anything in a class or file, as `this[item.type](item)` does.

    `family` holds the holder's own file and those of its bases, and `users` the files that refer to it.
    """
    for file in family:
        yield from ((file, at) for at, _ in file.matches(file.usage.computed_call))
    for file in users if holder.kind == "class" else ():
        lookups = file.matches(file.usage.computed_member)
        yield from ((file, at) for at, found in lookups if found[1] == holder.label)


def is_open_to_lookup(node: Node, is_public: bool) -> bool:
    """Tells whether a computed name can reach it. `private` binds only the compiler, unlike `#`."""
    return is_public or (node.kind == "method" and not node.label.startswith("#"))


def _patterns(text: str) -> Iterator[str]:
    for found in _STRING.finditer(text):
        parts = re.split(_HOLE, found["text"])
        if found["before"] and not found["test"]:
            parts.insert(0, "")
        if found["after"] or found["test"]:
            parts.append("")
        if len(parts) > 1 and len("".join(parts).replace("_", "")) >= _FEWEST_LETTERS:
            ends = r"\w+" * (not parts[0]), r"\w+" * (not parts[-1]) + re.escape(found["mark"])
            yield r"\w+".join(filter(None, parts)).join(ends)
    for start, end in _PASTED.findall(text):
        yield rf"{start}\w+" if start else rf"\w+{end}"
