"""The URLs that .NET code builds, and the base address of each client."""

import re
from collections.abc import Sequence

from graphify.languages.dotnet.csharp.records import LANGUAGE
from graphify.model.code import HOLE, OPEN, Code, Expression, Invocation
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed import chains
from graphify.toolkit.web.clients import is_test_code

_HAS_HOST = re.compile(f"[a-zA-Z+]+://|{HOLE}|{OPEN}").match
_ORIGIN = re.compile(f"([a-zA-Z+]+://[^/]*|[{HOLE}{OPEN}]*)(.*)", re.DOTALL)
_MAX_NESTING = 4


def resolved(base: str, url: str) -> str:
    """Returns what `new Uri(base, url)` gives. A first slash drops all of the base's path."""
    parts = _ORIGIN.fullmatch(base)
    if _HAS_HOST(url) or not base or parts is None:
        return url
    if not url or url.startswith("?"):
        return base + url
    return parts[1] + (url if url.startswith("/") else f"{parts[2].rpartition('/')[0]}/{url}")


def urls_of(value: Expression, room: int = _MAX_NESTING) -> list[str]:
    """Returns the URLs that a string or a `Uri` may be."""
    found = []
    for call in value.invocations() if room else ():
        if call.name in ("Uri", "new", "AddQueryString") and not call.project_callees():
            first = urls_of(call.argument(0, "uriString"), room - 1) or [HOLE]
            is_pair = call.name != "AddQueryString" and call.count > 1 and not call.argument(1).is_unknown()
            rests = urls_of(call.argument(1), room - 1) if is_pair else []
            found += [resolved(base, rest) for base in first for rest in rests] or first
    return found or list(value.texts())


def set_on(code: Code, value: Expression, member: str, path: str) -> list[Expression]:
    """Returns what a member of an object is set to, in its initializer or by a statement in a file."""
    found = [call.argument(None, member) for call in value.invocations() if member in call.keywords]
    marks = _marks(value)
    assigned = code.invocations(f"{member}=", path)
    return found + [call.argument(0) for call in assigned if not marks.isdisjoint(_marks(call.receiver()))]


def _marks(value: Expression) -> set[object]:
    """Returns what two expressions have in common if they are one object: a call, a field or a parameter."""
    calls = [(call.path, call.key) for call in value.invocations()]
    return {*calls, *[one for one in value.symbols() if one.kind == "variable"], *value.parameter_positions()}


def bases_of(code: Code, call: Invocation) -> Sequence[str]:
    """Returns the base addresses of the client that a call is made on."""
    client = call.receiver()
    if given := set_on(code, client, "BaseAddress", call.path):
        return [url for one in given for url in urls_of(one) or [HOLE]]
    made = [one for one in client.invocations() if one.name in ("CreateClient", "HttpClient", "new")]
    keys = [f"name:{name}" for one in made if one.name == "CreateClient" for name in one.argument(0).texts()]
    if not made and (owner := call.enclosing_class()):
        keys = [code.declarations.main_part(owner).targets[0].id]
    return [url for key in keys for url in code.lookup.derived(_registered, (), key) or ()]


@derived_table(list[str])
def _registered(lookup: Lookup) -> dict[str, list[str]]:
    """Lists the base addresses that `AddHttpClient` gives, by `name:NAME` and by the id of a class."""
    code = lookup.code(LANGUAGE)
    table: dict[str, list[str]] = {}
    for assignment in [one for one in code.invocations("BaseAddress=") if not is_test_code(one.path)]:
        urls = urls_of(assignment.argument(0)) or [HOLE]
        configuring = ("AddHttpClient", "ConfigureHttpClient")
        for call in chains.calls_behind(code, assignment.receiver(), ("AddHttpClient",), configuring):
            keys = [f"name:{name}" for name in call.argument(0, "name").texts()]
            for type in code.declarations.type_arguments(call)[-1:]:
                # The calls may be written in a base of the typed client.
                classes = [one.project_class for one in (type, *code.declarations.bases(type))]
                keys += [one.targets[0].id for one in classes if one]
            for key in keys:
                table[key] = list(dict.fromkeys([*table.get(key, ()), *urls]))
    return table
