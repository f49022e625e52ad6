"""Matches the globs of test runners and bundlers, with braces, classes and groups such as `+(spec|test)`."""

import re
from collections.abc import Iterable

from graphify.model.wildcards import STAR, without_backtracking

_TOKEN = re.compile(r"(?<![^/])\*\*(?:/|$)|[?*+@!]?\(|\*+|\[[!^]?[^\]/]+\]|\\.|.", re.DOTALL)
_GROUP_ENDS = {"?(": ")?", "*(": ")*", "+(": ")+", "@(": ")", "(": ")", "!(": ")(?![^/.]))[^/]*", "{": ")"}
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "?": "[^/]"}


def escape(path: str) -> str:
    return re.sub(r"[\\*?+@!()\[\]{}|,]", r"\\\g<0>", path)


def matching(globs: Iterable[str], candidates: Iterable[str]) -> set[str]:
    """Returns the paths that match. A glob that starts with `!` takes back what those before it matched."""
    found: set[str] = set()
    candidates = list(candidates)
    for glob in globs:
        is_negated = glob.startswith("!") and not glob.startswith("!(")
        matched = set(filter(_compiled(glob[is_negated:]).fullmatch, candidates))
        found = found - matched if is_negated else found | matched
    return found


def from_folder(folder: str, glob: str) -> str:
    """Returns a glob from the root, given one from a folder."""
    sign = "!" if glob.startswith("!") and not glob.startswith("!(") else ""
    glob = glob[len(sign) :]
    parts = [] if glob.startswith("/") else escape(folder).split("/")
    for step in glob.split("/"):
        parts = parts[:-1] if step == ".." else [*parts, step]
    return sign + "/".join(part for part in parts if part not in ("", "."))


def _compiled(glob: str) -> re.Pattern[str]:
    pieces, groups = [], []
    for token in _TOKEN.findall(glob):
        if token in _GROUP_ENDS:
            groups.append(token)
            pieces.append("(?!(?:" if token == "!(" else "(?:")
        elif groups and token == ("}" if groups[-1] == "{" else ")"):
            pieces.append(_GROUP_ENDS[groups.pop()])
        elif groups and token == ("," if groups[-1] == "{" else "|"):
            pieces.append("|")
        elif token.startswith("[") and len(token) > 1:
            # As in picomatch, `[id]` also stands for itself.
            members = re.sub(r"[\\\[&~|]|(?<=-)-|-(?=-)", r"\\\g<0>", re.sub("^!", "^", token[1:-1]))
            pieces.append(f"(?:[{members}]|{re.escape(token)})")
        else:
            pieces.append(_WILDCARDS.get(token) or (STAR if token[0] == "*" else re.escape(token[-1])))
    try:
        return re.compile(without_backtracking("".join(pieces)))
    except (re.error, RecursionError):
        return re.compile(re.escape(glob))
