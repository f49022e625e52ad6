"""How a linker asks about the rest of the project. It has no other way."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, Generic, Protocol, TypeVar

from msgspec.msgpack import Decoder

from graphify.model.code import Code
from graphify.model.frameworks import Framework
from graphify.model.ids import Target
from graphify.model.settings import Settings

T = TypeVar("T")


class DerivedTable(Generic[T]):
    """A map that many files share, such as the names behind a barrel of `export *` lines.

    `Lookup.memo` copies every question behind an answer to each file that asks. A derived table keeps its
    questions to itself: a linker records only the key that it asked for. When the table's inputs change it is
    worked out once, and only the askers of the keys that changed are relinked.
    """

    def __init__(self, compute: Callable[..., Mapping[str, T]], value_type: type[T], is_basic: bool) -> None:
        self.compute = compute
        self.is_basic = is_basic
        self.value_type = value_type
        self.name = f"{compute.__module__}:{compute.__name__}"


def derived_table(
    value_type: type[T], is_basic: bool = False
) -> Callable[[Callable[..., Mapping[str, T]]], DerivedTable[T]]:
    """Makes a table of a module-level function `(lookup, *arguments: str) -> {key: value}`.

    The function depends on nothing but its arguments and its look-ups. Its values are made of strings,
    numbers, tuples and Structs: no sets, whose order varies.

    A basic table asks no other table. In return other tables ask it by key, as linkers do.
    """
    return lambda compute: DerivedTable(compute, value_type, is_basic)


class Lookup(Protocol):
    """Answers a linker's questions about other files.

    Every question is recorded, misses included, and a file is relinked when an answer changes.
    So ask the narrowest question that will do, and keep no answer anywhere but in `memo`: an answer
    that reaches a second file by another way is not recorded for it. Answers are shared: never change one.
    """

    @property
    def settings(self) -> Settings: ...

    def is_file(self, path: str) -> bool:
        """Tells whether the path is a visible file, parsed or not."""

    def is_folder(self, path: str) -> bool:
        """Tells whether some visible file lies below the path."""

    def holds(self, folder: str, language: str) -> bool:
        """Tells whether a source file of the language lies below the folder, at any depth."""

    def children(self, folder: str) -> tuple[str, ...]:
        """Returns the names of the files and folders directly in the folder, sorted."""

    def with_suffix(self, folder: str, suffix: str) -> tuple[str, ...]:
        """Returns the paths of the files directly in the folder whose `paths.suffix` is that, sorted."""

    def named(self, name: str) -> tuple[str, ...]:
        """Returns the paths of all files and folders whose last part is `name`, sorted."""

    def declarers(self, key: str) -> tuple[str, ...]:
        """Returns the files that list `key` in `Facts.declares`, sorted."""

    def is_declared(self, key: str) -> bool:
        """Tells whether any file lists `key`. Unlike `declarers`, it stays the same as more files list it."""

    def entry(self, path: str, key: str, decoder: Decoder[T]) -> T | None:
        """Returns one entry of a file's interface. None if the file or the entry is not there."""

    def keys(self, path: str, initial: str = "") -> tuple[str, ...]:
        """Returns the keys of a file's interface, sorted, or only those whose first character is `initial`.

        Any new key of these changes it, so ask from a table.
        """

    def is_parsed(self, path: str) -> bool:
        """Tells whether the file has facts. No name is known to be missing from one that has none."""

    def is_ignored(self, path: str) -> bool:
        """Tells whether a visible `.gitignore` or `.graphifyignore` accounts for a file that is not visible.

        Such a file may be generated or private, so it is not known to be missing. Nor is one in a submodule
        or behind a symbolic link. A rule for all files of a kind does not count in a folder where some that
        it matches are visible.
        """

    def is_ignored_by_name(self, path: str) -> bool:
        """Tells whether a file is ignored for its own name, as by `*.gen.js`, and not by `*.js`.

        Ask this of a path that is only one of several which a reference could mean.
        """

    def ignored_names(self, folder: str, suffix: str) -> tuple[str, ...]:
        """Returns the patterns, such as `*.pb.go`, of the folder's ignored files with the suffix."""

    def file_target(self, path: str) -> Target:
        """Returns where a reference to the path ends: at its file node, at an asset or at a placeholder.

        An ignored file is an asset, whether or not it is on disk.
        """

    def frameworks(self, language: str = "") -> tuple[Framework, ...]:
        """Returns the frameworks that the project uses: those of a language, or else all."""

    def types(self, language: str, package: str) -> tuple[Any, ...]:
        """Returns what `Framework.types` names, for each framework of an outside package."""

    def code(self, language: str) -> Code:
        """Returns the project's code in a language, as frameworks read it."""

    def memo(self, compute: Callable[..., T], *arguments: Hashable, fallback: T) -> T:
        """Returns `compute(self, *arguments)`. It is worked out once, and each asker records its questions.

        `compute` is a module-level function of nothing but its arguments and its look-ups. This is also
        the cycle guard: a call that is already under way gives `fallback`, and so does a chain of calls
        that grows too deep. Results do not depend on which file asked first.
        """

    def derived(self, table: DerivedTable[T], arguments: tuple[str, ...], key: str) -> T | None:
        """Returns one entry of a derived table, or None if it has no such key.

        Asked from inside a table, this works as `memo` does: the outer table takes on all the questions of
        the inner one, and a table that is already being worked out is empty. A basic table is the exception.
        """

    def derived_keys(self, table: DerivedTable[T], arguments: tuple[str, ...]) -> tuple[str, ...]:
        """Returns the keys of a derived table, sorted. The asker is relinked whenever one comes or goes."""
