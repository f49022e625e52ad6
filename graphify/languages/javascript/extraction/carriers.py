"""Picks the calls of a script that may carry a URL. See `toolkit.reading.carriers`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from tree_sitter import Node

from graphify.languages.javascript.extraction.functions import FUNCTION_VALUES
from graphify.languages.javascript.extraction.state import Receiver, Scope
from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.toolkit.reading.carriers import may_send, passes_url
from graphify.toolkit.reading.recorder import Spot
from graphify.toolkit.walker import first_child

_VERB = re.compile(r"(?i)\$?(get|post|put|patch|del|delete|head|options|create|extend|setConfig)(Form)?|")
_SHORT_CLIENTS = ("ky", "got", "$", "EventSource")
# These are often passed a path, and never wrap a client.
_NEVER = re.compile(
    r"expect|it|test|describe|mock|log|warn|error|debug|\w*Error|String|RegExp|(en|de)codeURI\w*|\w+Sync"
    r"|join|resolve|relative|dirname|basename|extname|push|concat|set|has|add|use|navigate\w*|redirect"
    r"|(starts|ends)With|includes|(last)?[iI]ndexOf|match|split|replace(All)?|slice|substring|to[A-Z]\w*"
)
_IS_OWN = re.compile(rb"(?:await\s+)?(?:this\.|super\.)?[\w$#]++\s*+[(<]")
_IS_ON_FIELD = re.compile(rb"\w++(?:\s*+\??\.[\w$#]++){1,2}\s*+[(<]")
_HAS_URL_PROP = re.compile(rb"(?:[uU]rl|URL|[pP]ath|[eE]ndpoint)=").search
_MAX_RECEIVER_BYTES = 60
_MAX_ROUNDS = 4

# A call, with its holder and what is in scope at it.
Note = tuple[Node, str, Scope, Receiver]


@lru_cache(maxsize=8192)
def _kind_of(name: str) -> Literal["never", "client", "verb", "other"]:
    if _NEVER.fullmatch(name):
        return "never"
    if may_send(name) or name in _SHORT_CLIENTS:
        return "client"
    return "verb" if _VERB.fullmatch(name) else "other"


class CallNotes:
    """The calls of one script that are not carriers by their own words."""

    def __init__(self, walker: ScriptWalker) -> None:
        self._walker = walker
        self._others: dict[str, list[Note]] = {}

    def note(self, node: Node, name: str, arguments: Node | None) -> bool:
        """Tells whether a call is a carrier by its own words. Any other is kept for `leading_to`."""
        kind, walker = _kind_of(name), self._walker
        if arguments is None:
            is_component = name[:1].isupper() and node.type.startswith("jsx")
            return is_component and _HAS_URL_PROP(walker.source, *node.byte_range) is not None
        if kind == "never":
            return False
        count = arguments.named_child_count
        if count and kind != "other" and (kind == "client" or self._is_on_client(node)):
            return True
        if count and passes_url(walker.source, arguments.start_byte):
            # With a function at its end, it declares a route.
            last = arguments.named_child(count - 1)
            if last is not None and last.type not in FUNCTION_VALUES:
                return True
        self._others.setdefault(name, []).append((node, walker.owner, walker.scope, walker.receiver))
        return False

    def _is_on_client(self, call: Node) -> bool:
        callee = call.child_by_field_name("function")
        if callee is not None and callee.type == "await_expression":
            callee = first_child(callee)
        owner = callee.child_by_field_name("object") if callee else None
        if owner is None:
            return callee is not None and callee.type == "identifier"
        start = max(owner.start_byte, owner.end_byte - _MAX_RECEIVER_BYTES)
        written = self._walker.source[start : owner.end_byte].decode("utf-8", "replace")
        return may_send(written) or written in _SHORT_CLIENTS

    def leading_to(self, carriers: list[Spot]) -> list[Note]:
        """Returns the calls of the file's own functions that have carriers, and of those that call these.

        In an abstract class all calls on `this` and its fields count, since a subclass may supply the URL.
        """
        definitions, found = self._walker.outline.definitions, list(self._in_abstract_classes())
        holders = [spot.holder for spot in carriers]
        for _ in range(_MAX_ROUNDS):
            labels = [definitions[name].label for name in holders if name in definitions]
            calls = [note for label in labels for note in self._others.pop(label, ()) if self._is_own(note)]
            holders = [holder for _, holder, _, _ in calls]
            found += calls
        return list({note[0]: note for note in found}.values())

    def _in_abstract_classes(self) -> Iterator[Note]:
        source, definitions = self._walker.source, self._walker.outline.definitions
        for notes in self._others.values() if b"abstract class" in source else ():
            for note in notes:
                method = definitions.get(note[1])
                owner = definitions.get(method.parent) if method else None
                is_on_this = source.startswith((b"this", b"super"), note[0].start_byte)
                if owner and owner.is_abstract and is_on_this and self._is_own(note, _IS_ON_FIELD):
                    yield note

    def _is_own(self, note: Note, written: re.Pattern[bytes] = _IS_OWN) -> bool:
        callee = note[0].child_by_field_name("function")
        start = written.match(self._walker.source, note[0].start_byte)
        return start is not None and callee is not None and callee.end_byte < start.end()
