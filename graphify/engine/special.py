"""Reports what looks like a source but is no file, such as a FIFO. It has no place in the graph."""

from collections.abc import Collection

from graphify.model.records import Problem
from graphify.registry.formats import format_of
from graphify.sources.ignore import drop_ignored
from graphify.sources.listing import Folder, special_files
from graphify.sources.root import Root


def special_file_problems(root: Root, visible: Collection[str]) -> list[Problem]:
    """Looks in the folders of the `visible` files."""
    folders, level = {""}, set(visible)
    while level := {path.rpartition("/")[0] for path in level} - folders:
        folders |= level
    found = {path for path in special_files(root, folders) if format_of(path)}
    if found:
        found &= set(drop_ignored([*visible, *found], Folder(root.path).read))
    return [Problem(path, "skipped", "not a regular file") for path in sorted(found)]
