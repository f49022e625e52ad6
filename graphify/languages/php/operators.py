"""Works out unions, intersections, and the items of arrays and collections."""

from collections.abc import Iterable, Sequence

from graphify.model.cuts import note_cut
from graphify.toolkit.typed.records import ARRAY
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Type, builtin, substitute

from .records import CLASS_STRING, DOCUMENTED, INTERSECTION, ITEM, KEY, LIST, UNION, WITHOUT

_NULL = builtin("null")
_TRAVERSABLE = Type("outside", "Traversable")
_ARRAY_ACCESS = Type("outside", "ArrayAccess")
_MAX_OPTIONS = 8


def operate(rules: Rules, operator: str, operands: Sequence[Type]) -> Type:
    if operator == LIST:
        # A long list of class names is common, and is not worth a union.
        item = union(rules, operands) if len(set(operands)) <= _MAX_OPTIONS else UNKNOWN
        # Which item of a mixed array an index means is not known.
        return array(UNKNOWN if item.name == UNION else item)
    if operator in (ITEM, KEY):
        return part_of(rules, operands[0], operator)
    if operator == CLASS_STRING:
        return builtin(CLASS_STRING, operands[0])
    if operator == DOCUMENTED:
        return documented(rules, *operands)
    if operator == INTERSECTION:
        return narrowed(rules, operands[0], instance(operands[1]))
    if operator == WITHOUT:
        left = [one for one in options(operands[0]) if not _is_within(rules, one, operands[1])]
        return union(rules, left) if left else operands[0]
    return union(rules, operands)


def array(item: Type, key: Type = UNKNOWN) -> Type:
    # A loop can nest arrays without end, and `substitute` cuts them off.
    return substitute(builtin(ARRAY, item, key), {})


def instance(type: Type) -> Type:
    """Returns the class of an object, or the class that a string names."""
    return type.arguments[0] if type.name == CLASS_STRING and type.arguments else type


def options(type: Type) -> Sequence[Type]:
    return type.arguments if type.name == UNION else (type,)


def is_object(type: Type) -> bool:
    return type.form not in ("builtin", "unknown") or type.name == INTERSECTION


def _is_scalar(type: Type) -> bool:
    return type.form == "builtin" and not type.arguments


def _is_within(rules: Rules, type: Type, base: Type) -> bool:
    if type.name == INTERSECTION:
        return any(_is_within(rules, one, base) for one in type.arguments)
    return is_object(type) and rules.seen_as(type, base) is not None


def union(rules: Rules, types: Iterable[Type]) -> Type:
    """Returns the type of a value that has any of these. Scalars have no members, and are left out."""
    distinct = list(dict.fromkeys([one for type in types for one in options(type)]))
    if UNKNOWN in distinct:
        return UNKNOWN
    arrays = [one for one in distinct if one.name == ARRAY]
    rest = [one for one in distinct if one.name != ARRAY and not _is_scalar(one)]
    if len(rest) > _MAX_OPTIONS:
        note_cut("php: options of a union")
        return UNKNOWN
    kept: list[Type] = []
    for one in rest:
        if not any(_is_within(rules, one, other) for other in kept):
            kept = [*[other for other in kept if not _is_within(rules, other, one)], one]
    kept += arrays if len(arrays) < 2 else [array(union(rules, [one.arguments[0] for one in arrays]))]
    kept = kept or [one for one in distinct if one != _NULL][:1] or [_NULL]
    return kept[0] if len(kept) == 1 else builtin(UNION, *kept)


def narrowed(rules: Rules, type: Type, tested: Type) -> Type:
    """Returns the type of a value that is found to be a `tested` too."""
    if not is_object(tested):
        return type
    if fitting := [one for one in options(type) if _is_within(rules, one, tested)]:
        return union(rules, fitting)
    if not is_object(type) or _is_within(rules, tested, type):
        return tested
    parts = type.arguments if type.name == INTERSECTION else (type,)
    return builtin(INTERSECTION, tested, *parts[:_MAX_OPTIONS])


def documented(rules: Rules, by_docblock: Type, declared: Type) -> Type:
    """Returns the type that a docblock gives, unless it names nothing known or says less than the code."""
    by_docblock = _without_missing(by_docblock)
    if by_docblock == UNKNOWN or (is_object(declared) and _is_scalar(by_docblock)):
        return declared
    is_wider = by_docblock.form == "declared" and not by_docblock.is_same(declared)
    return declared if is_wider and _is_within(rules, declared, by_docblock) else by_docblock


def _without_missing(type: Type) -> Type:
    """Returns the type with each missing class made unknown.

    Nothing checks a docblock, so a class that it names and the project lacks is no broken reference.
    """
    if type.form == "missing":
        return UNKNOWN
    arguments = tuple(map(_without_missing, type.arguments))
    return UNKNOWN if type.name == UNION and UNKNOWN in arguments else type.of(arguments)


def part_of(rules: Rules, type: Type, part: str) -> Type:
    """Returns the type of the items or the keys of an array, or of an object that can be iterated."""
    if type.name in (UNION, INTERSECTION):
        # `Collection|Book[]` is an old way to write a collection of books.
        known = [one for option in type.arguments if (one := part_of(rules, option, part)) != UNKNOWN]
        return union(rules, known) if known else UNKNOWN
    if type.name == ARRAY:
        return (*type.arguments, UNKNOWN)[part == KEY]
    if not is_object(type):
        return UNKNOWN
    seen = [rules.seen_as(type, _TRAVERSABLE), rules.seen_as(type, _ARRAY_ACCESS)]
    for found in rules.members(type, "getIterator")[:1]:
        seen.append(rules.seen_as(rules.member_type(found, found.member.type), _TRAVERSABLE))
    # A library's collection is taken to have the arguments that PHP's own have: the key, and then the item.
    seen += [one for one in rules.ancestors(type) if one.form == "outside" and "Collection" in one.name]
    for arguments in [one.arguments[-2:] for one in seen if one and one.arguments]:
        wanted = (UNKNOWN, *arguments)[-2 if part == KEY else -1]
        if wanted != UNKNOWN:
            return wanted
    return UNKNOWN
