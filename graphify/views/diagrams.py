"""Exports that are drawn: DOT and Mermaid. Nodes are numbered, so names stand only in labels."""

from collections.abc import Iterator

from graphify.model.graph import Edge, Node
from graphify.model.ids import file_of, qualified_name
from graphify.model.printing import printable
from graphify.views.excerpt import Excerpt

# Mermaid refuses larger diagrams, unless the page that draws it is set up otherwise.
MERMAID_EDGES = 500
MERMAID_CHARACTERS = 50_000

# This also keeps a string well below the length at which Graphviz stops reading.
_LONGEST_TEXT = 200

_DOT_LOOKS = {
    "file": 'shape=note style=filled fillcolor="#eef1f6"',
    "placeholder": 'style="rounded,dashed" color="#c72c35" fontcolor="#c72c35"',
    "external": 'color="#c4cad4" fontcolor="#5d6778"',
}
_MERMAID_LOOKS = {
    "placeholder": "stroke:#c72c35,stroke-dasharray:5 4,color:#c72c35,fill:none",
    "external": "stroke:#98a2b3,fill:none",
    "centre": "stroke-width:3px",
}


def dot(excerpt: Excerpt) -> Iterator[str]:
    number = {node.id: at for at, node in enumerate(excerpt.nodes)}
    yield "digraph graphify {\n  rankdir=LR\n"
    yield '  node [shape=box style=rounded fontname="Helvetica" fontsize=11]\n'
    yield '  edge [color="#7d8898" fontcolor="#5d6778" fontname="Helvetica" fontsize=9]\n'
    for at, node in enumerate(excerpt.nodes):
        label = "\\n".join(map(_dot_text, _label(node)))
        looks = [_DOT_LOOKS.get(node.kind, ""), "penwidth=2.5" * (node.id == excerpt.centre)]
        attributes = [f'label="{label}"', f'comment="{_dot_text(node.id)}"', *filter(None, looks)]
        yield f"  n{at} [{' '.join(attributes)}]\n"
    for edge in excerpt.edges:
        style = " style=dashed" * _is_inferred(edge)
        yield f'  n{number[edge.source]} -> n{number[edge.target]} [label="{edge.relation}"{style}]\n'
    yield "}\n"


def mermaid(excerpt: Excerpt) -> Iterator[str]:
    number = {node.id: at for at, node in enumerate(excerpt.nodes)}
    yield "flowchart LR\n"
    for at, node in enumerate(excerpt.nodes):
        look = "centre" if node.id == excerpt.centre else node.kind
        label = "<br>".join(map(_mermaid_text, _label(node)))
        yield f'  n{at}["{label}"]' + f":::{look}" * (look in _MERMAID_LOOKS) + "\n"
    for edge in excerpt.edges:
        arrow = "-.->" if _is_inferred(edge) else "-->"
        yield f"  n{number[edge.source]} {arrow}|{edge.relation}| n{number[edge.target]}\n"
    for name, look in _MERMAID_LOOKS.items():
        yield f"  classDef {name} {look}\n"


def _is_inferred(edge: Edge) -> bool:
    return edge.confidence == "INFERRED"


def _label(node: Node) -> list[str]:
    """Returns the lines of a node's label. A definition has its name above its file."""
    if not node.line or file_of(node.id) == node.id:
        return [node.file if node.line else node.label if node.kind == "external" else node.id]
    return [node.label if node.kind == "section" else qualified_name(node.id), node.file]


def _clipped(text: str) -> str:
    text = printable(text)
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"


def _dot_text(text: str) -> str:
    """Escapes text for Graphviz, which expands backslashes and entities even in a quoted string."""
    return _clipped(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _mermaid_text(text: str) -> str:
    """Escapes most signs, since Mermaid finds HTML, Markdown, icons and directives in labels."""
    text = _clipped(text)

    def is_plain(at: int) -> bool:
        if text[at] in "_.":
            return text[at - 1 : at].isalnum() and text[at + 1 : at + 2].isalnum()
        return text[at].isalnum() or (at > 0 and text[at] in "/,-")

    return "".join(each if is_plain(at) else f"#{ord(each)};" for at, each in enumerate(text)) or "#32;"
