"""Finds the uses of a member that a narrower modifier now forbids, as when a method is made private."""

import re
from collections.abc import Iterator
from typing import NamedTuple, get_args

from graphify.model import ids
from graphify.model.graph import Edge, Node
from graphify.model.members import Access
from graphify.model.vocabulary import CALLABLES, OVERRIDABLE, SUBTYPING
from graphify.query.graph import Graph
from graphify.registry.members import member_rules
from graphify.review.change import Change
from graphify.review.code.classes import code_in
from graphify.review.code.references import code_of, receiver, spellings, written_name
from graphify.review.results import Finding, Severity
from graphify.review.side import Side

_WIDEST_FIRST = get_args(Access)
_USES = ("calls", "references")
# The receivers that stand for the object or the class whose code this is.
_OWN_RECEIVER = re.compile(r"(?:(?:self|\$?this|static|super|base|parent)[?!]?(?:\.|->|::))?")
_DECLARATION_START = re.compile("[{};,(]")
# The members of these types need no modifier to be public.
_PUBLIC_BY_DEFAULT = re.compile(r"\b(?:interface|enum|record)\s")


class _Use(NamedTuple):
    """A line at HEAD, with the definition around it."""

    source: str
    line: int


def forbidden_uses(change: Change) -> Iterator[Finding]:
    """Yields a finding for each use that is left of a member which its user may no longer reach."""
    head = change.head
    for path in sorted(change.changed & head.files.keys()):
        for member in head.nodes(path).values():
            before = change.base.owned(change.earlier(member.id))
            is_enforced = member_rules(member.language).default_access is not None
            if before and is_enforced and _is_narrowed(change, before, member):
                uses = sorted(set(_uses_left(change, before, member)))
                yield from (_finding(head, member, use) for use in uses if _is_forbidden(head, member, use))


def _is_narrowed(change: Change, before: Node, after: Node) -> bool:
    then, now = _access(change.base, before), _access(change.head, after)
    return _WIDEST_FIRST.index(now) > _WIDEST_FIRST.index(then)


def _access(side: Side, member: Node) -> Access:
    """Returns who may use a member, going by its modifiers. One for a whole project counts as public."""
    owner = side.owned(side.parent(member.id))
    # A constructor may stand in the heading of its class, whose modifiers are not its own.
    is_constructor = owner is not None and owner.kind == "class" and owner.label == member.label
    modifiers: list[str] | None = None
    if member.kind in OVERRIDABLE:
        modifiers = member.signature.partition("(")[0].split() if is_constructor else _modifiers(side, member)
    if modifiers is None or "public" in modifiers or "internal" in modifiers:
        return "public"
    if "protected" in modifiers:
        return "protected"
    if "private" in modifiers:
        return "private"
    if not owner or owner.kind != "class" or is_constructor:
        return "public"
    default = member_rules(member.language).default_access
    return default if default and not _PUBLIC_BY_DEFAULT.search(owner.signature) else "public"


def _modifiers(side: Side, member: Node) -> list[str] | None:
    """Returns the words before a member's name, or None if the name is not found.

    Not every language has them in its signatures, so those on the member's own line count too.
    """
    name = re.compile(rf"(?<!\w){re.escape(member.label)}(?!\w)")
    texts = code_of(member.signature), code_of(side.line(ids.path_of(member.id), member.first_line))
    in_signature, on_line = (name.search(text) for text in texts)
    words = texts[0][: in_signature.start()].split() if in_signature else []
    if on_line:
        words += _DECLARATION_START.split(texts[1][: on_line.start()])[-1].split()
    return words if in_signature or on_line else None


def _uses_left(change: Change, before: Node, member: Node) -> Iterator[_Use]:
    """Yields the lines on which the definitions that used the member at the base still do.

    Some linkers give no edge to what a caller may not reach. So a line that is as it was counts too,
    unless it now reaches a namesake.
    """
    base, head = change.base, change.head
    old = list(filter(_is_written_use, base.edges_to([before.id])))
    users = {change.later(edge.source) for edge in old}
    for edge in filter(_is_written_use, head.edges_to([member.id])):
        yield from (_Use(edge.source, line) for line in edge.lines if edge.source in users)
    for edge in old:
        source = change.later(edge.source)
        written = {base.line(ids.path_of(edge.source), line).strip() for line in edge.lines}
        for line, text in head.text(source).items():
            if text.strip() in written and head.holder(ids.path_of(source), line) == source:
                reached = filter(head.owned, head.targets_on(ids.path_of(source), line))
                if written_name(member.id) not in map(written_name, reached):
                    yield _Use(source, line)


def _is_written_use(edge: Edge) -> bool:
    """Tells whether the language itself makes the use. A framework is not bound by modifiers."""
    return edge.relation in _USES and not edge.via


def _is_forbidden(side: Side, member: Node, use: _Use) -> bool:
    language = side.language(ids.path_of(use.source))
    # Another language may reach a field through an accessor that is written nowhere.
    if not member_rules(language).default_access or (
        member.kind == "variable" and language != member.language
    ):
        return False
    return any(
        not _may_use(side, member, use.source, bool(_OWN_RECEIVER.fullmatch(written)))
        for written in _receivers(side, member, use)
    )


def _receivers(side: Side, member: Node, use: _Use) -> list[str]:
    """Returns the receiver of each use on the line, but for those through an accessor or a string."""
    path = ids.path_of(use.source)
    code = "".join(side.code(path)[use.line - 1 : use.line])
    if calls := [call for call in side.calls(path) if call.line == use.line and member.id in call.targets]:
        # Where a class makes its objects by a method, that method calls the constructor with no receiver.
        is_by_method = member_rules(member.language).private_forbids_receiver
        is_called_directly = _is_constructor(side, member) and not is_by_method
        return [
            receiver(side, path, call)
            for call in calls
            if (is_called_directly or call.name == member.label) and spellings(code, call.name)
        ]
    names = member.label, f"${member.label}"
    return [each.removesuffix(name) for name in names for each in spellings(code, name)]


def _is_constructor(side: Side, member: Node) -> bool:
    return member.label in side.conventions(ids.path_of(member.id)).constructors


def _may_use(side: Side, member: Node, source: str, is_on_itself: bool) -> bool:
    """Tells whether a definition may use a member. `is_on_itself` says that it names no other receiver."""
    access, rules = _access(side, member), member_rules(member.language)
    if access == "private" and rules.private_forbids_receiver:
        return is_on_itself
    owners, around = _types_around(side, member.id), _types_around(side, source)
    if not owners:
        return ids.path_of(source) == ids.path_of(member.id)
    # The types inside one type see each other's members, and so do the parts of a partial one.
    if around and around[-1].label == owners[-1].label:
        return True
    # Which class a mixin's code, or a closure outside all classes, runs in is not written here.
    is_lent = rules.mixin and (
        any(re.search(rules.mixin, each.signature) for each in (owners[0], *around[:1]))
        or not (around or _is_constructor(side, member))
    )
    if is_on_itself and (is_lent or access == "protected"):
        return True
    if access != "private" and rules.default_access == "package" and _share_package(side, owners[-1], source):
        return True
    return access == "protected" and any(_are_related(side, each, owners[0]) for each in around)


def _types_around(side: Side, id: str) -> list[Node]:
    """Returns the types that a definition is or lies in, innermost first."""
    holders = [id]
    while edge := side.reader.container(holders[-1]):
        holders.append(edge.source)
    return [node for node in side.reader.nodes(holders) if node.kind == "class"]


def _share_package(side: Side, owner: Node, source: str) -> bool:
    graph, user = Graph(side.store), side.owned(source)
    return user is None or user.is_file or graph.namespace(user) == graph.namespace(owner)


def _are_related(side: Side, one: Node, other: Node) -> bool:
    """Tells whether one of the types derives from the other, or both from one of the project's."""
    ours, theirs = ({each.id, *side.reader.ancestors(each.id, SUBTYPING)} for each in (one, other))
    return any(map(side.owned, ours & theirs))


def _finding(side: Side, member: Node, use: _Use) -> Finding:
    path, access = ids.path_of(use.source), _access(side, member)
    doubt = _why_unsure(side, member, path, use.line)
    verb = "calls" if member.kind in CALLABLES else "uses"
    fate = "private to its package" if access == "package" else access
    message = f"{verb} {member.id}, which is now {fate}" + f" ({doubt})" * bool(doubt)
    severity: Severity = "warning" if doubt else "error"
    fix = "remove this use, or widen the access again"
    return Finding(severity, ids.source_file(path), use.line, member.id, message, fix)


def _why_unsure(side: Side, member: Node, path: str, line: int) -> str:
    """Returns why a forbidden use may be sound after all. It is empty if the use surely fails."""
    marker = side.conventions(path).expects_error
    if marker and any(re.search(marker, side.line(path, at)) for at in (line - 1, line)):
        return "the code may expect that"
    owner, rules = side.parent(member.id), member_rules(member.language)
    is_constructor = member.label == written_name(owner) or _is_constructor(side, member)
    if is_constructor and re.search(rules.stands_in_for_constructor, code_in(side, owner)):
        return "its class may take that call in another way"
    lineage = (owner, *side.reader.ancestors(owner, SUBTYPING))
    is_answered = any(re.search(rules.answers_forbidden_uses, code_in(side, id)) for id in lineage)
    return "its class may answer that at run time" if is_answered else ""
