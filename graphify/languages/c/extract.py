"""The extractors of C, of C++, and of the `.h` files that may be either."""

from functools import cache

from msgspec import msgpack, structs

from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits
from graphify.toolkit import syntax
from graphify.toolkit.typed.walker import Grammar
from graphify.toolkit.walker import visit_children

from . import code, declarations, functions, macro_heads, macros, stores
from .attributes import Attributes
from .declaration_macros import blank_macros
from .directives import Preprocessed
from .records import IS_CPP, LOCAL_USINGS, SUMMARY, UMBRELLA, BodyExtra, FileSummary, Include, include_key
from .repairs import repair
from .statement_macros import lacks_only_semicolons
from .walker import CWalker

# A file with this many includes is an umbrella, whatever else it holds.
_MANY_INCLUDES = 16


def extract_c(source: bytes, limits: Limits, interests: Interests) -> Facts:
    return _extract(source, Preprocessed(source), limits, interests, is_cpp=False)


def extract_cpp(source: bytes, limits: Limits, interests: Interests) -> Facts:
    return _extract(source, Preprocessed(source), limits, interests, is_cpp=True)


def extract_header(source: bytes, limits: Limits, interests: Interests) -> Facts:
    """Reads a header as C, unless it looks like C++ or parses only as C++."""
    file = Preprocessed(source)
    is_cpp = file.looks_like_cpp()
    facts = _extract(source, file, limits, interests, is_cpp)
    if is_cpp or not facts.diagnostic:
        return facts
    as_cpp = extract_cpp(source, limits, interests)
    return facts if as_cpp.diagnostic else as_cpp


@cache
def _grammar(is_cpp: bool) -> Grammar:
    handlers = code.HANDLERS | functions.HANDLERS | declarations.HANDLERS
    return Grammar("tree_sitter_cpp" if is_cpp else "tree_sitter_c", handlers)


def _extract(source: bytes, file: Preprocessed, limits: Limits, interests: Interests, is_cpp: bool) -> Facts:
    with_macros = bytes(file.code)
    blanked = blank_macros(file)
    walker = CWalker(source, _grammar(is_cpp), is_cpp, blanked, Attributes(with_macros))
    text = bytes(file.text)
    dropped: list[int] = []
    root = syntax.parse_repaired(
        walker.parser, text, limits, lambda: repair(text, blanked.function_bodies, is_cpp, dropped)
    )
    walker.record(interests)
    for macro in file.macros:
        body = file.bare[macro.body_start : macro.end].decode(errors="replace") if macro.parameters else ""
        if head := macro_heads.head_of(macro.parameters or (), body):
            walker.own_heads.setdefault(macro.name, head)
    visit_children(walker, root)
    macro_heads.publish(walker.interface, walker.own_heads, walker.head_uses)
    stores.publish(walker)
    macros.read_macros(walker, file.macros, file.bare)
    macros.read_blanked_uses(walker, with_macros, bytes(file.code), dropped)
    functions.publish_members(walker)
    for name in walker.declared_attributes.keys() & walker.definitions:
        walker.decorate(name, walker.declared_attributes[name])
    _publish_includes(walker, file)
    facts = walker.facts(root, limits, interests)
    return (
        structs.replace(facts, diagnostic="") if facts.diagnostic and lacks_only_semicolons(root) else facts
    )


def _publish_includes(walker: CWalker, file: Preprocessed) -> None:
    """Publishes what the file includes, and what including it brings into scope."""
    with_lines = [(include, walker.line_at(offset)) for include, offset in file.includes]
    walker.body.extra = msgpack.encode(BodyExtra(walker.is_cpp, with_lines, walker.indirect_calls))
    walker.included = [include.name for include, _ in with_lines]
    includes = tuple(dict.fromkeys(include for include, _ in with_lines))
    for include in includes:
        walker.interface.declare(include_key(include.name))
    summary = FileSummary(includes, (*sorted(walker.namespaces),), (*walker.usings,))
    if walker.is_cpp:
        walker.interface.add_entry(IS_CPP, True)
    walker.interface.add_entry(SUMMARY, summary)
    walker.interface.add_entry(LOCAL_USINGS, walker.local_usings)
    if _is_umbrella(includes, len(walker.definitions) + len(walker.pending_members)):
        walker.interface.add_entry(UMBRELLA, True)


def _is_umbrella(includes: tuple[Include, ...], declared: int) -> bool:
    """Tells whether a file has many includes, or several and little else. System headers do not count."""
    # The standard headers of C++, such as `<vector>`, have neither a suffix nor a folder.
    own = [each for each in includes if each.quoted or "." in each.name or "/" in each.name]
    count = sum(not each.is_standard for each in own)
    return count >= _MANY_INCLUDES or (count > 1 and count >= declared)
