"""A project's Python code, and the file that is being linked."""

from collections.abc import Sequence
from functools import cached_property
from re import Pattern

from graphify.languages.python import records
from graphify.languages.python.reading.expressions import (
    PythonInvocation,
    classes_of,
    expression_of,
    symbols_of,
)
from graphify.languages.python.reading.origins import Written
from graphify.languages.python.reading.parameters import parameters
from graphify.languages.python.records import Site
from graphify.languages.python.resolution import entries, members, modules
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import Class, Module, Values
from graphify.languages.python.terms import Attribute, Call, Defined, Name, Term, Text
from graphify.model.code import (
    UNKNOWN,
    Code,
    Expression,
    Invocation,
    NameInString,
    Parameter,
    SourceFile,
    Symbol,
)
from graphify.model.ids import symbol_id


class PythonCode(Code):
    def invocations(self, name: str, path: str = "") -> list[Invocation]:
        return [
            PythonInvocation(Written(call, Frame(self.lookup, file), {}))
            for file in ((path,) if path else self.lookup.declarers(records.INVOKES + name))
            for call in self.lookup.entry(file, records.INVOKED + name, entries.TERMS) or ()
            if call
        ]

    def modules_with(self, variable: str) -> list[Symbol]:
        return [Symbol("module", path) for path in self.lookup.declarers(records.BINDS + variable)]

    def star_imports(self, module: Symbol) -> list[Symbol]:
        stars = entries.module_info(self.lookup, module.path).stars
        found = symbols_of([modules.resolve(self.lookup, module.path, star) for star in stars])
        return [one for one in found if one.kind == "module"]

    def folder_of(self, name: str, path: str) -> str | None:
        is_name = all(part.isidentifier() for part in name.split("."))
        found = modules.resolve(self.lookup, path, name) if is_name else None
        return found.folders[0] if type(found) is Module and found.folders else None

    def find(self, name: str, path: str) -> list[Symbol]:
        first, *rest = parts = name.split(".")
        if not all(part.isidentifier() or part[:1].isdigit() for part in parts):
            return []
        frame = Frame(self.lookup, path)
        found: Values = (modules.resolve(self.lookup, path, first),)
        for part in rest:
            found = frame.attribute(frame.read(found), part)
        return symbols_of(found)

    def member(self, owner: Symbol, name: str) -> Expression:
        frame = Frame(self.lookup, owner.path)
        if owner.kind == "module":
            is_bound = self.lookup.entry(owner.path, name, entries.TERM) is not None
            grown = None if is_bound else self.lookup.entry(owner.path, records.LITERAL + name, entries.TERM)
            return expression_of(frame, grown or Name(name))
        is_class = owner.kind == "class"
        return expression_of(frame, Attribute(Defined(owner.name, "class"), name)) if is_class else UNKNOWN

    def result_of(self, function: Symbol) -> Expression:
        return expression_of(Frame(self.lookup, function.path), Call(Defined(function.name, "function")))

    def member_names(self, owner: Symbol) -> Sequence[str]:
        if owner.kind == "module":
            return [key for key in self.lookup.keys(owner.path) if key.isidentifier()]
        return self.lookup.entry(owner.path, records.MEMBERS + owner.name, entries.NAMES) or ()

    def class_keyword(self, of: Symbol, name: str) -> Expression:
        header = self.lookup.entry(of.path, records.BASES + of.name, entries.BASES)
        return (
            expression_of(Frame(self.lookup, of.path), dict(header.keywords).get(name)) if header else UNKNOWN
        )

    def ancestors(self, of: Symbol) -> list[Symbol]:
        return classes_of(members.mro(self.lookup, Class(of.path, of.name))[1:]) if of.kind == "class" else []


class PythonFile(SourceFile):
    def __init__(self, frame: BodyFrame) -> None:
        self.frame = frame
        self.path = frame.path
        self.code = PythonCode(frame.lookup)

    def _invocation(self, site: Site) -> Invocation:
        return PythonInvocation(Written(self.frame.body.slots[site.slot], self.frame, {}), site)

    def invocations(self, *names: str) -> list[Invocation]:
        sites = self.frame.sites_by_name()
        found: list[Invocation] = []
        for name in names:
            if name in sites:
                for site in sites[name]:
                    found.append(self._invocation(site))
                    found[-1].name = name
        return found

    def invocations_passing(self, pattern: Pattern[str]) -> list[Invocation]:
        fitting = {site.slot: site for site, text in self._passed_texts if pattern.fullmatch(text)}
        return [self._invocation(site) for site in fitting.values()]

    @cached_property
    def _passed_texts(self) -> list[tuple[Site, str]]:
        """Returns each kept string that is an argument, after the site of its call."""
        slots = self.frame.body.slots
        found: list[tuple[Site, str]] = []
        for site in self.frame.body.sites:
            call = slots[site.slot]
            if type(call) is Call:
                keywords = [term for _, term in call.keywords] if call.keywords else ()
                for term in (*call.positional, *keywords):
                    opened = slots[term] if type(term) is int else term
                    if type(opened) is Text:
                        found.append((site, opened.text))
        return found

    def subclasses(self) -> list[Symbol]:
        return [
            Symbol("class", self.path, name)
            for name in dict.fromkeys([one.name for one in self.frame.body.heirs])
        ]

    def parameters(self) -> list[Parameter]:
        return parameters(self.frame)

    def names_in_strings(self, key: str = "") -> list[NameInString]:
        return [one for one in self.frame.body.names if one.key == key]

    def invoked_names(self) -> list[str]:
        return list(self.frame.sites_by_name())

    def read_names(self) -> list[str]:
        return list(self._reads)

    def reads_of(self, name: str) -> list[tuple[str, int, Expression]]:
        return [
            (symbol_id(self.path, source), line, expression_of(self.frame, owner))
            for source, line, owner in self._reads.get(name, ())
        ]

    @cached_property
    def _reads(self) -> dict[str, list[tuple[str, int, Term]]]:
        body, found = self.frame.body, dict[str, list[tuple[str, int, Term]]]()
        chains = [(use.source, use.line, use.term) for use in body.uses if use.access == "get"]
        for site in body.sites:
            if type(call := body.slots[site.slot]) is Call and type(call.callee) is Attribute:
                chains.append((site.source, site.line, call.callee.owner))
        for source, line, term in chains:
            while type(term) is Attribute:
                found.setdefault(term.name, []).append((source, line, term.owner))
                term = term.owner
        return found

    def lines_of(self, subclass: Symbol) -> dict[str, int]:
        found: dict[str, int] = {}
        for one in reversed(self.frame.body.heirs + self.frame.body.inner_classes):
            if one.name == subclass.name:
                found |= {"": one.line, **one.methods, **one.variables}
        return found

    @cached_property
    def _lines(self) -> dict[str, int]:
        calls = [(self.frame.body.slots[site.slot], site.line) for site in self.frame.body.sites]
        return {call.place.key: line for call, line in calls if type(call) is Call and call.place}

    def line_of(self, key: str) -> int:
        return self._lines.get(key, 0)
