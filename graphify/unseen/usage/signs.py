"""Looks for a sign of use for each callable that no edge reaches. One with no such sign can be deleted."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from typing import Literal

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.usage import Declaration
from graphify.model.vocabulary import CALLABLES
from graphify.registry.conventions import conventions_of, family_of
from graphify.registry.usage import usage_of
from graphify.store.database import Store
from graphify.unseen.callers import HiddenCallers
from graphify.unseen.code import CodeText, CodeTexts
from graphify.unseen.usage.computed import computed_names, dispatching_to, is_open_to_lookup
from graphify.unseen.usage.decoded import DecodedGraph
from graphify.unseen.usage.edges import Uses
from graphify.unseen.usage.interfaces import implementing_unseen
from graphify.unseen.usage.loaded import LoadedModules, module_name
from graphify.unseen.usage.mentions import Mentions
from graphify.unseen.usage.namesakes import Namesakes
from graphify.unseen.usage.offered import offered

Sign = Literal[
    "not our code", "decorated", "needed by the language", "alternative in use", "public API", "outside base",
    "loaded module", "convention", "handed on", "named", "computed name", "entry point",
]  # fmt: skip

# How the methods are named that a class's decorator has called at some point of an object's life.
_HOOK = re.compile(r"(ng|_)?([Oo]n|[Bb]efore|[Aa]fter|[Pp]re|[Pp]ost|[Dd]o)[A-Z_]")


def signs_of_use(
    store: Store, uses: Uses, sources: CodeTexts, foreign: set[str], names: Container[str] | None = None
) -> dict[str, Sign | None]:
    """Maps the id of each callable that no edge reaches to the first sign of its use, or to None.

    `foreign` holds the ids of the vendored, generated and built files. `names` limits the search.
    """
    unreached = uses.unreached()
    wanted = [node for node in unreached if names is None or node.label in names]
    return _Search(store, uses, sources, foreign, unreached).run(wanted) if wanted else {}


class _Search:
    def __init__(
        self, store: Store, uses: Uses, sources: CodeTexts, foreign: set[str], unreached: list[Node]
    ) -> None:
        self._store = store
        self._uses = uses
        self._sources = sources
        self._foreign = foreign
        self._hidden_callers = HiddenCallers(DecodedGraph(store, uses))
        self._unreached = unreached
        self._namesakes = Namesakes(uses, self._unreached)
        self._offered = offered(uses, sources, self._store.files())
        self._loaded = LoadedModules(uses, sources, self._is_decorated)
        self._computed_names: dict[str, re.Pattern[str]] = {}

    def run(self, wanted: list[Node]) -> dict[str, Sign | None]:
        signs = {node.id: self._sign_in_place(node) for node in wanted}
        # Only those that are left are worth a search of every file.
        if left := [node for node in wanted if not signs[node.id]]:
            signs.update(self._signs_in_text(left))
        return signs

    def _sign_in_place(self, node: Node) -> Sign | None:
        """Returns a sign that its file, its declaration or its type gives."""
        file, parent = self._sources.around(node), self._uses.parent(node)
        stubs = conventions_of(node.file, node.language).stub_suffixes
        if file.node.id in self._foreign or node.file.endswith(stubs):
            return "not our code"
        if self._is_decorated(node):
            return "decorated"
        if self._hidden_callers.frameworks(node):
            return "entry point"
        if file.usage.is_needed(self._declaration(node)):
            return "needed by the language"
        if node.kind == "method" and file.usage.has_object_methods and (not parent or parent.kind != "class"):
            return "handed on"
        is_public = self._is_public(node)
        if self._namesakes.has_used_alternative(node, is_public):
            return "alternative in use"
        if is_public and (
            ids.path_of(node.id) in self._offered.files or (parent and parent.id in self._offered.types)
        ):
            return "public API"
        if is_open_to_lookup(node, is_public) and self._is_dispatched_to(parent or file.node):
            return "computed name"
        if not is_public:
            is_hook = node.kind == "method" and self._namesakes.follows_a_convention(node)
            return "convention" if is_hook and parent and self._has_outside_base(parent) else None
        return self._sign_for_method(node) if node.kind == "method" else self._sign_for_function(node)

    def _is_dispatched_to(self, holder: Node) -> bool:
        family = self._files_of(self._uses.with_ancestors([holder.id]) | {holder.id})
        users = self._files_of([holder.id, *self._uses.users.get(holder.id, ())])
        return any(dispatching_to(holder, family, users))

    def _files_of(self, node_ids: Iterable[str]) -> Iterator[CodeText]:
        return map(self._sources.at, self._sources.nodes.keys() & map(ids.path_of, node_ids))

    def _sign_for_function(self, node: Node) -> Sign | None:
        if (file := self._sources.around(node)) in self._loaded:
            return "loaded module"
        return "convention" if file.usage.loads_files and self._namesakes.follows_a_convention(node) else None

    def _sign_for_method(self, node: Node) -> Sign | None:
        holder = self._uses.parent(node)
        if not usage_of(node).may_override(self._declaration(node)):
            return None
        if (
            holder is None
            or holder.is_file
            or self._has_outside_base(holder)
            or node.id in self._implementing
        ):
            return "outside base"
        if self._is_decorated(holder):
            definition = self._hidden_callers.definition(holder.id)
            # What completes an abstract type may call any of its methods.
            if _HOOK.match(node.label) or (definition and definition.is_abstract):
                return "decorated"
        return "convention" if self._namesakes.follows_a_convention(node) else None

    def _has_outside_base(self, holder: Node) -> bool:
        """Tells it of a type, or of the class around one that only holds that class's options."""
        outer = self._uses.parent(holder)
        if (
            outer
            and outer.kind == "class"
            and holder.id not in self._uses.used
            and self._has_outside_base(outer)
        ):
            return True
        return any(caller.kind == "outside base" for caller in self._hidden_callers.of(holder))

    def _signs_in_text(self, nodes: list[Node]) -> Iterator[tuple[str, Sign]]:
        local = {node.id for node in nodes if self._is_local(node)}
        holders = {node.id: holder for node in nodes if (holder := self._unexplained_holder(node))}
        named = Mentions({*nodes, *holders.values()}, local, self._uses).found(self._store, self._sources)
        # A name such as `app.cli:start` says what the file is there for, as a call does for a new object.
        explained = {
            holder.id
            for id, holder in holders.items()
            if id in named and (holder.is_file or holder.id in self._uses.called)
        }
        types = (each for each in holders.values() if not each.is_file)
        taken = {each.id for each in types if each.id in self._uses.used or self._is_decorated(each)}
        handed_on = (named | taken) - explained
        for node in nodes:
            if node.id in named:
                yield node.id, "named"
            elif self._is_computed(node):
                yield node.id, "computed name"
            elif node.id in holders and holders[node.id].id in handed_on:
                yield node.id, "handed on"

    def _unexplained_holder(self, node: Node) -> Node | None:
        """Returns the class or file around a public callable, if the project uses nothing in it.

        If the project still names or decorates such a class or file, it does so to hand it to other code.
        """
        parent, file = self._uses.parent(node), self._sources.around(node)
        if parent is None or not self._is_public(node):
            return None
        if parent.is_file:
            is_explained = self._loaded.is_imported(parent) or self._loaded.has_known_purpose(file)
            is_module = file.usage.loads_files and not is_explained
            return parent._replace(label=module_name(parent)) if is_module else None
        constructors = (parent.label, *conventions_of(node.file, node.language).constructors)
        is_explained = any(
            member.id in self._uses.used_elsewhere or self._is_decorated(member)
            for member in self._uses.members[parent.id]
            if member.label not in constructors
        )
        return parent if file.usage.may_override(self._declaration(node)) and not is_explained else None

    def _declaration(self, node: Node) -> Declaration:
        return Declaration(node, self._sources.around(node).lines)

    def _is_decorated(self, node: Node) -> bool:
        definition = self._hidden_callers.definition(node.id)
        inert = conventions_of(node.file, node.language).inert_decorators
        return definition is not None and not all(re.fullmatch(inert, name) for name in definition.decorators)

    def _is_nested(self, node: Node) -> bool:
        parent = self._uses.parent(node)
        return node.kind == "function" and parent is not None and parent.kind in CALLABLES

    def _is_public(self, node: Node) -> bool:
        return not self._is_nested(node) and usage_of(node).is_public(self._declaration(node))

    def _is_local(self, node: Node) -> bool:
        """Tells whether only its own file can name it."""
        if node.kind == "function" and usage_of(node).private_to_file:
            return not self._is_public(node)
        return self._is_nested(node)

    def _is_computed(self, node: Node) -> bool:
        family = family_of(node.file, node.language)
        if family not in self._computed_names:
            own = (file for file in self._sources if file.node.id not in self._foreign)
            related = (file for file in own if family_of(file.node.file, file.node.language) == family)
            self._computed_names[family] = computed_names(related)
        return bool(self._computed_names[family].fullmatch(node.label))

    @cached_property
    def _implementing(self) -> set[str]:
        return implementing_unseen(self._unreached, self._uses)
