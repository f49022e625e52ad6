"""Links the calls of HTTP clients, such as `client.get("/items")`, to the routes that they request."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from graphify.model import ids, urls
from graphify.model.code import HOLE, OPEN, Expression, Invocation, SourceFile
from graphify.model.links import Links
from graphify.model.paths import closest
from graphify.toolkit.web import routes

METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
UNKNOWN_CLIENT = "the call may not be that of a test client"
# As in `tests/`, `conftest.py`, `Shop.UnitTests/` and `cart.spec.ts`, but not `Testimonials/`.
_TEST_CODE = re.compile(
    r"(?i:(^|[/_])(conf)?test(?!imon|ament))|(\.\w*|Unit|Integration)Tests?/|\.(test|spec)\."
)


class Request(NamedTuple):
    """A call that sends a request, if its receiver is a client."""

    call: Invocation
    methods: Sequence[str]
    url: Expression


class Sent(NamedTuple):
    """What one call of a client sends. See `toolkit.web.wrappers`."""

    methods: Sequence[str]
    # With the client's base in front.
    urls: Sequence[str]
    # A test client hands the request to the project's application, whatever host it names.
    is_in_process: bool = False
    # Why the call may be no request.
    doubt: str = ""
    # What an interceptor may turn the URLs into. One that fits a route counts in their place.
    rewritten: Sequence[str] = ()


def requests_in(file: SourceFile, *generic: str) -> Iterator[Request]:
    """Yields the calls that are named after a method, and those such as `request("GET", url)`."""
    for call in file.invocations(*METHODS, *generic):
        if not call.is_decorator and (call.count or "url" in call.keywords):
            if call.name in METHODS:
                yield Request(call, [call.name.upper()], call.argument(0, "url"))
            else:
                yield Request(call, methods_in([call.argument(0, "method")]), call.argument(1, "url"))


def methods_in(expressions: Sequence[Expression]) -> list[str]:
    """Returns the methods that some expressions name, or `urls.ANY` if one of them is unknown."""
    texts = [text for expression in expressions for text in expression.texts() or (HOLE,)]
    is_known = texts and all(text.isalpha() for text in texts)
    return list(dict.fromkeys([text.upper() for text in texts])) if is_known else [urls.ANY]


def is_test_code(path: str) -> bool:
    """Tells whether a file may be a test or serve one. `destinations.is_test_file` is the stricter test."""
    return _TEST_CODE.search(path) is not None


def may_be_test_client(file: SourceFile, request: Request) -> bool:
    """Tells whether a test asks something of unknown type for a URL, as through an installed fixture."""
    return (
        is_test_code(file.path)
        and not request.call.callees()
        and request.call.receiver().is_unknown()
        and any(url.startswith("/") for url in request.url.texts())
    )


def link_test_request(
    file: SourceFile,
    request: Request,
    links: Links,
    by_name: Callable[[Invocation], Sequence[ids.Target] | None],
    bases: Sequence[str] = ("",),
    doubt: str = "",
) -> None:
    """Links a request that goes to this project, whatever host it names.

    `by_name` gives the routes of a call that builds a URL from a name, and None for any other call.
    """
    call, built = request.call, [by_name(one) for one in request.url.invocations()]
    for method in request.methods:
        for target in [target for targets in built for target in targets or ()]:
            if urls.allows(urls.route_method(target.id), method):
                links.add(call.source, target, "requests", call.line)
        if all(targets is None for targets in built):
            for url in [joined(base, url) for base in bases for url in request.url.texts() or (HOLE,)]:
                link_url(file, call, method, url, links, doubt)


def joined(base: str, url: str) -> str:
    """Returns the URL that a client with a base asks for. The base's own path stays in front."""
    return url if re.match(f"[a-z]+://|{HOLE}|{OPEN}", url) else urls.join(base, url)


def answering(file: SourceFile, method: str, url: str) -> list[ids.Target]:
    """Returns the routes that answer a URL, if need be after a redirect that adds or drops a last slash."""
    if (path := urls.path_of(url)) is None:
        return []
    other = path.removesuffix("/") if path.endswith("/") else path + "/"
    found = routes.requested(file.lookup, method, path) or routes.requested(file.lookup, method, other)
    if not found and re.search(f"[^/{HOLE}]{HOLE}+$", path):
        # What is added to a whole path is a query.
        found = routes.requested(file.lookup, method, path.rstrip(HOLE))
    # A file of tests that makes an application of its own means that one.
    return [target for target in found if ids.path_of(target.id) == file.path] or found


def nearest(path: str, found: list[ids.Target]) -> list[ids.Target]:
    """Returns the routes of the application nearest to a test, and any that other tests declare."""
    homes = [ids.path_of(one.id) for one in found]
    near = closest(path, [home for home in homes if not is_test_code(home)])
    return [one for one, home in zip(found, homes, strict=True) if home in near or is_test_code(home)]


def link_url(file: SourceFile, call: Invocation, method: str, url: str, links: Links, doubt: str) -> None:
    targets = nearest(file.path, answering(file, method, url))
    name = urls.label(method, urls.path_of(url) or url)
    inferred = len(targets) > 1 or bool(doubt)
    links.use(call.source, "route", name, call.line, targets, "requests", inferred, doubt)
