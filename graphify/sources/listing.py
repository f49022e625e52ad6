"""Names the files of a working tree that git tracks or does not ignore, with or without a repository."""

import os
import stat
from collections.abc import Iterable, Iterator

from graphify.model import paths
from graphify.sources.git import ask, git
from graphify.sources.ignore import RESERVED, IgnoreRules
from graphify.sources.root import Root

# Opening a FIFO must not wait for a writer, nor a link be followed.
READ_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_BINARY", "O_NONBLOCK", "O_NOFOLLOW"))
_GLOB_ESCAPES = {ord(special): "\\" + special for special in "\\*?["}


class Folder:
    """Reaches the paths below a root as bytes, so that the locale plays no part."""

    def __init__(self, root: str) -> None:
        self._start = os.fsencode(os.path.join(root, ""))

    def locate(self, path: str) -> bytes:
        return self._start + path.encode("utf-8", "surrogateescape")

    def locate_all(self, listed: str) -> list[bytes]:
        """Of paths with a NUL between each two."""
        return self.locate(listed).replace(b"\0", b"\0" + self._start).split(b"\0")

    def read(self, path: str) -> bytes | None:
        """A small control file. None unless it is a regular file that can be read."""
        try:
            with open(os.open(self.locate(path), READ_FLAGS), "rb") as file:
                return file.read() if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else None
        except OSError:
            return None

    def entries(self, folder: str) -> list[tuple[str, os.DirEntry[bytes]]]:
        """Empty for a folder that is gone or closed to us, which git passes over too."""
        try:
            with os.scandir(self.locate(folder)) as found:
                return [(paths.child(folder, paths.decode(entry.name)), entry) for entry in found]
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []

    def is_repository(self, folder: str) -> bool:
        marker = self.locate(paths.child(folder, ".git"))
        return os.path.isfile(marker) or os.path.isfile(marker + b"/HEAD")


def candidates(root: Root, skipped: Iterable[str] = ()) -> list[str]:
    """Paths that may be visible. Some may be absent, and a nested repository is one path.

    In the `skipped` folders, git looks for no untracked file.
    """
    if root.repository:
        from_top = [
            paths.child(root.repository.prefix, folder).translate(_GLOB_ESCAPES) for folder in skipped
        ]
        return repository_candidates(root.path, *(paths.encode(f"--exclude=/{each}/") for each in from_top))
    return list(_walk(Folder(root.path)))


def repository_candidates(folder: str, *options: bytes) -> list[str]:
    listed = paths.decode(
        git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard", *options)
    )
    return listed.replace("/\0", "\0").split("\0")[:-1]


def _walk(folder: Folder) -> Iterator[str]:
    rules = IgnoreRules(".gitignore", folder.read)
    pending = [""]
    while pending:
        for path, entry in folder.entries(pending.pop()):
            is_folder = entry.is_dir(follow_symlinks=False)
            if paths.name(path) in RESERVED or rules.ignores(path, is_folder):
                continue
            if is_folder and not folder.is_repository(path):
                pending.append(path)
            else:
                yield path


def special_files(root: Root, folders: set[str]) -> list[str]:
    """The FIFOs, sockets and devices in `folders` that are not ignored. Git does not list them."""
    disk = Folder(root.path)
    found = [
        path
        for folder in sorted(folders)
        for path, entry in disk.entries(folder)
        if not (entry.is_symlink() or entry.is_file() or entry.is_dir())
    ]
    if not root.repository:
        rules = IgnoreRules(".gitignore", disk.read)
        return [path for path in found if not rules.ignores(path)]
    feed = b"".join(b"./" + paths.encode(path) + b"\0" for path in found)
    # With its index, git would refuse a path in a submodule.
    answer = found and ask(root.path, "check-ignore", "--no-index", "-z", "--stdin", feed=feed)
    ignored = paths.decode(answer or b"")
    return [path for path in found if f"./{path}" not in ignored.split("\0")]
