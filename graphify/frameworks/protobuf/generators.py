"""The names that each language's generator gives to services, messages and rpcs."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from graphify.languages.protobuf.records import Header, Names, qualified
from graphify.toolkit.spelling import capitalized

# A `client` or `server` is a class, or a function that makes or registers one. A `service` describes one.
Role = Literal["message", "client", "server", "service"]
# The name in the `.proto` file, the role, and the dotted name in the generated code.
Output = Iterator[tuple[str, Role, str]]

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")
_JAVA_STUBS = ("Stub", "BlockingStub", "BlockingV2Stub", "FutureStub")


def _pascal(name: str) -> str:
    return "".join(map(capitalized, re.split(r"[_-]", name)))


def _snake(name: str) -> str:
    return "_".join(_WORD.findall(name)).lower()


def _csharp(stem: str, header: Header, names: Names) -> Output:
    namespace = header.options.get("csharp_namespace", ".".join(map(_pascal, header.package.split("."))))
    for name in names.types:
        yield name, "message", qualified(namespace, name.replace(".", ".Types."))
    for name in names.services:
        yield name, "client", qualified(namespace, name, f"{name}Client")
        yield name, "server", qualified(namespace, name, f"{name}Base")


def _java(stem: str, header: Header, names: Names) -> Output:
    package, outer = header.options.get("java_package", header.package), _pascal(stem)
    if any(name.rpartition(".")[2] == outer for name in (*names.types, *names.services)):
        outer += "OuterClass"
    is_split = header.options.get("java_multiple_files") == "true"
    outer = "" if is_split else header.options.get("java_outer_classname", outer)
    for name in names.types:
        yield name, "message", qualified(package, outer, name)
    for name in names.services:
        holder = qualified(package, f"{name}Grpc")
        for stub in _JAVA_STUBS:
            yield name, "client", f"{holder}.{name}{stub}"
            yield name, "client", f"{holder}.new{stub}"
        yield name, "server", f"{holder}.{name}ImplBase"
        yield name, "server", f"{holder}.AsyncService"


def _go(stem: str, header: Header, names: Names) -> Output:
    for name in names.types:
        yield name, "message", "_".join(map(_pascal, name.split(".")))
    for name in names.services:
        for form in ("{}Client", "New{}Client"):
            yield name, "client", form.format(_pascal(name))
        for form in ("{}Server", "Unimplemented{}Server", "Unsafe{}Server", "Register{}Server"):
            yield name, "server", form.format(_pascal(name))
        for form in ("{}Handler", "Unimplemented{}Handler", "New{}Handler"):
            yield name, "server", form.format(_pascal(name))


def _rust(stem: str, header: Header, names: Names) -> Output:
    for name in names.types:
        *around, label = map(_snake, name.split("."))
        yield name, "message", qualified(*around, _pascal(label))
    for name in names.services:
        label = _pascal(_snake(name))
        yield name, "client", f"{_snake(name)}_client.{label}Client"
        yield name, "server", f"{_snake(name)}_server.{label}"


def _python(stem: str, header: Header, names: Names) -> Output:
    module = stem.replace("-", "_") + "_pb2"
    for name in names.types:
        yield name, "message", f"{module}.{name}"
    for name in names.services:
        yield name, "client", f"{module}_grpc.{name}Stub"
        yield name, "server", f"{module}_grpc.{name}Servicer"
        yield name, "server", f"{module}_grpc.add_{name}Servicer_to_server"


def _javascript(stem: str, header: Header, names: Names) -> Output:
    for name in names.types:
        yield name, "message", name.replace(".", "_")
        yield name, "message", name.replace(".", "_") + "Schema"
    for name in names.services:
        yield name, "service", name
        yield name, "service", f"{name}Service"
        yield name, "client", f"{name}Client"
        yield name, "client", f"{name}PromiseClient"


# Each is passed the name of the file without `.proto`.
GENERATORS: dict[str, Callable[[str, Header, Names], Output]] = {
    "csharp": _csharp,
    "java": _java,
    "go": _go,
    "rust": _rust,
    "python": _python,
    "javascript": _javascript,
}


def method_names(language: str, rpc: str) -> tuple[str, ...]:
    """Returns what an rpc is called in the clients and servers of a language."""
    camel = rpc[:1].lower() + _pascal(rpc)[1:]
    return {
        "csharp": (rpc, f"{rpc}Async"),
        "java": (camel,),
        "go": (_pascal(rpc),),
        "rust": (_snake(rpc),),
        "python": (rpc,),
        "javascript": (rpc, camel),
    }[language]
