"""The guards, interceptors, pipes, filters and middleware that Nest runs around a handler."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from graphify.frameworks.nestjs import PASSPORT
from graphify.model.code import Code, Expression, Invocation, Symbol
from graphify.toolkit.web.script_servers.handlers import handling, passed
from graphify.toolkit.web.script_servers.paths import texts_in

# The decorators that take enhancers. Those of parameters take pipes.
DECORATORS = (
    *("UseGuards", "UseInterceptors", "UsePipes", "UseFilters"),
    *("Body", "Query", "Param", "UploadedFile", "UploadedFiles"),
)
# The methods that Nest calls on one.
METHODS = ("canActivate", "handleRequest", "intercept", "transform", "catch", "use")


class Enhancers:
    def __init__(self, code: Code) -> None:
        self._code = code

    def passed_to(self, calls: Sequence[Invocation]) -> list[Symbol]:
        return [symbol for call in calls for value in passed(call) for symbol in self.run_by(value)]

    def run_by(self, value: Expression) -> Iterator[Symbol]:
        """Yields what runs for an enhancer: a class, an instance, a function, or `AuthGuard("jwt")`."""
        classes = [one for one in (*value.symbols(), *value.types()) if one.kind == "class"]
        guards = list(value.invocations())
        for one in dict.fromkeys(classes):
            yield from self._code.methods(one, *METHODS)
            for base in [each for each in (one, *self._code.ancestors(one)) if each.path]:
                guards += [
                    call
                    for call in self._code.invocations("AuthGuard", base.path)
                    if call.holder == base.name
                ]
        for call in guards:
            for name in texts_in(call.argument(0)) if call.is_of(PASSPORT, "AuthGuard") else ():
                yield from self._strategies.get(name, ())
        if not classes:
            yield from [
                one for one in handling(value).everything if one.kind != "variable" or value.invocations()
            ]

    @cached_property
    def _strategies(self) -> dict[str, list[Symbol]]:
        """Lists the `validate` of each Passport strategy, by its name. That of `passport-jwt` is `jwt`."""
        found: dict[str, list[Symbol]] = {}
        for call in self._code.invocations("PassportStrategy"):
            packages = [
                one.name.partition(".")[0] for one in call.argument(0).symbols() if one.kind == "outside"
            ]
            given = call.argument(1).text()
            for name in [given] if given else [one.removeprefix("passport-") for one in packages]:
                strategy = Symbol("class", call.path, call.holder)
                found.setdefault(name, []).extend(self._code.methods(strategy, "validate"))
        return found
