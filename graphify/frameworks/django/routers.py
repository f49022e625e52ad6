"""Lists the URLs that a router of REST framework makes for its viewsets."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from graphify.frameworks.django import hooks, patterns, view_classes, views
from graphify.frameworks.django.views import Answer
from graphify.model.code import Code, Expression, Invocation, Symbol
from graphify.model.urls import ANY

_MAX_DEPTH = 12


class Url(NamedTuple):
    """One entry of a router."""

    # The call of `register`, or the one that makes the router.
    call: Invocation
    pattern: str
    name: str
    answers: list[Answer]


def routers_in(expression: Expression) -> list[Invocation]:
    """Returns the calls that make the routers which an expression may be."""
    return [
        call
        for call in expression.invocations()
        if call.is_of("rest_framework", "SimpleRouter", "DefaultRouter")
        or call.is_of("rest_framework_nested")
    ]


class Routers:
    """All the project's routers. They are read when the first is asked for."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._registrations: dict[tuple[str, str], list[Invocation]] | None = None

    def urls(self, router: Invocation) -> Iterator[Url]:
        for call in [one for written in self._registered(router) for one in written.rounds()]:
            basename = call.argument(2, "base_name" if "base_name" in call.keywords else "basename").text()
            for prefix, viewset in product(
                call.argument(0, "prefix").texts(), call.argument(1, "viewset").symbols()
            ):
                if viewset.kind in ("class", "outside"):
                    yield from self._of_viewset(
                        router, call, prefix, viewset, basename or self._basename(viewset)
                    )
        if router.is_of("rest_framework", "DefaultRouter"):
            yield Url(router, "", "api-root", [Answer("GET")])

    def _registered(self, router: Invocation) -> list[Invocation]:
        if self._registrations is None:
            self._registrations = {}
            for call in self._code.invocations("register"):
                for one in routers_in(call.receiver()) if call.count + len(call.keywords) > 1 else ():
                    self._registrations.setdefault((one.path, one.key), []).append(call)
        return self._registrations.get((router.path, router.key), [])

    def _of_viewset(
        self, router: Invocation, call: Invocation, prefix: str, viewset: Symbol, basename: str
    ) -> Iterator[Url]:
        code = self._code
        slash = "" if False in router.argument(None, "trailing_slash").constants() else "/"
        is_regex = False not in router.argument(None, "use_regex_path").constants()
        start, item = [*self._parents(router, 0), prefix], self._lookup(viewset, is_regex)

        def urls(parts: list[str], name: str, answers: list[Answer]) -> Iterator[Url]:
            written = "/".join(filter(None, parts))
            written += slash if written else ""
            ways = (
                patterns.of_regex(written) if is_regex else [patterns.of_route(written, patterns.CONVERTERS)]
            )
            return (Url(call, way, basename and f"{basename}-{name}", answers) for way in ways)

        for parts, name, actions in (
            (start, "list", view_classes.LIST_ACTIONS),
            ([*start, item], "detail", view_classes.ITEM_ACTIONS),
        ):
            supported = {verb: one for verb, one in actions.items() if views.has(code, viewset, one)}
            answers = views.of_class(code, viewset, supported, None)
            if any(map(_is_unknown_viewset, (viewset, *code.ancestors(viewset)))):
                answers += views.of_class(code, viewset, {ANY: "dispatch"}, None)
            yield from urls(parts, name, answers)
        for method, action in self._actions(viewset):
            is_detail = True in action.argument(1, "detail").constants()
            verbs = views.listed_methods(action.argument(0, "methods")) or ["GET"]
            mapping = {verb.lower(): method.label for verb in verbs} | self._mapped(method)
            yield from urls(
                [*start, item * is_detail, action.argument(2, "url_path").text() or method.label],
                action.argument(3, "url_name").text() or method.label.replace("_", "-"),
                views.of_class(code, viewset, mapping, action),
            )

    def _lookup(self, viewset: Symbol, is_regex: bool) -> str:
        """Returns the part of a URL that names one item of a viewset."""
        if is_regex:
            return f"({self._code.member(viewset, 'lookup_value_regex').text() or '[^/.]+'})"
        return f"<{self._code.member(viewset, 'lookup_value_converter').text() or 'str'}:id>"

    def _parents(self, router: Invocation, depth: int) -> list[str]:
        """Returns the parts of a URL that come before those of a router of drf-nested-routers."""
        is_nested = depth < _MAX_DEPTH and router.is_of("rest_framework_nested")
        for parent in routers_in(router.argument(0, "parent_router")) if is_nested else ():
            return [
                *self._parents(parent, depth + 1),
                router.argument(1, "parent_prefix").text() or "",
                "([^/.]+)",
            ]
        return []

    def _actions(self, viewset: Symbol) -> Iterator[tuple[Symbol, Invocation]]:
        """Yields each method that `@action` decorates, with the decorator, unless a subclass hides it."""
        for owner in [one for one in (viewset, *self._code.ancestors(viewset)) if one.kind == "class"]:
            for call in self._code.invocations("@action", owner.path):
                method = Symbol("function", owner.path, call.holder)
                is_own = call.holder.rpartition(".")[0] == owner.name and call.is_of("rest_framework")
                if is_own and method in hooks.members(self._code, viewset, method.label.__eq__)[:1]:
                    yield method, call

    def _mapped(self, action: Symbol) -> dict[str, str]:
        """Returns the methods that decorators such as `@action_name.mapping.post` add to an action."""
        return {
            verb: call.holder.rpartition(".")[2]
            for verb in view_classes.VERBS
            for call in self._code.invocations(f"@{verb}", action.path)
            if action in call.receiver().owner().symbols()
        }

    def _basename(self, viewset: Symbol) -> str:
        """Returns the name of the model that a viewset's `queryset` starts from, in lower case."""
        queryset = self._code.member(viewset, "queryset")
        starts = [call.receiver() for call in queryset.invocations()] + [
            one for one, _ in queryset.selections()
        ]
        for query in starts[:1]:
            for _ in range(2 * _MAX_DEPTH):
                if models := [
                    one for one in query.symbols() if one.kind == "class" or one.label[:1].isupper()
                ]:
                    return models[0].label.lower()
                query = query.owner()
        return ""


def _is_unknown_viewset(base: Symbol) -> bool:
    """Tells whether a class is a viewset of some other package, whose actions cannot be seen."""
    return base.kind == "outside" and base.label.endswith("ViewSet") and not base.is_of("rest_framework")
