"""Links the actions that routes name, and the tables of the models that a route binds to its parameters."""

from msgspec import Struct

from graphify.frameworks.laravel.eloquent.models import is_model, table_of
from graphify.frameworks.laravel.reading import php_code
from graphify.languages.php.rules import Php
from graphify.model import ids, urls
from graphify.model.code import SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.orm.tables import link_query

from .routes import declared


class _Action(Struct, array_like=True, frozen=True):
    # The `Invocation.key` and the label of the route.
    key: str
    label: str
    name: str
    functions: tuple[Symbol, ...]


@derived_table(list[_Action])
def _actions(lookup: Lookup) -> dict[str, list[_Action]]:
    by_file: dict[str, list[_Action]] = {}
    for route, handler in declared(lookup):
        label = urls.label(route.method, route.pattern)
        by_file.setdefault(route.path, []).append(
            _Action(route.key, label, handler.action, handler.functions)
        )
    return by_file


def link(file: SourceFile, links: Links) -> None:
    code, rules = php_code(file.lookup), Php(file.lookup)
    for action in file.lookup.derived(_actions, (), file.path) or ():
        route, line = ids.symbol_id(file.path, action.label), file.line_of(action.key) or 1
        methods = [one for one in action.functions if one.kind == "function"]
        if action.name:
            links.use(route, "action", action.name, line, [one.targets[0] for one in methods], "calls")
        for method in methods if urls.PARAMETER in action.label else ():
            for given in filter(
                None, [one.type.project_class for one in code.declarations.parameters(method)]
            ):
                if is_model(rules, model := code.declared(given)) and (table := table_of(rules, model)):
                    link_query(links, route, "reads", table, (), line)
