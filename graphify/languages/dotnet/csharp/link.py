"""C#'s linker."""

from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.evaluate import Callee
from graphify.toolkit.typed.link import Linker
from graphify.toolkit.typed.records import WILDCARD, Expression, Import

from .calls import Calls
from .rules import CSharp


class _Linker(Linker):
    rules: CSharp
    evaluator_type = Calls

    def __init__(self, rules: CSharp, path: str, body: bytes, links: Links) -> None:
        super().__init__(rules, path, body, links)
        # The files whose extension methods are called, each with the namespace of those.
        self._extending: set[tuple[str, str]] = set()

    def link_call(self, call: Expression, callee: Callee) -> None:
        found = callee.matches[0].found if len(callee.matches) == 1 else None
        if found and found.member.parameters is None:
            # What a delegate in a field runs is not known.
            self.refer(call, self.rules.member_targets(found) if found.path else ())
            callee = Callee()
        elif found and found.path and found.member.receiver:
            self._extending.add((found.path, found.member.scope.namespace))
        super().link_call(call, callee)

    def link_namespaces(self) -> None:
        """A namespace has no node, so its `using` stands for the files that are used through it."""
        used = self._extending | {(type.path, type.name.rpartition(".")[0]) for type in self.named}
        for using, line in self.body.imports:
            namespace = self._opened_by(using)
            self.import_files(sorted(path for path, through in used if through == namespace), line)

    def _opened_by(self, using: Import) -> str | None:
        return (
            self.rules.imported(self.path, using).name if using.name == WILDCARD and not using.flags else None
        )


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    linker = _Linker(CSharp(lookup), path, body, links)
    linker.link()
    linker.link_namespaces()
