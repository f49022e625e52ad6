"""Decides which of the callables that no edge reaches can be deleted."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from graphify.model import ids, paths
from graphify.model.graph import Node
from graphify.model.usage import Declaration, Usage
from graphify.model.vocabulary import CALLABLES
from graphify.registry.conventions import conventions_of
from graphify.registry.usage import usage_of
from graphify.store.reader import GraphReader
from graphify.unseen.callers import HiddenCallers
from graphify.unseen.code import SourceFiles
from graphify.unseen.usage.computed import computed_names
from graphify.unseen.usage.edges import Uses
from graphify.unseen.usage.loaded import LoadedModules, module_name
from graphify.unseen.usage.mentions import Mentions
from graphify.unseen.usage.offered import offered


def deletable(reader: GraphReader, uses: Uses, sources: SourceFiles, foreign: set[str]) -> list[str]:
    """Returns the ids of the callables for which there is no sign of any use, outside the `foreign` files."""
    return _Search(reader, uses, sources, foreign).run()


class _Search:
    def __init__(self, reader: GraphReader, uses: Uses, sources: SourceFiles, foreign: set[str]) -> None:
        self._store = reader.store
        self._uses = uses
        self._sources = sources
        self._hidden_callers = HiddenCallers(reader)
        self._foreign = foreign
        self._offered = offered(uses, sources, self._store.files())
        self._loaded = LoadedModules(uses, sources, self._is_decorated)
        self._unreached = uses.unreached()
        self._computed_names: dict[Usage, re.Pattern[str]] = {}

    def run(self) -> list[str]:
        found = [node for node in self._unreached if not self._may_be_used(node)]
        if not found:
            return []
        local = {node.id for node in found if self._is_local(node)}
        holders = {node.id: holder for node in found if (holder := self._unexplained_holder(node))}
        wanted = {*found, *holders.values()}
        unmentioned = Mentions(wanted, local, self._uses).unmentioned(self._store, self._sources)
        # A file may be named only as the way to one of its functions, as in `app.cli:start`.
        explained = {ids.file_of(node.id) for node in found if node.id not in unmentioned}
        handed_on = {each.id for each in holders.values() if each.id not in unmentioned} - explained
        handed_on |= {each.id for each in holders.values() if each.id in self._uses.used and not each.is_file}
        return [
            node.id
            for node in found
            if node.id in unmentioned
            and not (node.id in holders and holders[node.id].id in handed_on)
            and not self._is_computed(node)
        ]

    def _may_be_used(self, node: Node) -> bool:
        """Tells whether its file, its declaration or its type is a sign that something uses it."""
        file = self._sources.around(node)
        if (
            node.file.endswith(conventions_of(node.file, node.language).stub_suffixes)
            or file.node.id in self._foreign
        ):
            return True
        declaration = Declaration(node, file.lines)
        if self._is_decorated(node) or file.usage.is_needed(declaration) or self._has_used_alternative(node):
            return True
        parent = self._uses.parent(node)
        if node.kind == "method" and file.usage.has_object_methods and (not parent or parent.kind != "class"):
            return True
        if self._is_nested(node) or not file.usage.is_public(declaration):
            return False
        if ids.path_of(node.id) in self._offered.files or re.search(file.usage.computed_call, file.code):
            return True
        if node.kind == "method":
            return self._is_asked_for(declaration, parent.id if parent else "")
        is_repeated = self._uncalled_namesakes[node.kind, node.label] > 1
        return file in self._loaded or (
            file.usage.loads_files and is_repeated and not self._loaded.is_imported(file.node)
        )

    def _is_asked_for(self, method: Declaration, holder: str) -> bool:
        """Tells whether code outside the project may call a public method."""
        node, usage = method.node, usage_of(method.node)
        return (
            holder in self._offered.types
            or (holder in self._uses.open_types and usage.may_override(method))
            or _type_of(node) in self._with_implicit_interfaces
            # Several types with a method that nothing here calls are answering to someone else.
            or (self._uncalled_namesakes[node.kind, node.label] > 1 and usage.may_override(method))
        )

    def _unexplained_holder(self, node: Node) -> Node | None:
        """Returns the class or file around a public callable, if the project calls nothing in it.

        If the project still names such a class or file, it does so to hand it to other code.
        """
        parent, file = self._uses.parent(node), self._sources.around(node)
        declaration = Declaration(node, file.lines)
        if parent is None or self._is_nested(node) or not file.usage.is_public(declaration):
            return None
        if parent.is_file:
            is_explained = self._loaded.is_imported(parent) or self._loaded.has_known_purpose(file)
            return (
                parent._replace(label=module_name(parent))
                if file.usage.loads_files and not is_explained
                else None
            )
        constructors = (parent.label, *conventions_of(node.file, node.language).constructors)
        is_explained = any(
            member.id in self._uses.used_elsewhere or self._is_decorated(member)
            for member in self._uses.members[parent.id]
            if member.kind in CALLABLES and member.label not in constructors
        )
        return parent if file.usage.may_override(declaration) and not is_explained else None

    def _is_decorated(self, node: Node) -> bool:
        definition = self._hidden_callers.definition(node.id)
        inert = conventions_of(node.file, node.language).inert_decorators
        return definition is not None and not all(re.fullmatch(inert, name) for name in definition.decorators)

    def _is_nested(self, node: Node) -> bool:
        parent = self._uses.parent(node)
        return node.kind == "function" and parent is not None and parent.kind in CALLABLES

    def _is_local(self, node: Node) -> bool:
        """Tells whether only its own file can name it."""
        file = self._sources.around(node)
        if node.kind != "function" or not file.usage.private_to_file:
            return self._is_nested(node)
        return not file.usage.is_public(Declaration(node, file.lines))

    def _is_computed(self, node: Node) -> bool:
        usage = usage_of(node)
        if usage not in self._computed_names:
            files = (
                file for file in self._sources if file.usage is usage and file.node.id not in self._foreign
            )
            self._computed_names[usage] = computed_names(files)
        return bool(self._computed_names[usage].fullmatch(node.label))

    def _has_used_alternative(self, node: Node) -> bool:
        """Tells whether an overload is in use, or the same definition for another platform."""
        file = self._sources.around(node)
        is_shared = node.kind == "method" or file.usage.is_public(Declaration(node, file.lines))
        scope = "file" if file.usage.alternatives == "project" and not is_shared else file.usage.alternatives
        return any(
            usage_of(other) is file.usage and _place(other, scope) == _place(node, scope)
            for other in self._used_by_name.get(_qualified(node), ())
        )

    @cached_property
    def _used_by_name(self) -> dict[str, list[Node]]:
        found = defaultdict(list)
        for node in self._uses.nodes.values():
            if node.kind in CALLABLES and node.id in self._uses.used:
                found[_qualified(node)].append(node)
        return found

    @cached_property
    def _uncalled_namesakes(self) -> Counter[tuple[str, str]]:
        """Counts the files or types that define each name, for the names of which no definition is used."""
        used = {(node.kind, node.label) for nodes in self._used_by_name.values() for node in nodes}
        places = {(node.kind, node.label, node.file, _qualified(node)) for node in self._unreached}
        return Counter((kind, label) for kind, label, _, _ in places if (kind, label) not in used)

    @cached_property
    def _with_implicit_interfaces(self) -> set[tuple[str, str]]:
        """The types with an uncalled method that uses a package whose interface it may be there for."""
        methods = {node.id: node for node in self._unreached if node.kind == "method"}
        return {
            _type_of(methods[edge.source])
            for edge in self._uses.edges
            if edge.source in methods
            and re.match(usage_of(methods[edge.source]).implicit_interfaces, edge.target)
        }


def _qualified(node: Node) -> str:
    """Returns the qualified name, without what tells overloads apart."""
    return re.sub(r"\(.*?\)|#\d+|`\d+", "", ids.short_name(node.id))


def _type_of(method: Node) -> tuple[str, str]:
    """Returns the folder and the name of a method's type, which another file may declare."""
    return paths.parent(method.file), _qualified(method).rpartition(".")[0]


def _place(node: Node, scope: str) -> str:
    folder = paths.parent(node.file)
    # `a.ts`, `a.d.ts` and `a.ios.ts` are one module.
    module = paths.child(folder, paths.name(node.file).partition(".")[0])
    return {"file": module, "folder": folder}.get(scope, "")
