"""Reads and writes the user's files: only inside the repository, and only once all edits are known."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from graphify.model.errors import cannot_write
from graphify.setup.text_edits import NotUnderstood
from graphify.sources.root import Root
from graphify.store import folder


class ProjectFiles:
    """The texts of some files below the root, with edits that `save` has yet to write. None is no file."""

    def __init__(self, root: Root) -> None:
        self._root = root
        self._top = root.repository.top if root.repository else root.path
        self._on_disk: dict[str, str | None] = {}
        self._edited: dict[str, str | None] = {}

    def real_path(self, file: str) -> str:
        """Returns where symbolic links lead. Two agents' files may be one."""
        return os.path.realpath(os.path.join(self._root.path, file))

    def read(self, file: str) -> str | None:
        path = self.real_path(file)
        if path not in self._on_disk:
            if not Path(path).is_relative_to(self._top):
                raise NotUnderstood(f"leads out of the repository through a symbolic link, to {path}")
            if ".git" in Path(os.path.relpath(path, self._top).lower()).parts:
                raise NotUnderstood(f"leads into git's own folder through a symbolic link, to {path}")
            self._on_disk[path] = _read(path)
        return self._edited.get(path, self._on_disk[path])

    def put(self, file: str, text: str | None) -> None:
        path = Path(self.real_path(file))
        nearest_folder = next(each for each in path.parents if each.exists())
        if not all(os.access(each, os.W_OK) for each in (path, nearest_folder) if each.exists()):
            raise NotUnderstood("is read-only, or its folder is")
        self._edited[str(path)] = text

    def save(self) -> None:
        for path, text in self._edited.items():
            try:
                if text is None:
                    folder.remove(path)
                elif text != self._on_disk[path]:
                    _write(path, as_bytes(text))
            except OSError as error:
                raise cannot_write(path, error) from None

    def has_folder_of(self, file: str) -> bool:
        return os.path.isdir(os.path.dirname(self.real_path(file)))

    def remove_folder_if_empty(self, file: str) -> None:
        with suppress(OSError):
            os.rmdir(os.path.dirname(self.real_path(file)))


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _read(path: str) -> str | None:
    if os.path.lexists(path) and not os.path.isfile(path):
        raise NotUnderstood("is not a regular file")
    try:
        content = Path(path).read_bytes()
    except FileNotFoundError:
        if any(map(os.path.isfile, Path(path).parents)):  # Only Windows calls this "not found".
            raise NotUnderstood("cannot be read: Not a directory") from None
        return None
    except OSError as error:
        raise NotUnderstood(f"cannot be read: {error.strerror}") from None
    if b"\0" in content:
        raise NotUnderstood("is binary, UTF-16 or UTF-32, and must be UTF-8")
    return content.decode(errors="surrogateescape")


def _write(path: str, content: bytes) -> None:
    """Writes a new file, or replaces one in a single step and keeps its permissions."""
    if not os.path.exists(path):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        Path(path).write_bytes(content)
        return
    descriptor, temporary = tempfile.mkstemp(prefix=".graphify-", suffix=".tmp", dir=os.path.dirname(path))
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
        shutil.copymode(path, temporary)
        folder.rename(temporary, path)
    finally:
        folder.remove(temporary)
