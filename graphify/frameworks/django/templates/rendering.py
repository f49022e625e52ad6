"""Links the Python code that renders a template, or that names one for Django to render."""

import re
from collections.abc import Iterator

from graphify.frameworks.django import settings
from graphify.frameworks.django.templates import RENDERERS
from graphify.frameworks.django.templates.loaders import engine_of, finder_for
from graphify.languages.python.reading.expressions import expression_of
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.terms import Attribute, Call, Defined
from graphify.model import ids, paths
from graphify.model.code import Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit import routes
from graphify.toolkit.templates import FILE_NAME, names_in, rendered_names

# These are given the request, and so run the context processors.
_WITH_REQUEST = ("render", "TemplateResponse")
# The attributes and keywords that name a template, in views, forms, widgets, feeds and the admin.
_NAMING = re.compile(r"(\w+_)?template(_name(_(?!suffix|field)\w+)?)?")
# What each generic view adds to its model's name. Subclasses stand before their bases.
_SUFFIXES = {
    "ArchiveIndexView": "_archive",
    "YearArchiveView": "_archive_year",
    "MonthArchiveView": "_archive_month",
    "WeekArchiveView": "_archive_week",
    "DayArchiveView": "_archive_day",
    "TodayArchiveView": "_archive_today",
    "DateDetailView": "_detail",
    "CreateView": "_form",
    "UpdateView": "_form",
    "DeleteView": "_confirm_delete",
    "DetailView": "_detail",
    "ListView": "_list",
}
_MAX_QUERYSET_CALLS = 8


def link(file: SourceFile, links: Links) -> None:
    for call, names in rendered_names(file, RENDERERS, _is_djangos):
        if names:
            finder_for(file.lookup, file.path).link(call.source, names, call.line, links)
        if call.name in _WITH_REQUEST and _is_djangos(call):
            _link_processors(file, call.source, call.line, links)
    _link_view_options(file, links)
    for of in file.subclasses():
        _link_class(file, of, links)


def _is_djangos(call: Invocation) -> bool:
    name = "shortcuts.render" if call.name == "render" else call.name
    return (
        call.is_of("django", name) or call.is_of("pytest_django", name) or call.is_of("rest_framework", name)
    )


def _link_processors(file: SourceFile, source: str, line: int, links: Links) -> None:
    for processor in engine_of(file.lookup, file.path).context_processors:
        for target in processor.targets:
            links.add(source, target, "calls", line, inferred=True)


def _link_view_options(file: SourceFile, links: Links) -> None:
    """Links `as_view(template_name=...)` from its routes, or else from the code that holds it."""
    routes_of: dict[str, list[str]] = {}
    views = [call for call in file.invocations("as_view") if any(map(_NAMING.fullmatch, call.keywords))]
    for declaration in file.invocations("path", "re_path") if views else ():
        for view in declaration.argument(1, "view").invocations():
            if view.path == file.path:
                routes_of[view.key] = routes.declared_by(file, "django", declaration.key)
    for view in views:
        for source in routes_of.get(view.key) or [view.source]:
            for keyword in filter(_NAMING.fullmatch, view.keywords):
                names = names_in(view.argument(None, keyword))
                finder_for(file.lookup, file.path).link(source, names, view.line, links)
            _link_processors(file, source, view.line, links)


def _link_class(file: SourceFile, of: Symbol, links: Links) -> None:
    code, source = file.code, ids.symbol_id(of.path, of.name)
    outside = [one for one in code.ancestors(of) if one.is_of("django") or one.is_of("rest_framework")]
    is_view = any(one.label.endswith("View") for one in outside)
    own = code.member_names(of)
    members = dict.fromkeys([*filter(_NAMING.fullmatch, own), *["template_name"] * is_view])
    named = {member: names_in(code.member(of, member)) for member in members}
    if "get_template_names" in own:
        result = Call(Attribute(Call(Defined(of.name, "class")), "get_template_names"))
        named["get_template_names"] = names_in(expression_of(Frame(file.lookup, of.path), result))
    if is_view and not named["template_name"] and not _chooses_its_own(code, of):
        named["template_name"] = list(_default_names(code, of))
    for member, texts in named.items():
        if names := list(filter(FILE_NAME.fullmatch, texts)):
            line = file.lines_of(of).get(member) or file.lines_of(of)[""]
            doubt = "" if outside else "it is not known that Django renders it"
            finder = finder_for(file.lookup, file.path)
            finder.link(source, names, line, links, inferred=not outside, doubt=doubt)
            if is_view:
                _link_processors(file, source, line, links)
    if "render" in own and code.extends(of, "django", "Node"):
        _link_node(file, of, links)


def _chooses_its_own(code: Code, view: Symbol) -> bool:
    return any(method.path for method in code.member(view, "get_template_names").symbols())


def _link_node(file: SourceFile, node: Symbol, links: Links) -> None:
    """Lets the tag that makes a `Node` call its `render`, as Django does for it."""
    for call in file.invocations(node.label):
        if node in call.callees():
            render = ids.Target(ids.symbol_id(node.path, f"{node.name}.render"))
            links.add(call.source, render, "calls", call.line, inferred=True)


def _default_names(code: Code, view: Symbol) -> Iterator[str]:
    """Yields the name that a generic view makes of its model's, such as `shop/item_list.html`."""
    usual = next((end for base, end in _SUFFIXES.items() if code.extends(view, "django", base)), None)
    if usual is not None:
        suffix = code.member(view, "template_name_suffix").text() or usual
        # A member that is not set leads back to the view.
        found = [one for name in ("queryset", "model") for one in _models(code.member(view, name), 0)]
        for model in [one for one in found if one != view][:1]:
            app = settings.app_of(code.lookup, model.path)
            label = app.label if app else paths.name(re.sub(r"/models(/.*|\.py)$", "", model.path))
            yield f"{label}/{model.label.lower()}{suffix}.html"


def _models(expression: Expression, depth: int) -> list[Symbol]:
    """Returns the classes at the start of an expression such as `Item.objects.filter(...)`."""
    found = [one for one in expression.symbols() if one.kind == "class"]
    if found or depth == _MAX_QUERYSET_CALLS:
        return found
    earlier = [call.receiver() for call in expression.invocations()]
    earlier += [owner for owner, _ in expression.selections()]
    return [model for one in earlier for model in _models(one, depth + 1)]
