"""Walks a script in the order in which it runs, and notes its functions, commands and variables."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable

from tree_sitter import Node

from graphify.languages.shell import programs
from graphify.languages.shell.parsing import PARSER, TEST
from graphify.languages.shell.records import Body, Command, Function, Script, ScriptUse, Value, Values
from graphify.languages.shell.words import Variables, either, plain
from graphify.model.facts import Definition
from graphify.model.settings import Limits
from graphify.model.text import line_starts
from graphify.toolkit import syntax
from graphify.toolkit.fingerprint import Span
from graphify.toolkit.outline import Outline
from graphify.toolkit.walker import node_text

_FUNCTION_NAME = re.compile(r"[^\s$/\\\"'`=(){}<>|&;*?#\[\]]+")
_HINT = re.compile(r"#\s*shellcheck\s(?:.*\s)?source=[\"']?([^\s\"']+)")
_FILE_TESTS = ("-e", "-f", "-r", "-s", "-x")
# The loop that follows symbolic links to the script. We read the script where it lies.
_FOLLOWS_LINKS = re.compile(r"\s-[Lh]\s")
_LONGEST_NAME = 200


class Walker:
    """Walks one file. The bodies of functions come last, when the file's variables are known."""

    def __init__(self, source: bytes, limits: Limits) -> None:
        self.outline = Outline(len(source))
        self.body = Body([], [])
        self.functions: dict[str, Function] = {}
        self.sources: list[Script] = []
        # The variables that other scripts can see.
        self.shared: dict[str, Values] = {}
        # The names of functions and commands, which the graph accounts for.
        self.names: list[Span] = []
        self._source, self._limits = source, limits
        self._line_starts = line_starts(source)
        self._variables = Variables()
        self._waiting: list[tuple[str, Node]] = []
        self._tested: set[Value] = set()
        self._locals: set[str] = set()
        self._function = ""
        self._branches = 0
        self._hint: Values = ()
        # Where the text starts that is being walked, if it is a quoted command.
        self._offset = 0

    def run(self, root: Node) -> None:
        with self._variables.apart() as at_top:
            self._children(root)
            self.shared = dict(at_top)
            for function, body in self._waiting:
                self._function, self._locals = function, set()
                for name, values in self._branch([body]).items():
                    if name not in self._locals:
                        self.shared[name] = either(self.shared.get(name, ()), values)
        for use in self.body.scripts:
            use.is_tested |= not self._tested.isdisjoint(use.script.paths)

    def _visit(self, node: Node) -> None:
        _HANDLERS.get(node.type, Walker._children)(self, node)

    def _children(self, node: Node) -> None:
        for child in node.named_children:
            self._visit(child)

    def _line(self, offset: int) -> int:
        return bisect_right(self._line_starts, self._offset + offset)

    def _branch(self, nodes: Iterable[Node]) -> dict[str, Values]:
        """Walks code that may not run, and returns what it sets."""
        self._branches += 1
        with self._variables.apart() as assigned:
            for node in nodes:
                self._visit(node)
        self._branches -= 1
        return assigned

    def _subshell(self, node: Node) -> None:
        with self._variables.apart():
            self._children(node)

    def _list(self, node: Node) -> None:
        """Walks `a && b || c`, of which only the first command is sure to run."""
        rest: list[Node] = []
        while node.type == "list" and node.named_child_count:
            node, *later = node.named_children
            rest += reversed(later)
        self._visit(node)
        assigned = self._branch(reversed(rest))
        self._variables.merge([assigned])
        # What follows `mkdir out && cd out` counts on the new folder.
        if "PWD" in assigned and node_text(node.child_by_field_name("name")) == "mkdir":
            self._variables.set("PWD", assigned["PWD"])

    def _choice(self, node: Node) -> None:
        """Walks `if` or `case`."""
        is_clause = ("elif_clause", "else_clause", "case_item")
        branches = [[child for child in node.named_children if child.type not in is_clause]]
        branches += [[child] for child in node.named_children if child.type in is_clause]
        self._variables.merge([self._branch(branch) for branch in branches])

    def _loop(self, node: Node) -> None:
        if variable := node.child_by_field_name("variable"):
            items = map(self._variables.values, node.children_by_field_name("value"))
            self._variables.set(node_text(variable), either(*items))
        assigned = self._branch(node.named_children)
        if not _FOLLOWS_LINKS.search(node_text(node.child_by_field_name("condition"))):
            self._variables.merge([assigned])

    def _comment(self, node: Node) -> None:
        if (hint := _HINT.match(node_text(node))) and not hint[1].startswith("/"):
            is_beside = hint[1].startswith("SCRIPTDIR/")
            self._hint = (
                Value("/.." + hint[1][9:], "file") if is_beside else Value("/" + hint[1], "working"),
            )

    def _test(self, node: Node) -> None:
        if node_text(node) in _FILE_TESTS and (operand := node.next_named_sibling):
            self._tested.update(self._paths(operand))

    def _paths(self, word: Node) -> Values:
        return self._variables.as_paths(self._variables.values(word))

    def _assignment(self, node: Node) -> None:
        self._children(node)
        value = node.child_by_field_name("value")
        is_whole = value is not None and node.children[1].type == "="
        values = self._variables.values(value) if value and is_whole else ()
        self._variables.set(node_text(node.child_by_field_name("name")), values)

    def _expansion(self, node: Node) -> None:
        """Walks `${...}`, which sets its variable in `${name:=default}`."""
        self._children(node)
        if node.child_count > 3 and node_text(node.children[2]) in (":=", "="):
            self._variables.set(node_text(node.children[1]), self._variables.values(node))

    def _declaration(self, node: Node) -> None:
        self._children(node)
        if node_text(node.children[0]) in ("local", "declare", "typeset"):
            for child in node.named_children:
                self._locals.add(node_text(child.child_by_field_name("name") or child))
                if child.type == "variable_name":
                    self._variables.set(node_text(child), ())

    def _definition(self, node: Node) -> None:
        named, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        name = node_text(named)
        if not (named and body and _FUNCTION_NAME.fullmatch(name)) or self._offset:
            return
        first, last = self._line(node.start_byte), self._line(node.end_byte - 1)
        definition = Definition(name, name, "function", first, last, signature=f"{name}()")
        definition.doc = self._comment_above(first)
        # A function is global wherever it is written, so only its fingerprint knows of the one around it.
        self.outline.add_span(name, node.byte_range, self._function if self._function != name else "")
        self.outline.definitions.setdefault(name, definition)
        self.functions[name] = Function(len(self.sources), bool(self._branches))
        self.names.append(named.byte_range)
        self._waiting.append((name, body))

    def _comment_above(self, line: int) -> str:
        """Returns the first line with words of the comment that ends right above a line."""
        found = b""
        for above in range(line - 1, 0, -1):
            written = self._source[self._line_starts[above - 1] : self._line_starts[above]].strip()
            if not written.startswith(b"#") or written.startswith(b"#!"):
                break
            if re.search(rb"\w", written) and b"shellcheck" not in written:
                found = written
        return found.lstrip(b"# \t").decode(errors="replace")[:_LONGEST_NAME]

    def _command(self, node: Node) -> None:
        words = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        with self._variables.apart():
            for child in node.named_children:
                if child.type == "variable_assignment":
                    self._visit(child)
        is_builtin = False
        while len(words) > 1 and node_text(words[0]) in ("time", "builtin", "-p"):
            is_builtin |= node_text(words.pop(0)) == "builtin"
        name = node_text(words[0]).lstrip("\\") if words else ""
        operands = [
            word for word in words[1:] if node_text(word) == "-" or not node_text(word).startswith("-")
        ]
        quoted = operands[0] if operands and name in ("trap", "eval") else None
        for child in node.named_children:
            if child.type != "variable_assignment" and child != quoted:
                self._visit(child)
        if quoted:
            self._quoted_command(quoted)
        elif name in ("source", ".") and operands:
            self._script(operands[0], is_sourced=True)
        elif name in ("cd", "pushd"):
            self._variables.change_folder(self._variables.values(operands[0]) if operands else ())
        elif name == "popd":
            self._variables.change_folder((Value("-"),))
        elif name in ("read", "mapfile", "getopts"):
            for operand in operands:
                self._variables.set(node_text(operand), ())
        elif name in ("test", TEST):
            self._tested.update(*map(self._paths, operands))
        elif words:
            self._run(words)
        if words and name != TEST and not is_builtin:
            self._call(words[0])

    def _call(self, word: Node) -> None:
        name, start = plain(self._variables.values(word)), self._offset + word.start_byte
        if _FUNCTION_NAME.fullmatch(name) and len(name) < _LONGEST_NAME:
            line = self._line(word.start_byte)
            self.body.commands.append(
                Command(self._function, name, line, start - self._line_starts[line - 1])
            )
            self.names.append((start, self._offset + word.end_byte))

    def _run(self, words: list[Node]) -> None:
        """Notes the script that a command runs, if it may be one of the project's."""
        first = plain(self._variables.values(words[0]))
        at = programs.script_among([first or node_text(words[0]), *map(node_text, words[1:])])
        if at != 0 and "/" in (first or node_text(words[0])):
            # What looks like an interpreter may be a script of that name.
            self._script(words[0], is_sourced=False, is_interpreted=False)
        if at is not None:
            self._script(words[at], is_sourced=False, is_interpreted=bool(at))

    def _script(self, word: Node, is_sourced: bool, is_interpreted: bool = True) -> None:
        values = self._variables.values(word)
        # A command with no slash is looked for in `PATH`.
        values = tuple([one for one in values if is_interpreted or one.start or "/" in one.text])
        script = Script(self._variables.as_paths(values), self._hint * is_sourced, bool(self._branches))
        if is_sourced:
            self._hint = ()
            self.body.has_unknown_source |= not (script.paths or script.hint)
        if script.paths or script.hint:
            written = node_text(word).replace('"', "")[:_LONGEST_NAME]
            line = self._line(word.start_byte)
            self.body.scripts.append(ScriptUse(self._function, line, written, script, is_sourced))
            self.sources += [script] * is_sourced

    def _quoted_command(self, word: Node) -> None:
        """Walks the command that `trap` or `eval` is given."""
        if word.type == "word":
            self._run([word])
            self._call(word)
        elif word.type in ("string", "raw_string") and not self._offset:
            self._offset = word.start_byte + 1
            inner = syntax.parse(PARSER, self._source[self._offset : word.end_byte - 1], self._limits)
            self._branch([inner.root_node])
            self._offset = 0
        else:
            self._visit(word)


_HANDLERS: dict[str, Callable[[Walker, Node], None]] = {
    "command": Walker._command,
    "comment": Walker._comment,
    "declaration_command": Walker._declaration,
    "expansion": Walker._expansion,
    "function_definition": Walker._definition,
    "list": Walker._list,
    "test_operator": Walker._test,
    "variable_assignment": Walker._assignment,
    **dict.fromkeys(("if_statement", "case_statement"), Walker._choice),
    **dict.fromkeys(("for_statement", "while_statement"), Walker._loop),
    **dict.fromkeys(("subshell", "command_substitution", "process_substitution"), Walker._subshell),
}
