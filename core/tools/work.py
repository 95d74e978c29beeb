"""The folders in the cache where a training keeps what lets it resume."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import FusenError
from core.files import cache_folder

_HOUR = 3600  # seconds
_KEPT_FOR = 14 * 24 * _HOUR
TRAININGS, TRIALS = "training", "trials"
_MOST_KEPT = {TRAININGS: 3, TRIALS: 0}
_LOCK = ".lock"
_PATIENCE = 5  # seconds, for a process that has just been stopped to let go


@contextmanager
def work_folder(name: str, kind: str = TRAININGS) -> Iterator[Path]:
    """Removed once the block has finished, and left if it was interrupted."""
    folder = cache_folder() / kind / name
    folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder)
    try:
        lock = FileLock(folder / _LOCK).acquire(timeout=_PATIENCE)
    except Timeout as error:
        raise FusenError("The same training is already running elsewhere.") from error
    with lock:
        tidy()
        yield folder
    shutil.rmtree(folder, ignore_errors=True)


def tidy() -> None:
    """Of the abandoned folders, keep those of the newest few trainings for a fortnight."""
    for kind, most in _MOST_KEPT.items():
        ages = []
        with suppress(OSError):
            folders = (cache_folder() / kind).iterdir()
            ages = sorted((time.time() - folder.stat().st_mtime, folder) for folder in folders)
        for rank, (age, folder) in enumerate(ages):
            if age > (_KEPT_FOR if rank < most else _HOUR):
                with suppress(OSError), FileLock(folder / _LOCK, timeout=0):  # else it is in use
                    shutil.rmtree(folder, ignore_errors=True)
