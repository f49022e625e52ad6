"""Tells the module system's `require` from a function that only has its name, as in a bundle."""

import re

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.toolkit.walker import children, first_child

_WRAPPERS = ("define", "require", "requirejs", "ensure")


def is_require(walker: ScriptWalker, callee: Node | None) -> bool:
    """Tells whether the callee is the module system's `require`."""
    if not walker.file.says_require or walker.text(callee) != "require":
        return False
    symbol = walker.symbols.get(walker.scope.find("require") or "")
    return symbol is None or not (symbol in walker.file.own_requires or type(symbol.value) is terms.Function)


def note_variable(walker: ScriptWalker, symbol: terms.Symbol, value: Node | None) -> None:
    """Notes a variable named `require`, which loads modules only if `createRequire` or such made it."""
    if value is not None and "require" not in walker.text(value).lower():
        walker.file.own_requires.add(symbol)


def note_parameter(walker: ScriptWalker, symbol: terms.Symbol, name: Node) -> None:
    """Notes a parameter named `require`, which loads modules only if its function wraps a module."""
    listed = name.parent
    if listed is not None and listed.type in ("required_parameter", "optional_parameter"):
        listed = listed.parent
    function = listed.parent if listed is not None and listed.type == "formal_parameters" else listed
    if function is None or not _wraps_module(walker, function):
        walker.file.own_requires.add(symbol)


def _wraps_module(walker: ScriptWalker, function: Node) -> bool:
    """Tells whether a function is an AMD or UMD factory, or is called at once with `require`."""
    user = function.parent
    while user is not None and user.type == "parenthesized_expression":
        user = user.parent
    if user is None:
        return False
    if user.type == "call_expression":
        return "require" in walker.text(user.child_by_field_name("arguments")).lower()
    if user.type == "arguments":
        callee = first_child(user.parent)
        while callee is not None and callee.type in ("parenthesized_expression", "member_expression"):
            callee = children(callee)[-1]
        return walker.text(callee) in _WRAPPERS or (callee is not None and "function" in callee.type)
    name = (user if user.type == "variable_declarator" else function).child_by_field_name("name")
    if name is None:
        return False
    defined = rb"\bdefine\((?:[^()]{0,2000}[\s,])?%s\s*\)" % re.escape(walker.text(name).encode())
    return re.search(defined, walker.source) is not None
