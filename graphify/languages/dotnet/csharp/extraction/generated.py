"""What attributes add to a member: the mark of a Blazor parameter, and the members of the MVVM Toolkit."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from graphify.toolkit.spelling import capitalized
from graphify.toolkit.typed.records import UNWRITTEN, Member

from .. import records
from .walker import CSharpWalker

_GENERATED = ("public", "generated")
_FIELD_PREFIX = re.compile(r"^(?:m_|_+)")
_COMMAND_AFFIXES = re.compile(r"^On(?=[^a-z])|Async$")


def with_attributes(walker: CSharpWalker, node: Node, member: Member) -> Iterator[Member]:
    """Yields a member as its attributes make it, and then any member that they have generated from it.

    A generated member has the definition of the one that it is made from.
    """
    definition = walker.definitions.get(member.definition)
    written = definition.decorators if definition else ()
    attributes = {name.rpartition(".")[2].removesuffix("Attribute") for name in written}
    is_parameter = "Parameter" in attributes and node.type == "property_declaration"
    yield replace(member, flags=(*member.flags, records.PARAMETER)) if is_parameter else member
    if is_parameter and re.search(r"CaptureUnmatchedValues\s*=\s*true", walker.text(node)):
        yield replace(member, name=records.UNMATCHED)
    if "ObservableProperty" in attributes and node.type == "field_declaration":
        name = _FIELD_PREFIX.sub("", member.name)
        yield replace(member, name=capitalized(name), flags=_GENERATED)
    if "RelayCommand" in attributes and node.type == "method_declaration":
        name = f"{_COMMAND_AFFIXES.sub('', member.name)}Command"
        yield Member(name, member.definition, member.scope, UNWRITTEN, flags=_GENERATED)
