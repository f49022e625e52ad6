"""A lock that the operating system holds, and so lets go of however its holder ends."""

import os
import sys
import time
from collections.abc import Callable

from graphify.model.errors import WriteError

WRITER_LOCK = "lock"

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    def _is_held(descriptor: int) -> bool:
        try:
            os.read(descriptor, 1)  # Windows keeps readers out of a locked range.
        except PermissionError:
            return True
        return False
else:
    import fcntl

    def _try_lock(descriptor: int, kind: int = fcntl.LOCK_EX) -> bool:
        try:
            fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _is_held(descriptor: int) -> bool:
        # The lock is shared, so that two who ask at once do not take each other for the holder.
        return not _try_lock(descriptor, fcntl.LOCK_SH)


def is_locked(path: str) -> bool:
    """Tells whether the lock is held. It writes nothing, but can make a simultaneous `try_acquire` fail."""
    try:
        with open(path, "rb", buffering=0) as file:
            return _is_held(file.fileno())
    except OSError:
        return False


class Lock:
    def __init__(self, path: str) -> None:
        self._path = path
        self._descriptor: int | None = None

    def try_acquire(self) -> bool:
        descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            if _try_lock(descriptor) and self._is_current(descriptor):
                self._descriptor = descriptor
        finally:
            if self._descriptor != descriptor:
                os.close(descriptor)
        return self._descriptor == descriptor

    def _is_current(self, descriptor: int) -> bool:
        """Tells whether the open file is still at the path: a lock on a deleted file keeps nobody out."""
        try:
            return os.path.samestat(os.fstat(descriptor), os.stat(self._path))
        except OSError:
            return False

    def is_held(self) -> bool:
        """Tells whether we still hold the lock. It is lost when its file is deleted."""
        return self._descriptor is not None and self._is_current(self._descriptor)

    def acquire(self, timeout: float, waiting: Callable[[], None] = lambda: None) -> "Lock":
        """Waits for the lock, and calls `waiting` once if it is not free straight away."""
        deadline = time.monotonic() + timeout
        if not self.try_acquire():
            waiting()
            while not self.try_acquire():
                if time.monotonic() >= deadline:
                    raise WriteError(
                        f"another graphify process still holds {self._path} after {timeout:g} s; "
                        "let it finish, or stop it"
                    )
                time.sleep(0.02)
        return self

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def file_system_time(self) -> int:
        """Returns the time that a file written now would get, which may differ from the clock's."""
        os.utime(self._path)
        return os.stat(self._path).st_mtime_ns

    def __enter__(self) -> "Lock":
        return self

    def __exit__(self, *failure: object) -> None:
        self.release()
