"""Text from the scanned project stays text, on one line, wherever it is shown."""

from graphify.model import ids


def printable(text: str) -> str:
    """With control characters, and bytes that are not UTF-8, as escapes."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in ids.source_file(text))
