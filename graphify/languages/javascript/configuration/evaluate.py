"""Works out the values that a settings script exports, as far as that can be done without running it."""

import re
from collections.abc import Mapping

from msgspec.msgpack import Decoder

from graphify.languages.javascript.configuration.records import (
    DEFAULT,
    NAMED,
    SETTINGS_KEY,
    Bindings,
    Expression,
)
from graphify.languages.javascript.configuration.values import (
    MAX_ITEMS,
    UNKNOWN,
    FromRoot,
    Regex,
    field,
    items,
    locate,
    merged,
    module_candidates,
    strings,
)
from graphify.languages.javascript.formats import SETTINGS_IN_JSON
from graphify.model import paths
from graphify.model.lookup import Lookup

_BINDINGS = Decoder(Bindings)
_JSON_WITH_BINDINGS = ("package.json", *SETTINGS_IN_JSON)
_PASSING_ON = (
    *("defineConfig", "defineNuxtConfig", "defineProject", "defineWorkspace", "freeze"),
    *("fileURLToPath", "normalizePath", "realpathSync"),
)
# Vitest's own exclusions, which projects add to, hide no file of theirs.
_DEFAULT_EXCLUSIONS = ("configDefaults.exclude", "defaultExclude")
_MAX_DEPTH = 60
_MAX_STEPS = 100_000

# The values of the parameters of the function that is being called.
_Arguments = Mapping[str, object]


def settings_in(lookup: Lookup, path: str) -> object:
    """Returns what a settings file exports, for a linker. Take it apart with `configuration.values`."""
    return lookup.memo(_settings_in, path, fallback=UNKNOWN)


def _settings_in(lookup: Lookup, path: str) -> object:
    return InterfaceReader(lookup).read(path)


class Reader:
    """Evaluates one settings file, and the files that it imports. A subclass says where files come from.

    A strict reader gives a name a value only if the file binds it once, and never changes what it holds.
    A lenient one keeps what is written, even where other code may add to it or replace it.
    """

    def __init__(self, is_lenient: bool) -> None:
        self.is_lenient = is_lenient
        self.read_files: dict[str, Bindings | None] = {}
        self.depth = self.steps = 0
        # The value of each name that was asked for, by its file.
        self.values: dict[tuple[str, str], object] = {}

    def is_file(self, path: str) -> bool:
        raise NotImplementedError

    def bindings(self, path: str) -> Bindings | None:
        raise NotImplementedError

    def read(self, path: str) -> object:
        return self.script(path).export("")

    def script(self, path: str) -> "Script":
        if path not in self.read_files:
            self.read_files[path] = self.bindings(path)
        return Script(self, path, self.read_files[path] or {})


class InterfaceReader(Reader):
    """A lenient reader of what extraction has kept of each file."""

    def __init__(self, lookup: Lookup) -> None:
        super().__init__(is_lenient=True)
        self._lookup = lookup

    def is_file(self, path: str) -> bool:
        return self._lookup.is_file(path)

    def bindings(self, path: str) -> Bindings | None:
        # Other JSON has no bindings, and to ask would stop the link until that file has been read.
        if path.endswith((".json", ".jsonc")) and paths.name(path) not in _JSON_WITH_BINDINGS:
            return None
        return self._lookup.entry(path, SETTINGS_KEY, _BINDINGS)


class Script:
    """Evaluates the expressions of one file."""

    def __init__(self, reader: Reader, path: str, bindings: Bindings) -> None:
        self._reader = reader
        self._path = path
        self._folder = paths.parent(path)
        self._bindings = bindings

    def export(self, name: str) -> object:
        """Returns an export, or for an empty name what the whole module stands for."""
        if name not in ("", "default"):
            is_named = NAMED + name in self._bindings
            return self._name(NAMED + name) if is_named else field(self._name(DEFAULT), name) or UNKNOWN
        named = [key for key in self._bindings if key.startswith(NAMED)]
        if DEFAULT in self._bindings or not named:
            return self._name(DEFAULT)
        return {UNKNOWN: UNKNOWN} | {key.removeprefix(NAMED): self._name(key) for key in named}

    def all_bound_to(self, name: str) -> list[object]:
        return [self._value(each, {}) for each in self._bindings.get(name, [])]

    def _bound(self, name: str) -> Expression | None:
        bound = self._bindings.get(name, [])
        if self._reader.is_lenient:
            bound = [each for each in bound if each.kind not in ("change", "unknown")]
        return bound[0] if len(bound) == 1 else None

    def _name(self, name: str) -> object:
        if name in ("__dirname", "import.meta.dirname"):
            return FromRoot(f"/{self._folder}")
        if name in ("__filename", "import.meta.filename", "import.meta.url"):
            return FromRoot(f"/{self._path}")
        if name in _DEFAULT_EXCLUSIONS:
            return []
        values, key = self._reader.values, (self._path, name)
        if key not in values:
            values[key] = UNKNOWN
            values[key] = self._value(self._bound(name), {})
        return values[key]

    def _value(self, expression: Expression | None, given: _Arguments) -> object:
        reader = self._reader
        reader.steps += 1
        if expression is None or reader.depth > _MAX_DEPTH or reader.steps > _MAX_STEPS:
            return UNKNOWN
        reader.depth += 1
        value = self._evaluate(expression, given)
        reader.depth -= 1
        return UNKNOWN if isinstance(value, str | list) and len(value) > MAX_ITEMS else value

    def _evaluate(self, expression: Expression, given: _Arguments) -> object:
        text, parts = expression.text, expression.parts
        match expression.kind:
            case "boolean":
                return text == "true"
            case "text":
                return text
            case "regex":
                return Regex(text)
            case "name":
                return given[text] if text in given else self._name(text)
            case "object":
                return self._object(parts, given)
            case "function":
                return self._returned(expression, [])
        values = [self._value(each, given) for each in parts]
        match expression.kind:
            case "join":
                return _joined(values)
            case "member":
                is_url = isinstance(values[0], FromRoot) and text in ("pathname", "href")
                return values[0] if is_url else field(values[0], text)
            case "spread":
                return values[0]
            case "array":
                spread = zip(parts, values, strict=True)
                return [
                    one for part, each in spread for one in (items(each) if part.kind == "spread" else [each])
                ]
            case "either" if self._reader.is_lenient:
                return self._all_of(values[::-1])
            case "call":
                return self._call(text, values)
            case "import":
                return self._imported(values[0], text)
        return UNKNOWN

    def _all_of(self, values: list[object]) -> object:
        """Merges the values that are known. Of two texts, the later stays."""
        found = None
        for each in values:
            found = found if each is UNKNOWN else self._merged(found, each)
        return UNKNOWN if found is None else found

    def _merged(self, first: object, second: object) -> object:
        """Merges as `values.merged` does, except that what is written wins over what is unknown."""
        self._reader.steps += 1
        if self._reader.steps > _MAX_STEPS:
            return UNKNOWN
        if isinstance(first, dict) and isinstance(second, dict):
            return first | {key: self._merged(first.get(key), value) for key, value in second.items()}
        if isinstance(first, dict | list) and isinstance(second, dict | list):
            # A table of aliases may be an object on one side and a list on the other.
            return [*items(first), *items(second)][:MAX_ITEMS]
        return first if second is UNKNOWN and first is not None else merged(first, second)

    def _object(self, members: tuple[Expression, ...], given: _Arguments) -> object:
        found: dict[object, object] = {}
        for each in members:
            if each.kind == "pair":
                name, value = (self._value(part, given) for part in each.parts)
                more: object = {name: value} if isinstance(name, str) else None
            else:
                more = self._value(each, given)
            more = more if isinstance(more, dict) else {UNKNOWN: UNKNOWN}
            if UNKNOWN in more and not self._reader.is_lenient:
                # What came before may have been replaced.
                found = {key: merged(value, UNKNOWN) for key, value in found.items()}
            found |= more
        return found

    def _returned(self, function: Expression, values: list[object]) -> object:
        names = function.text.split()
        given = dict.fromkeys(names, UNKNOWN) | dict(zip(names, values, strict=False))
        return self._value(function.parts[0], given)

    def _call(self, callee: str, values: list[object]) -> object:
        name, first = callee.rpartition(".")[2], values[0] if values else UNKNOWN
        own = self._bound(callee)
        if own is not None and own.kind == "function":
            return self._returned(own, values)
        if name in _PASSING_ON:
            return first
        if self._reader.is_lenient and name in ("mergeConfig", "merge", "assign"):
            return self._all_of(values)
        if name == "mergeConfig" and len(values) > 1:
            return merged(first, values[1])
        if callee == "require":
            return self._imported(first, "")
        if callee == "process.cwd":
            return "."
        if isinstance(first, str) and (path := self._path_from(callee, first, values)) is not None:
            return path
        if not isinstance(first, dict):
            return UNKNOWN
        # A wrapper such as `createJestConfig` keeps what it is given, and may add to it.
        return first if self._reader.is_lenient else merged(first, UNKNOWN)

    def _path_from(self, callee: str, first: str, values: list[object]) -> str | None:
        """Returns what a call of one of Node's functions for paths gives."""
        if callee == "URL" or (callee == "require.resolve" and first.startswith(".")):
            is_folder = callee == "URL" and first.endswith("/")
            return FromRoot(f"/{locate(self._folder, first)}".rstrip("/") + "/" * is_folder or "/")
        if callee == "require.resolve":
            return first
        function = re.fullmatch(r"(?:\w*[pP]ath\.(?:posix\.)?)?(join|resolve|dirname)", callee)
        pieces = strings(values)
        if function is None or len(pieces) != len(values):
            return None
        if function[1] == "dirname":
            pieces = [first, ".."]
        elif function[1] == "resolve":
            pieces = pieces[max(at for at, one in enumerate(pieces) if not at or type(one) is FromRoot) :]
        path = paths.join("", "/".join(pieces))
        return type(pieces[0])(f"/{path}") if pieces[0].startswith("/") else _as_relative(path)

    def _imported(self, specifier: object, name: str) -> object:
        if not (isinstance(specifier, str) and specifier.startswith(".")):
            return UNKNOWN
        path = next(filter(self._reader.is_file, module_candidates(locate(self._folder, specifier))), None)
        return self._reader.script(path).export(name) if path else UNKNOWN


def _as_relative(path: str) -> str:
    """Marks a path as one, since `src` alone may be the name of a package."""
    return path if paths.leaves_root(path) else f"./{path}".rstrip("/")


def _joined(pieces: list[object]) -> object:
    if not all(isinstance(each, str) for each in pieces):
        return UNKNOWN
    text = "".join(strings(pieces))
    return FromRoot(text) if pieces and type(pieces[0]) is FromRoot else text
