"""Links a model to its validators, to the factories of its defaults, and to the models in its fields."""

from collections.abc import Iterator

from graphify.frameworks.pydantic import FRAMEWORK
from graphify.languages.python.reading.expressions import classes_of, values_of
from graphify.languages.python.resolution.values import Container, Values
from graphify.model import ids
from graphify.model.code import Code, SourceFile, Symbol
from graphify.model.links import Links

_DECORATORS = (
    *("field_validator", "model_validator", "validator", "root_validator"),
    *("field_serializer", "model_serializer", "computed_field"),
)


def link(file: SourceFile, links: Links) -> None:
    code = file.code
    models = {one.name: one for one in file.subclasses() if _is_model(code, one)}
    for call in file.invocations(*_DECORATORS) if models else ():
        if (owner := call.holder.rpartition(".")[0]) in models and call.is_decorator:
            links.add(ids.symbol_id(file.path, owner), ids.Target(call.source), "calls", call.line, True)
    for call in file.invocations("Field", "PrivateAttr") if models else ():
        if (owner := call.holder.rpartition(".")[0]) in models:
            factories = call.argument(None, "default_factory").symbols()
            for target in [target for one in factories for target in one.targets]:
                links.add(ids.symbol_id(file.path, owner), target, "calls", call.line, inferred=True)
    for model in models.values():
        for name, line in file.lines_of(model).items():
            for held in _classes_in(values_of(code.member(model, name))) if name else ():
                if held != model and held.kind == "class" and _is_model(code, held):
                    links.add(model.targets[0].id, held.targets[0], "references", line, inferred=True)


def _is_model(code: Code, of: Symbol) -> bool:
    bases = ("BaseModel", "RootModel", "GenericModel", "BaseSettings", "SQLModel")
    return any(one.is_of(package, *bases) for one in code.ancestors(of) for package in FRAMEWORK.packages)


def _classes_in(values: Values) -> Iterator[Symbol]:
    yield from classes_of(values)
    for value in values:
        if type(value) is Container:
            yield from _classes_in(value.items)
