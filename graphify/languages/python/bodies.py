"""Finds the bodies of a Python file's functions, so that a trace of lines can be read as one of calls."""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from graphify.languages.python.extraction import nodes, signatures
from graphify.languages.python.extraction.outline import comment_and_string_marks
from graphify.languages.python.formats import FORMATS
from graphify.model.bodies import Bodies, Body
from graphify.model.settings import Limits
from graphify.toolkit import syntax
from graphify.toolkit.fingerprint import Fingerprints
from graphify.toolkit.walker import line

_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")
_IMPORTS = ("import_statement", "import_from_statement")
# What may hold a definition without being one.
_HOLDER = re.compile(r"block|\w+_clause|(if|for|while|try|with|match)_statement")
_SHARED_HOOK = re.compile(r"(setUp|tearDown)[A-Z]\w*|(setup|teardown)_(class|module)")
_SHARED_FIXTURE = re.compile(r"""fixture\b.*\bscope\s*=(?!\s*["']function["'])""", re.DOTALL)
_AUTOMATIC_FIXTURE = re.compile(r"\bautouse\s*=(?!\s*False)")
_CACHING_DECORATOR = re.compile(r"cache|memo|lazy|once", re.IGNORECASE)
_OVERLOAD = re.compile(r"@(\w+\.)?overload\b")
_WORD = re.compile(r"\w+")
# A `global` statement, or an assignment to a part of something, which is named in the group.
_STORE = re.compile(
    r"^[ \t]*(?:global\s|(?:\w+ = )?(\w+)(?=[.\[])(?>(?:\.\w++)*)(?:\[.*\](?>(?:\.\w++)*))? = )", re.MULTILINE
)


def bodies(source: bytes, limits: Limits) -> Bodies:
    root = syntax.parse(nodes.PARSER, source, limits).root_node
    fingerprints = Fingerprints(source, comment_and_string_marks(source, set()))
    statements = _statements(root)
    lasting = {"cls", *(_assigned_name(each) for each in statements)}
    functions = [_body(name, node, fingerprints, lasting) for name, node in _functions(root, "")]
    loading = (line(each) for each in statements if each.type in (*_DEFINITIONS, *_IMPORTS))
    words = Counter(_WORD.findall(source.decode()))
    effects = (each for each in statements if each.type not in _DEFINITIONS and not _is_used(each, words))
    top_level = fingerprints.of(each.byte_range for each in effects)
    # A line that starts with `#` inside a string is never the first of an instruction.
    code = (at for at, text in enumerate(source.split(b"\n"), 1) if text.strip()[:1] not in (b"", b"#"))
    return Bodies(functions, next(loading, 0), top_level, frozenset(code))


def _statements(block: Node) -> list[Node]:
    """Returns the statements of a module or a body, without its docstring."""
    return nodes.parts(block)[bool(signatures.docstring(block)) :]


def _functions(holder: Node, prefix: str) -> Iterator[tuple[str, Node]]:
    """Yields the functions below a node with their qualified names, outermost first."""
    for child in holder.named_children:
        if child.type == "decorated_definition":
            # An overload is never called.
            if not _OVERLOAD.match(nodes.text(child)):
                yield from _functions(child, prefix)
        elif _HOLDER.fullmatch(child.type):
            yield from _functions(child, prefix)
        elif child.type in _DEFINITIONS:
            name = prefix + nodes.one_line(child.child_by_field_id(nodes.NAME))
            if child.type == "function_definition":
                yield name, child
            yield from _functions(child, f"{name}.")


def _body(name: str, function: Node, fingerprints: Fingerprints, lasting: set[str]) -> Body:
    """Describes one function. `lasting` names the objects that outlive a call."""
    whole = (
        function.parent if function.parent and function.parent.type == "decorated_definition" else function
    )
    decorators = [nodes.text(each)[1:] for each in whole.named_children if each.type == "decorator"]
    names = [each.partition("(")[0].strip() for each in decorators]
    block = function.child_by_field_id(nodes.BODY) or function
    colon = next((each for each in function.children if each.type == ":"), function)
    statements = _statements(block)
    is_traced = statements and line(statements[0]) > line(colon)
    is_inert = all(re.fullmatch(FORMATS[0].conventions.inert_decorators, each) for each in names)
    stores = _STORE.findall(nodes.text(block))
    return Body(
        name,
        range(line(statements[0]), block.end_point[0] + 2) if is_traced else range(0),
        "" if is_inert else fingerprints.of([(whole.start_byte, colon.end_byte)]),
        bool(_SHARED_HOOK.fullmatch(name.rpartition(".")[2])) or any(map(_SHARED_FIXTURE.search, decorators)),
        any(map(_AUTOMATIC_FIXTURE.search, decorators)),
        any(map(_CACHING_DECORATOR.search, names)) or any(not each or each in lasting for each in stores),
    )


def _assigned_name(statement: Node) -> str:
    first = statement.named_child(0) if statement.type == "expression_statement" else None
    return nodes.one_line(first.child_by_field_name("left")) if first else ""


def _is_used(statement: Node, words: Counter[str]) -> bool:
    """Tells whether a statement imports only names that occur again, and so is not there for an effect."""
    imported = statement.children_by_field_name("name") if statement.type in _IMPORTS else []
    own = Counter(_WORD.findall(nodes.text(statement)))
    names = [nodes.text(each).split()[-1].rpartition(".")[2] for each in imported]
    return bool(names) and all(words[name] > own[name] for name in names)
