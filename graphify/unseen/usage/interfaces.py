"""Finds the methods that may be there for an outside interface which their type never declares, as in Go."""

import re
from collections import Counter

from graphify.model.graph import Node
from graphify.registry.usage import usage_of
from graphify.unseen.usage.edges import Uses


def implementing_unseen(unreached: list[Node], uses: Uses) -> set[str]:
    """Returns the ids of those unreached methods whose signature names another party's package.

    It adds all of a type's methods if most are unreached, and the type is used together with such a package.
    """
    methods = {node.id: node for node in unreached if node.kind == "method"}
    patterns = {usage_of(node).implicit_interfaces for node in methods.values()} - {""}
    if not patterns:
        return set()
    outside = re.compile("|".join(sorted(patterns)))
    to_outside = [edge for edge in uses.edges if outside.match(edge.target)]
    users = {edge.source for edge in to_outside}
    used_together = {edge.target for edge in uses.edges if edge.source in users}
    holders = {id: holder.id for id, node in methods.items() if (holder := uses.parent(node))}
    for_others = {
        holder
        for holder, count in Counter(holders.values()).items()
        if holder in used_together
        and 2 * count >= sum(each.kind == "method" for each in uses.members[holder])
    }
    return {id for id, holder in holders.items() if holder in for_others} | {
        edge.source
        for edge in to_outside
        if edge.source in methods and edge.line == methods[edge.source].line
    }
