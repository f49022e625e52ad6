"""Links controllers to the views that they name, and to the routes that they redirect to."""

from collections.abc import Iterator

from graphify.frameworks.spring.mappings import MAPPING
from graphify.model import urls
from graphify.model.code import Code, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.jvm import paths
from graphify.toolkit.jvm.annotations import (
    annotated_here,
    annotation,
    lineage,
    methods_of,
    of_jakarta,
    of_spring,
)
from graphify.toolkit.jvm.views import link_path, link_view
from graphify.toolkit.web import routes

_RENDERING = of_spring("Controller", "ControllerAdvice")
_NOT_RENDERING = of_spring("RestController", "RestControllerAdvice", "ResponseBody", "FeignClient")
_EXCEPTION_HANDLER = of_spring("ExceptionHandler")
_VIEW_CALLS = ("ModelAndView", "setViewName")
# The position of the URL among the arguments of each call that redirects.
_REDIRECT_CALLS = {"RedirectView": 0, "sendRedirect": 0, "addRedirectViewController": 1}


def link(file: SourceFile, links: Links) -> None:
    for handler in _handlers_with_views(file):
        for name in file.code.result_of(handler).texts():
            _link_name(file, handler.targets[0].id, name, file.line_of_definition(handler), links)
    for call in file.invocations(*_VIEW_CALLS, *_REDIRECT_CALLS):
        declaring = [one for one in call.receiver().invocations() if one.name == "addViewController"] or [
            call
        ]
        if not (declaring[0].is_of("org.springframework") or _is_of_servlet(call)):
            continue
        prefix = "redirect:" * (call.name in _REDIRECT_CALLS)
        for source in routes.declared_by(file, "spring", declaring[0].key) or [call.source]:
            for name in call.argument(_REDIRECT_CALLS.get(call.name, 0)).texts():
                _link_name(file, source, prefix + name, call.line, links)


def _is_of_servlet(call: Invocation) -> bool:
    return of_jakarta("servlet", "sendRedirect").include(call.callees())


def _handlers_with_views(file: SourceFile) -> Iterator[Symbol]:
    code = file.code
    marks = annotated_here(file, _RENDERING, MAPPING, _EXCEPTION_HANDLER)
    for owner in dict.fromkeys(filter(None, [mark.written.enclosing_class() for _, mark in marks])):
        # A base class has no stereotype of its own.
        is_bean = annotation(code, [owner], _RENDERING, _NOT_RENDERING)
        users = [owner] if is_bean else code.declarations.subclasses(owner)
        if not any(_renders(code, one) for one in users):
            continue
        for chain in methods_of(code, owner):
            is_handler = chain[0].path == file.path and annotation(code, chain, MAPPING, _EXCEPTION_HANDLER)
            if is_handler and not annotation(code, chain, _NOT_RENDERING, of_spring("ModelAttribute")):
                yield chain[0]


def _renders(code: Code, of: Symbol) -> bool:
    """Tells whether the strings that a class's handlers return are the names of views."""
    return bool(annotation(code, [of], _RENDERING)) and not annotation(
        code, lineage(code, of), _NOT_RENDERING
    )


def _link_name(file: SourceFile, source: str, name: str, line: int, links: Links) -> None:
    kind, _, url = name.partition(":")
    if kind == "redirect":
        link_path(file.lookup, file.path, source, ("GET", paths.url_of(url)), line, "references", links)
    elif kind == "forward":
        link_path(file.lookup, file.path, source, (urls.ANY, paths.url_of(url)), line, "requests", links)
    else:
        link_view(file.lookup, file.path, source, name.partition("::")[0], line, links)
