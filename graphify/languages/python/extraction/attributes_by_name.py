"""The calls that name an attribute with a string: `getattr`, `hasattr`, `setattr` and `delattr`."""

import re

from tree_sitter import Node

from graphify.languages.python.extraction import nodes
from graphify.languages.python.extraction.walker import PythonWalker
from graphify.languages.python.records import Access
from graphify.languages.python.terms import Attribute, Call, Either, Matching, Receiver, Step, Term

ACCESSES: dict[str, Access] = {"getattr": "get", "hasattr": "get", "setattr": "set", "delattr": "delete"}
# A string with one computed part, as in `f"visit_{kind}"`, `"visit_%s" % kind` and `"visit_" + kind`.
_TEMPLATE = r"""f?["'](\w*)(?:\{[^{}]*\}|%s)(\w*)["']|["'](\w+)["']\s*\+(?!.*\+)"""


def attribute_by_name(walker: PythonWalker, function: str, call: Call, arguments: list[Node]) -> Term:
    """Notes the attribute that the call names, and returns the result if the function is `getattr`."""
    owner, third = call.positional[0], call.positional[2] if len(call.positional) > 2 else None
    if owner is None or len(arguments) < 2:
        return None
    name = nodes.string_value(arguments[1])
    found: Term = None
    if name and name.isidentifier():
        found = Attribute(owner, name)
        walker.use(found, arguments[1], ACCESSES[function], is_optional=True)
        if function == "setattr" and type(owner) is Receiver:
            assigned = walker.classes[owner.owner].assigned_later
            assigned.setdefault(name, []).append(walker.slots.keep_local(third))
    elif function == "getattr" and (pattern := _pattern(walker, arguments[1])):
        found = Matching(owner, pattern)
    if function != "getattr" or found is None:
        return None
    return walker.slots.keep(found if len(arguments) == 2 else Either((Step("present", found), third)))


def _pattern(walker: PythonWalker, name: Node) -> str:
    """Returns the pattern that a computed name fits, such as `visit_*`. It is empty if no word is known."""
    written = nodes.assigned_before(name) if name.type == "identifier" else name
    if (template := re.match(_TEMPLATE, walker.text(written))) is None:
        return ""
    start, end = template[1] or template[3] or "", template[2] or ""
    return f"{start}*{end}" if (start + end).strip("_") else ""
