"""Works out which of the project's routes the URL of a client's request leads to."""

import re
from typing import NamedTuple

from msgspec import Struct

from graphify.model import ids, paths, urls
from graphify.model.code import HOLE, OPEN, SourceFile
from graphify.toolkit.web import clients, routes

_HOST = re.compile(f"(?:(?:https?|https\\+http|{HOLE}):?)?//([^/]*)", re.IGNORECASE)
# This machine, a host that is unknown, or one whose name has no dot, as a service has in a container network.
_MAY_BE_OURS = re.compile(
    rf"([\w{HOLE}-]+|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|[\w.-]+\.localhost)(:[\d{HOLE}]+)?"
)
_OTHER_SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:(?!\d)|\.\./")
_PLACEHOLDER = re.compile(r"\{[^{}/]*\}")
_RUN_OF_HOLES = re.compile(f"{HOLE}+")
_GLUED = re.compile(f"[^/]{OPEN}|.{OPEN}[^/.]")
_TEST_FILE = re.compile(r"\.(test|spec|e2e-spec|cy)\.\w+$|(^|/)test_[^/]*$|Tests?\.\w+$|_test\.go$")


class Request(Struct, array_like=True, frozen=True):
    """One method and URL that a call may send. Both may hold `OPEN`. See `clients.Sent` for the rest."""

    method: str
    url: str
    is_in_process: bool = False
    doubt: str = ""
    rewritten: tuple[str, ...] = ()

    @property
    def is_open(self) -> bool:
        return OPEN in self.method or OPEN in self.url


class Destination(NamedTuple):
    # Such as `GET /api/items/{}`.
    name: str
    targets: tuple[ids.Target, ...]
    inferred: bool


def is_test_file(path: str) -> bool:
    return _TEST_FILE.search(path) is not None


def requests_of(sent: clients.Sent) -> list[Request]:
    """Returns each method with each URL, less the query. A URL that another one spells out is left out."""
    found = list(dict.fromkeys(map(_less_query, sent.urls or (HOLE,))))
    known = [url for url in found if _has_words(url) and not url.startswith(HOLE) and _split(url)]
    kept = [
        url
        for url in found
        if not (url.startswith(HOLE) and any(other.endswith(url.lstrip(HOLE)) for other in known))
    ]
    rest = sent.is_in_process, sent.doubt, tuple(map(_less_query, sent.rewritten))
    return [Request(method, url, *rest) for method in sent.methods for url in kept]


def destination(file: SourceFile, request: Request) -> Destination | None:
    """Returns where a request goes. It is None for another host, and where only a caller can tell."""
    method = request.method.replace(OPEN, "").upper()
    method = method if method.isalpha() else urls.ANY
    split = _split(request.url.replace(OPEN, HOLE), request.is_in_process)
    if split is None:
        return None
    path, is_sure = split
    is_known = _has_words(path) or (is_sure and (path == "/" or request.is_in_process))
    targets = _answering(file, method, path, request) if is_known else []
    for other in [_split(url.replace(OPEN, HOLE)) for url in request.rewritten if is_known]:
        if other and (found := _answering(file, method, other[0], request)):
            targets, is_sure = found, False
            break
    is_partial = _GLUED.search(request.url) or (OPEN in request.url and not _has_words(path))
    if not targets and is_partial:
        return None
    name = urls.label(method, path if is_known else HOLE)
    is_sure = is_sure and len(targets) == 1 and method != urls.ANY and not request.doubt
    return Destination(name, tuple(targets), not is_sure)


def _less_query(url: str) -> str:
    return re.split("[?#]", url)[0]


def _has_words(path: str) -> bool:
    return re.search(r"\w", path) is not None


def _split(url: str, is_in_process: bool = False) -> tuple[str, bool] | None:
    """Returns the path of a URL, and whether it surely starts at the root of one of the project's servers."""
    if host := _HOST.match(url):
        if not is_in_process and not _MAY_BE_OURS.fullmatch(host[1]):
            return None
        path, is_sure = url[host.end() :], is_in_process
    elif _OTHER_SCHEME.match(url):
        return None
    else:
        path, is_sure = url.removeprefix("./").lstrip(HOLE), url.startswith("/")
    path = _RUN_OF_HOLES.sub(HOLE, _PLACEHOLDER.sub(HOLE, path))
    return re.sub("//+", "/", f"/{path}"), is_sure


def _answering(file: SourceFile, method: str, path: str, request: Request) -> list[ids.Target]:
    """Returns the routes for a path, if need be with a last slash added or dropped, or less a query."""
    if urls.path_of(path) is None:
        return []
    tried = [path, path.removesuffix("/") if path.endswith("/") else f"{path}/"]
    if path.endswith(HOLE) and not request.url.endswith(OPEN):
        whole = path.removesuffix(HOLE)
        tried += [] if whole.endswith("/") else [whole, f"{whole}/"]
    for one in filter(None, tried):
        if request.is_in_process and (own := _in_process(file, method, one)):
            return clients.nearest(file.path, own)
        found = routes.requested(file.lookup, method, one, lambda at: _is_served(file, at))
        # A route with nothing but parameters, such as the one that serves the front end, fits any URL.
        is_root = one == "/" and not request.is_in_process
        if found := [each for each in found if is_root or _has_words(urls.route_path(each.id))]:
            return found
    return []


def _in_process(file: SourceFile, method: str, path: str) -> list[ids.Target]:
    """Returns the routes for a path in the file itself, or else in the program that the file is part of."""
    return routes.requested(file.lookup, method, path, file.path.__eq__) or routes.requested(
        file.lookup, method, path, lambda at: _is_served(file, at) and file.code.may_load(file.path, at)
    )


def _is_served(file: SourceFile, path: str) -> bool:
    # The tests in one folder of Go are one program.
    is_beside = (
        path.endswith(".go") and is_test_file(file.path) and paths.parent(path) == paths.parent(file.path)
    )
    return path == file.path or is_beside or not is_test_file(path)
