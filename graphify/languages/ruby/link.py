"""Ruby's linker."""

from functools import cached_property

from msgspec.msgpack import Decoder
from msgspec.structs import replace

from graphify.model import ids
from graphify.model.code import SourceFile
from graphify.model.facts import Definition
from graphify.model.links import Arguments, Links
from graphify.model.lookup import Lookup

from . import core
from .ancestry import resolve
from .constants import home_for, homes_of, is_anonymous, is_test_code, module_name, nearest, remembered
from .doubts import is_closed, is_own, lacks_method, may_be_reopened
from .evaluate import Evaluator
from .excerpts import give_keys
from .loads import target_of
from .members import added_by_macros
from .records import LANGUAGE, OBJECT, SINGLETON, Body, Call, Term, Value, label_of

_BODY = Decoder(Body)


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> SourceFile | None:
    linker = _Linker(path, _BODY.decode(body), lookup, links)
    if not lookup.frameworks(LANGUAGE):
        linker.link()
        return None
    from .reading import RubyFile

    give_keys(linker.body.terms, linker.body.calls)
    linker.define_added_methods()
    linker.link()
    return RubyFile(linker.evaluator, linker.body)


def _outside(name: str) -> ids.Target:
    return ids.external(LANGUAGE, name.replace("::", "."))


def _as_passed(arguments: Arguments | None, takes_keywords: bool) -> Arguments | None:
    """Returns a call's arguments as its method gets them. One that takes no keywords gets them as a hash."""
    if arguments is None or takes_keywords or not (arguments.keywords or arguments.spreads_keywords):
        return arguments
    if not arguments.keywords:
        return replace(arguments, spreads=True, spreads_keywords=False)
    return Arguments(arguments.positional + 1, spreads=arguments.spreads)


class _Linker:
    def __init__(self, path: str, body: Body, lookup: Lookup, links: Links) -> None:
        self.body = body
        self.evaluator = Evaluator(lookup, path, body.terms)
        self._path = path
        self._lookup = lookup
        self._links = links
        self._ids = ids.SymbolIds(path)

    def link(self) -> None:
        body, links = self.body, self._links
        for load, holder, line in body.loads:
            relation = "dynamic_import" if load.how == "autoload" else "imports"
            links.add(self._ids[holder], target_of(self._lookup, self._path, load), relation, line)
        for term, holder, line in body.constants:
            for name in self.evaluator.constant_names(body.terms[term]):
                target = self._constant(name)
                is_inferred = body.terms[term].operation == "scoped"
                if target and target.id != self._ids[holder] and not (is_inferred and target.shared):
                    links.add(self._ids[holder], target, "references", line, is_inferred)
        for alias, original, line in body.aliases:
            links.add(self._ids[alias], ids.Target(self._ids[original]), "calls", line)
        self._link_classes()
        self._link_overrides()
        for call in body.calls:
            self._link_call(call, body.terms[call.term])

    def _constant(self, name: str) -> ids.Target | None:
        """Returns where a use of a constant leads: to its definition, to a placeholder, or outside."""
        lookup, owner = self._lookup, name.rpartition("::")[0]
        if home := home_for(lookup, self._path, name):
            return ids.Target(ids.symbol_id(home.path, home.head.definition))
        if is_anonymous(name) or name in core.CLASSES:
            return None
        home = home_for(lookup, self._path, owner) if owner and not homes_of(lookup, name) else None
        # Other gems often add to a gem's outermost module.
        if home and is_own(lookup, owner) and (home.head.kind == "class" or "::" in owner):
            missing = ids.placeholder(ids.symbol_id(home.path, f"{home.head.definition}.{label_of(name)}"))
            if home.head.kind != "class" or not is_closed(lookup, owner):
                self._links.unsure.add(missing.id)
            return missing
        return _outside(name)

    def _link_classes(self) -> None:
        lookup, path, links = self._lookup, self._path, self._links
        for mixin, scope, holder, line in self.body.mixins:
            name = resolve(lookup, path, mixin.nesting, mixin.written, module_name(lookup, path, scope))
            is_base = not mixin.hook and (scope, holder) in self._classes
            target = self._constant(name) or _outside(name)
            if target.id != self._ids[holder]:
                links.add(self._ids[holder], target, "inherits" if is_base else "references", line)
        links.unresolved_bases.update(self._ids[holder] for holder in self.body.unresolved_bases if holder)
        for scope, definition, line in self.body.scopes:
            name = module_name(lookup, path, scope)
            homes = [home for home in homes_of(lookup, name) if home.path]
            for home in nearest(path, homes, lambda home: home.path)[:1]:
                if home.path != path:
                    main = ids.Target(ids.symbol_id(home.path, home.head.definition))
                    links.add(self._ids[definition], main, "references", line)
            if may_be_reopened(lookup, name, path):
                links.unresolved_bases.add(self._ids[definition])

    @cached_property
    def _classes(self) -> set[tuple[str, str]]:
        return {(scope, definition) for scope, definition, _ in self.body.scopes}

    def _link_overrides(self) -> None:
        for member, line in self.body.methods:
            side, name = member.name[0], member.name[1:]
            owner = Value(module_name(self._lookup, self._path, member.scope), side)
            if is_anonymous(member.scope) and not is_test_code(self._path):
                self._links.entry_point(self._ids[member.definition], "a method of a class with no name")
            for _, found in self.evaluator.overridden(owner, name) if name != "initialize" else ():
                if found.member.definition and found.member.scope != OBJECT:
                    self._links.add(self._ids[member.definition], found.target, "overrides", line)

    def _link_call(self, call: Call, term: Term) -> None:
        evaluator, links, source = self.evaluator, self._links, self._ids[call.holder]
        found = [one for _, one in evaluator.methods(call.term)]
        targets = [one.target for one in found if one.member.definition]
        if found and not targets:
            return
        receivers = evaluator.values(term.operands[0])
        written = self.body.terms[term.operands[0]]
        is_named = written.operation == "constant" and [one.side for one in receivers] == [SINGLETON]
        is_inferred = not is_named and written.operation not in ("self", "module", "main")
        if is_named and term.name != "new":
            is_inferred = any(one not in receivers for one, _ in evaluator.methods(call.term))
        if call.form == "mention" and targets:
            for target in targets:
                links.add(source, target, "references", call.line, is_inferred)
            return
        if (
            term.name == "new"
            and term.operation != "super"
            and all(one.member.name[1:] != "new" for one in found)
        ):
            classes = [self._constant(one.name) for one in receivers if one.side == SINGLETON]
            targets += [one for one in classes if one and not one.shared]
        if call.form == "operator":
            if not targets and not any(is_own(self._lookup, one.name) for one in receivers):
                return
        elif not targets and len(receivers) == 1:
            is_made = written.operation == "call" and written.name == "new"
            targets = self._absent(receivers[0], term.name, is_named) if is_named or is_made else []
        arguments = _as_passed(call.arguments, any(one.member.takes_keywords for one in found))
        name = "super" if term.operation == "super" else term.name
        links.call(source, list(dict.fromkeys(targets)), name, call.line, call.column, arguments, is_inferred)
        links.calls[-1].is_virtual = term.operation != "super" and not is_named

    def _absent(self, receiver: Value, name: str, is_named: bool) -> list[ids.Target]:
        """Returns the target for a method that the project lacks: a gem's, or one that is surely missing."""
        home = home_for(self._lookup, self._path, receiver.name)
        if home is None:
            target = self._constant(receiver.name) if is_named else None
            is_outside = is_named and (target is None or target.shared == "external")
            return (
                [_outside(f"{receiver.name}.{name}")]
                if is_outside and not is_anonymous(receiver.name)
                else []
            )
        if lacks_method(self._lookup, receiver, name):
            mark = ids.SINGLETON_MARK * (receiver.side == SINGLETON)
            return [ids.placeholder(ids.symbol_id(home.path, f"{home.head.definition}.{mark}{name}"))]
        return []

    def define_added_methods(self) -> None:
        """Adds a node for each method that a framework says a macro makes."""
        calls = {call.key: call for call in self.body.calls}
        for key, found in remembered(self._lookup, added_by_macros, self._path):
            call, member = calls[key], found.member
            if member.definition in self._links.definitions:
                continue
            definition = Definition(
                member.definition, member.name[1:], "method", call.line, call.line, call.holder
            )
            definition.signature = f"{self.body.terms[call.term].name} :{definition.label}"
            self._move_lambda(call, definition)
            self._links.define(definition)
            self._links.entry_point(found.target.id, "made by a macro")

    def _move_lambda(self, macro: Call, definition: Definition) -> None:
        """Makes a method the holder of the code in the lambda, or the block, that its macro is passed."""
        body = self.body
        passed = [body.terms[each] for each in body.terms[macro.term].operands[1:]]
        for block in [term for term in passed if term.operation == "block" and term.name]:
            first, last = body.blocks[int(block.name)]
            definition.end_line = max(definition.end_line, last)
            for call in body.calls:
                if first <= call.line <= last and call.holder == definition.parent and not call.macro_side:
                    call.holder = definition.name
            for index, (term, holder, line) in enumerate(body.constants):
                if first <= line <= last and holder == definition.parent:
                    body.constants[index] = term, definition.name, line
