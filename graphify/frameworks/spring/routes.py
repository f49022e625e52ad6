"""Lists the routes of controllers, with the methods that run around their handlers."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.frameworks.spring import AROUND_HANDLERS
from graphify.frameworks.spring.functional import functional_routes
from graphify.frameworks.spring.mappings import FEIGN_CLIENT, mapping_of, methods_in, paths_in
from graphify.model import paths as files
from graphify.model import urls
from graphify.model.code import HOLE, Code, Invocation, Symbol
from graphify.toolkit.jvm import paths
from graphify.toolkit.jvm.annotations import (
    Annotation,
    annotated,
    annotation,
    is_concrete,
    lineage,
    methods_of,
    of_spring,
)
from graphify.toolkit.jvm.beans import COMPONENTS
from graphify.toolkit.jvm.modules import runs_with
from graphify.toolkit.web.routers import paths_of, texts_given
from graphify.toolkit.web.routes import Route

CONTROLLER = of_spring("Controller", "RestController")
_ADVICE = of_spring("ControllerAdvice", "RestControllerAdvice")
_AROUND = of_spring(*AROUND_HANDLERS)


class _Advice(NamedTuple):
    owner: Symbol
    mark: Annotation
    methods: list[Symbol]


def routes(code: Code) -> Iterator[Route]:
    advice = [_Advice(owner, mark, _run_around(code, owner)) for owner, mark in annotated(code, _ADVICE)]
    for controller, mark in _controllers(code).items():
        runs = _run_around(code, controller)
        runs += [method for one in advice if _applies(code, one, controller) for method in one.methods]
        yield from _routes_of(code, controller, mark.written, runs)
    for name in ("addViewController", "addRedirectViewController"):
        for call in code.invocations(name):
            for path in texts_given(call, 0, "") if call.is_of("org.springframework", name) else ():
                yield Route(call.path, call.key, "GET", paths.pattern_of(paths.joined(path)))
    yield from functional_routes(code)


def _controllers(code: Code) -> dict[Symbol, Annotation]:
    """Returns the classes that Spring takes handlers from, each with an annotation of its own."""
    found: dict[Symbol, Annotation] = {}
    for marked, mark in annotated(code, CONTROLLER, of_spring("RequestMapping")):
        if marked.kind != "class" or annotation(code, [marked], FEIGN_CLIENT):
            continue
        subclasses = code.declarations.subclasses(marked)
        for one in (marked, *subclasses):
            # With no stereotype, it is a base, or else a bean that some configuration makes.
            own = annotation(code, [one], *COMPONENTS) or (None if subclasses else mark)
            if own and is_concrete(code, one):
                found[one] = own
    return found


def _routes_of(code: Code, controller: Symbol, mark: Invocation, runs: list[Symbol]) -> Iterator[Route]:
    shared = mapping_of(code, lineage(code, controller))
    prefixes = paths_in(shared)
    for chain in methods_of(code, controller):
        if (mapping := mapping_of(code, chain)) is None:
            continue
        # A route whose mapping is inherited from another file stands at its controller.
        at = mapping.written if mapping.written.path == controller.path else mark
        for prefix, path in paths_of([prefixes, paths_in(mapping)]):
            pattern = paths.pattern_of(paths.joined(prefix, path))
            caveat = urls.PREFIX_UNKNOWN * (HOLE in prefix)
            for method in methods_in(shared, mapping):
                yield Route(at.path, at.key, method, pattern, chain[:1], runs=runs, caveat=caveat)


def _run_around(code: Code, of: Symbol) -> list[Symbol]:
    return [
        chain[0]
        for chain in methods_of(code, of)
        if annotation(code, chain, _AROUND) and not mapping_of(code, chain)
    ]


def _applies(code: Code, advice: _Advice, controller: Symbol) -> bool:
    """Tells whether a `@ControllerAdvice` selects a controller. With no selector, it takes them all."""
    mark, folder = advice.mark, f"/{files.parent(controller.path)}/"
    packages = [f"/{one.replace('.', '/')}/" for one in mark.texts("value", "basePackages")]
    packages += [f"/{files.parent(one.path)}/" for one in mark.symbols("basePackageClasses")]
    fits = [HOLE in package or package in folder for package in packages]
    fits += [one in (controller, *code.ancestors(controller)) for one in mark.symbols("assignableTypes")]
    for wanted in mark.symbols("annotations"):
        written = [one for call in code.declarations.annotations(controller) for one in call.callees()]
        fits.append(wanted in written or bool(annotation(code, [controller], of_spring(*_implying(wanted)))))
    return (not fits or any(fits)) and runs_with(code.lookup, controller.path, advice.owner.path)


def _implying(wanted: Symbol) -> tuple[str, ...]:
    return CONTROLLER.names if wanted.label == "Controller" else (wanted.label,)
