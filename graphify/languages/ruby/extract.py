"""Ruby's extractor."""

import re
from collections import defaultdict

from msgspec.msgpack import encode
from tree_sitter import Parser

from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits
from graphify.model.text import line_count
from graphify.toolkit import strings
from graphify.toolkit.passes import run_passes
from graphify.toolkit.syntax import diagnostic, grammar, parse_repaired
from graphify.toolkit.walker import handler_table

from . import calls, declarations, literals, macros, records, statements
from .excerpts import excerpt_of, shared_calls
from .records import label_of
from .walker import RubyWalker

_RUBY = grammar("tree_sitter_ruby")
_PARSER = Parser(_RUBY)
# The grammar refuses a line break between an anonymous `&` and the end of the arguments.
_LAST_BLOCK = re.compile(rb"(?<=\s)&(\s++)\)")
_HANDLERS = handler_table(
    _RUBY,
    {
        **literals.HANDLERS,
        **declarations.HANDLERS,
        **macros.HANDLERS,
        **calls.HANDLERS,
        **statements.HANDLERS,
    },
    statements.DEFAULT,
)


def extract(source: bytes, limits: Limits, interests: Interests, template: bytes = b"") -> Facts:
    """Returns the facts of Ruby code. `template` is the whole text of the template whose code this is."""
    root = parse_repaired(_PARSER, source, limits, lambda: _LAST_BLOCK.sub(rb"&)\1", source))
    walker = RubyWalker(source, root, _HANDLERS)
    walker.is_template = bool(template)
    literals.mark_comments(walker)
    walker.visit(root)
    body = walker.body
    body.scopes = [one for one in body.scopes if walker.members.get(one[0]) or walker.mixins.get(one[0])]
    lists = _lists_by_label(walker)
    interface = {key: encode(value) for key, value in (lists | _entries(walker, interests.results)).items()}
    declares = [*lists, *_written_names(walker)]
    declares += [records.NATIVE for load, _, _ in body.loads if load.path.endswith(records.COMPILED)]
    frameworks = interests.switched_on_by([load.path for load, _, _ in body.loads], "/")
    wanted = interests.shared.intersection(name for names in interests.literals_in(source) for name in names)
    if wanted and (shared := shared_calls(body.terms, body.calls, wanted)).calls:
        interface[records.SHARED_CALLS] = encode(shared)
        called = {shared.terms[call.term].name for call in shared.calls}
        called = {name for name in called if name in wanted or records.AT_TOP + name in wanted}
        declares += [records.SHARED_CALLS + name for name in called]
    facts = Facts(
        fingerprint=walker.outline.take_fingerprints(template or source),
        definitions=list(walker.outline.definitions.values()),
        interface=interface,
        body=encode(body),
        declares=(*sorted(set(map(records.declared, declares))), *frameworks),
        end_line=line_count(source),
        diagnostic=diagnostic(root),
        strings=strings.only(source, walker.strings),
    )
    return run_passes(facts, source, root, limits, interests)


def _lists_by_label(walker: RubyWalker) -> dict[str, object]:
    """Returns the entries of the interface by which other files find this one."""
    lists: dict[str, list[object]] = defaultdict(list)
    for key, head in walker.heads.items():
        lists[records.HEADS + label_of(key)].append(head)
    for scope in dict.fromkeys((*walker.members, *walker.mixins)):
        if scope.rpartition("\n")[2].startswith("+"):
            lists[records.PATCHES + label_of(scope)].append(scope)
        mixed = [one.written for one in walker.mixins.get(scope, ()) if one.how != "inherit" and one.written]
        for label in dict.fromkeys(map(label_of, mixed)):
            lists[records.MIXED_IN + label].append(scope)
    return dict(lists)


def _entries(walker: RubyWalker, literal_results: frozenset[str]) -> dict[str, object]:
    entries: dict[str, object] = {records.IS_OPEN + scope: True for scope in sorted(walker.open_scopes)}
    entries |= {records.MIXINS + scope: mixins for scope, mixins in walker.mixins.items()}
    entries |= {records.MEMBERS + scope: list(members) for scope, members in walker.members.items()}
    for key, alternatives in walker.offered.items():
        if term := walker.either(alternatives):
            is_literal = key[1:] in walker.heads or key.rpartition("\n")[2][1:] in literal_results
            entries[key] = excerpt_of(walker.body.terms, term, keeps_values=is_literal)
    if loads := [load for load, _, _ in walker.body.loads if load.how == "require"]:
        entries[records.LOADS] = loads
    return entries


def _written_names(walker: RubyWalker) -> list[str]:
    """Returns a key for each class and module, by the name that it has if each line is inside the last."""
    keys = [key for key, head in walker.heads.items() if head.kind != "implied" or "\n" not in key]
    names = [f"\n{key}".rpartition("\n::")[2].strip("\n:").replace("\n", "::") for key in keys]
    return [records.WRITTEN + name for name in names]
