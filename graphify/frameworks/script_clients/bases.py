"""Finds what a client puts in front of its URLs: its base, and the prefix that an interceptor adds."""

from collections.abc import Iterator

from graphify.frameworks.script_clients.libraries import Client, Library, client_of
from graphify.model import ids, paths
from graphify.model.code import HOLE, OPEN, Code, Expression, Invocation, Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.web.wrappers import traced

_BASE_KEYS = ("baseURL", "baseUrl", "prefixUrl")
# Before the name of a client, this makes the key of its interceptors' prefixes.
_PREFIX = "prefix "


def bases_in(options: Expression) -> list[str]:
    """Returns the bases that an object of options gives. It gives none unless it names one."""
    named = [value for key, value in options.entries() if key in _BASE_KEYS]
    given = [value for value in named if value.texts() or list(value.constants()) != [None]]
    wrapped = [call.argument(0) for call in options.invocations() if call.name == "createConfig"]
    own = [text for value in given for text in value.texts() or (HOLE,)]
    return own or [base for one in wrapped[:1] if not one.invocations() for base in bases_in(one)]


def bases_of(code: Code, client: Client, path: str) -> list[str]:
    """Returns the bases of a client, as set after it was made, at its making, or for all of its library."""
    for maker in client.makers if client.library is not Library.APPLICATION else ():
        if bases := set_for(code, _name_of(maker), path) or bases_in(maker.argument(0)):
            return bases
    return set_for(code, client.library.name, path) if client.library is Library.AXIOS else []


def prefixes_of(code: Code, client: Client, path: str) -> list[str]:
    """Returns what the interceptors of a client may put before a URL."""
    return set_for(code, _PREFIX + _own_name(client), path)


def _name_of(maker: Invocation) -> str:
    return ids.symbol_id(maker.path, maker.key)


def _own_name(client: Client) -> str:
    return _name_of(client.makers[0]) if client.makers else client.library.name


def set_for(code: Code, name: str, path: str) -> list[str]:
    """Returns what the statements nearest to a file set. What is set for a library stays in its package."""
    found = code.lookup.derived(_settings, (), name) or []
    is_of_library = name.removeprefix(_PREFIX) in Library.__members__
    for folder in paths.ancestors(path) if found else ():
        if near := [text for at, text in found if folder in paths.ancestors(at)]:
            return list(dict.fromkeys(near))
        if is_of_library and code.lookup.is_file(paths.child(folder, "package.json")):
            break
    return []


@derived_table(list[tuple[str, str]])
def _settings(lookup: Lookup) -> dict[str, list[tuple[str, str]]]:
    """Lists each `axios.defaults.baseURL = base` and its like with its file, by the client that it is for."""
    code, table = lookup.code("javascript"), dict[str, list[tuple[str, str]]]()
    for name, call, texts in (*_set_directly(code), *_set_by_interceptors(code)):
        table.setdefault(name, []).extend([(call.path, text) for text in texts])
    return table


def _set_directly(code: Code) -> Iterator[tuple[str, Invocation, list[str]]]:
    for call in code.invocations("BASE="):
        for settings in call.receiver().symbols():
            yield ids.symbol_id(settings.path, settings.name), call, _texts_set(call)
    for call in (*code.invocations("baseURL="), *code.invocations("setConfig")):
        if client := client_of(call.receiver()):
            bases = bases_in(call.argument(0)) if call.name == "setConfig" else _texts_set(call)
            yield _own_name(client), call, bases


def _set_by_interceptors(code: Code) -> Iterator[tuple[str, Invocation, list[str]]]:
    """Reads Angular's `request.clone({ url })`, and what an interceptor of axios sets in its `config`."""
    for call in code.invocations("clone"):
        if call.receiver().parameters():
            yield (
                _PREFIX + Library.ANGULAR.name,
                call,
                _prefixes_in(traced(code, call).argument(0).entry("url")),
            )
    for call in (*code.invocations("url="), *code.invocations("baseURL=")):
        functions = [function for function, _ in call.receiver().parameter_positions()]
        for client in _intercepted_by(code, functions, call.path) if functions else ():
            if call.name == "url=":
                yield _PREFIX + _own_name(client), call, _prefixes_in(traced(code, call).argument(0))
            else:
                yield _own_name(client), call, _texts_set(call)


def _intercepted_by(code: Code, functions: list[Symbol], path: str) -> Iterator[Client]:
    for call in code.invocations("use", path):
        is_passed = any(one in functions for one in call.argument(0).symbols())
        if is_passed and (client := client_of(call.receiver())):
            yield client


def _texts_set(assignment: Invocation) -> list[str]:
    return list(assignment.argument(0).texts()) or [HOLE]


def _prefixes_in(url: Expression) -> list[str]:
    """Returns what stands before the URL that an interceptor was given."""
    return [text[:-1].replace(OPEN, HOLE) for text in url.texts() if text.endswith(OPEN) and text != OPEN]
