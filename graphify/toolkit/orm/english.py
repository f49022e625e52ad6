"""English plurals and singulars, as ORMs make the names of tables and classes from them.

These are the frameworks' rules and not a dictionary's: the plural of `photo` is right, and that of `leaf`
depends on the framework. A framework passes the words on which it differs.
"""

import re
from collections.abc import Mapping

_UNCOUNTABLE = "equipment fish information jeans money police rice series sheep species"
# Plurals by their singulars.
_WORDS = {
    **{word: word for word in _UNCOUNTABLE.split()},
    "axis": "axes",
    "louse": "lice",
    "mouse": "mice",
    "ox": "oxen",
}
# Each rule replaces the end of a word. The first that fits counts.
_TO_PLURAL = (
    ("person$", "people"),
    ("(people|children|men)$", r"\1"),
    ("child$", "children"),
    ("man$", "men"),
    ("quiz$", "quizzes"),
    ("(matr|vert|ind)(?:ix|ex)$", r"\1ices"),
    ("(x|ch|ss|sh|alias|status|bus|buffalo|tomato)$", r"\1es"),
    ("([^aeiouy]|qu)y$", r"\1ies"),
    ("([^f])fe$|([lr])f$", r"\1\2ves"),
    ("sis$", "ses"),
    ("([ti])(?:um|a)$", r"\1a"),
    ("(octop|vir)(?:us|i)$", r"\1i"),
    ("s?$", "s"),
)
_TO_SINGULAR = (
    ("people$", "person"),
    ("children$", "child"),
    ("men$", "man"),
    ("(database|move|zombie|shoe|movie|hive|tive)s$", r"\1"),
    ("quizzes$", "quiz"),
    ("matrices$", "matrix"),
    ("(vert|ind)ices$", r"\1ex"),
    ("(alias|status|bus)(?:es)?$", r"\1"),
    ("(octop|vir)(?:us|i)$", r"\1us"),
    ("(analys|bas|cris|diagnos|parenthes|prognos|synops|test|thes)[ei]s$", r"\1is"),
    ("(x|ch|ss|sh|o)es$", r"\1"),
    ("([^aeiouy]|qu)ies$", r"\1y"),
    ("([lr])ves$", r"\1f"),
    ("([^f])ves$", r"\1fe"),
    ("([ti])a$", r"\1um"),
    ("(news|ss)$", r"\1"),
    ("s$", ""),
)


def plural(name: str, words: Mapping[str, str] | None = None) -> str:
    """Returns `line_items` for `line_item`. `words` gives plurals that win over the rules."""
    return _with_last_word(name, {**_WORDS, **(words or {})}, _TO_PLURAL)


def singular(name: str, words: Mapping[str, str] | None = None) -> str:
    """Returns `line_item` for `line_items`. `words` is the same as for `plural`."""
    singulars = {many: one for one, many in {**_WORDS, **(words or {})}.items()}
    return _with_last_word(name, singulars, _TO_SINGULAR)


def _with_last_word(name: str, words: Mapping[str, str], rules: tuple[tuple[str, str], ...]) -> str:
    start, joint, last = name.rpartition("_")
    if last in words or last in words.values():
        return start + joint + words.get(last, last)
    changed = (re.sub(ending, new, name, count=1) for ending, new in rules if re.search(ending, name))
    return next(changed, name)
