"""The values that `parametrize` gives to a test's parameters."""

from graphify.languages.python.reading.origins import Search, Written
from graphify.languages.python.reading.texts import texts
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.terms import Argument, Attribute, Call, Display, Name, Step, Term


def written_for(frame: BodyFrame, parameter: Argument) -> list[Term]:
    """Returns the terms that the marks of a test, and of its class, list for a parameter."""
    found: list[Term] = []
    holders = {parameter.function, parameter.function.rpartition(".")[0]}
    for mark in [one for holder in sorted(holders) for one in frame.decorators(holder, "parametrize")]:
        names = _names(Written(_argument(mark, 0, "argnames"), frame, {}))
        if parameter.name in names:
            column = names.index(parameter.name)
            rows = _argument(mark, 1, "argvalues")
            written = _opened(frame, rows)
            for row in written.items if type(written) is Display else (Step("iterate", rows),):
                found.append(_cell(frame, row, column, len(names)))
    return found


def _argument(mark: Call, position: int, keyword: str) -> Term:
    return mark.positional[position] if position < len(mark.positional) else dict(mark.keywords).get(keyword)


def _names(written: Written) -> list[str]:
    """Returns the names in `"a, b"` or in `["a", "b"]`."""
    search = Search()
    strings = [text for item in search.items(written) or [written] for text in texts(search, item)]
    return [name.strip() for string in strings for name in string.split(",") if name.strip()]


def _cell(frame: BodyFrame, row: Term, column: int, width: int) -> Term:
    written = _opened(frame, row)
    if (
        type(written) is Call
        and isinstance(written.callee, Attribute | Name)
        and written.callee.name == "param"
    ):
        return written.positional[column] if column < len(written.positional) else None
    return row if width == 1 else Step("unpack", row, column)


def _opened(frame: BodyFrame, term: Term) -> Term:
    return frame.body.slots[term] if type(term) is int else term
