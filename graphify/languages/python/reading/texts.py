"""Works out the strings that a term may be."""

import re
from collections.abc import Sequence
from itertools import islice, product

from graphify.languages.python.reading.origins import Search, Written, summands
from graphify.languages.python.terms import Attribute, Call, Constant, Text
from graphify.model.code import HOLE

_MAX_TEXTS = 256
_MAX_LENGTH = 1000
_FIELD = re.compile(r"\{(\w*+)[^{}]*\}")
_STRIPS = {"strip": str.strip, "lstrip": str.lstrip, "rstrip": str.rstrip}


def texts(search: Search, written: Written) -> list[str]:
    found: list[str] = []
    for origin in search.origins(written):
        if search.enter(origin):
            found += _texts_of(search, origin)
            search.leave()
    return [text for text in dict.fromkeys(found) if len(text) <= _MAX_LENGTH][:_MAX_TEXTS]


def first_parts(origin: Written) -> list[Written]:
    """Returns the term that a string starts with, if it is put together and does not start with text."""
    term = origin.term
    if type(term) is Text:
        return [origin.at(term.values[0])] if term.values and term.text.startswith(HOLE) else []
    if type(term) is Call and type(term.callee) is Attribute and term.callee.name == "format":
        starts_open = any(map(_FIELD.match, texts(Search(), origin.at(term.callee.owner))))
        return [origin.at(one) for one in term.positional[:starts_open]]
    return list(summands(origin)[:1])


def _texts_of(search: Search, origin: Written) -> list[str]:
    term = origin.term
    if type(term) is Text and not term.values:
        return [term.text]
    if type(term) is Text:
        return _filled(term.text, [_shown(search, origin.at(value)) for value in term.values])
    if sides := summands(origin):
        parts = [texts(search, side) for side in sides]
        return _filled(HOLE * 2, parts) if any(parts) else []
    if type(term) is not Call or type(term.callee) is not Attribute:
        return []
    method, subject = term.callee.name, origin.at(term.callee.owner)
    if method == "format":
        return [text for one in texts(search, subject) for text in _formatted(search, one, origin, term)]
    if method in _STRIPS and term.positional:
        ends = texts(search, origin.at(term.positional[0]))
        return [_STRIPS[method](one, ends[0]) for one in texts(search, subject)] if len(ends) == 1 else []
    return []


def _shown(search: Search, value: Written) -> list[str]:
    """Returns the strings that a value may be within a longer one, where a number will do too."""
    terms = [origin.term for origin in search.origins(value)]
    numbers = [str(one.value) for one in terms if type(one) is Constant and type(one.value) is int]
    return texts(search, value) + numbers


def _formatted(search: Search, template: str, origin: Written, call: Call) -> list[str]:
    if HOLE in template:
        return [_FIELD.sub(HOLE, template)]
    arguments = {str(at): term for at, term in enumerate(call.positional)} | dict(call.keywords)
    names = [name or str(at) for at, name in enumerate(_FIELD.findall(template))]
    parts = [texts(search, origin.at(arguments.get(name))) for name in names]
    return _filled(_FIELD.sub(HOLE, template), parts)


def _filled(text: str, parts: Sequence[Sequence[str]]) -> list[str]:
    """Puts each choice of parts into the holes. A part that is unknown stays a hole.

    So does a segment of a path that is only known to be empty, since that is a default such as `slug = ""`.
    """
    first, *pieces = text.split(HOLE, len(parts))
    before = (first, *pieces)
    parts = [
        () if [*part] == [""] and left.endswith("/") else part
        for part, left in zip(parts, before, strict=False)
    ]
    choices = islice(product(*[part or (HOLE,) for part in parts]), _MAX_TEXTS)
    return [first + "".join(map(str.__add__, choice, pieces)) for choice in choices]
