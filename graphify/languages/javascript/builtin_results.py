"""What JavaScript's own functions give for the parts of a URL, and the hooks that only pass a value on."""

import re
from collections.abc import Callable

from graphify.model.code import HOLE, OPEN
from graphify.toolkit.reading.carriers import may_give_url
from graphify.toolkit.reading.origins import Origin
from graphify.toolkit.reading.search import TERM, Search, argument
from graphify.toolkit.reading.terms import (
    SET_LATER,
    VALUE,
    Call,
    Constant,
    Entries,
    Joined,
    Name,
    Term,
    Text,
    either,
)

_UNKNOWN = re.compile(f"[{HOLE}{OPEN}]")
_SCHEME = re.compile(r"[a-z]+://[^/]*")
# React's and Vue's. They are told by name, since several packages export them.
_PASS_ON = ("useCallback", "unref", "toValue", "readonly", "reactive", "markRaw")


def result_of(search: Search, origin: Origin, call: Call) -> Term:
    """Returns the term for what a call gives, or None if it is none of these functions."""
    first = argument(call, 0, "")
    if call.name in _PASS_ON or call.name in ("String", "encodeURI", "freeze"):
        return first
    if call.name in ("useMemo", "computed"):
        result = Call("", "", call.holder, "", False, False, first, (), ())
        return Entries(((Text("value"), result),)) if call.name == "computed" else result
    if call.name == "URL" and call.constructs:
        return _url(search, origin, call)
    if not call.positional and (held := _in_signal(search, origin, call)):
        return held
    owner = call.callee.owner if type(call.callee) is Name else None
    method = _METHODS.get(call.name)
    return method(search, origin, call, owner) if method and owner is not None else None


def _in_signal(search: Search, origin: Origin, call: Call) -> Term:
    """Returns what a call reads from one of Angular's signals in the same file."""
    for one in search.passed(origin.at(call.callee)):
        if type(made := one.term) is not Call or one.path != origin.path:
            continue
        if made.name == "computed":
            return Name(b"", "value", made)
        if made.name == "signal" and may_give_url(made.holder.rpartition(".")[2]):
            later = search.code.lookup.entry(one.path, VALUE + made.holder + SET_LATER, TERM)
            return either([each for each in (argument(made, 0, ""), later) if each not in (None, Text(""))])
    return None


def _url(search: Search, origin: Origin, call: Call) -> Term:
    if len(call.positional) < 2:
        return argument(call, 0, "")
    paths, bases = (search.texts(origin.at(argument(call, at, ""))) or [HOLE] for at in (0, 1))
    return either([Text(_resolved(path, base)) for path in paths for base in bases[:8]])


def _resolved(path: str, base: str) -> str:
    if _SCHEME.match(path):
        return path
    if path.startswith(("/", HOLE, OPEN)):
        host = _SCHEME.match(base)
        return (host[0] if host else "") + path
    folder = base if base.count("/") < (3 if _SCHEME.match(base) else 1) else base.rpartition("/")[0]
    return f"{folder}/{path}"


def _same(search: Search, origin: Origin, call: Call, owner: Term) -> Term:
    return owner


def _concat(search: Search, origin: Origin, call: Call, owner: Term) -> Term:
    return Joined((owner, *call.positional)) if search.texts(origin.at(owner)) else None


def _cased(search: Search, origin: Origin, call: Call, owner: Term) -> Term:
    change = str.upper if call.name == "toUpperCase" else str.lower
    return either([Text(change(text)) for text in search.texts(origin.at(owner))])


def _join(search: Search, origin: Origin, call: Call, owner: Term) -> Term:
    lists = search.ends(origin.at(owner))
    parts = [search.texts(item) or [HOLE] for item in search.items(lists[0])] if len(lists) == 1 else []
    separator = argument(call, 0, "")
    if not parts or type(separator) is not Text:
        return None
    return Text(separator.text.join([part[0] if len(part) == 1 else HOLE for part in parts]))


def _replace(search: Search, origin: Origin, call: Call, owner: Term) -> Term:
    """Replaces a string. A pattern that is replaced by nothing or by a slash is taken to trim slashes."""
    old, new = (search.texts(origin.at(argument(call, at, ""))) for at in (0, 1))
    if len(old) != 1 or _UNKNOWN.search(old[0]):
        return owner if new in ([""], ["/"]) else None
    count, put = -1 if call.name == "replaceAll" else 1, new[0] if len(new) == 1 else HOLE
    return either([Text(text.replace(old[0], put, count)) for text in search.texts(origin.at(owner))])


def _starts_with(search: Search, origin: Origin, call: Call, owner: Term) -> Term:
    start = argument(call, 0, "")
    if type(start) is not Text:
        return None
    known = [_UNKNOWN.split(text)[0] for text in search.texts(origin.at(owner))]
    answers = {text.startswith(start.text) for text in known}
    is_unsure = any(start.text.startswith(text) and text != start.text for text in known)
    return Constant(answers.pop()) if len(answers) == 1 and not is_unsure else None


_METHODS: dict[str, Callable[[Search, Origin, Call, Term], Term]] = {
    **dict.fromkeys(("toString", "trim", "bind"), _same),
    **dict.fromkeys(("replace", "replaceAll"), _replace),
    **dict.fromkeys(("toUpperCase", "toLowerCase"), _cased),
    "concat": _concat,
    "join": _join,
    "startsWith": _starts_with,
}
