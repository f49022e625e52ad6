"""Tells what each file is to test selection: a test, code, settings, or something that no program runs."""

import re
from collections.abc import Collection, Iterator
from fnmatch import translate
from functools import cache
from itertools import takewhile
from typing import Literal

from graphify.model import ids, paths
from graphify.model.reach import Reach
from graphify.query.graph import Graph
from graphify.query.selection.suite import Suite
from graphify.registry.conventions import (
    conventions_of,
    is_folder_module,
    is_test_code,
    is_test_file,
    usual_name,
)
from graphify.registry.formats import all_formats, format_of
from graphify.registry.frameworks import all_frameworks
from graphify.registry.loading import read_text
from graphify.registry.plugins.active import cached_by_plugins
from graphify.sources.committed_file import committed_file
from graphify.sources.listing import Folder
from graphify.unseen.files import purpose_of

# Read by git, editors and code hosts alone.
_HOUSEKEEPING = re.compile(
    r"(^|/)(\.(editorconfig|git-blame-ignore-revs|gitignore|gitkeep|mailmap)|CODEOWNERS|CITATION\.cff)$"
    r"|(^|/)\.(idea|vscode|github/ISSUE_TEMPLATE)/"
)
_UNREAD_TEST = re.compile(
    r"(_test|_spec|Tests?|Spec|Suite)\.(clj|dart|erl|exs|fs|groovy|kt|lua|php|rb|scala|swift|vb)$|\.bats$"
)
_ABOUT_PROJECT = re.compile(
    r"(^|/)(README|CHANGE|LICEN[CS]E|CONTRIBUTING|AGENTS|CLAUDE)[^/]*$", re.IGNORECASE
)
_TEMPLATES = re.compile(r"(^|/)(templates|views|resources)/")
_TOOL = re.compile(
    r"(^|/)(\.(?!env)|[^/]*(Dockerfile|compose[^/]*\.ya?ml$))"
    r"|(\.(sh|bash|bat|cmd|ps1|mk|cmake|nix|tf|in|service|bench\.\w+)|[Mm]akefile|[Jj]ustfile|Procfile)$"
)
_FOLDER_APART = re.compile(r"docs?|examples?|samples?|bench\w*|build|scripts?|tools")
_DOCS = re.compile(r"(^|/)(docs?|\.github)/")


@cached_by_plugins
def reaches() -> set[Reach]:
    """Returns the `Reach` of each language whose projects have manifests."""
    return {
        format.conventions.reach for format in all_formats().values() if format.conventions.reach.manifests
    }


@cached_by_plugins
def _name_pattern(files: Literal["manifests", "locks"]) -> re.Pattern[str]:
    return re.compile("|".join(translate(glob) for reach in reaches() for glob in getattr(reach, files)))


class Files:
    """The visible files of a repository, and those that a change has deleted."""

    def __init__(self, graph: Graph, suite: Suite, gone: Collection[str]) -> None:
        self._graph = graph
        self._suite = suite
        self.gone = set(gone)
        self.all = [*graph.paths, *sorted(gone)]
        self.known = set(self.all)
        deleted = {path for path in gone if (format := format_of(path)) and format.linker}
        languages = {path: graph.language(path) for path in suite.sources | deleted}
        # The files in a programming language that is read.
        self.code = {
            path for path, language in languages.items() if conventions_of(path, language).reach != Reach()
        }
        self._reaches = {path: conventions_of(path, languages[path]).reach for path in self.code}
        # The test files that hold nothing but tests.
        self.tests = {
            path
            for path in suite.files | set(filter(is_test_file, gone))
            if is_test_code(path) or not (self.reach(path).inline_tests or suite.doc_tests_of(path))
        }
        self.tests |= suite.files - self.code
        self.packages = {
            paths.parent(path)
            for path in self.code
            if self.reach(path).loads_by_name and is_folder_module(path)
        }
        # The templates that may be rendered with no edge to show it.
        self.loose_templates = graph.unlinked.templates - _named_templates(graph)
        self.manifests = list(filter(is_manifest, self.all))
        self._tops = {"", *map(paths.parent, self.manifests)}
        self._code_folders = {folder for path in self.code for folder in self._folders_in_project(path)}
        self.text = cache(self._text)
        self.is_for_people = cache(self._is_for_people)
        self.is_for_tests = cache(self._is_for_tests)
        self.is_settings = cache(self._is_settings)
        self.is_apart = cache(self._is_apart)

    def reach(self, path: str) -> Reach:
        return self._reaches.get(path) or Reach()

    def _is_for_tests(self, path: str) -> bool:
        """Tells whether a file is a test, or is there only for tests."""
        return path in self.tests or is_test_code(path)

    def is_program(self, path: str) -> bool:
        """Tells whether a source is run whole, by its path, so that a test names none of its symbols."""
        format = format_of(usual_name(path, self._graph.language(path)))
        return format is not None and format.is_program

    def is_unread_test(self, path: str) -> bool:
        return bool(_UNREAD_TEST.search(path)) and path not in self.code

    def _is_settings(self, path: str) -> bool:
        """Tells whether a file configures a project or its test runner."""
        may_configure = path not in self.code or "config" in paths.name(path)
        return is_manifest(path) or (may_configure and bool(self._suite.set_up_by(path)))

    def _is_apart(self, path: str) -> bool:
        """Tells whether a file starts, builds or shows the code, and is no part of a test run."""
        # Such a folder counts directly below a project's own, and not if it is a package of the project.
        for folder in paths.ancestors(path):
            if folder in self._tops:
                break
            if (
                paths.parent(folder) in self._tops
                and folder not in self.packages
                and _FOLDER_APART.fullmatch(paths.name(folder))
            ):
                return True
        return bool(_TOOL.search(path))

    def is_about_project(self, path: str) -> bool:
        """Tells whether a file is one that lies in all kinds of folder, and is no part of what they hold."""
        return bool(_ABOUT_PROJECT.search(path) or _HOUSEKEEPING.search(path))

    def holds(self, path: str, patterns: Collection[str]) -> bool:
        return any(re.search(pattern, self.text(path)) for pattern in patterns)

    def comments_differ(self, path: str, commit: str) -> bool:
        """Tells whether the comments that act as code, such as `//go:embed`, are not those in the commit."""
        if not (patterns := self.reach(path).live_comments):
            return False
        old = read_text(format_of(path), committed_file(self._graph.root, commit, path) or b"").decode()
        return any(re.findall(each, old) != re.findall(each, self.text(path)) for each in patterns)

    def _is_for_people(self, path: str) -> bool:
        """Tells whether a file is of a kind that no program reads unless its code says so, such as prose."""
        if path in self.code or self.is_for_tests(path):
            return False
        if _TEMPLATES.search(path) and not self.is_about_project(path):
            return False
        purpose = purpose_of(path)
        if purpose == "prose" and self._is_among_code(path):
            return False
        is_picture = purpose == "media" and bool(_DOCS.search(path))
        return purpose == "prose" or is_picture or bool(_HOUSEKEEPING.search(path))

    def _is_among_code(self, path: str) -> bool:
        """Tells whether prose lies where a program would keep its prompts, help pages or mails."""
        # With these suffixes, a file is prose only by a name such as `NOTICE`.
        if paths.suffix(path) in ("", ".txt") or self.is_about_project(path) or _DOCS.search(path):
            return False
        return not (self.is_apart(path) or self._code_folders.isdisjoint(self._folders_in_project(path)))

    def _folders_in_project(self, path: str) -> Iterator[str]:
        """Yields the folders above a file, short of the nearest one with a manifest."""
        return takewhile(lambda folder: folder not in self._tops, paths.ancestors(path))

    def _text(self, path: str) -> str:
        data = Folder(self._graph.root).read(path) if self._graph.root else None
        return read_text(format_of(path), data or b"").decode()


def _named_templates(graph: Graph) -> set[str]:
    """Returns the templates that are used only by frameworks which name each of theirs in code."""
    naming = {one.name for one in all_frameworks() if one.names_its_markup}
    edges = graph.incoming(list(map(ids.file_id, graph.unlinked.templates)), ("references",))
    named = {edge.target for edge in edges if edge.via in naming}
    return set(
        map(ids.path_of, named - {edge.target for edge in edges if edge.via and edge.via not in naming})
    )


def is_manifest(path: str) -> bool:
    return bool(_name_pattern("manifests").match(paths.name(path)))


def built_with(path: str) -> str | None:
    """Returns the folder of the build that runs a file, such as a plug-in in Gradle's `buildSrc`."""
    found = (re.fullmatch(reach.build_code, path) for reach in reaches() if reach.build_code)
    return next((match[1] or "" for match in found if match), None)


def is_lock(path: str) -> bool:
    """Tells whether a file, beside the manifest, says what a project is built with."""
    return bool(_name_pattern("locks").match(paths.name(path)))
