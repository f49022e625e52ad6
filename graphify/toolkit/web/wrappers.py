"""Links the requests that a file sends, by a client or through the project's own wrappers of one.

A framework says only what one call of its library sends: `read(code, call) -> list[clients.Sent]`, with no
items for any other call. Each call that may carry a URL is then followed into the functions that it runs.
The edge starts at the first call, going outwards from the client's, at which the URL is known.

The texts that `read` is given may hold `OPEN`. It need only pass them on.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct, structs
from msgspec.msgpack import Decoder

from graphify.model import ids, urls
from graphify.model.code import HOLE, OPEN, Code, Invocation, SourceFile, Symbol
from graphify.model.frameworks import load
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.budget import Budget
from graphify.toolkit.reading import conditions, terms
from graphify.toolkit.reading.code import RecordedCode, RecordedFile
from graphify.toolkit.reading.expressions import RecordedInvocation
from graphify.toolkit.reading.origins import Frame, Origin
from graphify.toolkit.reading.search import TERM, receiver
from graphify.toolkit.reading.terms import Call, Carrier
from graphify.toolkit.reading.tracing import Trace, is_open
from graphify.toolkit.web.clients import Sent
from graphify.toolkit.web.destinations import Destination, Request, destination, is_test_file, requests_of

_CARRIERS = Decoder(list[Carrier])
_IMPLEMENTERS = Decoder(list[tuple[str, terms.Term]])
_NAMES = Decoder(list[str])
_INHERITED = "inherited"
_MAX_WRAPPERS = 10
_MAX_CALLS = 300
_MAX_REQUESTS = 64
# What a call sends if a caller supplies the function that it calls.
_ANY_REQUEST = Request(OPEN, OPEN)

_SOME = (terms.Spliced(None),)

Reader = Callable[[Code, Invocation], Sequence[Sent]]


class _Wrapper(Struct, array_like=True):
    """A function that sends requests of which its caller supplies a part."""

    # The keys of the calls that send them.
    keys: list[str] = []
    # All that those calls send, as far as is known without a caller.
    requests: list[Request] = []


class _Site(NamedTuple):
    requests: list[Request]
    # The requests that the wrappers which it calls are known to send without it.
    inherited: list[Request]


def link_requests(file: SourceFile, links: Links, reader: str) -> None:
    """Adds the `requests` edges of a file. `reader` names the framework's `read`, as `module:name`."""
    if not isinstance(file, RecordedFile) or not any(one.routes for one in file.lookup.frameworks()):
        return
    follower, known = _Follower(file.code, reader, file.path), dict[Request, Destination | None]()

    def where(request: Request) -> Destination | None:
        if request not in known:
            known[request] = destination(file, request)
        return known[request]

    def needs_caller(function: Symbol) -> bool:
        requests = [one for one in follower.wrapper(function).requests if OPEN in one.url]
        return any(not (found := where(one)) or not found.targets for one in requests)

    recorded = [(call, file.line_of(call.key)) for call in file.carriers()]
    for call, line in (
        recorded + file.other_calls(needs_caller) + list(_inherited(file, reader, needs_caller))
    ):
        site = follower.site(Origin(call, file.path))
        seen = {one.targets or one.name for one in map(where, site.inherited) if one}
        for request in site.requests:
            if not call.holder and is_test_file(file.path):
                # As with `test.each`, the caller is the test runner, and is not seen.
                request = structs.replace(request, url=request.url.replace(OPEN, HOLE))
            if (found := where(request)) and (found.targets or found.name) not in seen:
                seen.add(found.targets or found.name)
                doubt = urls.ONLY_INHERITED if call.key == _INHERITED else request.doubt
                source, targets = ids.symbol_id(file.path, call.holder), found.targets
                links.use(
                    source,
                    "route",
                    found.name,
                    line,
                    targets,
                    "requests",
                    found.inferred or bool(doubt),
                    doubt,
                )


def traced(code: Code, call: Invocation) -> Invocation:
    """Returns a call as a reader is given it: in its texts, what a caller would supply is `OPEN`."""
    assert isinstance(code, RecordedCode)
    return RecordedInvocation(
        Trace(code), Origin(code.lookup.entry(call.path, terms.VALUE + call.key, TERM), call.path)
    )


def _inherited(
    file: RecordedFile, reader: str, is_wanted: Callable[[Symbol], bool]
) -> Iterator[tuple[Call, int]]:
    """Yields a call of each wrapper that a class inherits, as if the class itself made it.

    A subclass may complete a URL that no call is seen to ask it for, as when a template calls the method.
    """
    code = file.code
    for subclass in file.subclasses():
        for base in [one for one in code.ancestors(subclass) if one.kind == "class"]:
            names = file.lookup.derived_keys(_wrappers, (code.language, reader, base.path))
            for method in [Symbol("function", base.path, name) for name in names]:
                if method.name.partition("(")[0] == f"{base.name}.{method.label}" and is_wanted(method):
                    callee = terms.Name(b"", method.label, terms.This(subclass.name))
                    call = Call(_INHERITED, method.label, subclass.name, "", False, False, callee, _SOME, ())
                    yield call, file.line_of_class(subclass)


@derived_table(_Wrapper)
def _wrappers(lookup: Lookup, language: str, reader: str, path: str) -> dict[str, _Wrapper]:
    """Lists the wrappers in one file, by name. It asks for no route, so a server's edit leaves it alone."""
    code = lookup.code(language)
    assert isinstance(code, RecordedCode)
    follower = _Follower(code, reader, path)
    names = lookup.entry(path, terms.CARRYING, _NAMES) or ()
    found = {name: follower.wrapper(Symbol("function", path, name)) for name in names}
    return {name: wrapper for name, wrapper in found.items() if wrapper.keys}


@derived_table(list[Symbol])
def _implementers(lookup: Lookup, language: str) -> dict[str, list[Symbol]]:
    """Lists the methods that have carriers, by the id of each method that they implement."""
    code, table = lookup.code(language), dict[str, list[Symbol]]()
    assert isinstance(code, RecordedCode)
    for path in [one for one in lookup.declarers(language + terms.IMPLEMENTERS) if not is_test_file(one)]:
        for name, written in lookup.entry(path, terms.IMPLEMENTERS, _IMPLEMENTERS) or ():
            method = Symbol("function", path, name)
            is_named = type(written) is terms.Name
            bases = code.named(path, written.handle) if type(written) is terms.Name else ()
            for base in bases if is_named else code.declarations.overridden(method):
                table.setdefault(ids.symbol_id(base.path, base.name), []).append(method)
    return table


class _Follower:
    """Follows calls into wrappers, for one link or one table."""

    def __init__(self, code: RecordedCode, reader: str, home: str) -> None:
        """`home` is the file that is being linked, or whose table is being worked out."""
        self._code, self._reader, self._home = code, reader, home
        self._read: Reader = load(reader)
        self._trace = Trace(code)
        self._wrappers: dict[tuple[str, str], _Wrapper] = {}
        self._budget = Budget("frameworks: wrappers of a client", _MAX_WRAPPERS * 4, _MAX_CALLS)

    def wrapper(self, function: Symbol) -> _Wrapper:
        place = function.path, function.name
        if place not in self._wrappers:
            # A function that needs itself is no wrapper there.
            self._wrappers[place] = _Wrapper()
            if self._carriers(function):
                self._wrappers[place] = self._work_out(function)
        return self._wrappers[place]

    def site(self, origin: Origin) -> _Site:
        """Returns what a call sends, with nothing known of the callers of its own function."""
        if not self._budget.depth:
            self._budget.refill()
        inherited: list[Request] = []
        requests = list(dict.fromkeys(self._sent(origin, inherited)))
        return _Site(requests[:_MAX_REQUESTS], inherited)

    def _work_out(self, function: Symbol) -> _Wrapper:
        if function.path != self._home:
            arguments = self._code.language, self._reader, function.path
            return self._code.lookup.derived(_wrappers, arguments, function.name) or _Wrapper()
        wrapper = _Wrapper()
        for carrier in self._carriers(function):
            requests = self.site(self._call(carrier, function.path, None)).requests
            if any(one.is_open for one in requests):
                wrapper.keys.append(carrier.key)
                wrapper.requests += [one for one in requests if one not in wrapper.requests]
        return wrapper

    def _carriers(self, function: Symbol) -> list[Carrier]:
        return self._code.lookup.entry(function.path, terms.CARRIERS + function.name, _CARRIERS) or []

    def _call(self, carrier: Carrier, path: str, frame: Frame | None) -> Origin:
        return Origin(self._code.lookup.entry(path, terms.VALUE + carrier.key, TERM), path, frame)

    def _sent(self, origin: Origin, inherited: list[Request]) -> list[Request]:
        call = origin.term
        if type(call) is not Call or not self._budget.enter():
            return []
        origin = self._trace.spelt_out(origin, call)
        rounds = RecordedInvocation(self._trace, origin).rounds()
        found = [one for each in rounds for sent in self._read(self._code, each) for one in requests_of(sent)]
        if not found and (call.positional or call.keywords or receiver(call) is not None):
            origins = [one.origin for one in rounds if isinstance(one, RecordedInvocation)]
            frames = [frame for one in origins for frame in self._runs(one, call)]
            found = [one for frame in frames for one in self._sent_in(frame, inherited)]
            if not frames and self._is_supplied(origin, call):
                found = [_ANY_REQUEST]
        self._budget.leave()
        return found

    def _sent_in(self, frame: Frame, inherited: list[Request]) -> Iterator[Request]:
        assert frame.function
        wrapper, path = self.wrapper(frame.function), frame.function.path
        inherited += wrapper.requests
        for carrier in self._carriers(frame.function) if wrapper.keys else ():
            is_wanted = carrier.key in wrapper.keys
            if is_wanted and conditions.truth(self._trace, Origin(carrier.guard, path, frame)) is not False:
                yield from self._sent(self._call(carrier, path, frame), inherited)

    def _runs(self, origin: Origin, call: Call) -> Iterator[Frame]:
        """Yields the runs of what a call calls. A method of an interface stands for its implementations."""
        for frame in self._trace.runs(origin, call):
            function = frame.function
            assert function
            if self._carriers(function) or receiver(call) is None:
                yield frame
                continue
            key = ids.symbol_id(function.path, function.name)
            others = self._code.lookup.derived(_implementers, (self._code.language,), key)
            yield from [self._trace.frame(one, origin, None) for one in others or ()] or [frame]

    def _is_supplied(self, origin: Origin, call: Call) -> bool:
        """Tells whether a caller supplies what a call calls, so that it may be a client."""
        callee = origin.at(call.callee)
        is_known = any(one.kind in ("outside", "class") for one in self._trace.symbols(callee))
        return not is_known and any(map(is_open, self._trace.ends(callee)))
