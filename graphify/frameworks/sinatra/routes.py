"""Lists the routes of classic and modular applications, and links the requests of their tests."""

from collections.abc import Iterable, Iterator

from graphify.languages.ruby.constants import is_test_code
from graphify.languages.ruby.library import Library
from graphify.languages.ruby.reading import RubyCode, RubyFile, RubyInvocation
from graphify.languages.ruby.records import MAIN, SINGLETON, Value
from graphify.model import urls
from graphify.model.code import HOLE, Code
from graphify.model.links import Links
from graphify.toolkit.web.colon_paths import patterns_of
from graphify.toolkit.web.routes import Route, link_request

from . import VERBS

_BASE = "Sinatra::Base"
_RUN_FOR_A_REQUEST = (*VERBS, "before", "after", "error", "not_found")


def routes(code: Code) -> Iterator[Route]:
    ruby = RubyCode(code.lookup)
    mounts = _mounts(ruby)
    for call in [one for verb in VERBS for one in ruby.invocations(verb)]:
        handlers, prefix = call.block().symbols(), _prefix(call, "namespace")
        is_declared = handlers and not call.has_receiver and not is_test_code(call.path)
        is_classic = call.call.scope == MAIN and not call.holder
        if is_declared and prefix is not None and (is_classic or ruby.is_a(Value(call.owner), _BASE)):
            for start in mounts.get(call.owner, ("",)):
                for path in [start + prefix + one for one in call.argument(0).texts() or (f"/{HOLE}",)]:
                    caveat = urls.PREFIX_UNKNOWN * (HOLE in path)
                    for pattern in patterns_of(path.removesuffix("/?")):
                        yield Route(
                            call.path, call.key, call.name.upper(), pattern or "/", handlers, caveat=caveat
                        )


def _prefix(call: RubyInvocation, name: str) -> str | None:
    """Joins the paths of the blocks of one name around a call. It is None inside a route's own block."""
    prefix, outer = "", call.outer()
    while outer:
        if outer.name in VERBS:
            return None
        if outer.name == name:
            prefix = next(iter(outer.argument(0).texts()), f"/{HOLE}").rstrip("/") + prefix
        outer = outer.outer()
    return prefix


def _mounts(code: RubyCode) -> dict[str, list[str]]:
    """Returns the paths at which `map "/api" do run Api end` puts each class."""
    found: dict[str, list[str]] = {}
    for run in [one for call in code.invocations("map") for one in call.inner() if one.name == "run"]:
        for symbol in (*run.argument(0).symbols(), *run.argument(0).types()):
            found.setdefault(code.name_of(symbol), []).append(_prefix(run, "map") or "")
    return found


def link(file: RubyFile, links: Links) -> None:
    # Beside Rails, whose tests make the same calls, these would be linked twice.
    has_rivals = any(one.routes and one.name != "sinatra" for one in file.lookup.frameworks("ruby"))
    for call in file.invocations(*VERBS) if is_test_code(file.path) and not has_rivals else ():
        if not call.has_receiver and not call.block().symbols():
            for url in [text for text in call.argument(0).texts() if text.startswith("/")]:
                link_request(file.lookup, call.source, call.name.upper(), url, call.line, links)


def _block_self(call: RubyInvocation, receiver: Value | None) -> Iterable[Value]:
    if receiver is None or call.name not in (*_RUN_FOR_A_REQUEST, "namespace"):
        return ()
    if receiver.side == SINGLETON and call.code.is_a(receiver, _BASE):
        return (receiver if call.name == "namespace" else Value(receiver.name),)
    return ()


LIBRARY = Library(block_self=_block_self, superclasses={"Sinatra::Application": _BASE})
