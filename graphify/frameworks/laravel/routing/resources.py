"""Expands `Route::resource` and its kin into their routes."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.model.code import Expression
from graphify.toolkit.web.templates import names_in

from .groups import Declaration, written

# The methods of each action, whether its path names one item, and how that path ends.
_ACTIONS = {
    "index": (("GET",), False, ""),
    "create": (("GET",), False, "/create"),
    "store": (("POST",), False, ""),
    "show": (("GET",), True, ""),
    "edit": (("GET",), True, "/edit"),
    "update": (("PUT", "PATCH"), True, ""),
    "destroy": (("DELETE",), True, ""),
}


class Action(NamedTuple):
    """One action of a resource. Its path and its name lack those of the groups around."""

    controller: Expression
    action: str
    methods: tuple[str, ...]
    path: str
    name: str


def actions_of(declaration: Declaration) -> Iterator[Action]:
    call = declaration.call
    is_plural = call.name.endswith("s")
    pairs = call.argument(0).entries() if is_plural else [(written(call.argument(0)), call.argument(1))]
    options = {key: [value] for key, value in call.argument(1 if is_plural else 2).entries()}
    options |= {one.name: one.arguments() for one in declaration.after if one.name != "name"}
    names = {key: written(value) for one in options.get("names", ()) for key, value in one.entries()}
    names |= {
        written(one.argument(0)): written(one.argument(1)) for one in declaration.after if one.name == "name"
    }
    is_shallow = "shallow" in options and not any(False in one.constants() for one in options["shallow"])
    is_single = "singleton" in call.name.lower()
    for resource, controller in pairs:
        prefix, _, nested = resource.rpartition("/")
        for action in _chosen(call.name, options):
            methods, is_of_item, ending = _ACTIONS[action]
            parts = nested.split(".")[-1 if is_shallow and is_of_item else 0 :]
            path = f"{prefix}/{'/{id}/'.join(parts)}{'/{id}' * (is_of_item and not is_single)}{ending}"
            base = [text for one in options.get("names", ()) for text in one.texts()] or parts
            name = ".".join([*map(written, options.get("as", ())), *base, action]).strip(".")
            yield Action(controller, action, methods, path, names.get(action, name))


def _chosen(kind: str, options: dict[str, list[Expression]]) -> list[str]:
    actions = list(_ACTIONS)
    if "singleton" in kind.lower():
        actions = ["show", "edit", "update", *["create", "store"] * ("creatable" in options)]
        actions += ["destroy"] * ("creatable" in options or "destroyable" in options)
    only, left_out = (
        [name for one in options.get(key, ()) for name in names_in(one)] for key in ("only", "except")
    )
    if "only" in options:
        actions = [one for one in actions if one in only]
    elif kind.startswith("api"):
        left_out += ["create", "edit"]
    return [one for one in actions if one not in left_out]
