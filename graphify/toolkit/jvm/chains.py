"""Follows a chain of calls, such as `client.get().uri("/pets")`, back to where it starts."""

from graphify.model.code import Code, Expression, Invocation
from graphify.model.cuts import note_cut

_MAX_CALLS = 200


def chain_of(call: Invocation) -> list[Invocation]:
    """Returns a call, then the calls that its receiver comes from, through variables and results."""
    found, seen = [call], {(call.path, call.key)}
    for one in found:
        for earlier in one.receiver().invocations():
            if len(found) == _MAX_CALLS:
                note_cut("frameworks: calls in a chain")
            elif (earlier.path, earlier.key) not in seen:
                seen.add((earlier.path, earlier.key))
                found.append(earlier)
    return found


def chains_in(code: Code, given: Expression) -> list[Invocation]:
    """Returns the calls that make a value, or that make the result of a lambda, last first."""
    results = [code.result_of(one) for one in given.functions()]
    return [one for value in (given, *results) for last in value.invocations() for one in chain_of(last)]
