"""Checks whether the arguments of a call fit a signature."""

from collections.abc import Sequence
from typing import NamedTuple

from graphify.model.facts import Parameter, Signature
from graphify.model.links import Arguments, Misfit
from graphify.review.results import Severity

_BY_POSITION = ("positional_only", "positional")


class Mismatch(NamedTuple):
    severity: Severity
    problem: str
    fix: str


def argument_problem(signatures: Sequence[Signature], arguments: Arguments, bound: bool) -> str:
    """Returns why the call fits none of the overloads. It is empty if the call may fit one."""
    problems = sorted((_problems(signature, arguments, bound) for signature in signatures), key=len)
    return "; ".join(problems[0]) if problems else ""


def misfit_problem(misfit: Misfit, arguments: Arguments) -> str:
    """Returns why a call that its linker counted fits none of its declarations."""
    ranges = [
        f"at least {fewest}" if most is None else str(most) if fewest == most else f"{fewest} to {most}"
        for fewest, most in sorted(misfit.counts, key=lambda each: each[0])
    ]
    noun = "argument" if ranges in (["1"], ["at least 1"]) else "arguments"
    doubt = f" ({misfit.doubt})" if misfit.doubt else ""
    given = arguments.positional + len(arguments.keywords)
    return (misfit.problem or f"it takes {' or '.join(ranges)} {noun}, and is given {given}") + doubt


def calling_shape(signature: Signature) -> list[tuple[str, str, bool]]:
    """Returns the parts of a signature that decide which calls fit it."""
    return [(each.name, each.kind, each.optional) for each in signature.parameters]


def only_widened(old: tuple[Signature, ...], new: tuple[Signature, ...]) -> bool:
    """Tells whether every call that fitted still does, as when an optional parameter is appended."""

    def widens(before: Signature, after: Signature) -> bool:
        names = {each.name for each in before.parameters}
        kept = [each for each in after.parameters if each.name in names]
        return (
            [(each.name, each.kind) for each in kept]
            == [(each.name, each.kind) for each in before.parameters]
            and all(now.optional >= then.optional for then, now in zip(before.parameters, kept, strict=True))
            and all(_may_be_left_out(each) for each in after.parameters if each.name not in names)
            and not is_reordered((before,), (after,), sum(each.kind.startswith("pos") for each in kept))
        )

    return all(any(widens(before, after) for after in new) for before in old)


def is_reordered(old: tuple[Signature, ...], new: tuple[Signature, ...], filled: int) -> bool:
    """Tells whether one of the first `filled` parameters is now at another position."""
    if len(old) != 1 or len(new) != 1:
        return False
    before, after = ([each.name for each in side[0].parameters] for side in (old, new))
    return any(name in after and after.index(name) != at for at, name in enumerate(before[:filled]))


def _problems(signature: Signature, arguments: Arguments, bound: bool) -> list[str]:
    parameters = signature.parameters
    kinds = {each.kind for each in parameters}
    by_position = [each for each in parameters if each.kind in _BY_POSITION]
    given = arguments.positional + bound
    filled = {each.name for each in by_position[:given]}
    problems = []
    if given > len(by_position) and "variadic" not in kinds:
        problems.append(_surplus(parameters, arguments, len(by_position) - bound))
    named = {each.name: each for each in parameters if each.kind not in ("variadic", "keywords")}
    for keyword in arguments.keywords:
        parameter = named.get(keyword)
        if parameter is not None and parameter.kind != "positional_only":
            problems += [f"`{keyword}` is given twice"] * (keyword in filled)
            filled.add(keyword)
        elif "keywords" not in kinds:
            problems.append(
                f"`{keyword}` is positional-only" if parameter else f"it has no parameter `{keyword}`"
            )
    if not problems:
        missing = [each.name for each in _required(parameters, arguments) if each.name not in filled]
        problems += [f"`{name}` is missing" for name in missing]
    return problems


def _surplus(parameters: Sequence[Parameter], arguments: Arguments, most: int) -> str:
    unnamed = [
        each.name
        for each in parameters
        if each.kind == "keyword_only" and each.name not in arguments.keywords
    ]
    hint = f" (`{unnamed[0]}` is keyword-only)" if unnamed else ""
    return f"it takes at most {max(most, 0)} by position, and is given {arguments.positional}{hint}"


def _takes_void(parameter: Parameter) -> bool:
    return "=>" not in parameter.annotation and "void" in map(str.strip, parameter.annotation.split("|"))


def _required(parameters: Sequence[Parameter], arguments: Arguments) -> list[Parameter]:
    """Returns the parameters that no default or spread can supply. TypeScript may omit a `void` one."""
    spread = [*_BY_POSITION] * arguments.spreads + ["positional", "keyword_only"] * arguments.spreads_keywords
    return [
        each
        for each in parameters
        if not (_may_be_left_out(each) or each.kind in spread or _takes_void(each))
    ]


def _may_be_left_out(parameter: Parameter) -> bool:
    return parameter.optional or parameter.kind == "variadic"
