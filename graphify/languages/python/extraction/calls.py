"""Calls: their sites, the shape of their arguments, and the few that mean more than a call."""

from tree_sitter import Node

from graphify.languages.python.extraction import nodes
from graphify.languages.python.extraction.annotations import Annotations
from graphify.languages.python.extraction.nodes import KINDS, ends, text
from graphify.languages.python.records import DynamicImport, Request, Site
from graphify.languages.python.terms import (
    Attribute,
    Call,
    Declared,
    Fixture,
    Grown,
    Imported,
    Name,
    Receiver,
    Term,
    TypeParameter,
)
from graphify.model.links import Arguments
from graphify.toolkit.syntax import named_children

_GROWING = {"append": 0, "add": 0, "appendleft": 0, "insert": 1, "setdefault": 1}
_SPECIAL = {"super", "cast", "TypeVar", "import_module", "__import__", "getfixturevalue", "getattr"}
_MAKING_NAMES = {"globals", "exec", "execfile", "locals", "vars", "_convert_"}
_NO_ARGUMENTS = Arguments()


class Calls(Annotations):
    def call(self, node: Node, awaited: bool = False) -> Term:
        function, given = ends(node)
        kind = KINDS[function.kind_id]
        if kind == "attribute":
            owner, named = ends(function)
            name = self.text(named)
            callee = self.member(function, owner, name)
        elif kind == "identifier":
            named, name = function, self.text(function)
            callee = self.look_up(name)
        else:
            named, name, callee = given, "", self.chain(function)
        is_generator = KINDS[given.kind_id] == "generator_expression"
        arguments = [given] if is_generator else named_children(given, given.named_child_count)
        special = None
        if name in _SPECIAL or name in _MAKING_NAMES:
            special = self._special_call(name, callee, [one for one in arguments if not one.is_extra])
        call = self._arguments(callee, arguments, awaited)
        slot = self.note_call(call, name, named)
        if name in _GROWING and kind == "attribute" and len(call.positional) > _GROWING[name]:
            self.grow(function.children[0], call.positional[_GROWING[name]])
        return special if special is not None else slot if callee is not None else None

    def note_call(self, call: Call, name: str, node: Node) -> int:
        slot = self.slots.keep(call)
        row, column = node.start_point
        self.body.sites.append(Site(self.holder, slot, name, row + 1, column, self.guarded))
        return slot

    def _arguments(self, callee: Term, arguments: list[Node], awaited: bool) -> Call:
        if not arguments and not awaited:
            return Call(callee, (), (), _NO_ARGUMENTS)
        positional: list[Term] = []
        keywords: list[tuple[str, Term]] = []
        count, spreads, spreads_keywords = 0, False, False
        for argument in arguments:
            kind = KINDS[argument.kind_id]
            if kind == "keyword_argument":
                keyword, value = ends(argument)
                keywords.append((self.text(keyword), self.read(value)))
                continue
            term = self.identifier(argument) if kind == "identifier" else self.read(argument)
            if kind == "list_splat":
                spreads = True
            elif kind == "dictionary_splat":
                spreads_keywords = True
            elif not argument.is_extra:
                count += 1
                if not spreads:
                    positional.append(term)
        while positional and positional[-1] is None:
            positional.pop()
        if not keywords:
            return Call(
                callee, tuple(positional), (), Arguments(count, (), spreads, spreads_keywords, awaited)
            )
        shape = Arguments(count, tuple([name for name, _ in keywords]), spreads, spreads_keywords, awaited)
        return Call(callee, tuple(positional), tuple([one for one in keywords if one[1] is not None]), shape)

    def _special_call(self, name: str, callee: Term, arguments: list[Node]) -> Term:
        """The result of a call that means more than its callee's signature says."""
        origin = self.origin(callee)
        first = nodes.string_value(arguments[0]) if arguments else None
        if name in _MAKING_NAMES:
            at_top = self.scope is self.module and not (name == "vars" and arguments)
            self.is_dynamic |= at_top or origin == "globals"
        elif origin == "super":
            return self._super(arguments)
        elif origin in ("importlib.import_module", "__import__", "importlib.__import__") and first:
            return self._dynamic_import(origin, first, arguments)
        elif name == "getfixturevalue" and first:
            return self.request(first, arguments[0])
        elif origin == "getattr" and len(arguments) > 1 and arguments[0].type == "identifier":
            attribute = nodes.string_value(arguments[1])
            owner = self.look_up(text(arguments[0]))
            return self.slots.keep(Attribute(owner, attribute)) if attribute and len(arguments) == 2 else None
        elif name == "cast" and origin.startswith("typing") and arguments:
            return self.slots.keep(Declared(self.quietly(self.annotation, arguments[0])))
        elif name == "TypeVar" and first:
            bound = nodes.keyword(arguments, "bound")
            return self.slots.keep(TypeParameter(first, self.quietly(self.annotation, bound)))
        return None

    def _super(self, arguments: list[Node]) -> Term:
        scope = self.scope
        while scope.parent is not None and scope.parent.kind != "class":
            scope = scope.parent
        if scope.parent is None or scope.kind != "function":
            return None
        owner = scope.parent.name
        if arguments and text(arguments[0]).rpartition(".")[2] not in (owner.rpartition(".")[2], "__class__"):
            return None
        first = next(iter(scope.bindings.values()), [(0, None)])[0][1]
        return Receiver(owner, type(first) is Receiver and first.is_class, is_super=True)

    def _dynamic_import(self, origin: str, module: str, arguments: list[Node]) -> Term:
        if module.startswith("."):
            package = nodes.keyword(arguments, "package") or (arguments[1] if len(arguments) > 1 else None)
            written = text(package) if package else ""
            if package and (anchor := nodes.string_value(package)):
                level = len(module) - len(module.lstrip("."))
                module = f"{anchor.rsplit('.', level - 1)[0]}.{module[level:]}".rstrip(".")
            elif written not in ("__package__", "__name__", "__spec__.parent"):
                return None
        elif origin != "importlib.import_module" and (
            len(arguments) > 4 or nodes.keyword(arguments, "level")
        ):
            return None
        if not all(part.replace("-", "_").isidentifier() or part[:1].isdigit() for part in _names(module)):
            return None
        self.body.dynamic_imports.append(DynamicImport(self.holder, module, nodes.line(arguments[0])))
        return self.slots.keep(Imported(module)) if origin == "importlib.import_module" else None

    def request(self, name: str, node: Node) -> Term:
        """Note that the current definition asks pytest for a fixture."""
        classes = []
        scope = self.scope
        while scope.parent is not None:
            if scope.kind == "class":
                classes.append(scope.name)
            scope = scope.parent
        fixture = Fixture(self.holder, name, tuple(classes))
        self.body.requests.append(Request(self.holder, fixture, nodes.line(node)))
        return self.slots.keep(fixture)

    def grow(self, container: Node, item: Term) -> None:
        """Note that an item is put into a container that a name, or an attribute of `self`, holds."""
        if item is None:
            return
        if container.type == "identifier":
            name, scope = text(container), self.scope
            if scope.kind == "function" and name in scope.flow:
                scope.bind(name, self.slots.keep(Grown(scope.flow[name], item)))
            elif scope is self.module or type(self.look_up(name)) is Name:
                self.module.added.setdefault(name, []).append(item)
        elif container.type == "attribute" and container.children[0].type == "identifier":
            owner = self.look_up(text(container.children[0]))
            if type(owner) is Receiver:
                self.classes[owner.owner].added.setdefault(text(container.children[-1]), []).append(item)


def _names(module: str) -> list[str]:
    return module.lstrip(".").split(".") if module.strip(".") else []
