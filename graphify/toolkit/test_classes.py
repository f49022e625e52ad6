"""Lists the classes of a test file, for the runners that pick tests by the names of classes."""

from typing import NamedTuple

from graphify.model.runners import Codebase
from graphify.toolkit.typed.interface import namespace_of


class OuterClass(NamedTuple):
    """A class at the top of a file."""

    # With its package or namespace.
    name: str
    has_inner_classes: bool


def runnable_classes(codebase: Codebase, path: str) -> list[OuterClass]:
    """Returns the classes that may hold tests. An abstract one does only through the classes inside it."""
    classes = [each for each in codebase.definitions(path) if each.kind == "class"]
    holders, interface = {each.parent for each in classes}, codebase.interface(path)
    return [
        OuterClass(f"{namespace_of(interface, each.name)}.{each.label}".lstrip("."), each.name in holders)
        for each in classes
        if not each.parent and (each.name in holders or not each.is_abstract)
    ]
