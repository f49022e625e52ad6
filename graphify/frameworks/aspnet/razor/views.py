"""Links controllers, pages and views to the views, layouts and view components that they render."""

from collections.abc import Sequence

from graphify.frameworks.aspnet.controllers import Action, actions
from graphify.frameworks.aspnet.razor import COMPONENTS, PARTIALS, RENDERING, locations
from graphify.frameworks.aspnet.razor.locations import SUFFIX, in_area
from graphify.languages.dotnet.csharp.markup_classes import files_above
from graphify.model import ids, paths
from graphify.model.code import HOLE, Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed.chains import run_on_creation

_VIEW_COMPONENT = Symbol("outside", "", "Microsoft.AspNetCore.Mvc.ViewComponent")


@derived_table(list[tuple[str, str, str]])
def _served(lookup: Lookup) -> dict[str, list[tuple[str, str, str]]]:
    """Lists the area, the controller and the action that each action's method runs as.

    Under a controller's own id, and under those of its bases, the action is empty.
    """
    code, table = lookup.code("csharp"), dict[str, dict[tuple[str, str, str], None]]()
    for action in actions(code):
        area, controller = action.values.get("area", ""), action.values["controller"]
        table.setdefault(_id(action.method), {})[area, controller, action.values["action"]] = None
        for owner in _lineage(code, action):
            table.setdefault(_id(owner), {})[area, controller, ""] = None
    return {key: list(values) for key, values in table.items()}


def _lineage(code: Code, action: Action) -> list[Symbol]:
    return [action.controller, *[one for one in code.ancestors(action.controller) if one.kind == "class"]]


def _id(symbol: Symbol) -> str:
    return ids.symbol_id(symbol.path, symbol.name)


@derived_table(list[Symbol])
def _view_components(lookup: Lookup) -> dict[str, list[Symbol]]:
    """Lists the view components by their names, in lower case."""
    table: dict[str, list[Symbol]] = {}
    for one in lookup.code("csharp").declarations.subclasses(_VIEW_COMPONENT):
        table.setdefault(_component_name(one).lower(), []).append(one)
    return table


def _component_name(component: Symbol) -> str:
    return component.label.removesuffix("ViewComponent")


def link(file: SourceFile, links: Links) -> None:
    lookup, path = file.lookup, file.path
    for call in file.invocations(*RENDERING):
        if (owner := call.enclosing_class()) and not call.project_callees():
            _link_result(file, call, owner, links)
    for call in file.invocations("__partial", "__layout", *PARTIALS):
        page = path.removesuffix(".cs")
        for name in call.argument(0).texts() if page.endswith(SUFFIX) and not call.project_callees() else ():
            _link_view(file, call, name, [locations.folders_around(lookup, page)], links)
    for call in file.invocations("__component", *COMPONENTS):
        if call.name != "InvokeAsync" or call.is_of(
            "Microsoft.AspNetCore.Mvc", "IViewComponentHelper.InvokeAsync"
        ):
            _link_component(file, call, links)
    if path.endswith(SUFFIX) and not paths.name(path).startswith("_") and "/Components/" not in path:
        for start in files_above(lookup, path, "_ViewStart.cshtml"):
            links.add(ids.file_id(path), lookup.file_target(start), "references", 1, inferred=True)


def _link_result(file: SourceFile, call: Invocation, owner: Symbol, links: Links) -> None:
    """Links `View()` or `PartialView()`, in a controller or a view component, to the view that it renders."""
    lookup, code = file.lookup, file.code
    given = call.argument(None, "viewName") if "viewName" in call.keywords else call.argument(0)
    names = given.texts()
    if not names and _may_be_text(code, call, given):
        return
    if _VIEW_COMPONENT.label in [one.label for one in code.ancestors(owner)]:
        area = locations.location_of(lookup, file.path).area
        folders = [*locations.shared_folders(area), in_area(area, "Pages")]
        for name in names or ["Default"]:
            within = name if name.startswith(("/", "~/")) else f"Components/{_component_name(owner)}/{name}"
            _link_view(file, call, within, [folders], links)
        return
    own = lookup.derived(_served, (), call.source)
    served = own or lookup.derived(_served, (), _id(code.declarations.main_part(owner))) or []
    searches: dict[str, list[list[str]]] = {}
    for area, controller, action in served:
        folders = [in_area(area, f"Views/{controller}"), *locations.shared_folders(area)]
        for name in filter(None, names or [action]):
            searches.setdefault(name, []).append(folders)
    for name, options in searches.items():
        _link_view(file, call, name, options, links)


def _may_be_text(code: Code, call: Invocation, first: Expression) -> bool:
    """Tells whether the first argument is a name that is not known, and not the model."""
    is_string = any(one.is_of("System", "String") for one in code.declarations.types(first))
    return is_string or call.count > 1 or "viewName" in call.keywords


def _link_view(
    file: SourceFile, call: Invocation, name: str, searches: Sequence[Sequence[str]], links: Links
) -> None:
    """Links a name to the view that each search finds. A search is a list of folders."""
    lookup = file.lookup
    if not name or HOLE in name:
        return
    found = [path for folders in searches for path in locations.find(lookup, file.path, name, folders)]
    elsewhere = [] if found else locations.nearest(lookup, file.path, locations.files_called(lookup, name))
    is_custom = any(not locations.location_of(lookup, path).kind for path in elsewhere)
    doubt = "the application may look for views in folders of its own" if is_custom else ""
    targets = [lookup.file_target(path) for path in dict.fromkeys(found)]
    links.use(call.source, "view", name, call.line, targets, "calls", len(targets) > 1, doubt)


def _link_component(file: SourceFile, call: Invocation, links: Links) -> None:
    code, name = file.code, call.argument(0).text()
    written = [*code.declarations.type_arguments(call), *code.declarations.named_types(call.argument(0))]
    classes = [one.project_class for one in written if one.project_class]
    if name:
        named = file.lookup.derived(_view_components, (), name.removesuffix("ViewComponent").lower()) or []
        near = locations.nearest(file.lookup, file.path, [one.path for one in named])
        classes = [one for one in named if one.path in near]
    targets = [
        target
        for one in classes
        for run in (one, *run_on_creation(code, one, "Invoke", "InvokeAsync"))
        for target in run.targets
    ]
    if name or targets:
        links.use(call.source, "view component", name or classes[0].label, call.line, targets, "calls")
