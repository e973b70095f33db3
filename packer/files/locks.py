"""Locks between processes, for the stored runs, the output files and the kernel cache.

The operating system holds each lock, so a process that is killed leaves none behind. Where the file
system has no locks, as on many clusters, every lock is granted. A marker file could stand in for
them there, but it would outlive a killed job and shut out the next one. So whoever takes a lock
must also notice, by a checksum or a length, what a second writer has done.
"""

import contextlib
import errno
import math
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

# Seconds between two tries for a lock that another process holds.
_LOCK_POLL_SECONDS = 0.02


_NO_LOCKS_HERE = (errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP)


class LockBusy(Exception):
    """Another process or thread holds the lock."""


class FileLock:
    """An exclusive lock on the file `path`, which is made if need be. Its folder must exist.

    The file of a `temporary` lock is removed when the lock is released.
    """

    def __init__(self, path: Path, temporary: bool = False) -> None:
        self.path = path
        self.temporary = temporary
        self._descriptor: int | None = None

    @property
    def held(self) -> bool:
        return self._descriptor is not None

    def acquire(self, seconds: float = 0.0) -> None:
        """Take the lock, waiting so long for it. Raises LockBusy after that."""
        assert not self.held, "a lock cannot be taken twice"
        deadline = time.monotonic() + seconds
        while not self._try():
            if time.monotonic() >= deadline:
                raise LockBusy(self.path)
            time.sleep(_LOCK_POLL_SECONDS)

    def _try(self) -> bool:
        descriptor = os.open(self.path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            if _lock(descriptor) and self._still_has_its_name(descriptor):
                self._descriptor = descriptor
        finally:
            if not self.held:
                os.close(descriptor)
        return self.held

    def _still_has_its_name(self, descriptor: int) -> bool:
        """The last holder of a temporary lock may have removed the file since we opened it."""
        if not self.temporary:
            return True
        try:
            return os.path.samestat(os.fstat(descriptor), self.path.stat())
        except FileNotFoundError:
            return False

    def release(self) -> None:
        """Give the lock up, if it is held."""
        descriptor = self._descriptor
        if descriptor is None:
            return
        import filelock

        self._descriptor = None
        # Windows cannot remove an open file, so there it is safe to try once ours is closed.
        # Elsewhere the file must go while it is locked, or it might go from under the next holder.
        if sys.platform != "win32":
            self._remove_if_temporary()
        with contextlib.suppress(OSError, NotImplementedError):
            filelock.unlock_descriptor(descriptor)
        os.close(descriptor)
        if sys.platform == "win32":
            self._remove_if_temporary()

    def _remove_if_temporary(self) -> None:
        if self.temporary:
            with contextlib.suppress(OSError):
                self.path.unlink()


def _lock(descriptor: int) -> bool:
    """Whether the lock was granted. filelock is imported late, since a short run needs no lock."""
    import filelock

    try:
        return filelock.lock_descriptor(descriptor, blocking=False)
    except NotImplementedError:
        return True
    except OSError as error:
        if error.errno in _NO_LOCKS_HERE:
            return True
        raise


@contextlib.contextmanager
def locked(path: Path, wait: bool, temporary: bool = False) -> Iterator[None]:
    """Hold the lock on `path`. Raises LockBusy if another has it and we do not `wait`.

    Raises OSError if the file cannot be made.
    """
    lock = FileLock(path, temporary)
    lock.acquire(math.inf if wait else 0.0)
    try:
        yield
    finally:
        lock.release()
