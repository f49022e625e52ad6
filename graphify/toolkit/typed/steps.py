"""The code of the file that is being linked, step by step, for frameworks that need types and no literals.

It is read from the language's own records, so it costs nothing at extraction and covers every name.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from graphify.model.code import Symbol
from graphify.model.declarations import DeclaredType
from graphify.model.links import Links
from graphify.model.vocabulary import SUBTYPING
from graphify.toolkit.reading.code import RecordedFile
from graphify.toolkit.web import routes

from .code import TypedCode
from .records import CALLS, NOTHING

if TYPE_CHECKING:
    from .link import Linker


class TypedFile(RecordedFile):
    """A file of a typed language, as frameworks read it."""

    code: TypedCode

    def __init__(self, code: TypedCode, linker: Linker, links: Links) -> None:
        body = linker.body
        bases = [mention for mention in body.mentions if mention.relation in SUBTYPING]
        subclasses = [body.origins[mention.origin].source for mention in bases]
        super().__init__(code, linker.path, body.positions, filter(None, subclasses), links)
        self.linker = linker

    def calls(self, *names: str) -> list[Step]:
        """Returns its calls of these names, or with no names all its calls."""
        return [
            Step(self, index)
            for index, one in enumerate(self.linker.body.expressions)
            if one.operation == "call" and one.line and (one.name in names or not names)
        ]

    def members(self, *names: str) -> list[Step]:
        """Returns each `a.b` with one of these names for `b`, whether it is read or set."""
        return [
            Step(self, index)
            for index, one in enumerate(self.linker.body.expressions)
            if one.operation == "member" and one.line and one.name in names
        ]

    def values_named(self, *starts: str) -> list[Step]:
        """Returns its declared locals, names, members and calls whose type's label has such a start."""
        value = self.linker.evaluator.value
        return [
            Step(self, index)
            for index, one in enumerate(self.linker.body.expressions)
            if one.operation in ("typed", "name", "member", "call")
            if value(index).type.name.rpartition(".")[2].startswith(starts) and not value(index).static
        ]

    @cached_property
    def users(self) -> dict[int, list[int]]:
        """Lists the expressions that have each expression for an operand."""
        found: dict[int, list[int]] = {}
        for index, expression in enumerate(self.linker.body.expressions):
            for operand in dict.fromkeys(expression.operands):
                found.setdefault(operand, []).append(index)
        return found


class Step:
    """One expression of the file. A use of a local is the step that the local was bound to."""

    def __init__(self, file: TypedFile, index: int) -> None:
        self._file, self._evaluator, self.index = file, file.linker.evaluator, index
        self._expression = file.linker.body.expressions[index]
        # See `records.Expression`.
        self.operation, self.name = self._expression.operation, self._expression.name
        self.line, self.count = self._expression.line, self._expression.count

    @property
    def source(self) -> str:
        """Returns the id of the definition that it stands in."""
        return self._file.linker.sources[self._expression.origin]

    def sources(self) -> list[str]:
        """Returns `source`, and the ids of the routes whose inline handler it stands in."""
        return [self.source, *dict.fromkeys(routes.written_around(self._file, self.line))]

    def enclosing_class(self) -> Symbol | None:
        owner = self._file.linker.places[self._expression.origin].scope.owner
        return self._file.code.parts(Symbol("class", self._file.path, owner))[0] if owner else None

    def receiver(self) -> Step | None:
        """Returns its first operand: `a` in `a.b` and `a.b()`."""
        return next(map(self._at, self._expression.operands), None)

    def arguments(self) -> list[Step | None]:
        """Returns what a call passes. None stands for a value of which nothing is known."""
        return list(map(self._at, self._expression.operands[1:]))

    def users(self) -> list[Step]:
        """Returns the steps that have it for an operand. Those of a lambda include its parameters."""
        return [Step(self._file, index) for index in self._file.users.get(self.index, ())]

    def is_receiver_of(self, user: Step) -> bool:
        return user._expression.operands[:1] == (self.index,)

    def is_of_project(self) -> bool:
        """Tells whether its type is a class of the project. This is cheaper than `type`."""
        return self._evaluator.value(self.index).type.form == "declared"

    def is_static(self) -> bool:
        """Tells whether a call is made on a type, or on nothing."""
        receiver = self._expression.operands[0]
        return receiver == NOTHING or self._evaluator.value(receiver).static

    def type(self) -> DeclaredType:
        return self._file.code.declarations.value_type(self._evaluator, self.index)

    def type_arguments(self) -> list[DeclaredType]:
        """Returns `A` and `B`, for a call `add<A, B>()`."""
        place = self._file.linker.places[self._expression.origin]
        return [self._file.code.declarations.written(place, one) for one in self._expression.types]

    def project_members(self) -> list[Symbol]:
        """Returns the project's functions that it calls, or the field that it names."""
        if self.operation in CALLS:
            found = [match.found for match in self._evaluator.callee(self.index).matches]
        else:
            found = list(filter(None, [self._evaluator.value(self.index).found]))
        place = self._file.linker.places[self._expression.origin]
        return self._file.code.symbols_of_members(place, [one for one in found if one.path])

    def _at(self, index: int) -> Step | None:
        return None if index == NOTHING else Step(self._file, index)
