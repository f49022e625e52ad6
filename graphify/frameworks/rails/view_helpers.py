"""Says where a call or an instance variable in a view is looked for: in the helpers, or in the controller."""

from collections.abc import Iterator

from graphify.languages.ruby.ancestry import ancestors
from graphify.languages.ruby.constants import has_parts, is_anonymous
from graphify.languages.ruby.members import members_table
from graphify.languages.ruby.reading import RubyCode
from graphify.languages.ruby.records import INSTANCE, MAIN, Value
from graphify.model import paths
from graphify.model.lookup import Lookup, derived_table

from .macros import all_macros, macro_of
from .names import application_of, class_at
from .templates import controller_of, is_view

# What `helpers` gives in a controller.
VIEW = Value("ActionView::Base")
_OF_ALL = ("Object", "Kernel")


def _files_below(lookup: Lookup, folder: str) -> Iterator[str]:
    pending = [folder]
    while pending:
        current = pending.pop()
        yield from lookup.with_suffix(current, ".rb")
        inside = [paths.child(current, name) for name in lookup.children(current)]
        pending += filter(lookup.is_folder, inside)


@derived_table(list[str])
def _helpers(lookup: Lookup, application: str) -> dict[str, list[str]]:
    """Lists the modules of `app/helpers` by the methods that they have."""
    folder = f"{application}app/helpers"
    table: dict[str, list[str]] = {}
    for path in sorted(_files_below(lookup, folder)):
        module = class_at(lookup, path[len(folder) + 1 : -len(".rb")]) if path.endswith("_helper.rb") else ""
        lineage = [one.name for one in ancestors(lookup, Value(module))] if module else []
        owners = [name for name in lineage if name not in _OF_ALL and has_parts(lookup, name)]
        keys = {key for owner in owners for key in lookup.derived_keys(members_table, (owner,))}
        for key in sorted(keys):
            if key[0] == INSTANCE:
                table.setdefault(key[1:], []).append(module)
    return table


@derived_table(list[str])
def _exposing(lookup: Lookup) -> dict[str, list[str]]:
    """Lists the controllers and concerns by the names that they pass to `helper_method`."""
    table: dict[str, list[str]] = {}
    for call in RubyCode(lookup).invocations("helper_method"):
        for name in macro_of(call).arguments:
            table.setdefault(name, []).append(call.owner)
    return table


def is_view_context(path: str, receiver: Value) -> bool:
    """Tells whether a value is `self` in a view or in a helper."""
    if receiver.name.startswith(MAIN):
        return is_view(receiver.name.removeprefix(MAIN))
    is_helper = receiver.name.endswith("Helper") and "app/helpers/" in path
    # Rails mixes a helper into the tests of it.
    is_test = receiver.name.endswith("HelperTest") or (
        is_anonymous(receiver.name) and "spec/helpers/" in path
    )
    return receiver.side == INSTANCE and (is_helper or is_test or receiver == VIEW)


def suppliers(lookup: Lookup, path: str, name: str) -> list[Value]:
    """Returns what supplies a method or an instance variable to the view or the helper in a file."""
    controller = controller_of(lookup, path)
    if name.startswith("@"):
        return [Value(controller)] if controller else []
    if exposing := lookup.derived(_exposing, (), name):
        lineage = ancestors(lookup, Value(controller)) if controller else ()
        if any(Value(one) in lineage for one in exposing):
            return [Value(controller)]
    modules = lookup.derived(_helpers, (application_of(path),), name) or []
    added = [one for macro in all_macros(lookup, controller, "helper") for one in macro.arguments]
    added = [class_at(lookup, f"{one}_helper") if one.islower() else one for one in added]
    # Where several helpers have the method, the controller's own is taken to be meant.
    own = [one for one in modules if one in (*added, controller.replace("Controller", "Helper"))]
    # A partial may be rendered for another controller than that of its folder.
    found = own or modules or [one for one in (*added, *(exposing or ())) if one]
    return [Value(one) for one in found]
