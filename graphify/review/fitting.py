"""Whether the arguments of a call fit a signature."""

from collections.abc import Sequence

from graphify.model.facts import Parameter, Signature
from graphify.model.links import Arguments

_BY_POSITION = ("positional_only", "positional")


def misfit(signatures: Sequence[Signature], arguments: Arguments, bound: bool) -> str:
    """Why the call is sure to fit none of the overloads. Empty if it may fit one."""
    problems = sorted((_problems(signature, arguments, bound) for signature in signatures), key=len)
    return "; ".join(problems[0]) if problems else ""


def calling_shape(signature: Signature) -> list[tuple[str, str, bool]]:
    """All that decides which calls fit."""
    return [(each.name, each.kind, each.optional) for each in signature.parameters]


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


def _required(parameters: Sequence[Parameter], arguments: Arguments) -> list[Parameter]:
    """Those that no default and no spread can supply. In TypeScript, a `void` may be left out."""
    spread = [*_BY_POSITION] * arguments.spreads + ["positional", "keyword_only"] * arguments.spreads_keywords
    return [
        each
        for each in parameters
        if not (each.optional or each.kind in spread or "void" in map(str.strip, each.annotation.split("|")))
    ]
