"""The handlers of calls, attributes and subscripts, which note the columns and keys that they name."""

from tree_sitter import Node

from graphify.frameworks.python_data.frames import (
    frame_call,
    is_true,
    library_call,
    selected,
    series_attribute,
    series_call,
)
from graphify.frameworks.python_data.literals import apply_lambda
from graphify.frameworks.python_data.sources import source_call
from graphify.frameworks.python_data.values import (
    FRAMES,
    Data,
    Entries,
    EvaluatedCall,
    Items,
    Kind,
    Named,
    Series,
    Text,
    Value,
    literal,
    text_at,
)
from graphify.frameworks.python_data.walker import FlowWalker, Handler
from graphify.languages.python.extraction.nodes import parts
from graphify.toolkit.sql.flow import Call
from graphify.toolkit.sql.records import HOLE, OPEN, Certainty, Origin, all_of
from graphify.toolkit.walker import line

# The attributes of frames and rows that are not columns.
_PROPERTIES = frozenset(
    "T at attrs axes columns dtypes empty flags height iat iloc index loc ndim plot schema shape size style "  # noqa: SIM905
    "values width".split()
)
# The functions whose result has the same columns or keys as their argument.
_SAME_ROWS = ("list", "dict", "sorted", "next")


def _attribute(walker: FlowWalker, node: Node) -> Value:
    if (variable := walker.text(node)) in walker.variables:
        return walker.variables[variable]
    owner, name = walker.visit(node.children[0]), walker.text(node.children[-1])
    if isinstance(owner, Named):
        return Named(f"{owner.name}.{name}")
    if isinstance(owner, Text):
        return owner.then("/..") if name == "parent" else None
    if isinstance(owner, Series):
        return series_attribute(owner, name)
    if not isinstance(owner, Data) or owner.kind in ("cursor", "json"):
        return None
    if owner.kind == "response" or name == "_mapping":
        return owner if name in ("text", "content", "_mapping") else None
    if name in _PROPERTIES or name.startswith("_"):
        return None
    series = walker.series(owner, text_at(name, line(node.children[-1])), "likely")
    # The attribute of an unknown object may not be a series, and its methods may be the project's.
    return series if owner.kind != "unknown" else None


def _subscript(walker: FlowWalker, node: Node) -> Value:
    subject, indexes = node.children[0], node.children_by_field_name("subscript")
    accessor = walker.text(subject.children[-1]) if subject.type == "attribute" else ""
    if accessor in ("loc", "at", "iloc", "parents"):
        subject = subject.children[0]
    owner = walker.visit(subject)
    keys = [apply_lambda(walker, walker.visit(index), owner) for index in indexes]
    if (
        isinstance(owner, Text)
        and accessor == "parents"
        and indexes
        and walker.text(indexes[0]) in tuple("012345")
    ):
        return owner.then("/.." * (int(walker.text(indexes[0])) + 1))
    if isinstance(owner, Entries) and len(keys) == 1:
        return owner.entries.get(literal(keys[0]) or "")
    if not isinstance(owner, Data) or not keys or owner.kind in ("cursor", "response"):
        return None
    if accessor in ("loc", "at", "iloc") and len(keys) == 1:
        return owner
    if accessor == "iloc":
        return Data(owner.kind)
    return owner if indexes[-1].type == "slice" and len(keys) == 1 else _item(walker, owner, keys[-1])


def _item(walker: FlowWalker, owner: Data, key: Value, certainty: Certainty = "sure") -> Value:
    """Returns the value of `owner[key]`, and notes the columns or keys that it needs."""
    if isinstance(key, Text) and HOLE not in key.text:
        if owner.kind != "json":
            return walker.series(owner, key, certainty)
        walker.use(owner, ".".join((*owner.keys, key.text)), key.line_at(0), certainty)
        return owner._replace(keys=(*owner.keys, key.text))
    if isinstance(key, Series):
        # A mask or a position picks rows, and keeps the columns.
        return owner
    if isinstance(key, Items) and owner.kind != "json":
        shape = selected(walker, owner, [key])
        # Only a frame takes a list of names.
        kind: Kind = "pandas" if owner.kind == "unknown" and shape.columns else owner.kind
        return Data(kind, shape.beside(OPEN) if owner.keys else shape, owner.keys)
    return Data(owner.kind) if owner.kind in FRAMES else None


def _call(walker: FlowWalker, node: Node) -> Value:
    function = node.children[0]
    named = function.children[-1] if function.type == "attribute" else function
    call = _evaluate_arguments(walker, node, function, named)
    if known := source_call(walker, call) or library_call(walker, call) or _method_call(walker, call):
        return known
    first = call.argument(0, "")
    if call.name in _SAME_ROWS and isinstance(first, Data) and first.kind in ("cursor", "rows", "json"):
        return first._replace(kind="rows") if first.kind == "cursor" else first
    if call.name == "enumerate":
        return Items((Items((None, element(first))),))
    return _project_call(walker, node, named, call) if walker.follows_calls else None


def _evaluate_arguments(walker: FlowWalker, node: Node, function: Node, named: Node) -> EvaluatedCall:
    name, variable = walker.text(named), ""
    if function.type == "attribute":
        receiver = walker.visit(function.children[0])
        variable = walker.text(function.children[0]) if function.children[0].type != "call" else ""
    elif isinstance(receiver := walker.visit(function), Named):
        module, _, name = receiver.name.rpartition(".")
        receiver = Named(module) if module else None
    else:
        receiver = None
    call = EvaluatedCall(name, receiver, variable, [], {}, line(named))
    outer, walker.subject = walker.subject, receiver if isinstance(receiver, Data) else walker.subject
    given = node.children[-1]
    for argument in parts(given) if given.type == "argument_list" else [given]:
        if argument.type == "keyword_argument":
            call.keywords[walker.text(argument.children[0])] = walker.visit_field(argument, "value")
        elif argument.type == "dictionary_splat":
            call.keywords[HOLE] = walker.visit(argument)
        else:
            call.positional.append(walker.visit(argument))
    walker.subject = outer
    return call


def _method_call(walker: FlowWalker, call: EvaluatedCall) -> Value:
    receiver = call.receiver
    if isinstance(receiver, Series):
        return series_call(receiver, call)
    if isinstance(receiver, (Items, Entries)) and call.name not in ("get", "keys", "values", "items"):
        # The method may change the list or dictionary in place.
        walker.variables[call.variable] = None
    if not isinstance(receiver, Data) or receiver.kind in ("cursor", "response"):
        return None
    if call.name == "get" and isinstance(key := call.argument(0, "key"), Text):
        return _item(walker, receiver, key, "optional")
    if receiver.kind in ("json", "rows"):
        return None
    if call.name == "apply" and is_true(call.keywords.get("axis")):
        apply_lambda(walker, call.argument(0, "func"), Data("rows", receiver.shape))
    result = frame_call(walker, receiver._replace(kind=_library_of(walker, receiver, call)), call)
    if result is None and receiver.kind in FRAMES:
        result = Data(receiver.kind)
    if is_true(call.keywords.get("inplace")):
        walker.variables[call.variable] = result
    return result


def _library_of(walker: FlowWalker, receiver: Data, call: EvaluatedCall) -> Kind:
    """Returns the library that a frame is from, judging by its method if nothing else tells."""
    if receiver.kind != "unknown":
        return receiver.kind
    if call.name in ("assign", "astype") or "columns" in call.keywords:
        return "pandas"
    return "polars" if call.name == "with_columns" else walker.library


def _project_call(walker: FlowWalker, node: Node, named: Node, call: EvaluatedCall) -> Data:
    """Notes a call that may reach a function of the project, and returns data that stands for its result."""
    given: list[tuple[int | str, Value]] = [*enumerate(call.positional), *call.keywords.items()]
    arguments = {key: value.shape for key, value in given if isinstance(value, Data)}
    number = len(walker.calls)
    walker.calls.append(Call(line(named), named.start_point[1], arguments))
    walker.function.calls.append(number)
    if node.parent is not None and node.parent.type == "expression_statement":
        for variable in map(walker.text, parts(node.children[-1])):
            variable = variable.rpartition("=")[2].strip()
            if isinstance(frame := walker.variables.get(variable), Data):
                added = all_of(Origin("additions", str(number)))
                walker.variables[variable] = frame._replace(shape=frame.shape.beside(added))
    return Data("unknown", all_of(Origin("call", str(number))))


def element(value: Value) -> Value:
    """Returns what iterating over the value gives."""
    if isinstance(value, Items) and len(value.items) == 1:
        return value.items[0]
    if not isinstance(value, Data) or value.kind in (*FRAMES, "response"):
        return None
    return value._replace(kind="rows") if value.kind == "cursor" else value


HANDLERS: dict[str, Handler] = {
    "attribute": _attribute,
    "subscript": _subscript,
    "call": _call,
}
