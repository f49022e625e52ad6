"""Nest's modules: what each imports, and which controllers and providers it lists."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from graphify.frameworks.nestjs import COMMON, CORE
from graphify.model.code import HOLE, UNKNOWN, Code, Expression, Invocation, Symbol
from graphify.toolkit.web.script_servers import paths
from graphify.toolkit.web.script_servers.routers import is_from

_MAX_DEPTH = 8
_MAX_PREFIXES = 300


@dataclass
class Module:
    imports: list[Symbol] = field(default_factory=list)
    controllers: list[Symbol] = field(default_factory=list)
    providers: list[Expression] = field(default_factory=list)
    # Whether some of its imports or controllers cannot be told.
    is_partly_read: bool = False
    # What `RouterModule` puts before the paths of its controllers.
    prefixes: list[str] = field(default_factory=list)


def classes_in(code: Code, value: Expression) -> list[Symbol]:
    """Returns the project's classes that a value names, also through `forwardRef(() => Class)`."""
    lazy = [call.argument(0) for call in value.invocations() if call.is_of(COMMON, "forwardRef")]
    values = [value, *[code.result_of(function) for one in lazy for function in one.symbols()]]
    return [symbol for one in values for symbol in one.classes()]


class Modules:
    """All the project's modules. A dynamic module counts with all that any of its importers adds to it."""

    def __init__(self, code: Code, path: str = "") -> None:
        """Reads every module or, with a path, those of that file and the dynamic ones that they import."""
        self._code = code
        self.by_class: dict[Symbol, Module] = {}
        self._read_calls: set[tuple[str, str]] = set()
        for call in code.invocations("@Module", path):
            if call.is_of(COMMON, "Module"):
                self._read(Symbol("class", call.path, call.holder), call.argument(0), 0)

    def reached_from(self, roots: list[Symbol]) -> dict[Symbol, Module]:
        found: dict[Symbol, Module] = {}
        pending = list(roots)
        for one in pending:
            if one not in found:
                found[one] = self.by_class.get(one) or Module(is_partly_read=True)
                pending += found[one].imports
        return found

    def _read(self, owner: Symbol, description: Expression, depth: int) -> None:
        module, parts = self.by_class.setdefault(owner, Module()), dict(description.entries())
        module.providers += parts.get("providers", UNKNOWN).items()
        for value in _listed(parts.get("controllers")):
            classes = classes_in(self._code, value)
            module.controllers += classes
            module.is_partly_read |= not (classes or _is_outside(value))
        for value in _listed(parts.get("imports")):
            classes = list(self._imported(value, depth))
            module.imports += classes
            module.is_partly_read |= not (classes or _is_outside(value))

    def _imported(self, value: Expression, depth: int) -> Iterator[Symbol]:
        yield from classes_in(self._code, value)
        calls = value.invocations()
        place = (calls[0].path, calls[0].key) if calls else None
        is_new = depth < _MAX_DEPTH and place not in self._read_calls
        self._read_calls.update([place] if place else [])
        for call in calls[:1]:
            if _is_router_module(call) and is_new:
                self._add_prefixes(call.argument(0))
            yield from classes_in(self._code, call.receiver())
        for dynamic in classes_in(self._code, dict(value.entries()).get("module", UNKNOWN)):
            if is_new:
                self._read(dynamic, value, depth + 1)
            yield dynamic

    def _add_prefixes(self, tree: Expression) -> None:
        nodes = [(node, [""]) for node in tree.items()]
        for node, above in islice(nodes, _MAX_PREFIXES):
            parts = dict(node.entries())
            own = paths.joined(above, paths.texts_in(parts["path"]) or [HOLE]) if "path" in parts else above
            for one in classes_in(self._code, parts.get("module", node)):
                self.by_class.setdefault(one, Module()).prefixes += own
            nodes += [(child, own) for child in parts.get("children", UNKNOWN).items()]


def _listed(value: Expression | None) -> list[Expression]:
    """Returns the items of a list. One that is not written out is its own only item."""
    if value is None:
        return []
    return [one for one in value.as_list() if one.is_unknown() or one.symbols() or one.entries()]


def _is_outside(value: Expression) -> bool:
    named = [*value.symbols(), *[one for call in value.invocations()[:1] for one in call.callees()]]
    return any(one.kind == "outside" and one.label != "values" for one in named)


def _is_router_module(call: Invocation) -> bool:
    return any(is_from(one, CORE, "nest-router") and ".RouterModule." in one.name for one in call.callees())
