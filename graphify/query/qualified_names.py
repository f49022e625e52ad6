"""Compares a typed name with a node's, allowing for the ways in which languages write qualified names."""

import re

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.ids import short_name
from graphify.registry.conventions import module_parts

_ARITY_OR_SELECTOR = re.compile(f"{ids.ARITY_OR_SELECTOR}$")
SINGLETON_PART = f".{ids.SINGLETON_MARK}"


def as_dotted(name: str) -> str:
    """Rewrites Rust's `crate::Bag::put`, Go's `(*Bag).Put` and Javadoc's `Bag#put` as plain names."""
    name = re.sub(r"\(\*(\w+)\)(?=\.)", r"\1", name.removeprefix("crate::"))
    return re.sub(r"(?<=\w)#(?=[^\W\d])", ".", name)


def fits_path(node: Node, name: str) -> bool:
    """Tells whether the name is the end of the node's module path and qualified name."""
    own, wanted = short_name(node.id), name_parts(name)
    spellings = {own, re.sub(r"<(?>.+ as )(.+)>", r"\1", own)} if " as " in own else {own}
    module = module_parts(node.file, node.language)
    # A namespace often follows the folders, and a class is often named after its file.
    is_namesake = module[-1:] == name_parts(own)[:1] and (node.label != own or node.kind in ("class", "type"))
    starts = (module, module[:-1]) if is_namesake else (module,)
    return has_qualifiers(node, name) and any(
        ends_with([*start, *name_parts(spelling)], wanted) for start in starts for spelling in spellings
    )


def has_qualifiers(node: Node, name: str) -> bool:
    """Tells whether the parameter types, trait or number that a name carries are the node's."""
    if (mark := _arity_or_selector(name)) and mark != _arity_or_selector(short_name(node.id)):
        return False
    if SINGLETON_PART in name and SINGLETON_PART not in node.id:
        return False
    if not any(mark in name for mark in "(#<"):
        return True
    own, wanted = short_name(node.id).replace(" ", ""), name.replace(" ", "")
    if "(" not in own:
        wanted = wanted.removesuffix("()")
    if "<" not in own.partition("(")[0]:  # Most ids leave out the type parameters of `Bag<T>.Add`.
        wanted = re.sub(r"^([^(<]+)<[^(]*>", r"\1", wanted)
    qualifiers = re.findall(r"\(.*\)|#[0-9]+$|<.*>", wanted)
    return all(each in own for each in qualifiers)


def _arity_or_selector(name: str) -> str:
    found = _ARITY_OR_SELECTOR.search(name.partition("(")[0])
    return found[0] if found else ""


def name_parts(name: str) -> list[str]:
    """Splits a name: `Shop.add(int)#2`, `Shop::add` and `<Shop as Till>.add` all give `Shop`, `add`."""
    if any(mark in name for mark in "(#<"):
        name = re.sub(r"<(.+) as .+>", r"\1", re.sub(r"\(.*\)|#[0-9]+$", "", name))
        name = re.sub(r"(?<=\w)<.*>", "", name)
    name = _ARITY_OR_SELECTOR.sub("", name).replace(SINGLETON_PART, ".")
    return [part for part in re.split(r"[.:/\\]", name) if part]


def ends_with(parts: list[str], end: list[str]) -> bool:
    """Tells whether a name ends so. The `$` before a PHP property may be left out."""
    return bool(end) and parts[-len(end) :] in (end, [*end[:-1], f"${end[-1]}"])
