"""Links the imports that the graph takes for outside or missing code, and that may end in the repository."""

import re
from collections.abc import Iterator
from functools import cache

from graphify.model import ids, paths
from graphify.model.vocabulary import IMPORTS
from graphify.query.graph import Graph
from graphify.query.selection.file_roles import Files
from graphify.query.selection.path_index import PathIndex, endings
from graphify.query.selection.projects import Projects
from graphify.registry.conventions import conventions_of, is_folder_module, module_parts
from graphify.registry.formats import format_of
from graphify.sources.listing import Folder

# A file, and what it depends on: another file, or a folder with a last slash for all the code of a project.
FilePairs = Iterator[tuple[str, str]]

_IMPORT_LINE = re.compile(r"^.*(?:\b(?:import|from|require|include)|import_).*", re.MULTILINE)
_PACKAGE = re.compile(r"(@[\w.-]+/)?\w[\w.-]*")
_DEPENDENCIES = re.compile(r'ependencies"\s*:\s*\{([^}]*)')
_WORD = re.compile(r"[\w-]+")


class UnfollowedImports:
    """Finds the imports of built, generated and ignored files, and those through unknown aliases."""

    def __init__(self, graph: Graph, files: Files, projects: Projects, index: PathIndex) -> None:
        self._graph = graph
        self._files = files
        self._projects = projects
        self._index = index
        self._disk = Folder(graph.root)
        self._entries = cache(self._list)
        self._hidden_module = cache(self._find_hidden_module)
        self._may_import_code = cache(self._names_code)
        self._manifest_words = cache(lambda path: set(_WORD.findall(files.text(path))))
        self._module_names = {part for path in files.code for part in module_parts(path)}
        # What any manifest asks for counts, since a workspace installs it for all of its projects.
        tables = (table for path in files.manifests for table in _DEPENDENCIES.findall(files.text(path)))
        self._declared = set(re.findall(r'"([^"]+)"\s*:', " ".join(tables)))
        self._configs = [path for path in files.all if re.search(r"config|babelrc", paths.name(path))]

    def all(self) -> FilePairs:
        files = self._files
        imports = {path: self._imports_of(path) for path in files.code - files.gone}
        joined = {
            (self._projects.of(user), self._projects.of(used))
            for user, targets in imports.items()
            for used in files.code.intersection(map(ids.path_of, targets))
        }
        links = {link for user, targets in imports.items() for link in self._links_of(user, targets, joined)}
        yield from links
        wanted = {used for _, used in links if used.endswith("/")}
        for path in files.code if wanted else ():
            if (whole := self._whole(path)) in wanted and not files.is_for_tests(path):
                yield whole, path

    def _imports_of(self, path: str) -> set[str]:
        return {edge.target for edge in self._graph.edges_in(path) if edge.relation in IMPORTS}

    def _whole(self, path: str) -> str:
        return f"{self._projects.of(path) or '.'}/"

    def _links_of(self, user: str, targets: set[str], joined: set[tuple[str, str]]) -> FilePairs:
        reach, prefix = self._files.reach(user), conventions_of(user).external_prefix
        outside = {each.split(":", 2)[2] for each in targets if each.startswith("ext:")}
        for path in set(map(ids.path_of, targets)) - self._files.known - {""}:
            yield from self._to_absent_file(user, path)
        if prefix:
            for name in outside:
                if hidden := self._hidden_module(paths.parent(user), name, paths.suffix(user)):
                    yield from self._to_absent_file(user, hidden)
            yield from self._to_named_projects(user, {name.partition(".")[0] for name in outside}, joined)
        if reach.specifiers:
            # An alias that is not known stays as it is written, in the place of a path.
            outside |= set(map(ids.path_of, targets)) - self._files.known - {""}
        if reach.specifiers and outside:
            # An outside name that starts with a slash is the path of an ignored file.
            for name in outside:
                if name.startswith("/") and name.rpartition(".")[0] not in outside:
                    yield from self._to_absent_file(user, name[1:])
            written = set(re.findall(reach.specifiers, self._files.text(user)))
            specifiers = {
                each for each in written if outside & {each, _package_of(each), each.partition("/")[0]}
            }
            yield from self._to_named_projects(user, set(map(_package_of, specifiers)), joined)
            for each in specifiers:
                yield from self._through_alias(user, each)

    def _to_absent_file(self, user: str, path: str) -> FilePairs:
        """Links a file that is not in the graph, and that may be built from or import any of its project."""
        format = format_of(path)
        if paths.leaves_root(path) or (paths.suffix(path) and not (format and format.linker)):
            return
        yield user, path
        is_foreign = self._projects.of(path) != self._projects.of(user)
        if is_foreign or self._may_import_code(path, self._files.reach(user).loads_by_path):
            yield path, self._whole(path)

    def _names_code(self, path: str, if_absent: bool) -> bool:
        """Tells whether a file may lead on to other code, as one that only holds a version does not."""
        if self._disk.read(path) is None:
            return if_absent
        # What a bundler has built holds the code, and imports none of it.
        if conventions_of(path).reach.specifiers:
            return True
        words = set(_WORD.findall(" ".join(_IMPORT_LINE.findall(self._files.text(path)))))
        near = (entry for folder in paths.ancestors(path) for entry in self._entries(folder))
        return not words.isdisjoint(self._module_names.union(each.partition(".")[0] for each in near))

    def _find_hidden_module(self, folder: str, name: str, suffix: str) -> str | None:
        """Returns the file on disk that a dotted name stands for, if it is one that the graph leaves out."""
        above = (folder, *paths.ancestors(folder))
        for at in (*above, *(paths.child(each, "src") for each in above)):
            found = None
            for part in name.split("."):
                entries = self._entries(at)
                if part + suffix in entries:
                    found = paths.child(at, part + suffix)
                if part not in entries:
                    break
                at = paths.child(at, part)
                own = (each for each in self._entries(at) if each.endswith(suffix) and is_folder_module(each))
                found = next((paths.child(at, each) for each in own), found)
            if found and found not in self._files.known:
                return found
        return None

    def _list(self, folder: str) -> set[str]:
        return {paths.name(path) for path, _ in self._disk.entries(folder)} if self._graph.root else set()

    def _to_named_projects(self, user: str, packages: set[str], joined: set[tuple[str, str]]) -> FilePairs:
        """Links the projects that the user's manifest names, and that one of its packages may stand for."""
        own = self._projects.of(user)
        for other, name, manifest in self._projects.named_by(own):
            # A project into which no import resolves may offer its code under any name in its manifest.
            offered = set() if (own, other) in joined else self._manifest_words(manifest)
            if not packages.isdisjoint({name, re.sub(r"[-.]", "_", name.lower()), *offered}):
                yield user, f"{other or '.'}/"

    def _through_alias(self, user: str, specifier: str) -> FilePairs:
        """Links an import of no declared package to the files whose paths end as it does."""
        files, package = self._files, _package_of(specifier)
        if package in self._declared:
            return
        for ending in endings(specifier.lstrip("@~#$/"), "/"):
            stem = re.sub(r"\.[cm]?[jt]sx?$", "", ending)
            indexes = (f"{stem}/{each}" for each in conventions_of(user).folder_modules)
            matches = (path for each in (stem, *indexes) for path in self._index.with_stem(each))
            found = {*self._index.ending_in(ending), *matches} - files.tests - {user}
            if meant := [each for each in found if self._projects.may_name(user, each)]:
                yield from ((user, each) for each in meant)
                return
        key = rf"""(find:\s*["']|[{{,]\s*["']?\^?){re.escape(package)}\b(\S*:|["'])"""
        settings = (each for each in self._configs if paths.parent(each) in paths.ancestors(user))
        if not package or any(
            files.holds(each, ["alias|Mapper"]) and files.holds(each, [key]) for each in settings
        ):
            yield user, self._whole(user)


def _package_of(specifier: str) -> str:
    """Returns the package that an import names, or nothing if no package can have such a name."""
    match = _PACKAGE.match(specifier)
    return match[0] if match else ""
