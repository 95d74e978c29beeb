"""Keeps other processes from taking an open project for a closed one.

SQLite says "still open" with two POSIX locks, and a process loses those whenever anything in it
closes the same file, as a file dialog does to tell its type. A worker would then remove the log
from under the window. So the window takes the same two again, as locks that belong to a
descriptor. Windows' locks do that anyway, and macOS shows its dialogs from another process.
"""

import os
import struct
import sys
from contextlib import suppress
from pathlib import Path

# The ending of the file's name, and the bytes that a reader locks: sqlite.org/walformat.html
_LOCKS = (("", 0x40000002, 510), ("-shm", 128, 1))


class Pin:
    def __init__(self, path: Path) -> None:
        self._held: list[tuple[int, int, int]] = []
        for ending, start, length in _LOCKS if sys.platform == "linux" else ():
            with suppress(OSError):  # A file system without such locks is left to SQLite's.
                self._held.append((os.open(f"{path}{ending}", os.O_RDONLY), start, length))
                _lock(*self._held[-1], is_held=True)

    def release(self) -> None:
        """Before the connection closes, so that it can be the last."""
        for each in self._held:
            with suppress(OSError):
                _lock(*each, is_held=False)

    def close(self) -> None:
        """After the connection has closed."""
        while self._held:
            os.close(self._held.pop()[0])


def _lock(descriptor: int, start: int, length: int, *, is_held: bool) -> None:
    import fcntl

    kind = fcntl.F_RDLCK if is_held else fcntl.F_UNLCK
    request = struct.pack("hhqqi4x", kind, os.SEEK_SET, start, length, 0)
    fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, request)
