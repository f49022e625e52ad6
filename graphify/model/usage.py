"""How a language tells `check` and the queries in which ways its code can be in use with no edge to it."""

from collections.abc import Callable, Collection, Iterable
from typing import Literal, NamedTuple

from graphify.model.graph import Node

NEVER = r"(?!)"
SLASH_COMMENT = r"//[^\n]*|/\*(?s:.*?)\*/"
DOUBLE_QUOTED = r'"(?>(?:[^"\\\n]++|\\(?s:.))*)"'
SINGLE_QUOTED = r"'(?>(?:[^'\\\n]++|\\(?s:.))*)'"
CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"


class Declaration(NamedTuple):
    """A callable, and the text of its file with the comments blanked."""

    node: Node
    lines: list[str]

    @property
    def line(self) -> str:
        """Returns the line that holds its name."""
        return "".join(self.lines[self.node.first_line - 1 : self.node.first_line])

    @property
    def modifiers(self) -> list[str]:
        """Returns the words of its signature that stand before its name."""
        return self.node.signature.rpartition(f"{self.node.label}(")[0].split() or self.node.signature.split()


class Packaging(NamedTuple):
    """What tells a library, whose public code is there for others, from an application."""

    # Globs for the files that make their folder a package.
    manifests: tuple[str, ...] = ()
    # Patterns for a manifest that says: this is a program; this is for others to use; this is not.
    program: str = NEVER
    published: str = NEVER
    private: str = NEVER
    # Whether a package that says nothing is a library, if no program in the repository uses it.
    library_by_default: bool = True
    # Whether every folder below a manifest is a package of its own, as in Go.
    by_folder: bool = False
    # A pattern for the paths of the files that are never offered to others.
    internal: str = NEVER
    # Given a manifest's path and text, and the paths of the source files: those that it names as entries.
    entry_files: Callable[[str, str, Collection[str]], Iterable[str]] = lambda manifest, text, files: ()


class Usage(NamedTuple):
    """A language's rules for unused code. The strings are regular expressions."""

    comment: str = NEVER
    # String literals, in which a comment's marks mean nothing.
    string: str = NEVER
    # The suffixes of the documents that can import and call code.
    documents_with_code: tuple[str, ...] = ()
    # Whether libraries are copied into projects as single files, which start with a banner.
    has_banners: bool = False
    # Text that repeats a callable's name and does not use it, such as a prototype.
    restatement: str = NEVER
    # Whether code in another package, or for a method in another class, can call it.
    is_public: Callable[[Declaration], bool] = lambda declaration: True
    # Whether the language or its runtime may need it, going by how it is declared.
    is_needed: Callable[[Declaration], bool] = lambda declaration: False
    # Whether a base outside the project could call this public method.
    may_override: Callable[[Declaration], bool] = lambda declaration: True
    # Whether a function that is not public can be named only in its own file.
    private_to_file: bool = False
    # Where public definitions of one qualified name are alternatives, as for two operating systems.
    alternatives: Literal["file", "folder", "project"] = "file"
    # Whether a method can belong to a plain object, which may be handed to anyone.
    has_object_methods: bool = False
    # Whether an object can stand in for one of an unrelated class that has the same methods.
    duck_typing: bool = False
    # The ids of the externals whose interfaces a type may satisfy without saying so.
    implicit_interfaces: str = ""
    # Whether a file is a module that a tool can load by its place, and call into.
    loads_files: bool = False
    # What shows that a file is there to be loaded, such as a default export.
    main_export: str = NEVER
    # What shows that a file is run as a script.
    script: str = NEVER
    # Whether the classes and decorators in a file that nothing imports tell why it is loaded.
    loaded_for_classes: bool = False
    # Captures the name that an import gives to a whole module. `STEM` stands for the module's own name.
    module_alias: str = NEVER
    # What shows that a file looks callables up by name.
    reflection: str = NEVER
    # What shows that a file calls its own callables by a name that is wholly computed.
    computed_call: str = NEVER
    # Captures the name of a class in which a member is looked up by such a name.
    computed_member: str = NEVER
    # Given an external's id, a source's path and the text of the manifests: whether the external may
    # really lie in that source, behind an alias or a search path that we cannot follow.
    may_be_own: Callable[[str, str, str], bool] = lambda external, path, manifests: False
    packaging: Packaging = Packaging()
