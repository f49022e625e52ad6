"""Reads calls, attributes and subscripts, and notes the columns and keys that they name."""

from tree_sitter import Node

from graphify.languages.python.data.frames import Frames, is_true
from graphify.languages.python.data.records import Call
from graphify.languages.python.data.values import (
    FRAMES,
    Data,
    Entries,
    Invocation,
    Items,
    Kind,
    Named,
    Series,
    Text,
    Value,
    literal,
)
from graphify.languages.python.extraction.nodes import line, parts, text
from graphify.toolkit.sql.records import HOLE, OPEN, Certainty, Origin, all_of

# The attributes of frames and rows that are no columns.
_PROPERTIES = frozenset(
    "T at attrs axes columns dtypes empty flags height iat iloc index loc ndim plot schema shape size style "  # noqa: SIM905
    "values width".split()
)
_SAME_ROWS = ("list", "dict", "sorted", "next")


class Expressions(Frames):
    # Which of the two libraries the file imports, if it is only one.
    library: Kind = "unknown"

    def on_attribute(self, node: Node) -> Value:
        if (written := text(node)) in self.variables:
            return self.variables[written]
        owner, name = self.read(node.children[0]), text(node.children[-1])
        if isinstance(owner, Named):
            return Named(f"{owner.name}.{name}")
        if isinstance(owner, Text):
            return owner.then("/..") if name == "parent" else None
        if isinstance(owner, Series):
            return self.series_attribute(owner, name)
        if not isinstance(owner, Data) or owner.kind in ("cursor", "json"):
            return None
        if owner.kind == "response" or name == "_mapping":
            return owner if name in ("text", "content", "_mapping") else None
        if name in _PROPERTIES or name.startswith("_"):
            return None
        series = self.series(owner, Text(name, ((0, line(node.children[-1])),)), "likely")
        # An attribute of just any object is no series: its methods may be the project's.
        return series if owner.kind != "unknown" else None

    def on_subscript(self, node: Node) -> Value:
        subject, indexes = node.children[0], node.children_by_field_name("subscript")
        accessor = text(subject.children[-1]) if subject.type == "attribute" else ""
        if accessor in ("loc", "at", "iloc", "parents"):
            subject = subject.children[0]
        owner = self.read(subject)
        keys = [self.applied(self.read(index), owner) for index in indexes]
        if (
            isinstance(owner, Text)
            and accessor == "parents"
            and indexes
            and text(indexes[0]) in tuple("012345")
        ):
            return owner.then("/.." * (int(text(indexes[0])) + 1))
        if isinstance(owner, Entries) and len(keys) == 1:
            return owner.entries.get(literal(keys[0]) or "")
        if not isinstance(owner, Data) or not keys or owner.kind in ("cursor", "response"):
            return None
        if accessor in ("loc", "at", "iloc") and len(keys) == 1:
            return owner
        if accessor == "iloc":
            return Data(owner.kind)
        return owner if indexes[-1].type == "slice" and len(keys) == 1 else self.item(owner, keys[-1])

    def item(self, owner: Data, key: Value, certainty: Certainty = "sure") -> Value:
        if isinstance(key, Text) and HOLE not in key.text:
            if owner.kind != "json":
                return self.series(owner, key, certainty)
            self.use(owner, ".".join((*owner.keys, key.text)), key.line_at(0), certainty)
            return owner._replace(keys=(*owner.keys, key.text))
        if isinstance(key, Series):
            # A mask or a position.
            return owner
        if isinstance(key, Items) and owner.kind != "json":
            shape = self.selected(owner, [key])
            # Only a frame takes a list of names.
            kind: Kind = "pandas" if owner.kind == "unknown" and shape.columns else owner.kind
            return Data(kind, shape.beside(OPEN) if owner.keys else shape, owner.keys)
        return Data(owner.kind) if owner.kind in FRAMES else None

    def on_call(self, node: Node) -> Value:
        function = node.children[0]
        named = function.children[-1] if function.type == "attribute" else function
        call = self._invocation(node, function, named)
        if known := self.source_call(call) or self.library_call(call) or self._method(call):
            return known
        first = call.argument(0, "")
        if call.name in _SAME_ROWS and isinstance(first, Data) and first.kind in ("cursor", "rows", "json"):
            return first._replace(kind="rows") if first.kind == "cursor" else first
        if call.name == "enumerate":
            return Items((Items((None, element(first))),))
        return self._project_call(node, named, call) if self.follows_calls else None

    def _invocation(self, node: Node, function: Node, named: Node) -> Invocation:
        name, variable = text(named), ""
        if function.type == "attribute":
            receiver = self.read(function.children[0])
            variable = text(function.children[0]) if function.children[0].type != "call" else ""
        elif isinstance(receiver := self.read(function), Named):
            module, _, name = receiver.name.rpartition(".")
            receiver = Named(module) if module else None
        else:
            receiver = None
        call = Invocation(name, receiver, variable, [], {}, line(named))
        outer, self.subject = self.subject, receiver if isinstance(receiver, Data) else self.subject
        given = node.children[-1]
        for argument in parts(given) if given.type == "argument_list" else [given]:
            if argument.type == "keyword_argument":
                call.keywords[text(argument.children[0])] = self.read(argument.child_by_field_name("value"))
            elif argument.type == "dictionary_splat":
                call.keywords[HOLE] = self.read(argument)
            else:
                call.positional.append(self.read(argument))
        self.subject = outer
        return call

    def _method(self, call: Invocation) -> Value:
        receiver = call.receiver
        if isinstance(receiver, Series):
            return self.series_call(receiver, call)
        if isinstance(receiver, (Items, Entries)) and call.name not in ("get", "keys", "values", "items"):
            # It may be changed in place.
            self.variables[call.variable] = None
        if not isinstance(receiver, Data) or receiver.kind in ("cursor", "response"):
            return None
        if call.name == "get" and isinstance(key := call.argument(0, "key"), Text):
            return self.item(receiver, key, "optional")
        if receiver.kind in ("json", "rows"):
            return None
        if call.name == "apply" and is_true(call.keywords.get("axis")):
            self.applied(call.argument(0, "func"), Data("rows", receiver.shape))
        result = self.frame_call(receiver._replace(kind=self._kind(receiver, call)), call)
        if result is None and receiver.kind in FRAMES:
            result = Data(receiver.kind)
        if is_true(call.keywords.get("inplace")):
            self.variables[call.variable] = result
        return result

    def _kind(self, receiver: Data, call: Invocation) -> Kind:
        if receiver.kind != "unknown":
            return receiver.kind
        if call.name in ("assign", "astype") or "columns" in call.keywords:
            return "pandas"
        return "polars" if call.name == "with_columns" else self.library

    def _project_call(self, node: Node, named: Node, call: Invocation) -> Data:
        given: list[tuple[int | str, Value]] = [*enumerate(call.positional), *call.keywords.items()]
        arguments = {key: value.shape for key, value in given if isinstance(value, Data)}
        number = len(self.calls)
        self.calls.append(Call(line(named), named.start_point[1], arguments))
        self.function.calls.append(number)
        if node.parent is not None and node.parent.type == "expression_statement":
            for variable in map(text, parts(node.children[-1])):
                variable = variable.rpartition("=")[2].strip()
                if isinstance(frame := self.variables.get(variable), Data):
                    added = all_of(Origin("additions", str(number)))
                    self.variables[variable] = frame._replace(shape=frame.shape.beside(added))
        return Data("unknown", all_of(Origin("call", str(number))))


def element(value: Value) -> Value:
    """What iterating over the value gives."""
    if isinstance(value, Items) and len(value.items) == 1:
        return value.items[0]
    if not isinstance(value, Data) or value.kind in (*FRAMES, "response"):
        return None
    return value._replace(kind="rows") if value.kind == "cursor" else value
