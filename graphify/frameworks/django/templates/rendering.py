"""Links the Python code that renders a template, or that names one for Django to render."""

import re

from graphify.frameworks.django.templates import RENDERERS
from graphify.frameworks.django.templates.loaders import engine_of, finder_for
from graphify.frameworks.django.templates.views import default_names, template_names
from graphify.model import ids
from graphify.model.code import Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.web import routes
from graphify.toolkit.web.templates import FILE_NAME, names_in, rendered_names

# These are given the request, and so run the context processors.
_WITH_REQUEST = ("render", "TemplateResponse")
# The attributes and keywords that name a template, in views, forms, widgets, feeds and the admin.
_NAMING = re.compile(r"(\w+_)?template(_name(_(?!suffix|field)\w+)?)?")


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
    """Links what `as_view` is told to render from its routes, or else from the code that holds it."""
    views = [(view, names) for view in file.invocations("as_view") if (names := _names_given(file, view))]
    routes_of: dict[str, list[str]] = {}
    for declaration in file.invocations("path", "re_path") if views else ():
        for view in declaration.argument(1, "view").invocations():
            if view.path == file.path:
                routes_of.setdefault(view.key, []).extend(routes.declared_by(file, "django", declaration.key))
    for view, names in views:
        for source in routes_of.get(view.key) or [view.source]:
            finder_for(file.lookup, file.path).link(source, names, view.line, links)
            _link_processors(file, source, view.line, links)


def _names_given(file: SourceFile, view: Invocation) -> list[str]:
    """Returns the names in the keywords of `as_view`, and the default of a view of Django's own."""
    keywords = filter(_NAMING.fullmatch, view.keywords)
    names = [name for keyword in keywords for name in names_in(view.argument(None, keyword))]
    outside = [one for one in view.receiver().symbols() if one.is_of("django")]
    if outside and "template_name" not in view.keywords:
        names += default_names(file.code, outside[0], lambda name: view.argument(None, name))
    return names


def _link_class(file: SourceFile, of: Symbol, links: Links) -> None:
    code, source = file.code, ids.symbol_id(of.path, of.name)
    outside = [one for one in code.ancestors(of) if one.is_of("django") or one.is_of("rest_framework")]
    is_view = any(one.label.endswith("View") for one in outside)
    own = code.member_names(of)
    naming = [member for member in own if "template" in member and _NAMING.fullmatch(member)]
    named = {member: names_in(code.member(of, member)) for member in naming}
    if is_view or "get_template_names" in own:
        named["template_name"] = template_names(code, of)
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


def _link_node(file: SourceFile, node: Symbol, links: Links) -> None:
    """Lets the tag that makes a `Node` call its `render`, as Django does for it."""
    for call in file.invocations(node.label):
        if node in call.callees():
            render = ids.Target(ids.symbol_id(node.path, f"{node.name}.render"))
            links.add(call.source, render, "calls", call.line, inferred=True)
