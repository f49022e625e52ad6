"""Links each route to its action, and to the callbacks, the view and the layout that Rails runs for it."""

from collections.abc import Iterator

from graphify.languages.ruby.reading import RubyFile
from graphify.languages.ruby.records import SINGLETON, Value
from graphify.model import ids
from graphify.model.links import Links
from graphify.model.lookup import Lookup

from . import SKIPS, templates
from .macros import FILTER, Macro, all_macros
from .mapper import Declared, drawn_file
from .names import class_at
from .routes import declared_in, id_of


def link(file: RubyFile, links: Links) -> None:
    for route in declared_in(file.lookup, file.path):
        line = file.line_of(route.key) or 1
        if route.action:
            _link_action(file, route, line, links)
        elif route.application:
            for receiver in (Value(route.application, SINGLETON), Value(route.application)):
                for method in file.code.methods_of(receiver, "call", file.path):
                    links.add(id_of(route), method.targets[0], "calls", line)
    for call in file.invocations("draw") if "config/routes" in file.path else ():
        if not call.has_receiver and (name := call.argument(0).text()):
            drawn = drawn_file(file.path, name)
            targets = [file.lookup.file_target(drawn)] if file.lookup.is_file(drawn) else []
            links.use(call.source, "routes file", name, call.line, targets, "imports")


def _link_action(file: RubyFile, route: Declared, line: int, links: Links) -> None:
    code, lookup, source = file.code, file.lookup, id_of(route)
    name, controller = (
        f"{route.controller}#{route.action}",
        class_at(lookup, f"{route.controller}_controller"),
    )
    if not controller:
        links.use(source, "action", name, line, [])
        return
    methods = code.methods_of(Value(controller), route.action, file.path)
    home = code.symbol_of(controller, file.path)
    views = templates.find(lookup, home.path if home else file.path, controller, route.action)
    if methods:
        links.use(source, "action", name, line, [one.targets[0] for one in methods], "calls")
    else:
        # An action with no method only renders its view.
        links.use(source, "action", name, line, views)
    if not (methods or views) or home is None:
        return
    is_inherited = any(one.path != home.path for one in methods)
    for target in (*views * is_inherited, *templates.layouts(lookup, home.path, controller, route.action)):
        links.add(source, target, "references", line, inferred=True)
    for macro, called in _callbacks(lookup, controller, route.action):
        for method in code.methods_of(Value(controller), called, file.path) if called else ():
            links.add(source, method.targets[0], "calls", line, inferred=True)
        # The code in a block belongs to the class around it.
        if not called and (owner := code.symbol_of(macro.owner, macro.path)):
            links.add(source, ids.Target(ids.symbol_id(owner.path, owner.name)), "references", line, True)


def _callbacks(lookup: Lookup, controller: str, action: str) -> Iterator[tuple[Macro, str]]:
    """Yields the methods that may run around an action, each with its macro. A block has no name."""
    chain: dict[tuple[str, str], Macro] = {}
    for macro in all_macros(lookup, controller, FILTER):
        when = macro.name.split("_")[-2]
        if macro.name in SKIPS:
            if templates.applies(macro, action) and not {"if", "unless"} & macro.options.keys():
                chain = {
                    key: one for key, one in chain.items() if key[0] != when or key[1] not in macro.arguments
                }
            continue
        names = macro.options.get("with", ()) if macro.name == "rescue_from" else macro.arguments
        # To name a callback again replaces its options.
        chain |= {(when, name): macro for name in names}
        if macro.has_code and templates.applies(macro, action):
            yield macro, ""
    for (_, name), macro in chain.items():
        if templates.applies(macro, action):
            for called in (name, *macro.options.get("if", ()), *macro.options.get("unless", ())):
                yield macro, called
