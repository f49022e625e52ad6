"""The shared walker and outline, used as a new language would use them."""

from tree_sitter import Node, Parser

from graphify.model.facts import Definition
from graphify.toolkit import syntax
from graphify.toolkit.outline import FILE, Outline
from graphify.toolkit.walker import Walker, children, end_line, handler_table, line, visit_children

PYTHON = syntax.grammar("tree_sitter_python")


class FunctionWalker(Walker[None]):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, HANDLERS, None)
        self.outline = Outline(len(source))
        self.owner = FILE


def _function(walker: FunctionWalker, node: Node) -> None:
    label, outer = walker.text(node.child_by_field_name("name")), walker.owner
    walker.owner = walker.outline.unique_name(f"{outer}.{label}" if outer else label)
    definition = Definition(walker.owner, label, "function", line(node), end_line(node), outer)
    walker.outline.add(definition, node.byte_range)
    walker.visit_field(node, "body")
    walker.owner = outer


def _comment(walker: FunctionWalker, node: Node) -> None:
    walker.outline.marks.append((node.start_byte, node.end_byte, b""))


HANDLERS = handler_table(PYTHON, {"function_definition": _function, "comment": _comment}, visit_children)


def fingerprints(text: str) -> dict[str, str]:
    walker = FunctionWalker(text.encode())
    walker.visit(Parser(PYTHON).parse(walker.source).root_node)
    own = walker.outline.take_fingerprints(walker.source)
    return {FILE: own} | {name: each.fingerprint for name, each in walker.outline.definitions.items()}


def test_definitions_nest_and_repeated_names_are_numbered() -> None:
    found = fingerprints("def é():\n  def g(): pass\ndef é(): pass\nif x:\n  def é(): pass\n")
    assert list(found) == [FILE, "é", "é.g", "é#2", "é#3"]


def test_an_edit_changes_only_the_fingerprint_of_the_innermost_definition() -> None:
    before = fingerprints("x = 1\ndef f():\n  def g(): return 1\n  return g\n")
    after = fingerprints("x  =  1  # one\ndef f():\n  def g(): return 2\n  return g\n")
    assert [name for name in before if before[name] != after[name]] == ["f.g"]


def test_a_reserved_name_is_left_for_its_owner() -> None:
    outline = Outline(0)
    assert [outline.unique_name("f", is_reserved=True), outline.unique_name("f")] == ["f#2", "f"]


def test_children_leave_out_comments() -> None:
    root = Parser(PYTHON).parse(b"# first\nx\n# last\n").root_node
    assert [child.type for child in children(root)] == ["expression_statement"]
