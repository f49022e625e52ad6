"""Works out the value that a settings file exports, as far as that can be done without running it.

Objects, arrays, strings and booleans become those of Python. A path that is made from `__dirname` starts
with a slash, which stands for the root of the repository.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import Final

from tree_sitter import Node

from graphify.languages.javascript.extraction.grammar import parse
from graphify.model import paths
from graphify.model.errors import Skip
from graphify.model.runners import Codebase
from graphify.model.settings import Limits
from graphify.toolkit.walker import children

# Any value that cannot be worked out. As a key, it says that an object may have keys besides those seen.
UNKNOWN: Final = object()

_ENDINGS = (
    "",
    ".js",
    ".ts",
    ".mjs",
    ".cjs",
    ".mts",
    ".cts",
    ".jsx",
    ".tsx",
    ".json",
    "/index.js",
    "/index.ts",
)
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "await_expression")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
_PASSING_ON = ("defineConfig", "defineProject", "defineWorkspace", "freeze", "fileURLToPath")
# Vitest's own exclusions, which projects add to, hide no file of theirs.
_DEFAULT_EXCLUSIONS = ("configDefaults.exclude", "defaultExclude")
_CONTROL_ESCAPES = {"n": "\n", "t": "\t", "b": "\b"}
_MAX_DEPTH = 60
_MAX_STEPS = 100_000
_MAX_ITEMS = 10_000


def field(value: object, key: object) -> object:
    """Returns a member of an object: None if it surely has none, and `UNKNOWN` if it may have."""
    if isinstance(value, dict):
        return value.get(key, value.get(UNKNOWN))
    return None if value is None else UNKNOWN


def items(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def strings(value: object) -> list[str]:
    return [each for each in items(value) if isinstance(each, str)]


def is_known(value: object) -> bool:
    """Tells whether a setting is absent, or is all strings."""
    return all(isinstance(each, str) for each in items(value))


def locate(folder: str, written: str) -> str:
    """Returns the path from the root that a setting names, seen from a folder."""
    return paths.join("" if written.startswith("/") else folder, written or ".")


def module_candidates(path: str) -> list[str]:
    """Returns the files that Node may load for a path, which may lack its suffix."""
    return [stem + ending for stem in (path, re.sub(r"\.[cm]?js$", "", path)) for ending in _ENDINGS]


def module_at(codebase: Codebase, path: str) -> str | None:
    return next((each for each in module_candidates(path) if each in codebase.files), None)


def merged(first: object, second: object) -> object:
    """Merges as Vite's `mergeConfig` does: objects key by key, and arrays end to end."""
    if first is None or second is None:
        return second if first is None else first
    if isinstance(first, dict) or isinstance(second, dict):
        keys = [key for each in (first, second) for key in (each if isinstance(each, dict) else [UNKNOWN])]
        return {key: merged(field(first, key), field(second, key)) for key in keys}
    if isinstance(first, list) or isinstance(second, list):
        return [*items(first), *items(second)][:_MAX_ITEMS]
    return second


class SettingsReader:
    """Reads one settings file, and the files that it imports."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        # The value of each file that was read.
        self.read_files: dict[str, object] = {}
        self.depth = self.steps = 0

    def read(self, path: str) -> object:
        if path not in self.read_files:
            self.read_files[path] = UNKNOWN
            self.read_files[path] = self._parse(path)
        return self.read_files[path]

    def _parse(self, path: str) -> object:
        source = self.codebase.text(path)
        if path.endswith((".yml", ".yaml")):
            return _flat_yaml(source)
        # JSON is read as a script, which lets it have comments.
        start = "export default " if path.endswith((".json", ".jsonc")) else ""
        try:
            tree, _ = parse((start + source).encode(), "typescript", Limits())
        except Skip:
            return UNKNOWN
        return UNKNOWN if tree.root_node.has_error else _Module(self, path, tree.root_node).exported()


class _Module:
    """One script. A name has a value only if the file binds it once, and never changes what it holds."""

    def __init__(self, reader: SettingsReader, path: str, root: Node) -> None:
        self._reader = reader
        self._folder = paths.parent(path)
        self._bindings: dict[str, list[Node | None]] = {}
        for node in _descendants(root):
            self._note(node)

    def exported(self) -> object:
        return self._name("module.exports")

    def _note(self, node: Node) -> None:
        part = node.child_by_field_name
        if node.type == "variable_declarator":
            self._bind(_text(part("name")), part("value"))
        elif node.type == "function_declaration":
            self._bind(_text(part("name")), node)
        elif node.type == "import_statement" and (default := re.match(r"import\s+(\w+)\s+from", _text(node))):
            self._bind(default[1], node)
        elif node.type == "export_statement" and any(child.type == "default" for child in node.children):
            self._bind("module.exports", part("value") or part("declaration"))
        elif node.type in ("assignment_expression", "augmented_assignment_expression"):
            target = _text(part("left"))
            self._bind(_holder(target), part("right") if _holder(target) == target else None)
        elif node.type == "call_expression" and re.search(
            r"\.(push|unshift|splice)$", _text(part("function"))
        ):
            self._bind(_holder(_text(part("function"))), None)

    def _bind(self, name: str, value: Node | None) -> None:
        self._bindings.setdefault(name, []).append(value)

    def _name(self, name: str) -> object:
        bound = self._bindings.get(name, [])
        return self._value(bound[0]) if len(bound) == 1 else UNKNOWN

    def _value(self, node: Node | None) -> object:
        reader = self._reader
        reader.steps += 1
        if node is None or reader.depth > _MAX_DEPTH or reader.steps > _MAX_STEPS:
            return UNKNOWN
        reader.depth += 1
        value = self._evaluate(node)
        reader.depth -= 1
        return UNKNOWN if isinstance(value, str | list) and len(value) > _MAX_ITEMS else value

    def _evaluate(self, node: Node) -> object:
        kind, text, part = node.type, _text(node), node.child_by_field_name
        if text in ("__dirname", "import.meta.dirname"):
            return f"/{self._folder}"
        if text in _DEFAULT_EXCLUSIONS:
            return []
        match kind:
            case "true" | "false":
                return kind == "true"
            case "string" | "template_string":
                return _joined([self._piece(each) for each in children(node)])
            case "regex":
                return _text(part("pattern"))
            case "binary_expression" if _text(part("operator")) == "+":
                return _joined([self._value(part("left")), self._value(part("right"))])
            case "identifier" | "shorthand_property_identifier":
                return self._name(text)
            case "member_expression":
                return field(self._value(part("object")), _text(part("property")))
            case "array":
                return [item for each in children(node) for item in self._elements(each)]
            case "object":
                return self._object(node)
            case "call_expression" | "new_expression":
                return self._call(_text(part("function") or part("constructor")), children(part("arguments")))
            case "import_statement":
                return self._imported(self._value(part("source")))
        if kind in _FUNCTIONS:
            return self._returned(part("body"))
        return self._value(children(node)[0]) if kind in _WRAPPERS else UNKNOWN

    def _piece(self, node: Node) -> object:
        if node.type == "template_substitution":
            return self._value(children(node)[0])
        if node.type != "escape_sequence":
            return _text(node)
        escaped = _text(node)[1:]
        if code := re.fullmatch(r"[ux]([0-9a-fA-F]{2,4})", escaped):
            return chr(int(code[1], 16))
        return _CONTROL_ESCAPES.get(escaped, escaped)

    def _elements(self, node: Node) -> list[object]:
        return items(self._value(children(node)[0])) if node.type == "spread_element" else [self._value(node)]

    def _object(self, node: Node) -> object:
        found: dict[object, object] = {}
        for each in children(node):
            key = each.child_by_field_name("key")
            if each.type == "spread_element":
                more = self._value(children(each)[0])
            elif key is not None:
                name = _text(key) if key.type in ("property_identifier", "number") else self._value(key)
                more = (
                    {name: self._value(each.child_by_field_name("value"))} if isinstance(name, str) else None
                )
            else:
                more = {_text(each.child_by_field_name("name") or each): self._value(each)}
            more = more if isinstance(more, dict) else {UNKNOWN: UNKNOWN}
            if UNKNOWN in more:
                # What came before may have been replaced.
                found = {key: merged(value, UNKNOWN) for key, value in found.items()}
            found |= more
        return found

    def _returned(self, body: Node | None) -> object:
        if body is None or body.type != "statement_block":
            return self._value(body)
        returns = [each for each in _descendants(body, _FUNCTIONS) if each.type == "return_statement"]
        return self._value(next(iter(children(returns[0])), None)) if len(returns) == 1 else UNKNOWN

    def _call(self, callee: str, arguments: list[Node]) -> object:
        values = [self._value(each) for each in arguments] or [UNKNOWN]
        name, first = callee.rpartition(".")[2], values[0]
        if name in _PASSING_ON:
            return first
        if name == "mergeConfig" and len(values) > 1:
            return merged(first, values[1])
        if callee == "require":
            return self._imported(first)
        if callee in ("require.resolve", "URL") and isinstance(first, str):
            return f"/{locate(self._folder, first)}" if callee == "URL" or first.startswith(".") else first
        if re.fullmatch(r"(path\.)?(join|resolve)", callee) and len(strings(values)) == len(values):
            return posixpath.normpath(re.sub("/+", "/", "/".join(strings(values))))
        # A wrapper such as `createJestConfig` keeps what it is given, and may add to it.
        return merged(first, UNKNOWN) if isinstance(first, dict) else UNKNOWN

    def _imported(self, specifier: object) -> object:
        if not (isinstance(specifier, str) and specifier.startswith(".")):
            return UNKNOWN
        path = module_at(self._reader.codebase, locate(self._folder, specifier))
        return self._reader.read(path) if path else UNKNOWN


def _flat_yaml(source: str) -> object:
    """Reads YAML that holds only scalars and lists of them, as Mocha's does. Any other is unknown."""
    found: dict[str, list[object]] = {}
    values: list[object] = []
    scalar = r"""'[^']*'|"[^"\\]*"|[^\s'"&*!|>{}\[\],#][^,#\[\]]*"""
    for line in re.sub(r"(?m)(^|\s)#.*|^---$", "", source).splitlines():
        entry = re.fullmatch(r"""['"]?([\w-]+)['"]?:\s*(.*)|\s*-\s+(.*)|""", line.rstrip())
        if entry is None:
            return UNKNOWN
        values = found.setdefault(entry[1], []) if entry[1] else values
        written = entry[2] or entry[3] or ""
        if re.fullmatch(rf"\[\s*(({scalar})\s*(,\s*|(?=\])))*\]", written):
            values += [each.strip().strip("'\"") for each in re.findall(scalar, written)]
        elif written:
            values.append(UNKNOWN if written[0] in "&*!|>{[" else written.strip("'\""))
    return {key: each == ["true"] if each in (["true"], ["false"]) else each for key, each in found.items()}


def _descendants(root: Node, skipped: tuple[str, ...] = ()) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += [child for child in node.named_children if child.type not in skipped]


def _holder(target: str) -> str:
    """Returns the variable that an assignment to `a.b.c` changes."""
    return "module.exports" if target.startswith("module.exports") else re.split(r"[.\[]", target)[0]


def _joined(pieces: list[object]) -> object:
    return "".join(strings(pieces)) if all(isinstance(each, str) for each in pieces) else UNKNOWN


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""
