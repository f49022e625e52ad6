"""The calls in the bodies of classes, such as `has_many` and `before_action`, as plain records."""

from collections.abc import Iterator

from msgspec import Struct

from graphify.languages.ruby.ancestry import ancestors
from graphify.languages.ruby.constants import has_parts, is_anonymous, parts_of
from graphify.languages.ruby.reading import RubyCode, RubyInvocation
from graphify.languages.ruby.records import Value
from graphify.model.code import Expression
from graphify.model.lookup import Lookup, derived_table

from . import ASSOCIATIONS, FILTERS, SKIPS

# The keys under which macros of several names are listed together.
ASSOCIATION, FILTER = "association", "filter"
_KEYS = dict.fromkeys(ASSOCIATIONS, ASSOCIATION) | dict.fromkeys((*FILTERS, *SKIPS, "rescue_from"), FILTER)


class Macro(Struct, array_like=True, frozen=True):
    name: str
    path: str
    # The full name of the class or module that it stands in.
    owner: str
    # The `words` of its arguments, and of each option.
    arguments: tuple[str, ...]
    options: dict[str, tuple[str, ...]]
    # Whether it is passed a block or a lambda.
    has_code: bool

    def option(self, key: str) -> str:
        return next(iter(self.options.get(key, ())), "")


def words(expression: Expression) -> tuple[str, ...]:
    """Returns the strings, symbols and constants that an expression is or lists, and `true` or `false`."""
    items = expression.items()
    found: list[str] = []
    for one in [each for item in items for each in item.as_list()] or (expression,):
        found += one.texts()
        found += [str(bool(value)).lower() for value in one.constants()]
        found += [each.name.replace(".", "::") for each in one.symbols() if each.kind != "inline"]
    return tuple(found)


def options_of(call: RubyInvocation) -> dict[str, Expression]:
    """Returns a call's options, with those of the `with_options` around it."""
    found = dict(call.options.entries())
    outer = call.outer()
    while outer and outer.name == "with_options":
        found, outer = dict(outer.options.entries()) | found, outer.outer()
    return found


def macro_of(call: RubyInvocation) -> Macro:
    options = options_of(call)
    passed = [call.block(), *call.arguments(), *options.values()]
    has_code = any(symbol.kind == "inline" for one in passed for symbol in one.symbols())
    arguments = tuple([word for one in call.arguments() for word in words(one)])
    listed = {key: words(value) for key, value in options.items()}
    return Macro(call.name, call.path, call.owner, arguments, listed, has_code)


@derived_table(list[Macro])
def _macros(lookup: Lookup, owner: str) -> dict[str, list[Macro]]:
    table: dict[str, list[Macro]] = {}
    for path, scope in parts_of(lookup, owner):
        for call in RubyCode(lookup).shared_in(path):
            if call.call.scope == scope and call.call.macro_side:
                table.setdefault(_KEYS.get(call.name, call.name), []).append(macro_of(call))
    return table


def own_macros(lookup: Lookup, owner: str, key: str) -> list[Macro]:
    """Returns the macros of one name, or one of the keys above, in all the parts of a class."""
    is_written = not is_anonymous(owner) and has_parts(lookup, owner)
    return lookup.derived(_macros, (owner,), key) or [] if is_written else []


def all_macros(lookup: Lookup, owner: str, key: str) -> Iterator[Macro]:
    """Yields the same for a class with its superclasses and concerns, in about the order that they run."""
    for one in reversed(ancestors(lookup, Value(owner))):
        yield from own_macros(lookup, one.name, key)
