"""The CSS selectors by which components and directives attach to elements."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

_PART = re.compile(
    r"(?P<negation>:not\()|(?P<mark>[.#]?)(?P<word>[-\w]+)|(?P<end>[),])"
    r"""|\[\s*(?P<attribute>[-.\w*\\$]+)\s*(?:=\s*+["']?(?P<value>[^\]\["']*+)["']?)?\]"""
)
_ANY = "*"


class Selector(Struct, array_like=True):
    """One alternative of a selector."""

    element: str = ""
    # An empty value fits any.
    attributes: list[tuple[str, str]] = []
    classes: list[str] = []
    excluded: "list[Selector]" = []

    @property
    def key(self) -> str:
        """Returns one of the `keys_of` every element that it fits."""
        keys = [*[f"[{name}]" for name, _ in self.attributes], *[f".{name}" for name in self.classes]]
        return keys[0] if keys else self.element or _ANY

    def fits(self, element: str, attributes: Mapping[str, str]) -> bool:
        return (
            self.element in ("", element)
            and all(
                name in attributes and value in ("", attributes[name].lower())
                for name, value in self.attributes
            )
            and set(self.classes) <= set(_classes(attributes))
            and not any(one.fits(element, attributes) for one in self.excluded)
        )


def parse(text: str) -> list[Selector]:
    alternatives = [Selector()]
    current = alternatives[0]
    for part in _PART.finditer(text):
        if part["negation"]:
            current = Selector()
            alternatives[-1].excluded.append(current)
        elif part["end"]:
            alternatives += [Selector()] if part["end"] == "," else []
            current = alternatives[-1]
        elif part["attribute"]:
            current.attributes.append((part["attribute"].replace("\\", ""), (part["value"] or "").lower()))
        elif part["mark"] == "#":
            current.attributes.append(("id", part["word"].lower()))
        elif part["mark"]:
            current.classes.append(part["word"].lower())
        else:
            current.element = part["word"]
    return [one for one in alternatives if one != Selector()]


def keys_of(element: str, attributes: Mapping[str, str]) -> Iterator[str]:
    """Yields the keys of the selectors that may fit an element."""
    yield from (_ANY, element)
    yield from (f"[{name}]" for name in attributes)
    yield from (f".{name}" for name in _classes(attributes))


def _classes(attributes: Mapping[str, str]) -> list[str]:
    return attributes.get("class", "").lower().split()
