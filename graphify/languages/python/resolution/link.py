"""Makes the edges, call sites and faults of one Python file."""

from functools import partial

from msgspec.msgpack import Decoder

from graphify.languages.python.records import Body, Site, Subclass, Use
from graphify.languages.python.resolution import doubts, inheritance, members, special_methods
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.imports import link_imports
from graphify.languages.python.resolution.operations import add_unseen_calls, link_operations
from graphify.languages.python.resolution.records import Reference
from graphify.languages.python.resolution.references import References
from graphify.languages.python.resolution.targets import target
from graphify.languages.python.resolution.values import Class, External
from graphify.languages.python.terms import Attribute, Call, Receiver, Subscript
from graphify.model.code import SourceFile
from graphify.model.ids import SymbolIds
from graphify.model.links import Fault, Links
from graphify.model.lookup import Lookup

_BODY = Decoder(Body)
_OBJECT = External("builtins.object")


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> SourceFile | None:
    decoded = _BODY.decode(body)
    link_imports(path, decoded, lookup, links)
    frame = BodyFrame(lookup, path, decoded)
    _Linker(frame, decoded, links).run()
    links.faults[:] = sorted(set(links.faults), key=lambda fault: (fault.line, fault.kind, fault.name))
    links.doubt(partial(doubts.may_exist, lookup, path))
    if not frame.has_frameworks:
        return None
    from graphify.languages.python.reading.code import PythonFile

    return PythonFile(frame)


class _Linker:
    """Links a file's subclasses, calls and other uses of names."""

    def __init__(self, frame: BodyFrame, body: Body, links: Links) -> None:
        self._frame = frame
        self._body = body
        self._links = links
        self._references = References(frame, body)
        self._ids = SymbolIds(frame.path)

    def run(self) -> None:
        self._frame.follow_function_values()
        for subclass in self._body.heirs:
            self._subclass(subclass)
        for site in self._body.sites:
            self._call(site)
        for use in self._body.uses:
            reference = self._references.use(use)
            if reference.mentions or reference.unseen:
                self._add_mentions(reference, self._ids[use.source], use)
        link_operations(self._frame, self._body, self._links)

    def _add_mentions(self, reference: Reference, source: str, place: Use | Site | Subclass) -> None:
        """Adds the edges to what a reference names or runs on the way, and the fault if it is undefined."""
        if reference.unseen:
            add_unseen_calls(self._links, source, reference.unseen, place.line)
        for mention in reference.mentions:
            if mention.target.id != source:
                self._links.add(source, mention.target, "references", place.line, mention.inferred)
        if place.guarded:
            ends = [mention.target for mention in reference.mentions] + reference.targets
            self._links.unsure.update([end.id for end in ends if end.shared == "placeholder"])
        elif (name := reference.undefined) and not doubts.is_supplied(
            self._frame.lookup, self._frame.path, name
        ):
            self._links.faults.append(Fault("undefined_name", name, place.line))

    def _call(self, site: Site) -> None:
        call = self._body.slots[site.slot]
        assert type(call) is Call
        reference, source = self._references.call(call.callee), self._ids[site.source]
        if reference.mentions or reference.unseen or reference.undefined or site.guarded:
            self._add_mentions(reference, source, site)
        arguments = None if reference.is_partial else call.arguments
        self._links.call(
            source,
            reference.targets,
            site.name,
            site.line,
            site.column,
            arguments,
            reference.inferred,
            reference.bound,
        )
        # Only in a method of the same name could it be taken for a call through `super`.
        if reference.bound and site.source.endswith(site.name) and type(call.callee) is Attribute:
            owner = call.callee.owner
            self._links.calls[-1].is_virtual = not (type(owner) is Receiver and owner.is_super)

    def _subclass(self, subclass: Subclass) -> None:
        own, source = Class(self._frame.path, subclass.name), self._ids[subclass.name]
        opened = [self._body.slots[base] if type(base) is int else base for base in subclass.bases]
        for term in [inner for base in opened for inner in members.written_bases(base)]:
            reference, bases = self._references.base(term.owner if type(term) is Subscript else term)
            self._add_mentions(reference, source, subclass)
            if not bases:
                self._links.unresolved_bases.add(source)
            for base in bases:
                if (end := target(base)) and base not in (own, _OBJECT):
                    self._links.add(source, end, "inherits", subclass.line, reference.inferred)
                    if inheritance.implements(self._frame.lookup, own, base):
                        self._links.add(source, end, "implements", subclass.line, reference.inferred)
        hooks = special_methods.run_by_definition(self._frame.lookup, own)
        add_unseen_calls(self._links, source, hooks, subclass.line)
        inheritance.link_overrides(self._frame, subclass, self._links)
