"""Lists the routes of JAX-RS resources and of annotated servlets."""

from collections.abc import Iterator

from graphify.frameworks.jakarta import HTTP_METHODS
from graphify.model import urls
from graphify.model.code import HOLE, Code, Invocation, Symbol
from graphify.toolkit.budget import Budget
from graphify.toolkit.jvm import paths
from graphify.toolkit.jvm.annotations import (
    Annotation,
    Names,
    annotated,
    annotation,
    is_concrete,
    lineage,
    methods_of,
    of_jakarta,
)
from graphify.toolkit.jvm.modules import is_test, module_of
from graphify.toolkit.web.routes import Route

PATH = of_jakarta("ws.rs", "Path")
METHOD = of_jakarta("ws.rs", *HTTP_METHODS, "HttpMethod")
REST_CLIENT = Names(("org.eclipse.microprofile.rest.client",), ("RegisterRestClient",))
_MAX_LOCATOR_DEPTH = 4
_MAX_LOCATORS = 200


def routes(code: Code) -> Iterator[Route]:
    applications = [
        (module_of(one.path), mark.text("value"))
        for one, mark in annotated(code, of_jakarta("ws.rs", "ApplicationPath"))
        if not is_test(one.path)
    ]
    marked = [one for one, _ in annotated(code, PATH) if one.kind == "class"]
    served = [one for one in marked if not annotation(code, [one], REST_CLIENT)]
    for root in dict.fromkeys(
        [one for base in served for one in (base, *code.declarations.subclasses(base))]
    ):
        if is_concrete(code, root) and (mark := annotation(code, lineage(code, root), PATH)):
            own = [prefix for module, prefix in applications if module == module_of(root.path)]
            # Resources are often in a module apart from the one application.
            for prefix in own or ([applications[0][1]] if len(applications) == 1 else [""]):
                budget = Budget("jakarta: sub-resources", _MAX_LOCATOR_DEPTH, _MAX_LOCATORS)
                yield from _resource_routes(code, root, paths.joined(prefix, mark.text("value")), (), budget)
    for servlet, mark in annotated(code, of_jakarta("servlet", "WebServlet")):
        yield from _servlet_routes(code, servlet, mark)


def method_of(mark: Annotation) -> str:
    """Returns the HTTP method that `@GET`, or an annotation with `@HttpMethod`, stands for."""
    name = mark.name if mark.name in HTTP_METHODS else mark.text("value")
    return name.upper() if name.isalpha() else urls.ANY


def _resource_routes(
    code: Code, of: Symbol, prefix: str, locators: tuple[Symbol, ...], budget: Budget
) -> Iterator[Route]:
    """Yields the routes of a resource, and of those that its methods return."""
    for chain in methods_of(code, of):
        path, method = annotation(code, chain, PATH), annotation(code, chain, METHOD)
        whole = paths.joined(prefix, path.text("value") if path else "")
        if method:
            at: Invocation = method.written
            pattern, caveat = (
                paths.pattern_of(whole.rstrip("/") or "/"),
                urls.PREFIX_UNKNOWN * (HOLE in prefix),
            )
            yield Route(at.path, at.key, method_of(method), pattern, chain[:1], runs=locators, caveat=caveat)
        elif path and chain[0] not in locators:
            result = code.declarations.type_of(chain[0])
            if (located := result.project_class or result.argument(0).project_class) and budget.enter():
                yield from _resource_routes(code, located, whole, (*locators, chain[0]), budget)
                budget.leave()


def _servlet_routes(code: Code, servlet: Symbol, mark: Annotation) -> Iterator[Route]:
    handlers = {name: code.methods(servlet, f"do{name.capitalize()}") for name in HTTP_METHODS}
    handlers[urls.ANY] = code.methods(servlet, "service")
    for written in mark.texts("value", "urlPatterns"):
        pattern = paths.joined(written).replace("*", urls.REST)
        for method, found in handlers.items():
            if found:
                yield Route(servlet.path, mark.written.key, method, pattern, found)
