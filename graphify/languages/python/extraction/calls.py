"""Calls: their sites, the shape of their arguments, and the few that mean more than a call."""

import re

from tree_sitter import Node

from graphify.languages.python.extraction import library_calls, nodes, operations
from graphify.languages.python.extraction.annotations import annotation
from graphify.languages.python.extraction.attributes_by_name import ACCESSES, attribute_by_name
from graphify.languages.python.extraction.literals import note_invocation, shared_method
from graphify.languages.python.extraction.names import chain, identifier, member, origin
from graphify.languages.python.extraction.nodes import KINDS, ends
from graphify.languages.python.extraction.walker import ExpressionHandler, PythonWalker, revisit
from graphify.languages.python.records import DynamicImport, Site
from graphify.languages.python.terms import (
    SPREAD,
    Call,
    Declared,
    Display,
    Grown,
    Imported,
    Name,
    Receiver,
    Term,
    TypeParameter,
)
from graphify.model.links import Arguments
from graphify.toolkit.syntax import named_children
from graphify.toolkit.walker import line

# The methods that put an item into a container, each with the position of the item among its arguments.
_ITEM_POSITIONS = {"append": 0, "add": 0, "appendleft": 0, "insert": 1, "setdefault": 1}
_GROWING = ("append", "extend", "insert")
_CONSTANT = re.compile(rb"[A-Z][A-Z_\d]+[.[]")
_SPECIAL = {"super", "cast", "TypeVar", "import_module", "__import__"}
_MAKING_NAMES = {"globals", "exec", "execfile", "locals", "vars", "_convert_"}
# A call of any other name is just a call, unless a framework asks for it.
_NOTABLE = library_calls.NAMES.union(_SPECIAL, _MAKING_NAMES, _ITEM_POSITIONS, _GROWING, ACCESSES)
# The position of `level` among the arguments of `__import__`.
_LEVEL_POSITION = 4
_NO_ARGUMENTS = Arguments()


def _call(walker: PythonWalker, node: Node, awaited: bool = False) -> Term:
    function, given = ends(node)
    kind = KINDS[function.kind_id]
    if kind == "attribute":
        owner, named = ends(function)
        name = walker.text(named)
        callee = member(walker, function, owner, name)
    elif kind == "identifier":
        named, name = function, walker.text(function)
        callee = walker.look_up(name)
    else:
        named, name, callee = given, "", chain(walker, function)
    is_generator = KINDS[given.kind_id] == "generator_expression"
    arguments = [given] if is_generator else named_children(given, given.named_child_count)
    is_asked_for = name in walker.interests.literals or name in walker.renamed or name in walker.owned_methods
    if not (is_asked_for or name in _NOTABLE or walker.keeps_literals):
        call = _with_arguments(walker, callee, arguments, awaited)
        if walker.holder in walker.literal_holders:
            note_invocation(walker, call, name, False)
        slot = note_call(walker, call, name, named)
        return None if callee is None else slot
    special = None
    if name in _SPECIAL or name in _MAKING_NAMES:
        special = _special_result(walker, name, callee, [one for one in arguments if not one.is_extra])
    known_as, outer = walker.renamed.get(name, name), walker.keeps_literals
    is_owned = kind == "attribute" and name in walker.owned_methods
    shared_as = shared_method(walker, owner, name) if is_owned else ""
    walker.keeps_literals = is_kept = outer or bool(shared_as) or known_as in walker.interests.literals
    if name in _GROWING and _CONSTANT.match(walker.source, function.start_byte):
        # What a function adds to a constant, such as a setting, is part of that constant.
        walker.keeps_literals = True
    call = _with_arguments(walker, callee, arguments, awaited)
    walker.keeps_literals = outer
    if is_kept or walker.holder in walker.literal_holders:
        note_invocation(walker, call, known_as, is_kept)
    if shared_as:
        walker.shared_calls.setdefault(shared_as, []).append(call)
    slot = note_call(walker, call, name, named)
    if name in library_calls.NAMES and (call.positional or call.keywords):
        library_calls.note_calls(walker, call, function, name)
    elif name in ACCESSES and call.positional and origin(walker, callee) == name:
        special = attribute_by_name(walker, name, call, [one for one in arguments if not one.is_extra])
    if name in _ITEM_POSITIONS and kind == "attribute" and len(call.positional) > _ITEM_POSITIONS[name]:
        note_item(walker, owner, call.positional[_ITEM_POSITIONS[name]])
    elif name == "extend" and kind == "attribute" and call.positional:
        note_item(walker, owner, walker.slots.step("iterate", call.positional[0]))
    return special if special is not None else slot if callee is not None else None


def _await(walker: PythonWalker, node: Node) -> Term:
    operand = node.children[-1]
    term = _call(walker, operand, awaited=True) if operand.type == "call" else walker.visit(operand)
    operations.note(walker, "await", node, term)
    return walker.slots.step("await", term)


def note_call(walker: PythonWalker, call: Call, name: str, node: Node) -> int:
    """Notes a call site at the node, and returns the slot of the call."""
    slot = walker.slots.keep(call)
    row, column = node.start_point
    walker.body.sites.append(Site(walker.holder, slot, name, row + 1, column, walker.guarded))
    return slot


def _with_arguments(walker: PythonWalker, callee: Term, arguments: list[Node], awaited: bool) -> Call:
    """Visits the arguments, and returns the call of `callee` with them."""
    if not arguments and not awaited:
        return Call(callee, (), (), _NO_ARGUMENTS)
    positional: list[Term] = []
    keywords: list[tuple[str, Term]] = []
    spread: list[Term] = []
    count, spreads, spreads_keywords = 0, False, False
    for argument in arguments:
        kind = KINDS[argument.kind_id]
        if kind == "keyword_argument":
            keyword, value = ends(argument)
            keywords.append((walker.text(keyword), walker.visit(value)))
            continue
        term = identifier(walker, argument) if kind == "identifier" else walker.visit(argument)
        if kind == "list_splat":
            spreads = True
            if walker.keeps_literals:
                spread.append(walker.slots.step("iterate", term))
        elif kind == "dictionary_splat":
            spreads_keywords = True
        elif not argument.is_extra:
            count += 1
            if not spreads:
                positional.append(term)
            elif spread:
                spread.append(term)
    while positional and positional[-1] is None:
        positional.pop()
    if not keywords and not spread:
        return Call(callee, tuple(positional), (), Arguments(count, (), spreads, spreads_keywords, awaited))
    shape = Arguments(count, tuple([name for name, _ in keywords]), spreads, spreads_keywords, awaited)
    if any(term is not None for term in spread):
        keywords.append((SPREAD, walker.slots.keep(Display("list", tuple(spread)))))
    known = tuple([(name, term) for name, term in keywords if term is not None])
    return Call(callee, tuple(positional), known, shape)


def _special_result(walker: PythonWalker, name: str, callee: Term, arguments: list[Node]) -> Term:
    """Returns the result of a call that means more than its callee's signature says, or else None."""
    full_name = origin(walker, callee)
    first = nodes.string_value(arguments[0]) if arguments else None
    if name in _MAKING_NAMES:
        at_top = walker.scope is walker.module and not (name == "vars" and arguments)
        walker.declarations.is_dynamic |= at_top or full_name == "globals"
    elif full_name == "super":
        return _super(walker, arguments)
    elif full_name in ("importlib.import_module", "__import__", "importlib.__import__") and first:
        return _dynamic_import(walker, full_name, first, arguments)
    elif name == "cast" and full_name.startswith("typing") and arguments:
        return walker.slots.keep(Declared(revisit(walker, arguments[0], annotation)))
    elif name == "TypeVar" and first:
        bound = nodes.keyword(arguments, "bound")
        return walker.slots.keep(TypeParameter(first, revisit(walker, bound, annotation)))
    return None


def _super(walker: PythonWalker, arguments: list[Node]) -> Term:
    """Returns the term of `super()`, or of `super(C, self)` where `C` is the enclosing class."""
    method = walker.scope
    while method.parent is not None and method.parent.kind != "class":
        method = method.parent
    if method.parent is None or method.kind != "function":
        return None
    owner = method.parent.name
    own_names = (owner.rpartition(".")[2], "__class__")
    if arguments and walker.text(arguments[0]).rpartition(".")[2] not in own_names:
        return None
    first_parameter = next(iter(method.bindings.values()))[0].term if method.bindings else None
    return Receiver(owner, type(first_parameter) is Receiver and first_parameter.is_class, is_super=True)


def _dynamic_import(walker: PythonWalker, function: str, module: str, arguments: list[Node]) -> Term:
    """Notes an `import_module` or `__import__` of a literal name, and returns the module if the call does."""
    if module.startswith("."):
        package = nodes.keyword(arguments, "package") or (arguments[1] if len(arguments) > 1 else None)
        if package and (anchor := nodes.string_value(package)):
            level = len(module) - len(module.lstrip("."))
            module = f"{anchor.rsplit('.', level - 1)[0]}.{module[level:]}".rstrip(".")
        elif walker.text(package) not in ("__package__", "__name__", "__spec__.parent"):
            return None
    elif function != "importlib.import_module" and (
        len(arguments) > _LEVEL_POSITION or nodes.keyword(arguments, "level")
    ):
        return None
    names = module.lstrip(".").split(".") if module.strip(".") else []
    if not all(name.replace("-", "_").isidentifier() or name[:1].isdigit() for name in names):
        return None
    walker.body.dynamic_imports.append(DynamicImport(walker.holder, module, line(arguments[0])))
    return walker.slots.keep(Imported(module)) if function == "importlib.import_module" else None


def note_item(walker: PythonWalker, container: Node, item: Term) -> None:
    """Notes that an item is put into a container that a name, or an attribute of `self`, holds."""
    if item is None:
        return
    if container.type == "identifier":
        name, scope = walker.text(container), walker.scope
        if scope.kind == "function" and name in scope.flow:
            scope.bind(name, walker.slots.keep(Grown(scope.flow[name], item)))
        elif scope is walker.module or type(walker.look_up(name)) is Name:
            walker.module.added.setdefault(name, []).append(item)
    elif container.type == "attribute" and container.children[0].type == "identifier":
        owner = walker.look_up(walker.text(container.children[0]))
        if type(owner) is Receiver:
            walker.classes[owner.owner].added.setdefault(walker.text(container.children[-1]), []).append(item)


EXPRESSIONS: dict[str, ExpressionHandler] = {"call": _call, "await": _await}
