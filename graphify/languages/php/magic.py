"""Lets a framework say what its library's classes supply at run time, through `__call`, `__get` and the like.

A framework names an instance of a subclass of `Magic` in `Framework.types`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.toolkit.typed.records import Expression
from graphify.toolkit.typed.types import Found, Type

if TYPE_CHECKING:
    from .evaluate import PhpEvaluator
    from .rules import Php

# Flags for a member that `Magic.member` returns: a property whose use calls the method that is its
# `definition`, and a method whose first argument the library passes.
COMPUTED = "computed"
BOUND = "bound"


class Magic:
    """Each hook returns None to leave the language's own answer as it is."""

    def member(self, rules: Php, owner: Type, name: str, is_method: bool, own: Found | None) -> Found | None:
        """Returns what a method or a property of a class stands for. `own` is what the class declares."""
        return None

    def type_of(
        self, evaluator: PhpEvaluator, use: Expression, own: Type, found: Found | None
    ) -> Type | None:
        """Returns the type of a call or a property. `own` is the declared type of the member `found`."""
        return None

    def passed_to_closure(self, evaluator: PhpEvaluator, call: Expression) -> Type | None:
        """Returns the type of the first parameter of a closure that a call is given."""
        return None
