"""Reads the names in `__attribute__((...))`, `[[...]]` and `__declspec(...)`.

They are read from the text, since the parser takes them only in some places and never sees blanked ones.
"""

import re
from bisect import bisect_left

_SIGN = re.compile(rb"\b__attribute(?:__)?\s*\(\s*\(|\b__declspec\s*\(|\[\s*\[|[(){};\[\]]")
_INSIDE = re.compile(rb"using\s+(\w+)\s*:|(\w+(?:::\w+)?)|[()\[\]]")


class Attributes:
    """The attributes of one file, by the statement that they stand in."""

    def __init__(self, code: bytes) -> None:
        """`code` has no comments, literals or directives, and still has its macros."""
        # The offset of each `;`, `{` and `}`.
        self._stops: list[int] = []
        # The names in the statement that ends at the stop with each index.
        self._names: dict[int, list[str]] = {}
        if b"__attribute" in code or b"__declspec" in code or b"[[" in code:
            self._scan(code)

    def around(self, offset: int) -> list[str]:
        """Returns the attributes in the statement that has the offset."""
        return self._names.get(bisect_left(self._stops, offset), [])

    def after(self, body_end: int) -> list[str]:
        """Returns the attributes that follow the closing brace of a type."""
        return self._names.get(bisect_left(self._stops, body_end), [])

    def _scan(self, code: bytes) -> None:
        depth = offset = 0
        while sign := _SIGN.search(code, offset):
            offset = sign.end()
            if sign[0] in (b";", b"{", b"}"):
                self._stops.append(sign.start())
                depth = 0
            elif len(sign[0]) == 1:
                depth = depth + 1 if sign[0] in b"([" else max(depth - 1, 0)
            else:
                names, offset = _read_list(code, offset)
                # One inside brackets belongs to a parameter.
                if not depth:
                    self._names.setdefault(len(self._stops), []).extend(names)
                depth += sign[0].count(b"(") + sign[0].count(b"[") - 1


def _read_list(code: bytes, start: int) -> tuple[list[str], int]:
    """Returns the names up to the bracket that closes a list of attributes, and the offset after it."""
    names, prefix, depth = [], "", 0
    for part in _INSIDE.finditer(code, start):
        if part[1]:
            prefix = f"{part[1].decode()}::"
        elif part[2]:
            names += [] if depth else [prefix + part[2].decode()]
        elif (depth := depth + (1 if part[0] in b"([" else -1)) < 0:
            return names, part.end()
    return [], len(code)
