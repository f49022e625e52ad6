"""Links the files that a build tool or a test runner brings in with no import."""

import re
from collections import defaultdict
from collections.abc import Iterator

from graphify.model import ids, paths
from graphify.query.graph import Graph
from graphify.query.selection.file_roles import Files
from graphify.query.selection.path_index import PathIndex
from graphify.query.selection.projects import Projects


def auto_imports(graph: Graph, files: Files, projects: Projects) -> Iterator[tuple[str, str]]:
    """Pairs each file that calls a name which it never declares with the files that may export that name."""
    callers = [path for path in files.code - files.gone if files.reach(path).auto_imports]
    exporting: dict[str, set[str]] = defaultdict(set)
    for path in set(callers) - files.tests:
        for node in graph.nodes_in(path)[1:]:
            exporting[ids.short_name(node.id)].add(path)
        # A default export goes by the name of its file.
        exporting[paths.name(path).partition(".")[0]].add(path)
    for user in callers:
        for name in exporting.keys() & graph.index.unresolved_in(user):
            if _is_only_called(name, files.text(user)) and _has_bare_call(graph, files, user, name):
                homes = (each for each in exporting[name] if projects.may_name(user, each))
                yield from ((user, each) for each in homes if _exports_value(files, each, name))


def _exports_value(files: Files, path: str, name: str) -> bool:
    named = rf"export\s+(?!interface|type|declare)(\{{[^}}]*|[\w *]*)\b{re.escape(name)}\b"
    is_namesake = paths.name(path).startswith(f"{name}.")
    return files.holds(path, [named]) or (is_namesake and files.holds(path, ["export default"]))


def _is_only_called(name: str, text: str) -> bool:
    """Tells whether a name is never written as a parameter, a variable or an import is."""
    word = re.escape(name)
    return set(re.findall(rf"{word}(?<![\w$.]{word})(?![\w$])(.?)", text)) in ({"("}, {"<"}, {"(", "<"})


def _has_bare_call(graph: Graph, files: Files, path: str, name: str) -> bool:
    lines = files.text(path).encode().split(b"\n")
    calls = (each for each in graph.store.call_sites(path) if each.name == name and not each.targets)
    before = (b"".join(lines[each.line - 1 : each.line])[: each.column] for each in calls)
    return any(not each.endswith((b".", b"#")) or each.endswith(b"...") for each in before)


def stand_ins(files: Files, projects: Projects, index: PathIndex) -> Iterator[tuple[str, str]]:
    """Pairs a module with the mock that may take its place, and a project's tests with a package's mock."""
    for path in files.code:
        folder = files.reach(path).mock_folder
        above, found, name = f"/{path}".rpartition(f"/{folder}/")
        if not (folder and found):
            continue
        above = above[1:]
        modules = index.at(paths.child(above, name.rpartition(".")[0]))
        yield from ((each, path) for each in modules)
        if not modules or above == projects.of(path):
            yield from ((test, path) for test in files.tests - files.gone if projects.may_name(test, path))
