"""The anchors that GitHub gives to headings."""

from unicodedata import category

# Beside letters, marks and numerals, Unicode counts these as parts of words: joiners and boxed letters.
_ALSO_IN_WORDS = (
    range(0x200C, 0x200E),
    range(0x24B6, 0x24EA),
    range(0x1F130, 0x1F14A),
    range(0x1F150, 0x1F16A),
    range(0x1F170, 0x1F18A),
)


class Anchors:
    """Gives anchors to the headings of one document, in order: `usage`, `usage-1`, `usage-2`."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def next(self, heading: str) -> str:
        anchor = slug = "".join(filter(_is_kept, heading.lower())).replace(" ", "-")
        while anchor in self._repeats:
            self._repeats[slug] += 1
            anchor = f"{slug}-{self._repeats[slug]}"
        self._repeats[anchor] = 0
        return anchor


def _is_kept(character: str) -> bool:
    if character.isascii():
        return character.isalnum() or character in " -_"
    kind = category(character)
    if kind[0] in "LM" or kind in ("Nd", "Nl", "Pc"):
        return True
    return any(ord(character) in block for block in _ALSO_IN_WORDS)
