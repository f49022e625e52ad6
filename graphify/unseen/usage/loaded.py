"""Finds the modules that are loaded or handed on whole, so that any public function in them may be called."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from graphify.model import ids, paths
from graphify.model.graph import Edge, Node
from graphify.model.vocabulary import IMPORTS
from graphify.registry.conventions import is_folder_module
from graphify.registry.usage import usage_of
from graphify.unseen.code import CodeText, CodeTexts
from graphify.unseen.usage.edges import Uses
from graphify.unseen.usage.offered import exported_from

# The folders and names under which tools and frameworks look for code.
_LOADED_PLACE = re.compile(
    r"(^|/)(\.\w[^/]*|commands|extensions|_?ext|functions|lambdas?|migrations?|pages|params|plugins?|routes|seeds"
    r"|seeders|versions)/"
    r"|(^|/)([.+\[]|index\.|main\.|[^/]*file\.)[^/]*$"
    r"|(^|[/._-])(conf|config|entry|extension|handler|hooks?|instrumentation|lambda|middleware|plugin|proxy|route"
    r"|server|setup|stories|worker)[._-][^/]*$"
)
_PAGE = re.compile(r"(^|/)(pages|routes)/|(^|/)(page|layout|root)\.\w+$")
_SOURCE_FOLDERS = ("", "src", "lib")


def module_name(file: Node) -> str:
    """Returns the last part of the name by which a file is imported."""
    stem = paths.name(file.file).partition(".")[0]
    return paths.name(paths.parent(file.file)) if is_folder_module(file.file, file.language) else stem


class LoadedModules:
    """Knows the modules that are loaded lazily, or by their place, or that are passed around as a value."""

    def __init__(self, uses: Uses, sources: CodeTexts, is_decorated: Callable[[Node], bool]) -> None:
        self._uses = uses
        self._sources = sources
        self._is_decorated = is_decorated
        self._imports: dict[str, list[Edge]] = defaultdict(list)
        for edge in uses.edges:
            if edge.relation in IMPORTS and ids.file_of(edge.source) != ids.file_of(edge.target):
                self._imports[ids.file_of(edge.target)].append(edge)
        self._known: dict[str, bool] = {}

    def __contains__(self, file: CodeText) -> bool:
        id = file.node.id
        if id not in self._known:
            self._known[id] = file.usage.loads_files and (
                id in self._through_barrels or self._is_taken_whole(file)
            )
        return self._known[id]

    def is_imported(self, file: Node) -> bool:
        """Tells whether any code but a test imports the file."""
        if is_folder_module(file.file, file.language) and paths.parent(file.id) in self._imported_folders:
            return True
        return any(edge.file not in self._uses.test_files for edge in self._imports.get(file.id, ()))

    @cached_property
    def _imported_folders(self) -> set[str]:
        return {folder for id in self._imports for folder in paths.ancestors(id)}

    @cached_property
    def _through_barrels(self) -> set[str]:
        barrels = {edge.source for edge in self._uses.edges if edge.relation == "re_exports"}
        files = (self._sources.at(ids.path_of(id)) for id in barrels if ids.is_file_id(id))
        taken = [file.node.id for file in files if file.usage.loads_files and self._is_taken_whole(file)]
        return exported_from(taken, self._uses)

    def _is_taken_whole(self, file: CodeText) -> bool:
        # A page or a route is still loaded by its place when another one imports from it.
        if _PAGE.search(file.node.file) and file.has(file.usage.main_export):
            return True
        if not self.is_imported(file.node) and self._is_loaded_by_place(file):
            return True
        return any(
            edge.relation == "dynamic_import" or self._hands_on(edge, file.node)
            for edge in self._imports.get(file.node.id, ())
            if edge.target == file.node.id and edge.file not in self._uses.test_files
        )

    def _is_loaded_by_place(self, file: CodeText) -> bool:
        if file.has(file.usage.main_export):
            return True
        if self.has_known_purpose(file):
            return False
        folder = paths.parent(file.node.id)
        is_among_unimported = folder not in self._imported_folders and self._modules_in[folder] > 1
        return bool(_LOADED_PLACE.search(file.node.file)) or (
            is_among_unimported and paths.name(folder) not in _SOURCE_FOLDERS
        )

    @cached_property
    def _modules_in(self) -> Counter[str]:
        files = self._sources.nodes.values()
        modules = (file for file in files if not is_folder_module(file.file, file.language))
        return Counter(paths.parent(file.id) for file in modules if usage_of(file).loads_files)

    def has_known_purpose(self, file: CodeText) -> bool:
        """Tells whether a file is a script, or is loaded for what it registers."""
        return file.has(file.usage.script) or (
            file.usage.loaded_for_classes
            and any(
                node.kind == "class" or node.id in self._uses.used_elsewhere or self._is_decorated(node)
                for node in self._uses.members[file.node.id]
            )
        )

    def _hands_on(self, edge: Edge, module: Node) -> bool:
        return any(lines_handing_on(self._sources.at(ids.path_of(edge.source)), edge, module))


def lines_handing_on(importer: CodeText, edge: Edge, module: Node) -> Iterator[int]:
    """Yields the lines on which an importer uses the module itself as a value, as in `register(handlers)`."""
    pattern = importer.usage.module_alias.replace("STEM", re.escape(module_name(module)))
    imports = "\n".join(line for at in edge.lines for line in importer.written_lines[at - 1 : at])
    for found in re.finditer(pattern, imports, re.MULTILINE):
        # With no name, the module is used where it is loaded.
        if not found.lastindex:
            yield edge.line
            continue
        alias = found[found.lastindex]
        name = re.escape(alias)
        value = re.compile(rf"([(,=:\[{{]|\.\.\.|^)\s*{name}\s*([,)\]}};]|$)|(?<![\w.]){name}\[")
        for at, line in enumerate(importer.lines, 1):
            if alias in line and at not in edge.lines and value.search(line) and "import " not in line:
                yield at
