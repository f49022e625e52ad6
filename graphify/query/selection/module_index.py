"""Finds files by the dotted names under which a running program can load them."""

import re
from collections import defaultdict
from functools import cache

from graphify.model import paths
from graphify.query.selection.file_roles import Files
from graphify.query.selection.path_index import endings
from graphify.registry.conventions import is_folder_module, module_parts


class ModuleIndex:
    """The modules, classes and packages of a repository.

    Any folder may be on the search path, so each ending of a dotted name counts. One word alone counts only
    where no package lies around what it names.
    """

    def __init__(self, files: Files) -> None:
        self._files = files
        self._modules: dict[str, list[str]] = defaultdict(list)
        self._packages: dict[str, list[str]] = defaultdict(list)
        self._words = cache(lambda path: set(re.findall(r"\w+", files.text(path))))
        for path in files.code:
            if files.reach(path).loads_by_name:
                self._add(path)

    def in_package(self, name: str) -> list[str]:
        return self._packages.get(name, [])

    def defining(self, name: str) -> list[str]:
        """Returns the files of the longest start of the name that is a module, or else of a class."""
        module, member = name, ""
        while module and module not in self._modules:
            module, _, member = module.rpartition(".")
        found = self._modules.get(module, [])
        if member and "." not in module:
            # One word may be the start of anything, such as a host's name.
            found = [each for each in found if member in self._words(each)]
        # A namespace need not follow the folders.
        namespace, _, last = name.rpartition(".")
        declaration = rf"(namespace|package)\s+{re.escape(namespace)}\b"
        return found or [
            each for each in self._modules.get(last, ()) if self._files.holds(each, [declaration])
        ]

    def _add(self, path: str) -> None:
        packages = self._files.packages
        holder = paths.parent(paths.parent(path) if is_folder_module(path) else path)
        for name in endings(".".join(module_parts(path)), "."):
            if "." in name or holder not in packages:
                self._modules[name].append(path)
        for folder in paths.ancestors(path):
            is_top = folder in packages and paths.parent(folder) not in packages
            for name in endings(folder.replace("/", "."), "."):
                if "." in name or is_top:
                    self._packages[name].append(path)
