"""Turns source text and questions into the words that the full-text index holds."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from graphify.query.find import words_of

_MOST_WORDS = 32
# Thai, Japanese and Chinese have no spaces between words, and Korean joins particles to them.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]+")
_STOP_WORDS = frozenset(
    """a about an and are as at be by can could did do does for from has have how i if in into is it its me of
    on or our should so that the their then there these this to was we were what when where which who why will
    with would you""".split()  # noqa: SIM905
)
# The verbs of "how does it work" and "what happens when", which are words of the topic anywhere else.
_QUESTION_FRAME = re.compile(
    r"^\W*(how\b.*)\bworks?\b(?=\W*$| (?:in|with|for|when|and)\b)|^\W*what happens\b", re.IGNORECASE
)
# The lengths of a word that may be two words in code, and of the shortest half.
_COMPOUND_LETTERS, _SHORTEST_HALF = range(5, 25), 2
# A word may be cut to this many letters in code, as `auth` and `conf` are.
_ABBREVIATION_LETTERS = 4


class Terms(NamedTuple):
    """What to look for. Each is a phrase of words with spaces between them, or a prefix with `*` after it."""

    # The words that matter, neighbours together, and other spellings: `websocket` also finds `WebSocket`.
    phrases: list[str]
    # Longer and shorter forms, which are weaker evidence: `auth` and `authentication` find each other.
    loose: list[str]
    # The names of several words that the question spells as code does, such as `url_for`.
    names: set[str]


def indexed_words(text: str) -> list[str]:
    """Splits text at case and punctuation. A script without spaces gives each pair of characters."""
    # The last character stands alone too, so that every character starts some word.
    return _split(text, ending=" ")


def _split(text: str, ending: str) -> list[str]:
    def pairs(run: re.Match[str]) -> str:
        return f" {' '.join(map(''.join, pairwise(run[0] + ending))) or run[0]} "

    return words_of(text if text.isascii() else _UNSPACED.sub(pairs, unicodedata.normalize("NFKC", text)))


def terms_of(question: str) -> Terms:
    words = _split(_QUESTION_FRAME.sub(r"\1", question), ending="")
    if _STOP_WORDS.issuperset(words):
        words = _split(question, ending="")
    keywords = list(dict.fromkeys([word for word in words if word not in _STOP_WORDS] or words))[:_MOST_WORDS]
    pairs = [pair for pair in pairwise(words) if pair[0] in keywords][: 2 * _MOST_WORDS]
    phrases = [
        *(f"{word}*" if len(word) == 1 and _UNSPACED.match(word) else word for word in keywords),
        *(" ".join(pair) for pair in pairs if pair[1] in keywords),
        *("".join(pair) for pair in pairs),
        *(halves for word in keywords for halves in _split_in_two(word)),
    ]
    loose = [f"{word}*" for word in keywords if len(word) >= _ABBREVIATION_LETTERS]
    loose += [word[:_ABBREVIATION_LETTERS] for word in keywords if len(word) >= 2 * _ABBREVIATION_LETTERS]
    names = {name for name in re.findall(r"\w+", question) if len(words_of(name)) > 1}
    return Terms(list(dict.fromkeys(phrases)), list(dict.fromkeys(loose)), names)


def _split_in_two(word: str) -> list[str]:
    if len(word) not in _COMPOUND_LETTERS:
        return []
    return [f"{word[:at]} {word[at:]}" for at in range(_SHORTEST_HALF, len(word) - _SHORTEST_HALF + 1)]
