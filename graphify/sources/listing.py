"""Names the files of a working tree that git tracks or does not ignore, with or without a repository."""

import os
import stat
import sys
from collections.abc import Iterator

from graphify.model import paths
from graphify.sources.git import ask, check_ignore, git
from graphify.sources.ignore import RESERVED, IgnoreRules
from graphify.sources.root import Root

# Opening a FIFO must not wait for a writer, nor a link be followed.
READ_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_BINARY", "O_NONBLOCK", "O_NOFOLLOW"))
# Windows refuses a path of 260 characters, and adds a few to a folder's in order to list it.
_LONG_PATH = 240


def long_windows_path(location: bytes) -> bytes:
    """Returns an absolute path of Windows in the form that has no limit on its length."""
    import ntpath

    location = ntpath.normpath(location)
    if location.startswith(b"\\\\?\\"):
        return location
    return b"\\\\?\\" + (b"UNC" + location[1:] if location.startswith(b"\\\\") else location)


class Folder:
    """A folder on disk. It opens the paths below it as bytes, so that the locale plays no part."""

    def __init__(self, root: str) -> None:
        self._start = os.fsencode(os.path.join(root, ""))

    def locate(self, path: str) -> bytes:
        location = self._start + path.encode("utf-8", "surrogateescape")
        if sys.platform == "win32" and len(location) >= _LONG_PATH:
            return long_windows_path(os.path.abspath(location))
        return location

    def read(self, path: str) -> bytes | None:
        """Reads a small file whole. Returns None unless it is a regular file that can be read."""
        try:
            with open(os.open(self.locate(path), READ_FLAGS), "rb") as file:
                return file.read() if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else None
        except OSError:
            return None

    def entries(self, folder: str) -> list[tuple[str, os.DirEntry[bytes]]]:
        """Lists a folder. One that is gone or unreadable counts as empty, as it does for git."""
        try:
            with os.scandir(self.locate(folder)) as found:
                return [(paths.child(folder, paths.decode(entry.name)), entry) for entry in found]
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []

    def is_repository(self, folder: str) -> bool:
        marker = paths.child(folder, ".git")
        return os.path.isfile(self.locate(marker)) or os.path.isfile(self.locate(f"{marker}/HEAD"))


def candidates(root: Root) -> list[str]:
    """Lists the paths that may be visible. Some may be absent, and a nested repository is one path."""
    return repository_candidates(root.path) if root.repository else list(_walk(Folder(root.path)))


def repository_candidates(folder: str) -> list[str]:
    listed = paths.decode(git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
    return listed.replace("/\0", "\0").split("\0")[:-1]


def links_as_files(root: Root) -> set[str] | None:
    """Returns the symbolic links that git checks out as plain files, or None if it makes real links here."""
    if not root.repository or ask(root.path, "config", "--bool", "core.symlinks") != b"false\n":
        return None
    rows = paths.decode(git(root.path, "ls-files", "-z", "--stage")).split("\0")
    return {row.partition("\t")[2] for row in rows if row.startswith("120000 ")}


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
    """Lists the FIFOs, sockets and devices in `folders` that are not ignored. Git leaves them out."""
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
    # With its index, git would refuse a path in a submodule.
    ignored = check_ignore(root.path, found, "--no-index")
    return [path for path in found if path not in ignored]
