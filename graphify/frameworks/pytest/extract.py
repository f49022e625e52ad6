"""Finds the fixtures that a file offers to pytest, and those that its tests and fixtures ask for."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import msgpack
from tree_sitter import Node

from graphify.frameworks.pytest import FRAMEWORK, records
from graphify.frameworks.pytest.records import Asker, Body, Fixture, Request
from graphify.languages.python.extraction import nodes
from graphify.languages.python.extraction.signatures import read_parameters
from graphify.model.facts import Definition, Facts
from graphify.model.frameworks import USES
from graphify.toolkit.passes import ParsedFile
from graphify.toolkit.walker import line

_DECORATORS = ("fixture", "yield_fixture")
_RENAMED = rb"fixture\s+as\s+(\w+)"
# A test with no parameter but `self`, as unittest's are, asks for nothing.
_TEST_WITH_PARAMETERS = re.compile(rb"def\s+test[^\s(]*+\s*+\((?!(?:self)?\))")
_SCOPES = ("function_definition", "class_definition", "lambda")


class _Called(NamedTuple):
    """A call or a decorator."""

    # The last part of its name: `fixture` in `@pytest.fixture()`.
    name: str
    arguments: list[Node]


class _Scope(NamedTuple):
    """The definition that the walk is in."""

    asker: Asker
    is_class: bool = False
    # The parameters that a class's `parametrize` fills in.
    filled: frozenset[str] = frozenset()

    def qualify(self, label: str) -> str:
        return f"{self.asker.name}.{label}" if self.asker.name else label


def extract(file: ParsedFile) -> Facts | None:
    source = file.source
    has_test = any(one.label.startswith("test") for one in file.definitions)
    offsets = [match.start() for match in _TEST_WITH_PARAMETERS.finditer(source)] if has_test else []
    words = [word for word in (b"fixture", b"pytest_plugins") if word in source]
    renamed = re.findall(_RENAMED, source) if words else []
    for word in (*words, *renamed):
        offsets += [match.start() for match in re.finditer(word, source)]
    tests = _named_as_tests(file.definitions) if has_test else {}
    if not offsets and not tests:
        return None
    walker = _Walker(sorted(offsets), (*_DECORATORS, *map(bytes.decode, renamed)))
    if offsets:
        walker.visit(file.root, _Scope(Asker("", ())))
    return walker.facts(tests)


def _named_as_tests(definitions: Sequence[Definition]) -> dict[str, int]:
    """Returns the lines of the functions that are named like tests, and lie in nothing but classes."""
    holders, found = {""}, {}
    for one in definitions:
        if one.kind == "class" and one.parent in holders:
            holders.add(one.name)
        elif one.label.startswith("test") and one.kind in ("function", "method") and one.parent in holders:
            found[one.name] = one.line
    return found


class _Walker:
    """Walks only the parts of a tree that hold one of some byte offsets."""

    def __init__(self, offsets: list[int], fixture_decorators: tuple[str, ...]) -> None:
        self._offsets = offsets
        self._fixture_decorators = fixture_decorators
        self._fixtures: dict[str, Fixture] = {}
        self._requests: list[Request] = []
        # The entries that are lists of names, by key.
        self._lists: dict[str, list[str]] = defaultdict(list)

    def facts(self, tests: dict[str, int]) -> Facts:
        entries: dict[str, object] = {records.OFFERS + name: one for name, one in self._fixtures.items()}
        for asker in [request.asker for request in self._requests]:
            entries[records.ASKS + asker.name], entries[records.HAS_ASKERS] = asker, True
        entries |= {key: names for key, names in self._lists.items() if names}
        declares = [USES + FRAMEWORK.name] if self._fixtures else []
        if any(key.startswith((records.AUTOMATIC, records.MODULE_MARKS)) for key in entries):
            declares.append(records.HAS_AUTOMATIC)
        functions = {one.function for one in self._fixtures.values()}
        body = Body(self._requests, {name: at for name, at in tests.items() if name not in functions})
        return Facts(
            interface={key: msgpack.encode(entry) for key, entry in entries.items()},
            body=msgpack.encode(body) if body.requests or body.tests else b"",
            declares=tuple(declares),
        )

    def visit(self, node: Node, scope: _Scope) -> None:
        for child in node.named_children:
            at = bisect_left(self._offsets, child.start_byte)
            if at == len(self._offsets):
                return
            if self._offsets[at] >= child.end_byte:
                continue
            if child.type.endswith("_definition"):
                self._definition(child, scope)
                continue
            if child.type == "call":
                self._call(child, scope.asker)
            elif child.type.endswith("assignment") and (value := child.child_by_field_id(nodes.RIGHT)):
                self._assignment(nodes.text(child.children[0]), value, scope)
            self.visit(child, scope)

    def _assignment(self, name: str, value: Node, scope: _Scope) -> None:
        if name == "pytest_plugins":
            self._lists[records.PLUGINS] += nodes.strings_in(value) or ()
        elif name == "pytestmark" and (scope.is_class or not scope.asker.name):
            marks = nodes.parts(value) if value.type in ("list", "tuple", "expression_list") else [value]
            key = records.AUTOMATIC + scope.asker.name if scope.is_class else records.MODULE_MARKS
            self._lists[key] += [fixture for fixture, _ in _used_fixtures(list(map(_called, marks)))]

    def _call(self, node: Node, asker: Asker) -> None:
        name, arguments = _called(node)
        if name == "getfixturevalue" and arguments and (fixture := nodes.string_value(arguments[0])):
            asker.asks_late = True
            self._requests.append(Request(asker, fixture, line(arguments[0])))

    def _definition(self, whole: Node, outer: _Scope) -> None:
        node = whole.child_by_field_name("definition") or whole
        named, body = node.child_by_field_id(nodes.NAME), node.child_by_field_id(nodes.BODY)
        if not (named and body and (label := nodes.text(named))):
            return
        written = [nodes.parts(child) for child in whole.named_children if child.type == "decorator"]
        decorators = [_called(parts[0]) for parts in written if parts]
        classes = (outer.asker.name, *outer.asker.classes) if outer.is_class else outer.asker.classes
        asker = Asker(outer.qualify(label), classes)
        if node.type == "class_definition":
            self._lists[records.AUTOMATIC + asker.name] += [name for name, _ in _used_fixtures(decorators)]
            self.visit(body, _Scope(asker, True, self._read_marks(asker, decorators)))
            return
        fixture = next((one for one in decorators if one.name in self._fixture_decorators), None)
        if fixture:
            renamed = nodes.keyword(fixture.arguments, "name")
            name = (nodes.string_value(renamed) if renamed else None) or label
            is_async = node.children[0].type == "async"
            action: records.Unwrapping = "iterate" if _yields(body) else "await" if is_async else None
            self._fixtures[outer.qualify(name)] = Fixture(asker.name, action)
            if (autouse := nodes.keyword(fixture.arguments, "autouse")) and autouse.type != "false":
                self._lists[records.AUTOMATIC + outer.asker.name].append(name)
        asker.is_test = not fixture and label.startswith("test")
        if fixture or (asker.is_test and (outer.is_class or not outer.asker.name)):
            has_self = outer.is_class and all(one.name != "staticmethod" for one in decorators)
            self._ask_for_parameters(
                asker, node, has_self, self._read_marks(asker, decorators) | outer.filled
            )
        self.visit(body, _Scope(asker))

    def _ask_for_parameters(self, asker: Asker, node: Node, has_self: bool, filled: frozenset[str]) -> None:
        for one in read_parameters(node.child_by_field_name("parameters"))[has_self:]:
            if one.default is None and one.kind in ("positional", "keyword_only") and one.name not in filled:
                asker.parameters += (one.name,)
                self._requests.append(Request(asker, one.name, line(one.node)))

    def _read_marks(self, asker: Asker, decorators: list[_Called]) -> frozenset[str]:
        """Notes the fixtures in `usefixtures`, and returns the parameters that `parametrize` fills in."""
        filled: set[str] = set()
        self._requests += [Request(asker, fixture, at) for fixture, at in _used_fixtures(decorators)]
        for name, arguments in decorators:
            if name == "parametrize" and arguments:
                listed = nodes.strings_in(nodes.keyword(arguments, "argnames") or arguments[0]) or ()
                names = {part.strip() for string in listed for part in string.split(",")}
                indirect = nodes.keyword(arguments, "indirect")
                if indirect is None or indirect.type != "true":
                    filled |= names - set((nodes.strings_in(indirect) if indirect else None) or ())
        return frozenset(filled)


def _used_fixtures(marks: list[_Called]) -> list[tuple[str, int]]:
    """Returns the names that `usefixtures` lists among some marks, with their lines."""
    arguments = [argument for mark in marks if mark.name == "usefixtures" for argument in mark.arguments]
    return [(name, line(argument)) for argument in arguments if (name := nodes.string_value(argument))]


def _called(node: Node) -> _Called:
    """Returns the last name and the arguments of a call, or of a decorator that is only a name."""
    named, arguments = (
        (node.children[0], nodes.parts(node.children[-1])) if node.type == "call" else (node, [])
    )
    return _Called(nodes.text(named.children[-1] if named.type == "attribute" else named), arguments)


def _yields(node: Node) -> bool:
    """Tells whether a function's own code has a `yield` at or below the node."""
    if b"yield" not in (node.text or b""):
        return False
    return node.type == "yield" or any(_yields(one) for one in node.named_children if one.type not in _SCOPES)
