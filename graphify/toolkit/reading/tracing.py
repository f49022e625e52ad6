"""Follows a term as one run of the code would: through closures and `this`, and past the tests that fail.

A plain `Search` gives all that a value may ever be. That is too much for a URL which a shared function builds
from its arguments.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from graphify.model.code import HOLE, OPEN, Symbol
from graphify.model.cuts import note_cut

from . import conditions, instances, terms
from .origins import Frame, Origin
from .search import TERM, Search, argument, caller_of, is_left_out
from .terms import Call, Known, Name, Term

if TYPE_CHECKING:
    from .code import RecordedCode

_SUPPLIED = Origin(terms.Parameter("", "", None), "")
# What a subclass supplies may be any number of parts of a path, so it is written as two marks.
_LEFT_TO_SUBCLASS = Origin(terms.Parameter("", "subclass", None), "")
_UNKNOWN = Origin(None, "")
_NULL = Origin(conditions.NULL, "")
_NO_ENTRY = frozenset({_SUPPLIED, _UNKNOWN, _NULL})
# A field that holds no more than this is there for a subclass to set.
_BLANK = (conditions.NULL, terms.Text(""))
_MAX_SPREAD = 4
_MAX_FRAMES = 24


def is_open(end: Origin) -> bool:
    """Tells whether a caller would say more about the end of a search."""
    return type(end.term) in (terms.Parameter, terms.This)


class Trace(Search):
    """A search that follows one run of the code. Its texts may hold `OPEN` as well as `HOLE`."""

    def __init__(self, code: RecordedCode) -> None:
        super().__init__(code)
        self._frames: dict[tuple[object, ...], Frame] = {}
        self._lineages: dict[Symbol, list[Symbol]] = {}

    def frame(
        self, function: Symbol | None, caller: Origin | None, outer: Frame | None, this: Origin | None = None
    ) -> Frame:
        """Returns the frame of a run. Calls that are written alike share one, so it is followed once."""
        call = caller.term if caller else None
        key: tuple[object, ...] = function, outer, this, caller
        if caller and type(call) is Call:
            key = *key[:-1], caller.at(call.callee), call.positional, call.keywords
        if (frame := self._frames.get(key)) is None:
            frame = self._frames[key] = Frame(function, caller, outer, this)
        return frame

    def lineage(self, of: Symbol) -> list[Symbol]:
        """Returns a class and those of its ancestors that are the project's."""
        if of not in self._lineages:
            self._lineages[of] = [one for one in (of, *self.code.ancestors(of)) if one.kind == "class"]
        return self._lineages[of]

    def runs(self, origin: Origin, call: Call) -> list[Frame]:
        """Returns a frame for each of the project's functions that a call runs."""
        frames = []
        for one in self.passed(origin.at(call.callee)):
            if type(one.term) is terms.Inline:
                frames.append(self.frame(Symbol("inline", one.path, one.term.key), origin, one.given))
            elif type(one.term) is Known and one.term.symbol.kind == "function":
                frames.append(self.frame(one.term.symbol, origin, one.given))
        return [frame for frame in dict.fromkeys(frames) if not _is_running(frame)] if frames else []

    def spelt_out(self, origin: Origin, call: Call) -> Origin:
        """Returns a call such as `get(...given)` with an argument for each item, or one if unknown."""
        if (
            not call.positional
            or type(last := call.positional[-1]) is not terms.Spliced
            or last.whole is None
        ):
            return origin
        count = min(len(self.items(origin.at(last.whole))), _MAX_SPREAD) or 1
        items = [Name(b"", str(at), last.whole) for at in range(count)]
        return origin.at(replace(call, positional=(*call.positional[:-1], *items)))

    def texts(self, start: Origin) -> list[str]:
        """Returns the strings that a value may be. One that is declared and has no value is only `OPEN`."""
        found = super().texts(start)
        is_supplied = OPEN in found or OPEN * 2 in found
        return [text for text in found if text != HOLE] if is_supplied else found

    def _texts_at(self, origin: Origin) -> list[str]:
        if origin == _LEFT_TO_SUBCLASS:
            return [OPEN * 2]
        return [OPEN] if is_open(origin) else super()._texts_at(origin)

    def _step(self, origin: Origin) -> list[Origin]:
        if origin.given and origin.given.depth > _MAX_FRAMES:
            note_cut("frameworks: calls behind a URL")
            return [_UNKNOWN]
        return super()._step(origin)

    def _indexed(self, origin: Origin, element: Name) -> list[Origin]:
        names = self.texts(origin.at(element.index)) or [HOLE]
        unknown = {OPEN: _SUPPLIED, HOLE: _UNKNOWN}
        return [unknown.get(name) or origin.at(Name(b"", name, element.owner)) for name in names]

    def _held(self, origin: Origin, symbol: Symbol) -> list[Origin]:
        return [Origin(value, symbol.path, origin.given)] if (value := self._held_by(symbol)) else []

    def _branches(self, origin: Origin, choice: terms.Chosen) -> list[Origin]:
        passes = conditions.truth(self, origin.at(choice.test))
        if passes is None:
            return super()._branches(origin, choice)
        return [origin.at(choice.then if passes else choice.otherwise)]

    def _outcomes(self, origin: Origin, operation: terms.Operation) -> list[Origin]:
        return conditions.outcomes(self, origin, operation)

    def _receivers(self, origin: Origin) -> list[Origin]:
        return [this] if (this := _this_in(origin.given)) else []

    def _passed_for(self, origin: Origin, parameter: terms.Parameter) -> list[Origin]:
        caller = caller_of(origin, parameter)
        if (
            caller
            and type(caller.term) is Call
            and parameter.position is not None
            and parameter.name != terms.REST
        ):
            if caller.term.keywords and self.code.keywords_are_props:
                props = tuple([(terms.Text(name), value) for name, value in caller.term.keywords])
                return [caller.at(terms.Entries(props) if parameter.position == 0 else None)]
            is_null = argument(caller.term, parameter.position, parameter.name) == conditions.NULL
            if is_null or is_left_out(caller.term, parameter):
                return [origin.at(parameter.default or self.code.left_out)]
        return super()._passed_for(origin, parameter)

    def _results(self, origin: Origin, call: Call) -> list[Origin]:
        frames, entry = self.runs(origin, call), self.code.lookup.entry
        if not frames:
            result = self.code.builtin_result(self, origin, call)
            return [origin.at(result)] if result else []
        if found := [
            Origin(result, function.path, frame)
            for frame in frames
            if (function := frame.function)
            if (result := entry(function.path, terms.RESULT + function.name, TERM))
        ]:
            return found
        # A subclass supplies an abstract method.
        owners = [this for frame in frames if frame.outer and (this := frame.outer.this)]
        is_on_this = any(type(end.term) is terms.This for one in owners for end in self.ends(one))
        return [self._supplied_for(owners[0])] if is_on_this else []

    def _supplied_for(self, owner: Origin) -> Origin:
        """Returns what stands for a member that a caller or a subclass supplies."""
        is_abstract = any(type(one.term) is terms.This and one.term.is_abstract for one in self.ends(owner))
        return _LEFT_TO_SUBCLASS if is_abstract else _SUPPLIED

    def _meanings(self, origin: Origin, name: Name) -> list[Origin]:
        named = self.code.named(origin.path, name.handle) if name.handle else ()
        if named and "outside" in [one.kind for one in named]:
            return [Origin(Known(one), one.path) for one in named]
        if name.owner is None:
            return [meaning for one in named for meaning in self._bare(origin, one)]
        owner = origin.at(name.owner)
        held = self._entries_of(owner, name.name)
        if written := [one for one in held if one not in _NO_ENTRY]:
            return written + [_NULL] * (_NULL in held)
        found = instances.member(self, owner, name.name, named)
        if found:
            is_blank = _SUPPLIED in held and all(
                end.term in _BLANK for one in found for end in self.ends(one)
            )
            return [self._supplied_for(owner)] if is_blank else found
        if held == [_NULL] * len(held) and not any(one.kind == "function" for one in named):
            return [_NULL]
        if not named and name.name in self.code.same_members:
            return [owner]
        found = super()._meanings(origin, name)
        if _SUPPLIED in held and all(type(end.term) is Known for one in found for end in self.ends(one)):
            return [*found, self._supplied_for(owner)]
        return found

    def _bare(self, origin: Origin, symbol: Symbol) -> list[Origin]:
        """Returns what a name with no owner means. A nested function keeps the frame that it is made in."""
        owner = self.code.class_of(symbol)
        if owner is not None:
            this = Origin(terms.This(owner.name), owner.path, origin.given)
            if found := instances.member(self, this, symbol.label, [symbol]):
                return found
        is_nested = symbol.path == origin.path and "." in symbol.name and symbol.kind == "function"
        return [Origin(Known(symbol), symbol.path, origin.given if is_nested else None)]

    def _entries_of(self, owner: Origin, key: str) -> list[Origin]:
        """Returns what each value of an owner holds under a key."""
        held: list[Origin] = []
        for end in self.ends(owner):
            if type(end.term) is terms.Entries:
                held += self._entry(end, end.term, key)
            else:
                held.append(_SUPPLIED if is_open(end) else _NULL if end.term == conditions.NULL else _UNKNOWN)
        return held

    def _entry(self, origin: Origin, written: terms.Entries, key: str) -> list[Origin]:
        """Returns the last entry with a key. One that is written out counts before an unknown spread."""
        found: list[Origin] = []
        otherwise, wanted = _NULL, terms.Text(key)
        for name, value in reversed(written.entries):
            if name == wanted:
                return [*found, self._with_this(origin, value)]
            if type(value) is terms.Spliced:
                spread = origin.at(Name(b"", key, value.whole))
                ends = self.ends(spread)
                unsure = [one for one in ends if is_open(one) or type(one.term) is Name or one.term is None]
                sure = [one for one in ends if one not in unsure and one.term != conditions.NULL]
                if sure == ends:
                    return [*found, spread]
                found += sure
                if unsure:
                    otherwise = _SUPPLIED if any(map(is_open, unsure)) else _UNKNOWN
            elif type(name) is not terms.Text and self.texts(origin.at(name)) == [key]:
                return [*found, self._with_this(origin, value)]
        return [*found, otherwise]

    def _with_this(self, owner: Origin, value: Term) -> Origin:
        """Returns an entry of an object. In a method, `this` is that object."""
        if type(value) is not Name or _this_in(owner.given):
            return owner.at(value)
        return Origin(value, owner.path, self.frame(None, None, owner.given, owner), owner.rounds)


def _this_in(frame: Frame | None) -> Origin | None:
    while frame and frame.this is None:
        frame = frame.outer
    return frame.this if frame else None


def _is_running(frame: Frame) -> bool:
    """Tells whether a frame's function is among its own callers."""
    earlier = frame.caller.given if frame.caller else None
    while earlier and earlier.function != frame.function:
        earlier = earlier.caller.given if earlier.caller else None
    return earlier is not None
