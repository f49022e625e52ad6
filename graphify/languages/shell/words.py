"""Works out the text and the paths that a script's words stand for, as far as the script itself tells."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tree_sitter import Node

from graphify.languages.shell.records import Value, Values
from graphify.toolkit.walker import node_text

_MOST_VALUES = 32
_LONGEST_TEXT = 1000
_SAME_PATH = ("readlink", "greadlink", "realpath", "grealpath", "echo", "cygpath")
_OWN_PATHS: dict[str, Values] = {"0": (Value("", "program"),), "BASH_SOURCE": (Value("", "file"),)}
# What `${path%...}` takes off: whole steps of a path.
_LAST_STEPS = re.compile(r"(?:/(?:\*|[\w.-]+))+")


def plain(values: Values) -> str:
    """Returns the text of a word that can mean only one thing, and is no path from a known place."""
    return values[0].text if len(values) == 1 and not values[0].start else ""


def either(*alternatives: Iterable[Value]) -> Values:
    found = tuple(dict.fromkeys([value for values in alternatives for value in values]))
    return found if len(found) <= _MOST_VALUES else ()


def _followed_by(values: Values, ending: str) -> Values:
    return tuple([value._replace(text=value.text + ending) for value in values])


class Variables:
    """The variables at one point of a script. `PWD` is the working folder."""

    def __init__(self) -> None:
        self._scopes: list[dict[str, Values]] = [{"PWD": (Value("", "working"),), **_OWN_PATHS}]

    def get(self, name: str) -> Values:
        for scope in reversed(self._scopes):
            if name in scope:
                return scope[name]
        return (Value("", "variable", name),) if name.isidentifier() else ()

    def set(self, name: str, values: Values) -> None:
        self._scopes[-1][name] = values

    @contextmanager
    def apart(self) -> Iterator[dict[str, Values]]:
        """Keeps what is set inside the `with` from what follows, as a subshell does, and yields it."""
        self._scopes.append({})
        yield self._scopes[-1]
        self._scopes.pop()

    def merge(self, branches: list[dict[str, Values]]) -> None:
        """Takes over what some branches have set, any or none of which may have run."""
        for name in dict.fromkeys([name for branch in branches for name in branch]):
            before = [value for value in self.get(name) if value.variable != name]
            self.set(name, either(before, *(branch.get(name, ()) for branch in branches)))

    def change_folder(self, values: Values) -> None:
        folder = self.get("OLDPWD") if plain(values) == "-" else self.as_paths(values)
        self.set("OLDPWD", self.get("PWD"))
        self.set("PWD", folder)

    def as_paths(self, values: Values) -> Values:
        """Returns the values as paths from a known place. An absolute one lies outside the project."""
        return either(
            *(
                [value] if value.start else _followed_by(self.get("PWD"), "/" + value.text)
                for value in values
                if value.start or value.text[:1] not in ("", "/", "~")
            )
        )

    def values(self, node: Node) -> Values:
        """Returns what a word may stand for."""
        kind = node.type
        if kind in ("word", "number", "string_content"):
            return (Value(re.sub(r"\\(.)", r"\1", node_text(node))),)
        if kind == "raw_string":
            return (Value(node_text(node)[1:-1]),)
        if kind in ("string", "concatenation", "command_name"):
            return self._joined(node.named_children)
        if kind == "simple_expansion":
            return self.get(node_text(node).strip()[1:])
        if kind == "expansion":
            return self._expansion(node)
        if kind == "command_substitution":
            with self.apart():
                return self._output(node)
        return ()

    def _joined(self, parts: list[Node]) -> Values:
        found: Values = (Value(""),)
        for part in parts:
            endings = self.values(part)
            found = either(
                [
                    first._replace(text=first.text + ending.text) if first.text or first.start else ending
                    for first in found
                    for ending in endings
                    if not (ending.start and (first.text or first.start))
                    if len(first.text) + len(ending.text) < _LONGEST_TEXT
                ]
            )
        return found

    def _expansion(self, node: Node) -> Values:
        """Reads `${name}`, `${name:-default}` and `${name%/*}`."""
        subject, *rest = node.children[1:-1] or [node]
        name = re.sub(r"(?<=^BASH_SOURCE)\[0\]$", "", node_text(subject))
        own = self.get(name) if subject.is_named else ()
        if not rest:
            return own
        operator = node_text(rest[0])
        if operator in (":-", "-", ":=", "="):
            is_set_here = own and all(value.variable != name for value in own)
            return own if is_set_here else either(self._joined(rest[1:]) if rest[1:] else (), own)
        if operator in (":?", "?"):
            return own
        pattern = "".join(map(node_text, rest[1:]))
        if operator == "%" and pattern == "/":
            return own
        if operator == "%" and _LAST_STEPS.fullmatch(pattern):
            return _followed_by(own, "/.." * pattern.count("/"))
        return ()

    def _output(self, node: Node) -> Values:
        """Returns what a command prints, if that is a path: `dirname "$0"`, or `cd "$here" && pwd`."""
        if node.type == "command":
            return self._output_of_command(node)
        parts = [child for child in node.named_children if child.type != "comment"]
        if node.type == "redirected_statement":
            return self._output(parts[0])
        if node.type not in ("command_substitution", "list", "subshell"):
            return ()
        # What follows `||` is for when the first way fails.
        if any(child.type == "||" for child in node.children):
            parts = parts[:1]
        outputs = [self._output(part) for part in parts]
        return next(filter(None, reversed(outputs)), ())

    def _output_of_command(self, node: Node) -> Values:
        words = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        operands = [word for word in words if not node_text(word).startswith("-")]
        while operands and node_text(operands[0]) in ("builtin", "command"):
            del operands[0]
        name = node_text(operands[0]).rpartition("/")[2].lstrip("\\") if operands else ""
        if name == "git":
            return (Value("", "top"),) if "--show-toplevel" in map(node_text, words) else ()
        if name == "pwd":
            return self.get("PWD")
        if name not in ("cd", "pushd", "dirname", *_SAME_PATH):
            return ()
        operand = self.values(operands[1]) if len(operands) == 2 else ()
        if name in ("cd", "pushd"):
            self.change_folder(operand)
            return ()
        if name == "dirname":
            return _followed_by(operand, "/..")
        return operand if name == "echo" else self.as_paths(operand)
