"""Reads the annotations and defaults of a file's parameters back from its body."""

from graphify.languages.python.reading.expressions import expression_of
from graphify.languages.python.records import Use
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.terms import Argument, Declared, Either, Term
from graphify.model.code import Parameter


def parameters(frame: BodyFrame) -> list[Parameter]:
    uses: dict[str, list[Use]] = {}
    for use in frame.body.uses:
        uses.setdefault(use.source, []).append(use)
    found: list[Parameter] = []
    for (function, name), (annotation, default) in _written(frame.body.slots).items():
        if own := uses.get(function):
            line = next((use.line for use in own if use.term in (annotation, default)), own[0].line)
            found.append(
                Parameter(
                    function, name, line, expression_of(frame, annotation), expression_of(frame, default)
                )
            )
    return found


def _written(slots: list[Term]) -> dict[tuple[str, str], tuple[Term, Term]]:
    """Returns the annotation and default of each parameter, by function and name.

    A parameter's slot is its `Argument`, inside an `Either` with any default, inside any `Declared`.
    """
    found: dict[tuple[str, str], tuple[Term, Term]] = {}
    for index, term in enumerate(slots):
        annotation = None
        if type(term) is Declared:
            annotation, term = term.annotation, term.value
            term = slots[index - 1] if term == index - 1 and type(slots[index - 1]) is Either else term
        if type(term) is Argument and annotation is not None:
            found[term.function, term.name] = annotation, None
        elif type(term) is Either and type(first := term.options[0]) is Argument:
            found[first.function, first.name] = annotation, term.options[1]
    return found
