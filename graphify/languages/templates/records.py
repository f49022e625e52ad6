"""What a template uses, as its extractor stores it and as frameworks are given it."""

from typing import Literal, NamedTuple

from msgspec import Struct

from graphify.model import ids
from graphify.model.lookup import Lookup

# Before a macro's name, this makes its key in the interface.
MACRO = "macro:"


class Use(Struct, array_like=True, frozen=True):
    """A tag, a filter, one of Jinja's tests, or a call."""

    kind: Literal["tag", "filter", "test", "call"]
    # A called name may be dotted.
    name: str
    line: int
    # The macro that it stands in, if any.
    holder: str
    # Its first argument, if that is a string and no more.
    argument: str = ""


class Inclusion(Struct, array_like=True, frozen=True):
    """A tag that names another template."""

    tag: Literal["extends", "include", "import", "from"]
    # Each is one name that it may have, and may hold `HOLE`.
    names: tuple[str, ...]
    line: int
    holder: str
    # The name passes through a function, as in `theme("base.html")`.
    is_indirect: bool = False
    # It says `ignore missing`.
    is_optional: bool = False
    # Pairs each name that it binds with a macro, or with "" for the whole template.
    binds: tuple[tuple[str, str], ...] = ()


class Load(Struct, array_like=True, frozen=True):
    """One library of Django's `{% load %}`."""

    library: str
    line: int
    # The names before `from`. With none, all are loaded.
    only: tuple[str, ...] = ()

    def gives(self, use: Use) -> bool:
        """Tells whether a tag or a filter may come from this library."""
        return self.line <= use.line and (not self.only or use.name in self.only)


class Body(Struct, array_like=True):
    uses: list[Use] = []
    inclusions: list[Inclusion] = []
    loads: list[Load] = []
    macros: list[str] = []

    @property
    def has_jinja_syntax(self) -> bool:
        """Tells whether it has a macro, an import or a call, and loads no library of Django's."""
        has_imports = any(inclusion.binds for inclusion in self.inclusions)
        return not self.loads and (
            bool(self.macros) or has_imports or any(use.kind == "call" for use in self.uses)
        )


class Template(NamedTuple):
    """The template that is being linked."""

    path: str
    body: Body
    lookup: Lookup

    def source(self, holder: str = "") -> str:
        """Returns the id of one of its macros, or else its own."""
        return ids.symbol_id(self.path, holder)
