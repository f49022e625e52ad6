"""What the extractor hands to the linker."""

from msgspec import Struct


class Call(Struct, array_like=True, gc=False):
    """A call site, of which only the called name is known."""

    # The name of the definition that it stands in. Empty at the top of the file.
    holder: str
    name: str
    line: int
    column: int
