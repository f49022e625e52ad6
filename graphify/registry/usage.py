"""Loads a language's rules for unused code, which a build does not need."""

from importlib import import_module

from graphify.model.graph import Node
from graphify.model.usage import Usage
from graphify.registry.conventions import conventions_of

_NO_RULES = Usage()


def usage_of(node: Node) -> Usage:
    """Returns the rules for the language of a file or a definition."""
    module = conventions_of(node.file, node.language).usage
    rules: Usage = import_module(module).USAGE if module else _NO_RULES
    return rules
