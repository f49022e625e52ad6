"""Links what a component of a Next.js application leads to: pages and actions."""

from graphify.model.code import Expression, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.web.pages import link_navigation, router_calls

from .applications import application_of


def link(file: SourceFile, links: Links) -> None:
    for element in file.invocations("form", "button"):
        action = element.argument(None, "action" if element.name == "form" else "formAction")
        # `action.bind(null, id)` is the action with its first argument filled in.
        bound = [call.receiver() for call in action.invocations() if call.name == "bind"]
        for target in [
            target for one in (action, *bound) for symbol in one.symbols() for target in symbol.targets
        ]:
            links.add(element.source, target, "calls", element.line, inferred=True)
    moves = _moves(file)
    if moves and (application := application_of(file.lookup, file.path)):
        doubt = "a redirect or a rewrite may answer it" * application.redirects
        for call, destination in moves:
            link_navigation(
                file,
                "nextjs",
                call,
                destination,
                links,
                folder=application.root,
                base=application.base_path,
                doubt=doubt,
            )


def _moves(file: SourceFile) -> list[tuple[Invocation, Expression]]:
    """Returns the links and redirects of a file, each with where it leads."""
    calls = [one for one in file.invocations("redirect", "permanentRedirect") if one.is_of("next/navigation")]
    calls += router_calls(file, lambda call: call.is_of("next/navigation") or call.is_of("next/router"))
    elements = [one for one in file.invocations("Link") if one.is_of("next/link")]
    return [(one, one.argument(0)) for one in calls] + [(one, one.argument(None, "href")) for one in elements]
