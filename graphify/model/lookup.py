"""The one window that a linker has on the rest of the project."""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar

from msgspec.msgpack import Decoder

from graphify.model.ids import Target
from graphify.model.settings import Settings

T = TypeVar("T")


class Lookup(Protocol):
    """Every question is recorded, misses included, and a file is relinked when an answer changes.

    So ask the narrowest question that will do, and keep no answer anywhere but in `memo`: an answer
    that reaches a second file by another way is not recorded for it. Answers are shared: never change one.
    """

    @property
    def settings(self) -> Settings: ...

    def is_file(self, path: str) -> bool:
        """Whether the path is a visible file, parsed or not."""

    def is_folder(self, path: str) -> bool:
        """Whether some visible file lies below the path."""

    def holds(self, folder: str, language: str) -> bool:
        """Whether a source file of the language lies below the folder, at any depth."""

    def children(self, folder: str) -> tuple[str, ...]:
        """The names of the files and folders directly in the folder, sorted."""

    def with_suffix(self, folder: str, suffix: str) -> tuple[str, ...]:
        """The paths of the files directly in the folder whose `paths.suffix` is that, sorted."""

    def named(self, name: str) -> tuple[str, ...]:
        """The paths of all files and folders whose last part is `name`, sorted."""

    def declarers(self, key: str) -> tuple[str, ...]:
        """The files that list `key` in `Facts.declares`, sorted."""

    def is_declared(self, key: str) -> bool:
        """Whether any file lists `key`. Unlike `declarers`, it stays the same as more files list it."""

    def entry(self, path: str, key: str, decoder: Decoder[T]) -> T | None:
        """One entry of a file's interface. None if the file or the entry is not there."""

    def is_parsed(self, path: str) -> bool:
        """Whether the file has facts. Of a skipped or unreadable file, no name is known to be missing."""

    def file_target(self, path: str) -> Target:
        """Where a reference to the path ends: at its file node, at an asset or at a placeholder."""

    def memo(self, compute: Callable[..., T], *arguments: Hashable, fallback: T) -> T:
        """`compute(self, *arguments)`, worked out once and with its questions replayed to each asker.

        `compute` is a module-level function of nothing but its arguments and its look-ups. This is also
        the cycle guard: a call that is already under way gives `fallback`, and so does a chain of calls
        that grows too deep. Results do not depend on which file asked first.
        """
