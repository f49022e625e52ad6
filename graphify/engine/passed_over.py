"""Reports what a scan passes over, such as a FIFO or a closed folder. It has no place in the graph."""

import os
from collections.abc import Collection

from graphify.model import paths
from graphify.model.records import Problem
from graphify.registry.formats import format_of
from graphify.sources.ignore import IGNORE_FILE, drop_ignored
from graphify.sources.listing import Folder, special_files
from graphify.sources.root import Root
from graphify.sources.visibility import Visibility


def special_file_problems(root: Root, visible: Collection[str]) -> list[Problem]:
    """Looks in the folders of the `visible` files."""
    folders, level = {""}, set(visible)
    while level := {path.rpartition("/")[0] for path in level} - folders:
        folders |= level
    found = {path for path in special_files(root, folders) if format_of(path)}
    if found:
        found &= set(drop_ignored([*visible, *found], Folder(root.path).read))
    return [Problem(path, "skipped", "not a regular file") for path in sorted(found)]


def closed_path_problems(root: Root, visible: Collection[str], submodules: bool) -> list[Problem]:
    """Lists the folders and ignore files that we may not read. A scan, like git, takes them for empty."""
    disk = Folder(root.path)
    found = []
    for folder in Visibility(root, submodules).folders(visible):
        if not os.access(disk.locate(folder), os.R_OK | os.X_OK):
            found.append(Problem(folder + "/", "skipped", "the folder cannot be read"))
        for path in (paths.child(folder, name) for name in (IGNORE_FILE, ".gitignore")):
            if os.path.isfile(disk.locate(path)) and not os.access(disk.locate(path), os.R_OK):
                found.append(Problem(path, "skipped", "cannot be read, so its rules do not apply"))
    return found
