"""Finds what may supply a lost name from where the graph cannot see, so that its use is only a warning."""

import re

from graphify.model import ids
from graphify.model.vocabulary import IMPORTS
from graphify.review.change import Change
from graphify.review.code.classes import code_in, lineage
from graphify.review.code.stale import StaleReference, ends_at_placeholder


def other_supplier(change: Change, stale: StaleReference) -> str:
    """Describes what may now supply the name. It is empty if nothing is known to."""
    if outlined := change.added_in_outlines.get((change.head.language(stale.path), stale.lost.label)):
        return f"the outlined file {outlined.file}"
    if _includes_unread_header(change, stale):
        return "a header that is newly included"
    if _loads_unread_file(change, stale.path):
        return "a file that is newly sourced"
    if maker := _new_maker_of_methods(change, stale):
        return maker
    return "a program of that name" if _stood_in_for_program(change, stale) else ""


def _new_maker_of_methods(change: Change, stale: StaleReference) -> str:
    """Describes what a removed method's class has gained that may answer its calls at run time."""
    base, head, lost = change.base, change.head, stale.lost
    pattern = base.conventions(ids.path_of(lost.id)).makes_methods
    if not pattern or lost.kind != "method" or lost.id in change.matching.pairs:
        return ""
    before = base.parent(lost.id)
    after = change.later(before)
    old = {line.strip() for id in lineage(base, before) for line in code_in(base, id).split("\n")}
    for id in lineage(head, after):
        for line in code_in(head, id).split("\n"):
            if line.strip() not in old and (found := re.search(pattern, line)):
                return f"the new `{found[0].split()[-1]}`"
    gained = sorted({*head.ancestors(after)} - {*base.ancestors(before)})
    outside = (id for id in gained if id in head.shared and head.shared[id].kind == "external")
    return next((f"the new base {id}" for id in outside), "")


def _includes_unread_header(change: Change, stale: StaleReference) -> bool:
    """Tells whether the name now ends outside, in a file that gained an `#include` of an unread header."""
    head, path, reference = change.head, stale.path, stale.reference
    if reference.relation in IMPORTS or not reference.targets or ends_at_placeholder(change, stale):
        return False
    unread = (edge for edge in head.edges(path) if edge.relation in IMPORTS and edge.target in head.shared)
    new = {head.line(path, at) for edge in unread for at in edge.lines}
    new -= set(change.base.lines(change.earlier_path(path)))
    return any(re.match(r"\s*#\s*include\b", line) for line in new)


def _loads_unread_file(change: Change, path: str) -> bool:
    """Tells whether a script gained a line that loads functions from a file that is unknown or unread."""
    head, pattern = change.head, change.head.conventions(path).loads_functions
    if not pattern:
        return False
    assets = {id for id, node in head.shared.items() if node.kind == "asset"}
    imports = (edge for edge in head.edges(path) if edge.relation in IMPORTS and edge.target not in assets)
    followed = {line for edge in imports for line in edge.lines}
    old = {line.strip() for line in change.base.lines(change.earlier_path(path))}
    return any(
        at not in followed and re.search(pattern, code) and head.line(path, at).strip() not in old
        for at, code in enumerate(head.code(path), 1)
    )


def _stood_in_for_program(change: Change, stale: StaleReference) -> bool:
    """Tells whether the lost function wrapped a program, or was defined only where that is missing."""
    pattern = change.head.conventions(stale.path).stands_in_for_program
    if not pattern or stale.lost.kind != "function":
        return False
    pattern = pattern.replace("NAME", re.escape(stale.lost.label))
    return any(re.search(pattern, line) for line in change.base.code(ids.path_of(stale.lost.id)))
