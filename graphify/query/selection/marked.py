"""Finds the files whose tests are marked in the code, as by `@Test` or `[Fact]`, whatever their names."""

import re
from collections.abc import Collection

from graphify.model import ids
from graphify.model.facts import definition_id
from graphify.model.runners import Codebase
from graphify.model.suites import SuiteConventions
from graphify.model.vocabulary import CALLABLES, SUBTYPING
from graphify.query.graph import Graph


def marked_files(
    graph: Graph, codebase: Codebase, sources: Collection[str], conventions: SuiteConventions
) -> set[str]:
    """Returns the files that hold a marked test, or a class that inherits one."""
    found = {ids.path_of(edge.source) for edge in graph.incoming(conventions.marks)}
    if not conventions.attributes:
        return found
    classes = _marked_classes(codebase, sources, conventions)
    frontier = classes
    while frontier := {edge.source for edge in graph.incoming(frontier, SUBTYPING)} - classes:
        classes |= frontier
    return found | set(map(ids.path_of, classes))


def _marked_classes(codebase: Codebase, sources: Collection[str], conventions: SuiteConventions) -> set[str]:
    """Returns the ids of the classes that are marked or have a marked method.

    Marks are known by the names that are written, since a build file may be what imports them.
    """
    classes: set[str] = set()
    seen: set[str] = set()
    marks = conventions.attributes
    while marks:
        # A search of the text spares most files the decoding of their facts.
        written, own_marks = re.compile(rf"[@\[,.:]\s*({marks})\b"), set()
        for path in (each for each in sources if written.search(codebase.text(each))):
            for each in codebase.definitions(path):
                is_marked = any(re.fullmatch(rf"(.*[.:])?({marks})", name) for name in each.decorators)
                if re.search(conventions.attribute_types, each.signature):
                    if is_marked or written.search(each.signature):
                        own_marks |= {each.label, each.label.removesuffix("Attribute")}
                elif is_marked and each.kind in CALLABLES:
                    classes.add(ids.symbol_id(path, each.parent))
                elif is_marked and each.kind == "class":
                    classes.add(definition_id(path, each))
        marks = "|".join(map(re.escape, sorted(own_marks - seen - {""})))
        seen |= own_marks
    return classes
