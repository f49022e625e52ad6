"""Links the calls of repositories, entity managers and active records to tables and columns."""

from functools import partial

from graphify.frameworks.typeorm import CHANGES, FINDS, FINDS_BY, SAVES
from graphify.frameworks.typeorm.builders import OPTIONS, start_of
from graphify.frameworks.typeorm.entities import model_of
from graphify.frameworks.typeorm.subjects import subject_of
from graphify.model.code import Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.orm.object_queries import Model, Option, Query


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations(*FINDS, *FINDS_BY, *SAVES, *CHANGES):
        is_callback = any(one.kind == "inline" for one in call.argument(0).symbols())
        subject = None if is_callback or start_of(file.code, call) else subject_of(file.code, call)
        if subject:
            query = Query(file, links, call, partial(model_of, file.lookup), OPTIONS)
            query.table(subject.model.table, "reads" if call.name in FINDS + FINDS_BY else "writes")
            _link_arguments(query, call, *subject)


def _link_arguments(query: Query, call: Invocation, model: Model, start: int) -> None:
    first, second = call.argument(start), call.argument(start + 1)
    if call.name in FINDS:
        # Before version 0.3, the options could follow an id, and a condition could stand in their place.
        if first.keys() and set(first.keys()) <= model.fields.keys() - OPTIONS.keys():
            query.fields(model, first, Option("reads"))
        query.options(model, first)
        query.options(model, second)
    elif call.name in SAVES:
        for value in (first, *[one.arguments()[-1] for one in first.invocations() if _creates(one)]):
            query.fields(model, value, Option("writes"))
    else:
        for value in [
            one for one in (first, second) if call.name in FINDS_BY or (one is first and not one.texts())
        ]:
            query.fields(model, value, Option("reads"))
        if call.name == "update":
            query.fields(model, second, Option("writes"))
        elif call.name in ("increment", "decrement") and (name := second.text()):
            query.field(model, name, "writes")


def _creates(call: Invocation) -> bool:
    return call.name == "create" and call.count > 0
