"""What an application sets up for all its routes: middleware, and the spelling of names in paths."""

import re
from functools import cached_property

from graphify.languages.dotnet.csharp.projects import provider_for
from graphify.model.code import Code, Symbol
from graphify.toolkit.typed.chains import library_calls, run_on_creation, types_given
from graphify.toolkit.web.clients import is_test_code

_TRANSFORMER = Symbol("outside", "", "Microsoft.AspNetCore.Routing.IOutboundParameterTransformer")


def hyphenated(name: str) -> str:
    return re.sub("([a-z])([A-Z])", r"\1-\2", name).lower()


class Pipeline:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._by_file: dict[str, list[Symbol]] = {}
        self._middleware = [
            (call.path, run_on_creation(code, one.project_class, "Invoke", "InvokeAsync"))
            for call in library_calls(code, "UseMiddleware")
            for one in types_given(code, call)[:1]
        ]

    def applies(self, setup: str, path: str) -> bool:
        """Tells whether what one file sets up holds for the routes of another.

        It does if the project of either refers to that of the other. A test's setup is for tests alone.
        """
        lookup = self._code.lookup
        is_joined = (
            provider_for(lookup, setup, path) is not None or provider_for(lookup, path, setup) is not None
        )
        return is_joined and (is_test_code(path) or not is_test_code(setup))

    def middleware(self, path: str) -> list[Symbol]:
        """Returns the middleware that may run for the routes of a file."""
        if path not in self._by_file:
            applying = [run for setup, run in self._middleware if self.applies(setup, path)]
            self._by_file[path] = [one for run in applying for one in run]
        return self._by_file[path]

    def transforms_tokens(self, path: str) -> bool:
        """Tells whether a transformer rewrites `[controller]` and the like in the routes of a file."""
        calls = self._code.invocations("RouteTokenTransformerConvention")
        return any(self.applies(call.path, path) for call in calls)

    @cached_property
    def hyphenates(self) -> bool:
        """Tells whether the project's transformers all put hyphens between words, as the usual one does."""
        code = self._code
        transformers = code.declarations.subclasses(_TRANSFORMER)
        return bool(transformers) and all(
            any(
                "$1-$2" in one.texts()
                for call in code.invocations("Replace", of.path)
                for one in call.arguments()
            )
            for of in transformers
        )
