"""What extraction learns from the bytes of one file, knowing nothing of its path or of other files."""

from typing import Literal

from msgspec import Struct

from graphify.model import ids

# The name of one of `vocabulary.KINDS`.
DefinitionKind = str
ParameterKind = Literal["positional_only", "positional", "variadic", "keyword_only", "keywords"]


class Parameter(Struct, array_like=True, frozen=True, gc=False):
    name: str
    kind: ParameterKind = "positional"
    optional: bool = False
    annotation: str = ""


class Signature(Struct, array_like=True, frozen=True, gc=False):
    """One way to call a definition. The parameters are as written, so Python's `self` is among them."""

    parameters: tuple[Parameter, ...] = ()
    returns: str = ""
    is_async: bool = False


class Definition(Struct, array_like=True, gc=False):
    """A named thing in a file. It becomes one node, and the `contains` edge from its parent."""

    # Qualified and unique in the file: `Engine.run`. For a section, its anchor.
    name: str
    label: str
    kind: DefinitionKind
    line: int
    end_line: int
    # The name of the enclosing definition. Empty at the top of the file.
    parent: str = ""
    # A hash of the definition's own text: the definitions nested in it have their own.
    fingerprint: str = ""
    # The signature on one line, for people to read.
    signature: str = ""
    # One signature for each overload.
    signatures: tuple[Signature, ...] = ()
    # The first line of its documentation.
    doc: str = ""
    # The names of its decorators, annotations or attributes, as written and without their arguments.
    decorators: tuple[str, ...] = ()
    # A member that subtypes must supply, or a type that need not supply such members itself.
    is_abstract: bool = False


def definition_id(path: str, definition: Definition) -> str:
    make = ids.section_id if definition.kind == "section" else ids.symbol_id
    return make(path, definition.name)


class Facts(Struct, array_like=True, gc=False):
    """All that extraction gives for one file."""

    definitions: list[Definition] = []
    # All that other files may learn, as msgpack under keys of the language's choice. A change relinks
    # those who asked for that key, so entries are small and hold no lines or fingerprints.
    interface: dict[str, bytes] = {}
    # The unresolved references, in the language's own encoding. Only this file's link reads them.
    body: bytes = b""
    # Keys under which `Lookup.declarers` lists this file, such as a namespace that it declares.
    declares: tuple[str, ...] = ()
    end_line: int = 1
    # A hash of the code outside all definitions.
    fingerprint: str = ""
    # Why the facts are partial, such as "syntax error at line 3". Empty when they are whole.
    diagnostic: str = ""
    # The source with all but its string literals and markup taken out, and its lines kept. No docstrings.
    strings: bytes = b""
    # The `body` that each framework's own pass gave, by the framework's name.
    framework_bodies: dict[str, bytes] = {}
    # For a notebook, its `cells.Cells`. The engine fills this in.
    cells: tuple[int, ...] = ()
    # The format that took the file from that of its path, if one did. The engine fills this in.
    read_as: str = ""

    def add_pass(self, framework: str, added: "Facts | None") -> None:
        """Adds the `body`, `interface` and `declares` that a framework's own pass gave."""
        if added:
            self.interface |= added.interface
            self.declares += tuple([key for key in added.declares if key not in self.declares])
            if added.body:
                self.framework_bodies[framework] = added.body


def definitions_by_id(path: str, facts: Facts | None) -> dict[str, Definition]:
    """Returns the definitions of a file, and none if it has no facts."""
    return {definition_id(path, each): each for each in facts.definitions} if facts else {}
