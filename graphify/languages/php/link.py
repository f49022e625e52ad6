"""PHP's linker."""

from collections.abc import Sequence
from functools import partial

from msgspec import msgpack

from graphify.model import paths
from graphify.model.code import SourceFile
from graphify.model.ids import Target, external
from graphify.model.links import Arguments, Links
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.link import Linker
from graphify.toolkit.typed.records import NOTHING, Expression
from graphify.toolkit.typed.types import Callee, Type

from .evaluate import PhpEvaluator
from .magic import BOUND, COMPUTED
from .names import may_exist
from .records import IN_STRING, SPREADS, WRITES, Include
from .rules import Php, classes_of

_decode_includes = msgpack.Decoder(list[Include]).decode


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> SourceFile | None:
    linker = PhpLinker(Php(lookup), path, body, links)
    linker.link()
    for include in _decode_includes(linker.body.extra):
        if target := _included(lookup, path, include):
            linker.add_import(target, include.line)
    links.doubt(partial(may_exist, lookup))
    return linker.source_file()


def _included(lookup: Lookup, path: str, include: Include) -> Target | None:
    """Returns the file that is included. A bare path depends on PHP's settings, so it is never missing."""
    folders = [paths.parent(path)] if include.is_anchored else [paths.parent(path), ""]
    files = [paths.join(folder, include.path) for folder in folders]
    if found := next(filter(lookup.is_file, files), None):
        return lookup.file_target(found)
    _, is_installed, inside = f"/{files[0]}".partition("/vendor/")
    if is_installed:
        return external("php", f"vendor/{inside}")
    return lookup.file_target(files[0]) if include.is_anchored else None


class PhpLinker(Linker):
    evaluator_type = PhpEvaluator
    evaluator: PhpEvaluator
    rules: Php

    def link_use(self, index: int, expression: Expression) -> None:
        if expression.operation == "name":
            super().link_use(index, expression)
            return
        rules, name = self.rules, expression.name
        receiver = self.evaluator.value(expression.operands[0])
        for type in classes_of(receiver.type):
            found = rules.members_of(type, name, is_method=False)
            if targets := [one for one in rules.targets_of(found) if not one.shared]:
                if COMPUTED in found[0].member.flags:
                    self.links.add(
                        self.sources[expression.origin], targets[0], "calls", expression.line, True
                    )
                else:
                    self.refer(expression, targets)
            elif name.startswith("$") and not receiver.static:
                self._call_magic(expression, type, "__set" if expression.count == WRITES else "__get")
            elif not found and type.form == "declared":
                absent = rules.absent_member(type, name)
                self.refer(expression, [absent] if absent and absent.shared == "placeholder" else [])

    def link_call(self, call: Expression, callee: Callee) -> None:
        receiver = self.evaluator.value(call.operands[0])
        if call.operation == "reference" and call.count == IN_STRING:
            self._link_string(call, callee, receiver.type)
            return
        if call.name == "__invoke" and not callee.matches and _is_closure(receiver.type):
            return
        targets = list(self.chosen_targets(callee))
        if callee.made:
            made = self.rules.type_target(callee.made)
            targets = [made, *[one for one in targets if not one.shared]] if made else []
        elif callee.absent:
            targets = [callee.absent]
        elif not targets:
            self._link_unresolved(call, callee)
        positional = len(call.operands) - 1 - len(call.keywords)
        spreads = call.count == SPREADS
        arguments = (
            Arguments(positional, call.keywords, spreads, spreads) if call.operation != "reference" else None
        )
        source, name = self.sources[call.origin], call.name.rpartition(".")[2]
        is_bound = any(BOUND in match.found.member.flags for match in callee.matches)
        inferred = is_bound or self.is_inferred(call)
        self.links.call(source, targets, name, call.line, call.column, arguments, inferred, is_bound)

    def chosen_targets(self, callee: Callee) -> Sequence[Target]:
        """Returns the method of each option of a union, and no function that several files define."""
        found = [match.found for match in callee.matches]
        is_ambiguous = len({one.path for one in found if one.owner.form == "unknown"}) > 1
        is_partly_magic = not all(map(self.rules.member_targets, found))
        return () if is_ambiguous or is_partly_magic else self.rules.targets_of(found)

    def _link_unresolved(self, call: Expression, callee: Callee) -> None:
        """Adds what is known of a call that stays a possible call of any method of its name."""
        receiver = self.evaluator.value(call.operands[0])
        for type in classes_of(receiver.type):
            if call.name.startswith("$"):
                self.link_type(call.origin, self.rules.erase(type), "references", call.line)
            is_own = self.body.expressions[call.operands[0]].name in ("parent", "self", "static")
            if not call.name.startswith("$") and not self.rules.targets_of(
                self.rules.members(type, call.name)
            ):
                for magic in ["__callStatic"] * receiver.static + ["__call"] * (
                    is_own or not receiver.static
                ):
                    self._call_magic(call, type, magic)

    def _call_magic(self, use: Expression, type: Type, name: str) -> None:
        for target in self.rules.targets_of(self.rules.members(type, name)):
            self.links.add(self.sources[use.origin], target, "calls", use.line, inferred=True)

    def _link_string(self, reference: Expression, callee: Callee, owner: Type) -> None:
        """Links a name in a string if the project has it. It may be plain data, so it has no placeholder."""
        source, name, line = self.sources[reference.origin], reference.name, reference.line
        if name:
            targets = [one for one in self.chosen_targets(callee) if not one.shared]
            kind = "function" if reference.operands[0] == NOTHING else "method"
            is_missing = not callee.matches and (kind == "function" or any(map(_is_own, classes_of(owner))))
        else:
            target = self.rules.type_target(owner) if owner.form == "declared" else None
            targets, is_missing, kind, name = [target] if target else [], owner.form == "missing", "class", ""
        if targets or is_missing:
            written = name.lstrip(".") or (targets[0].id if targets else owner.name).rpartition("::")[2]
            self.links.use(source, f"{kind} named in a string", written, line, targets, inferred=True)


def _is_own(type: Type) -> bool:
    return type.form in ("declared", "missing", "variable")


def _is_closure(type: Type) -> bool:
    return type.name == "Closure" or (type.form == "builtin" and not classes_of(type))
