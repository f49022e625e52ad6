"""Checks the calls of a function that became async, or stopped being async."""

import re

from graphify.model.facts import Signature
from graphify.model.links import CallSite
from graphify.review.change import Change
from graphify.review.code.arguments import Mismatch
from graphify.review.code.references import text_before
from graphify.review.side import Side

_AWAITABLE = re.compile(
    r"\b(?:Promise|PromiseLike|Awaitable|Coroutine|\w*Future|JoinHandle|Task|Async[A-Z]\w+)\b"
)
# These take an awaitable for an argument, or are methods of a promise.
_AWAITING = frozenset(
    """run run_until_complete run_coroutine_threadsafe gather create_task ensure_future wait wait_for shield
    as_completed enter_async_context all allSettled any race resolve waitUntil""".split()  # noqa: SIM905
)
_CHAINED = re.compile(r"\s*\??\.(?:then|catch|finally)\b|\s*\)\s*\.(?:resolves|rejects)\b")
_PASSED_ON = re.compile(r"(?:\breturn|=>|\bvoid)\s*[\w$.]*$")
_LINES_AROUND = 30
_NOT_AWAITED = "it is now async, and is not awaited"


def async_mismatch(
    change: Change, path: str, call: CallSite, old: Signature, new: Signature, is_untouched: bool
) -> Mismatch | None:
    """Returns what is wrong with how the call is awaited. `is_untouched` says that its line is unchanged."""
    side = change.head
    if old.is_async == new.is_async or call.arguments is None:
        return None
    if _AWAITABLE.search((old if new.is_async else new).returns):
        return None
    if call.arguments.handed_on:
        return _handed_on(change, call) if new.is_async else None
    before, after = text_before(side, path, call), _text_after(side, path, call)
    if not new.is_async:
        return _no_longer_async(side, path, call, after, bool(new.returns))
    if call.arguments.awaited or _is_awaited_argument(side, path, call) or _CHAINED.match(after):
        return None
    if re.search(r"\basync\s+(?:for|with)\b|\bfor\s+await\b", before):
        return None
    # A result that is returned may be awaited by the caller, and a rewritten line may store it for later.
    may_be_awaited = (side.conventions(path).lenient_await and _PASSED_ON.search(before)) or (
        not is_untouched and _is_awaited_later(side, path, call, before)
    )
    return Mismatch("warning" if may_be_awaited else "error", _NOT_AWAITED, "await it")


def _handed_on(change: Change, call: CallSite) -> Mismatch:
    """Judges a call that now gives a future to other code, which can only await it if it was rewritten."""
    now, then = change.head.owned(call.source), change.base.owned(change.earlier(call.source))
    is_untouched = now and then and now.fingerprint == then.fingerprint
    return Mismatch("error" if is_untouched else "warning", _NOT_AWAITED, "await it")


def _no_longer_async(side: Side, path: str, call: CallSite, after: str, is_declared: bool) -> Mismatch | None:
    assert call.arguments
    is_chained = bool(_CHAINED.match(after))
    # A statement in a closure is inside the brackets of a call, and is not its argument.
    is_argument = not after.lstrip().startswith((";", "?")) and _is_awaited_argument(side, path, call)
    if not (call.arguments.awaited or is_chained or is_argument):
        return None
    # JavaScript may await any value, and a function with no declared type may still return a promise.
    fails = not side.conventions(path).lenient_await or (is_chained and is_declared)
    return Mismatch(
        "error" if fails else "warning", "it is no longer async, and is awaited", "call it directly"
    )


def _is_awaited_later(side: Side, path: str, call: CallSite, before: str) -> bool:
    holder = side.owned(call.source)
    rest = side.lines(path)[call.line : holder.end_line if holder else call.line]
    if kept := re.match(
        r"\s*(?:const |let |var )?([\w$.]+)\s*(?::[^=]+)?=[^=]|\s*([\w$.]+)\.(?:append|push|add)\(",
        before + " ",
    ):
        name = re.escape(kept[1] or kept[2])
        return any(re.search(rf"\b(?:await|{'|'.join(_AWAITING)})\b.*\b{name}\b", line) for line in rest)
    return bool(re.search(r"\b(?:return|lambda|yield)\b", before))


def _is_awaited_argument(side: Side, path: str, call: CallSite) -> bool:
    """Tells whether the call is an argument of one that awaits it, as in `asyncio.run(main())`."""
    for outer in side.calls(path):
        is_before = (call.line - _LINES_AROUND, 0) <= (outer.line, outer.column) < (call.line, call.column)
        if is_before and outer.name in _AWAITING:
            whole = "\n".join(
                [*side.lines(path)[outer.line - 1 : call.line - 1], text_before(side, path, call)]
            )
            between = whole[len(text_before(side, path, outer)) :]
            if "(" in between and _end_of_call(between) is None:
                return True
    return False


def _text_after(side: Side, path: str, call: CallSite) -> str:
    """Returns the text that follows the call's closing parenthesis."""
    whole = "\n".join(side.lines(path)[call.line - 1 : call.line + _LINES_AROUND])
    text = whole[len(text_before(side, path, call)) :]
    return text[_end_of_call(text) or len(text) :]


def _end_of_call(text: str) -> int | None:
    depth = 0
    for found in re.finditer(r""""[^"\n]*"|'[^'\n]*'|[()]""", text):
        depth += (found[0] == "(") - (found[0] == ")")
        if found[0] == ")" and depth <= 0:
            return found.end()
    return None
