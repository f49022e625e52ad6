"""Links actions, mailers, helpers and views to the templates that they render."""

from collections.abc import Iterator

from graphify.languages.ruby.constants import is_test_code
from graphify.languages.ruby.expressions import is_symbol, values_of
from graphify.languages.ruby.reading import RubyFile, RubyInvocation
from graphify.model import ids
from graphify.model.code import HOLE, Expression
from graphify.model.facts import Definition
from graphify.model.links import Links

from . import models, names, templates

_RENDERS = ("render", "render_to_string", "partial!", "array!")
_RESPONDS = (
    *_RENDERS,
    "redirect_to",
    "redirect_back",
    "redirect_back_or_to",
    "head",
    "send_data",
    "send_file",
)
# Turbo's streams take the options of `render`.
_STREAMS = ("append", "prepend", "replace", "update", "before", "after")


def link(file: RubyFile, links: Links) -> None:
    lookup = file.lookup
    broadcasts = [name for name in file.invoked_names() if name.startswith("broadcast")]
    for call in file.invocations(*_RENDERS, *_STREAMS, *broadcasts):
        if call.name in _RENDERS or "partial" in call.keywords:
            _link_render(file, call, links)
    for call in file.invocations("layout"):
        if call.call.macro_side and (name := call.argument(0).text()) and not is_symbol(call.argument(0)):
            links.use(call.source, "layout", name, call.line, templates.layout_named(lookup, file.path, name))
    for owner, method in () if is_test_code(file.path) else file.public_methods():
        if "/controllers/" in file.path or templates.is_mailer(lookup, owner):
            _link_implicit_view(file, owner, method, links)


def _link_implicit_view(file: RubyFile, owner: str, method: Definition, links: Links) -> None:
    lookup, source = file.lookup, ids.symbol_id(file.path, method.name)
    folder, name = templates.folder_of(lookup, owner), method.label
    for mail in [call for call in file.invocations("mail") if call.holder == method.name]:
        name = mail.argument(None, "template_name").text() or name
        if given := mail.argument(None, "template_path").text():
            folder, name = given, f"{given}/{name.rpartition('/')[2]}"
    views = templates.find(lookup, file.path, owner, name)
    own = [call for call in file.invocations_in(method.name) if not call.has_receiver]
    if any(call.name in _RESPONDS for call in own):
        for view in views:
            links.add(source, view, "references", method.line)
    else:
        doubt = "it may respond in a method that it calls" * any(call.is_resolved() for call in own)
        shown = f"{folder}/{name.rpartition('/')[2]}"
        links.use(source, "template", shown, method.line, views, doubt_if_removed=doubt)
    if views and templates.is_mailer(lookup, owner):
        for layout in templates.layouts(lookup, file.path, owner, method.label):
            links.add(source, layout, "references", method.line, inferred=True)


def _link_render(file: RubyFile, call: RubyInvocation, links: Links) -> None:
    lookup, path = file.lookup, file.path
    if call.is_resolved() and not any("/controllers/" in one.path for one in call.callees()):
        return
    in_view = templates.is_view(path) or "/helpers/" in path or "/components/" in path
    controller = templates.controller_of(lookup, path) if in_view else call.owner
    for name, kind in _rendered(call, in_view):
        # A name that is mostly computed says too little.
        if name.strip(f"{HOLE}/"):
            if kind == "layout":
                targets = templates.layout_named(lookup, path, name)
            else:
                targets = templates.find(lookup, path, controller, name, kind == "partial")
            doubt = "its name is not wholly known" * (HOLE in name)
            shown = name.replace(HOLE, "{}")
            links.use(call.source, kind, shown, call.line, targets, inferred=bool(doubt), doubt=doubt)


def _rendered(call: RubyInvocation, in_view: bool) -> Iterator[tuple[str, str]]:
    """Yields the names that a call renders, each with `template`, `partial` or `layout`."""
    kinds = {"partial": "partial", "spacer_template": "partial", "template": "template", "action": "template"}
    kinds["layout"] = "partial" if in_view and "template" not in call.keywords else "layout"
    is_named = call.name in _RENDERS[:3] and call.count > 0
    is_on_controller = any(one.name.endswith("Controller") for one in call.receivers())
    if is_named and (in_view or is_on_controller or not call.has_receiver):
        yield from ((name, "partial" if in_view else "template") for name in call.argument(0).texts())
        yield from ((name, "partial") for name in _partials_of(call, call.argument(0)))
    # After a name, a view's options are local variables.
    for key, kind in () if is_named and in_view else kinds.items():
        value = call.argument(None, key)
        yield from ((name, kind) for name in value.texts())
    yield from ((name, "partial") for name in _partials_of(call, call.argument(None, "partial")))


def _partials_of(call: RubyInvocation, records: Expression) -> Iterator[str]:
    """Yields `line_items/line_item` for a `LineItem`, or for a collection of them."""
    lookup = call.code.lookup
    for value in values_of(records):
        for one in value.items or (value,):
            if models.is_model(lookup, one.name):
                path = names.underscore(lookup, one.name)
                yield f"{names.plural(lookup, path)}/{path.rpartition('/')[2]}"
