"""Reads the calls in generated OpenAPI clients that describe a request to their own runtime."""

import re

from graphify.frameworks.script_clients.bases import bases_of, set_for
from graphify.frameworks.script_clients.libraries import Library, client_of
from graphify.frameworks.script_clients.options import has, methods_of, under
from graphify.model import ids, paths
from graphify.model.code import Code, Invocation, Symbol
from graphify.toolkit.web.clients import METHODS, Sent


def read(code: Code, call: Invocation) -> list[Sent]:
    if call.name == "URL" and "ParamCreator." in call.holder:
        return _typescript_axios(code, call)
    if call.name in ("request", "__request") and call.count:
        return _typescript_fetch(code, call) or _with_settings(code, call)
    return _hey_api(code, call) if call.name in METHODS and call.count == 1 else []


def _hey_api(code: Code, call: Invocation) -> list[Sent]:
    """Reads `client.get({ url })`, where the client's own code is generated too."""
    if not has(described := call.argument(0), "url"):
        return []
    client = client_of(call.receiver())
    if client is None or client.library is not Library.OPENAPI:
        return []
    return [Sent([call.name], under(bases_of(code, client, call.path), described.entry("url")))]


def _typescript_axios(code: Code, call: Invocation) -> list[Sent]:
    """Reads openapi-generator's `new URL(localVarPath, ...)`. Its function returns the method."""
    options = code.result_of(Symbol("function", call.path, call.holder)).entry("options")
    files = [paths.child(folder, "base.ts") for folder in paths.ancestors(call.path)]
    bases = _base_path(code, next(filter(code.lookup.is_file, files), ""))
    methods = list(options.entry("method").texts())
    return [Sent(methods, under(bases, call.argument(0)))] if methods else []


def _typescript_fetch(code: Code, call: Invocation) -> list[Sent]:
    """Reads openapi-generator's `this.request({ path, method })`."""
    homes = [one.path for one in call.callees() if one.name == "BaseAPI.request"]
    described = call.argument(0)
    if not homes or not has(described, "path"):
        return []
    return [Sent(methods_of(described), under(_base_path(code, homes[0]), described.entry("path")))]


def _with_settings(code: Code, call: Invocation) -> list[Sent]:
    """Reads `request(OpenAPI, { method, url })`, of openapi-typescript-codegen and hey-api's older client."""
    settings, described = call.argument(0), call.argument(1)
    if call.count < 2 or not has(settings, "BASE") or not has(described, "url"):
        return []
    names = [ids.symbol_id(one.path, one.name) for one in settings.symbols()]
    bases = [base for name in names for base in set_for(code, name, call.path)]
    written = [_without_host(base) for base in settings.entry("BASE").texts()]
    return [Sent(methods_of(described), under(bases or written, described.entry("url")))]


def _base_path(code: Code, module: str) -> list[str]:
    bases = code.member(Symbol("module", module), "BASE_PATH") if module else None
    written = [call.receiver() for call in bases.invocations()] or [bases] if bases else []
    return [_without_host(base) for one in written for base in one.texts()]


def _without_host(base: str) -> str:
    """Returns a base from a description's `servers`, less a host that is this machine."""
    return re.sub(r"^https?://(localhost|127\.0\.0\.1)[^/]*", "", base)
