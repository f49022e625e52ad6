"""Joins the paths of routers, and tells which routes the path of a middleware covers."""

from collections.abc import Sequence

from graphify.model import urls
from graphify.model.code import HOLE, Expression
from graphify.toolkit.web.colon_paths import patterns_of
from graphify.toolkit.web.routers import paths_of


def texts_in(expression: Expression) -> list[str]:
    """Returns the strings that a value or its items may be. Of `setting ?? "/api"`, that is the default."""
    texts = [text for one in expression.as_list() for text in one.texts()]
    return [text for text in texts if text != HOLE] or texts


def joined(*parts: Sequence[str]) -> list[str]:
    """Returns the whole paths, given the choices for each part. A part that is only a slash adds nothing."""
    found = []
    for choice in paths_of(parts):
        path = "/"
        for part in choice:
            if part.strip("/"):
                path = urls.join(path, part)
        found.append(path)
    return list(dict.fromkeys(found))


def patterns(paths: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([pattern for path in paths for pattern in patterns_of(path)]))


def covers(outer: str, pattern: str, is_prefix: bool) -> bool:
    """Tells whether the requests for a pattern fit another, or with `is_prefix` start with it."""
    wanted, given = (list(filter(None, one.split("/"))) for one in (outer, pattern))
    for at, segment in enumerate(wanted):
        start, rest, _ = segment.replace(HOLE, urls.REST).partition(urls.REST)
        if rest:
            return "/".join(given[at:]).startswith(start)
        if at == len(given) or (segment != given[at] and "{" not in segment):
            return False
    return is_prefix or len(wanted) == len(given)
