"""The extractor for Python: it parses a file, walks it, and packs what was found as its facts."""

import re

from msgspec import msgpack
from tree_sitter import Node

from graphify.languages.python.extraction import (
    assignments,
    calls,
    definitions,
    expressions,
    imports,
    literals,
    names,
    statements,
)
from graphify.languages.python.extraction.excuses import executed_files, guard_excused
from graphify.languages.python.extraction.interface import declared_keys, write_interface
from graphify.languages.python.extraction.nodes import LANGUAGE, PARSER
from graphify.languages.python.extraction.outline import comment_and_string_marks
from graphify.languages.python.extraction.passing import passing_calls
from graphify.languages.python.extraction.repairs import repair
from graphify.languages.python.extraction.search_path import read_search_path
from graphify.languages.python.extraction.walker import PythonWalker
from graphify.languages.python.records import ADDED_BUILTIN, BINDS, INVOKES
from graphify.model.facts import Facts
from graphify.model.frameworks import USES, Interests
from graphify.model.settings import Limits
from graphify.toolkit import strings, syntax
from graphify.toolkit.passes import run_passes
from graphify.toolkit.walker import handler_table, visit_children

# Few files need this pattern, so it is compiled on first use.
_ADDS_BUILTIN = (
    rb"""builtins?(?:__)?(?:\.(\w+) *=[^=]|, *["'](\w+)["'] *,|(?:\.__dict__)?\[["'](\w+)["']\] *=)"""
)
_MAKES_NAMES = (b"sys.modules[__name__]", b"global_enum", b"sys.meta_path")

_EXPRESSIONS = handler_table(
    LANGUAGE,
    names.EXPRESSIONS | calls.EXPRESSIONS | expressions.EXPRESSIONS | literals.EXPRESSIONS,
    visit_children,
)
_STATEMENTS = handler_table(
    LANGUAGE,
    assignments.STATEMENTS | definitions.STATEMENTS | imports.STATEMENTS | statements.STATEMENTS,
    statements.other_statement,
)


def extract(source: bytes, limits: Limits, interests: Interests) -> Facts:
    source, root, replaced_stars = parse(source, limits)
    walker = PythonWalker(source, replaced_stars, _EXPRESSIONS, _STATEMENTS, interests)
    definitions.walk_module(walker, root)
    body, outline, declarations = walker.body, walker.outline, walker.declarations
    diagnostic = syntax.diagnostic(root)
    declarations.is_dynamic |= bool(diagnostic) or any(idiom in source for idiom in _MAKES_NAMES)
    declarations.search_path = read_search_path(source, root)
    declarations.passing = passing_calls(walker)
    listed = set(declarations.listed or ())
    for imported in body.imports:
        imported.exported |= imported.binds in listed
    marks = comment_and_string_marks(source, walker.docstring_ends)
    guard_excused(body, source, marks)
    spans = [(start, end) for start, end, kept in marks if kept and end not in walker.docstring_ends]
    outline.marks += marks
    fingerprint = outline.take_fingerprints(source)
    # Writing the interface adds slots that the body has no use for, so the body is packed first.
    packed = msgpack.encode(body)
    facts = Facts(
        definitions=list(outline.definitions.values()),
        interface=write_interface(walker),
        body=packed,
        declares=(
            *_added_builtins(source),
            *declared_keys(walker),
            *executed_files(source),
            *_framework_keys(walker),
        ),
        end_line=root.end_point[0] or 1,
        fingerprint=fingerprint,
        diagnostic=diagnostic,
        strings=strings.only(source, spans),
    )
    return run_passes(facts, source, root, limits, interests)


def _framework_keys(walker: PythonWalker) -> list[str]:
    """Returns the keys for the frameworks that the file imports, and for what they look for in it."""
    packages = {name for one in walker.body.imports for name in (one.module, one.module.partition(".")[0])}
    used = {name for package in packages for name in walker.interests.packages.get(package, ())}
    return [
        *(USES + name for name in sorted(used)),
        *(INVOKES + name for name in walker.shared_calls),
        *(BINDS + name for name in sorted(walker.interests.variables) if name in walker.module.bindings),
    ]


def parse(source: bytes, limits: Limits) -> tuple[bytes, Node, set[int]]:
    """Returns the text that was parsed, its tree, and the offsets of the stars that `repair` replaced."""
    root = syntax.parse(PARSER, source, limits).root_node
    if root.has_error:
        repaired, stars = repair(source)
        if repaired != source and not (second := syntax.parse(PARSER, repaired, limits).root_node).has_error:
            return repaired, second, stars
    return source, root, set()


def _added_builtins(source: bytes) -> tuple[str, ...]:
    """Returns the keys for the names that the file puts into `builtins`."""
    added: set[str] = set()
    if b"builtin" in source:
        added = {b"".join(groups).decode() for groups in re.findall(_ADDS_BUILTIN, source)}
    if b"gettext" in source and b".install(" in source:
        added |= {"_", "gettext", "ngettext", "pgettext", "npgettext"}
    return tuple([ADDED_BUILTIN + name for name in sorted(added)])
