"""Reports what looks like a source but is no file, such as a FIFO. It has no place in the graph."""

from graphify.languages.registry import format_of
from graphify.model import paths
from graphify.model.records import Problem
from graphify.sources.ignore import drop_ignored
from graphify.sources.listing import Folder, candidates, special_files
from graphify.sources.root import Root


def special_file_problems(root: Root) -> list[Problem]:
    listed = candidates(root)
    parents = {paths.parent(path) for path in listed}
    folders = {"", *parents, *(above for folder in parents for above in paths.ancestors(folder))}
    found = {path for path in special_files(root, folders) if format_of(path)}
    if found:
        found &= set(drop_ignored([*listed, *found], Folder(root.path).read))
    return [Problem(path, "skipped", "not a regular file") for path in sorted(found)]
