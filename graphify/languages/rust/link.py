"""Rust's linker."""

from msgspec import msgpack

from graphify.model import paths
from graphify.model.ids import symbol_id
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.evaluate import Callee
from graphify.toolkit.typed.link import Linker
from graphify.toolkit.typed.records import NOTHING, Expression, Member
from graphify.toolkit.typed.types import Found, Value

from . import crates
from .impls import unify
from .records import Mod
from .rules import Rust

_MODS = msgpack.Decoder(list[tuple[Mod, int]])


class RustLinker(Linker):
    rules: Rust

    def link_overrides(self, method: Member, line: int) -> None:
        rules = self.rules
        trait = rules.trait_of(Found(method, self.path))
        targets = rules.targets_of(rules.own_members(trait, method.name))
        for target in targets or filter(None, [rules.absent_member(trait, method.name)]):
            self.links.add(symbol_id(self.path, method.definition), target, "overrides", line)

    def link_call(self, call: Expression, callee: Callee) -> None:
        receiver = self.evaluator.value(call.operands[0])
        super().link_call(call, self._narrowed(call, receiver, callee))
        site = self.links.calls[-1]
        is_path = call.operands[0] == NOTHING or receiver.static or receiver.type.name == "as"
        site.bound = not is_path and call.operation == "call"
        if call.name.endswith("!"):
            site.name, site.arguments = call.name[:-1], None

    def _narrowed(self, call: Expression, receiver: Value, callee: Callee) -> Callee:
        """The arguments tell which `impl` block `Trait::f(x)` means, and which of several `From<T>`."""
        arguments = [self.rules.normal(each) for each in self.evaluator.argument_types(call)]
        matches = callee.matches
        if len(matches) > 1:
            fitting = [
                match
                for match in matches
                if all(unify(*pair, {}) for pair in zip(match.parameters, arguments, strict=False))
            ]
            return Callee(fitting or matches, callee.made)
        takes_self = matches and "static" not in matches[0].found.member.flags
        if takes_self and arguments and receiver.static and self.rules.has_flag(receiver.type, "interface"):
            for group in self.rules.qualified(arguments[0], receiver.type, call.name):
                if len(group) == 1:
                    return Callee([matches[0]._replace(found=group[0])])
        return callee


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    linker = RustLinker(Rust(lookup), path, body, links)
    linker.link()
    for mod, line in _MODS.decode(linker.body.extra) if linker.body.extra else ():
        loaded = crates.file_of(lookup, path, mod)
        if not paths.leaves_root(loaded):
            linker.import_files([loaded], line)
