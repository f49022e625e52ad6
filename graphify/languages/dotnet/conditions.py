"""Decides MSBuild conditions: true, false, or None where the repository alone does not say."""

import re
from collections.abc import Iterator

from graphify.languages.dotnet.properties import UNKNOWN, Scope, expand, find_closing, is_within_limits
from graphify.model import paths

Truth = bool | None

_BOOLEANS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
# MSBuild, the SDK or a package may set properties that start with these, where graphify cannot see it.
_SET_BY_TOOLS = ("msbuild", "target", "using", "istestproject", "ispackable", "ispublishable")


def both(left: Truth, right: Truth) -> Truth:
    return False if left is False or right is False else left and right


def negated(truth: Truth) -> Truth:
    return None if truth is None else not truth


def either(left: Truth, right: Truth) -> Truth:
    return negated(both(negated(left), negated(right)))


def holds(condition: str, scope: Scope) -> Truth:
    """Returns whether a condition is true, or None if that is not known. An empty one is true."""
    if not condition:
        return True
    return _ConditionParser(condition, scope).evaluate() if is_within_limits(condition) else None


class _ConditionParser:
    """Evaluates one condition by recursive descent."""

    def __init__(self, condition: str, scope: Scope) -> None:
        self._tokens = list(_tokens(condition))[::-1]
        self._scope = scope
        self._is_malformed = False

    def evaluate(self) -> Truth:
        truth = self._alternatives()
        return None if self._tokens or self._is_malformed else truth

    def _alternatives(self) -> Truth:
        truth = self._conjunction()
        while self._take("or"):
            truth = either(truth, self._conjunction())
        return truth

    def _conjunction(self) -> Truth:
        truth = self._factor()
        while self._take("and"):
            truth = both(truth, self._factor())
        return truth

    def _factor(self) -> Truth:
        is_negated = False
        while self._take("!"):
            is_negated = not is_negated
        if self._take("("):
            truth = self._alternatives()
            self._is_malformed |= not self._take(")")
        else:
            truth = self._test()
        return negated(truth) if is_negated else truth

    def _test(self) -> Truth:
        left = self._operand()
        if self._take("("):
            argument = self._value(self._operand())
            self._is_malformed |= not self._take(")")
            return self._exists(argument) if left.lower() == "exists" else None
        if self._take("=="):
            return self._equal(left, self._operand())
        if self._take("!="):
            return negated(self._equal(left, self._operand()))
        if self._take("<", ">", "<=", ">="):
            self._operand()
            return None
        return _BOOLEANS.get(self._value(left).lower())

    def _equal(self, left: str, right: str) -> Truth:
        if self._is_unset_switch(left, right):
            return not right
        first, second = self._value(left).lower(), self._value(right).lower()
        if UNKNOWN in first + second:
            return None
        return _BOOLEANS.get(first, first) == _BOOLEANS.get(second, second)

    def _is_unset_switch(self, left: str, right: str) -> bool:
        """Tells whether a comparison tests a property that no file sets, as `'$(X)' != 'true'` may.

        Such a property is taken to be empty, as it is in a plain build.
        """
        named = re.fullmatch(r"\$\(([\w-]+)\)", left)
        if not named or (name := named[1].lower()) in self._scope.properties:
            return False
        return (not right or right.lower() in _BOOLEANS) and not name.startswith(_SET_BY_TOOLS)

    def _exists(self, written: str) -> Truth:
        """Returns True for a visible path, and else None: it may be restored, generated or ignored."""
        path, lookup = self._scope.locate(written), self._scope.lookup
        if not path or paths.leaves_root(path):
            return None
        return lookup.is_file(path) or lookup.is_folder(path) or None

    def _value(self, operand: str) -> str:
        return expand(operand, self._scope)

    def _operand(self) -> str:
        self._is_malformed |= not self._tokens
        return self._tokens.pop().removeprefix("'").removesuffix("'") if self._tokens else ""

    def _take(self, *expected: str) -> bool:
        found = bool(self._tokens) and self._tokens[-1].lower() in expected
        if found:
            self._tokens.pop()
        return found


def _tokens(text: str) -> Iterator[str]:
    offset = 0
    while match := re.compile(r"[$@%]\(|[=!<>]=|[\w.]+|\S").search(text, offset):
        offset = match.end()
        if match[0] == "'":
            # A property function inside a string may hold quotes of its own.
            while offset < len(text) and text[offset] != "'":
                offset = 1 + (find_closing(text, offset + 2) if text.startswith("$(", offset) else offset)
            offset += 1
        elif match[0][1:] == "(":
            offset = find_closing(text, offset) + 1
        yield text[match.start() : offset]
