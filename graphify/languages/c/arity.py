"""Compares the number of a call's arguments with the declarations that the call sees.

A definition alone cannot tell what fits: default arguments are on the prototype, and overloads, macros and
`#if` branches give one name several declarations. A call is unfit only if it fits none of them.
"""

from collections.abc import Iterable, Sequence

from graphify.model.ids import symbol_id
from graphify.model.links import Misfit
from graphify.toolkit.typed.evaluate import Evaluator
from graphify.toolkit.typed.records import CONSTRUCTOR, NOTHING, Expression, argument_counts
from graphify.toolkit.typed.types import NO, Found, Type

from .records import (
    DELETED,
    EXPANDS_TO_LIST,
    UNCOUNTABLE,
    UNPROTOTYPED,
    UNSURE_ARGUMENTS,
    join,
    using_holder,
)
from .rules import CppRules


class ArgumentCounter:
    """Finds the misfits among the calls of one file."""

    def __init__(self, rules: CppRules, evaluator: Evaluator) -> None:
        self._rules = rules
        self._evaluator = evaluator

    def is_settled_by(self, matches: Iterable[Found]) -> bool:
        """Tells whether a C++ call that has these matches surely fits, whatever other overloads there are."""
        return self._rules.overloading and any(
            {"macro", DELETED}.isdisjoint(each.member.flags)
            and not (each.member.name == CONSTRUCTOR and self._is_copy(each))
            for each in matches
        )

    def of_function(self, call: Expression, candidates: Sequence[Found]) -> Misfit | None:
        """Judges a call of a function, method or macro, given all that its name can mean."""
        count = len(call.operands) - 1
        declared = [each for each in candidates if "macro" not in each.member.flags]
        if not candidates or any(each.member.parameters is None for each in candidates):
            return None
        if self._rules.overloading:
            unfit = declared if _fits_none(declared, count) else []
        else:
            unfit = self._unfit_in_c(declared, count)
        if declared and not unfit:
            return None
        # A macro of the same name comes first, unless it is in another branch of an `#if`.
        macros = self._rules.macro_parameters(call.name)
        if macros and not _fits_none(macros, count):
            return None
        if any(self._is_inherited_too(each.owner, call.name) for each in unfit) or self._is_used_from_outside(
            call
        ):
            return None
        is_old_style = not self._rules.overloading and any(
            UNPROTOTYPED in each.member.flags for each in unfit
        )
        doubt = "before C23, `()` lets a call pass anything" if is_old_style else ""
        return self._misfit(call, [*unfit, *macros], doubt)

    def of_constructor(self, call: Expression, made: Type) -> Misfit | None:
        """Judges the making of an instance. The compiler may supply a constructor that copies."""
        rules, count = self._rules, len(call.operands) - 1
        written = rules.constructors(made) if made.form == "declared" else ()
        others = [each for each in written if not self._is_copy(each) and DELETED not in each.member.flags]
        if not _fits_none(others, count) or self._is_inherited_too(made, CONSTRUCTOR):
            return None
        if any(
            each.name.endswith("initializer_list") for one in others for each in rules.parameter_types(one)
        ):
            return None
        if count != 1:
            return self._misfit(call, others)
        (argument,) = self._evaluator.argument_types(call)
        if argument.form in ("unknown", "variable"):
            return self._misfit(call, others, "unless it makes a copy")
        return self._misfit(call, others) if rules.convert(argument, made) == NO else None

    def _unfit_in_c(self, declared: Sequence[Found], count: int) -> list[Found]:
        """Returns the prototypes if the call fits none, or else the definitions if it fits none of those."""
        rules = self._rules
        prototypes = [each for each in declared if UNPROTOTYPED not in each.member.flags]
        if _fits_none(prototypes, count):
            return prototypes
        defined = [one for each in declared for one in rules.definitions(each)]
        return defined if _fits_none(defined, count) else []

    def _is_copy(self, constructor: Found) -> bool:
        types = self._rules.parameter_types(constructor)
        return len(types) == 1 and types[0].is_same(constructor.owner)

    def _is_inherited_too(self, type: Type, name: str) -> bool:
        """Tells whether a `using` brings in members of that name that the candidates may lack."""
        if type.form != "declared" or (name != CONSTRUCTOR and not self._rules.has_open_ancestor(type)):
            return False
        return bool(self._rules.index.members(type.path, using_holder(type.definition), name))

    def _is_used_from_outside(self, call: Expression) -> bool:
        """Tells whether a bare name may have overloads in a library, as after `using std::swap`."""
        unit = self._rules.names.unit(self._rules.path)
        named = (each for each in unit.usings if each.name == call.name and call.operands[0] == NOTHING)
        return any(not unit.has_namespace(join(*each.parts[:-1])) for each in named)

    def _misfit(self, call: Expression, unfit: Sequence[Found], doubt: str = "") -> Misfit | None:
        if not unfit:
            return None
        if call.count == UNSURE_ARGUMENTS or any(map(self._is_list, call.operands[1:])):
            doubt = "as written, which may stand for another number"
        count = len(call.operands) - 1
        closest = min(unfit, key=lambda each: abs(_counts(each)[0] - count))
        targets = self._rules.member_targets(closest)
        target = targets[0].id if targets else symbol_id(closest.path, closest.member.definition)
        return Misfit(target, tuple(dict.fromkeys(map(_counts, unfit))), doubt)

    def _is_list(self, operand: int) -> bool:
        """Tells whether an argument is a macro that stands for several."""
        name = self._evaluator.expressions[operand].name if operand != NOTHING else ""
        macros = self._rules.macro_parameters(name) if name else ()
        return any(EXPANDS_TO_LIST in each.member.flags for each in macros)


def _counts(found: Found) -> tuple[int, int | None]:
    """Returns the fewest and the most arguments that a function or macro takes."""
    formals = found.member.parameters
    if formals is None or UNCOUNTABLE in found.member.flags:
        return 0, None
    return argument_counts(formals)


def _fits_none(declared: Sequence[Found], count: int) -> bool:
    """Tells whether there are declarations, and none takes that many arguments."""
    limits = map(_counts, declared)
    return bool(declared) and all(
        count < fewest or (most is not None and count > most) for fewest, most in limits
    )
