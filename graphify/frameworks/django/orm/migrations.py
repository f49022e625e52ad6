"""Works out what each of an app's migrations does to tables and columns."""

from graphlib import CycleError, TopologicalSorter

from msgspec import Struct, structs

from graphify.frameworks.django.orm import classes, models
from graphify.model import ids, paths
from graphify.model.code import UNKNOWN, Expression, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.model.tables import SchemaStep
from graphify.toolkit.orm.tables import link_migration


class _Effect(Struct, array_like=True, frozen=True):
    """What one migration does. Each step has the `Invocation.key` of its operation."""

    name: str
    follows: list[str]
    steps: list[tuple[str, SchemaStep]]


def link(file: SourceFile, links: Links) -> None:
    own = Symbol("class", file.path, "Migration")
    if not models.is_migration(file.path) or own not in file.subclasses():
        return
    if effect := file.lookup.derived(_effects, (paths.parent(file.path),), file.path):
        first = file.lines_of(own)[""]
        steps = [structs.replace(step, line=file.line_of(key) or first) for key, step in effect.steps]
        link_migration(links, ids.symbol_id(file.path, own.name), effect.name, effect.follows, steps)


@derived_table(_Effect)
def _effects(lookup: Lookup, folder: str) -> dict[str, _Effect]:
    """Replays the migrations of a folder in the order of their dependencies, and lists them by path."""
    # An update that leaves the migrations alone need not pay for this import.
    from graphify.frameworks.django.orm.past_models import PastApp

    candidates = [Symbol("class", path, "Migration") for path in lookup.with_suffix(folder, ".py")]
    found = [one for one in candidates if lookup.code("python").extends(one, "django", "Migration")]
    label = models.app_label_at(lookup, found[0].path) if found else ""
    by_name = {f"{label}.{paths.name(one.path).removesuffix('.py')}": one for one in found}
    follows = {name: _named(classes.value(lookup, one, "dependencies")) for name, one in by_name.items()}
    # A squashed migration does nothing while all that it replaces are there. Later it takes their place.
    idle, successors = set[str](), dict[str, str]()
    for name, one in by_name.items():
        replaced = _named(classes.value(lookup, one, "replaces"))
        if replaced and all(old in by_name for old in replaced):
            idle.add(name)
            follows[name] = replaced
        else:
            idle.update(replaced)
            successors |= dict.fromkeys(replaced, name)
    for name, earlier in follows.items():
        follows[name] = [one for one in [successors.get(one, one) for one in earlier] if one != name]
    try:
        order = [name for name in TopologicalSorter(follows).static_order() if name in by_name]
    except CycleError:
        order = list(by_name)
    app, table = PastApp(label), {}
    for name in order:
        operations = UNKNOWN if name in idle else classes.value(lookup, by_name[name], "operations")
        table[by_name[name].path] = _Effect(name, follows[name], app.run(operations, by_name[name].path))
    return table


def _named(pairs: Expression) -> list[str]:
    """Returns `shop.0001_initial` for each `("shop", "0001_initial")` in a list."""
    texts = [[part.text() or "" for part in pair.items()] for pair in pairs.items()]
    return [".".join(pair) for pair in texts if len(pair) == 2 and all(pair)]
