"""How a language tells the engine which files it reads."""

from typing import Literal, NamedTuple


class Format(NamedTuple):
    """One kind of file. Code is named as `module:function`, and imported only when a file needs it."""

    name: str
    # The `language` of its nodes.
    language: str
    # `(data: bytes, limits: Limits) -> Facts`
    extractor: str
    # `(path: str, body: bytes, lookup: Lookup, links: Links) -> None`. A format without one is
    # configuration: it answers look-ups, and is in the graph only as an asset.
    linker: str | None = None
    # Lower case, with the dot.
    suffixes: tuple[str, ...] = ()
    # Whole file names, which win over suffixes.
    names: tuple[str, ...] = ()
    kind: Literal["file", "project", "solution"] = "file"
    file_type: Literal["code", "document"] = "code"
    # Read only once a look-up asks about the file: any JSON file may be the base of a tsconfig.
    on_demand: bool = False
    # Import names of the third-party parsers, whose upgrade makes the facts stale.
    parsers: tuple[str, ...] = ()
