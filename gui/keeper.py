"""Looks after the open project's file: one window at a time, and backups."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from core.errors import FusenError, Message, message
from core.files import data_folder, digest
from core.store.backups import back_up
from core.store.project import Project

_BETWEEN_BACKUPS = 15 * 60_000  # milliseconds
_IDLE = 1000  # milliseconds


class Keeper(QObject):
    failed = Signal(Message)

    def __init__(self, path: Path, parent: QObject, *, create: bool) -> None:
        # Two windows would undo each other's steps. The lock is not beside the project, where
        # it would be copied along with it.
        self._lock = QLockFile(str(data_folder() / f"{digest(path)}.lock"))
        self._lock.setStaleLockTime(0)
        if not self._lock.tryLock(0) and self._lock.error() is QLockFile.LockError.LockFailedError:
            raise FusenError(
                "{file} is open in another Fusen window. Close it there first.", file=path.name
            )
        try:
            self.project = Project(path, create=create)
        except BaseException:
            self._lock.unlock()
            raise
        self.project.pin()
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1)
        self._idle = QTimer(self, singleShot=True, interval=_IDLE)
        self._idle.timeout.connect(self._checkpoint)
        self._regular = QTimer(self, interval=_BETWEEN_BACKUPS)
        self._regular.timeout.connect(self._start_backup)
        self._regular.start()
        QTimer.singleShot(3 * _IDLE, self, self._start_backup)

    def note_edit(self) -> None:
        self._idle.start()

    def close(self) -> None:
        for timer in (self._idle, self._regular):
            timer.stop()
        self._thread.shutdown()
        self._back_up()
        self.project.close()
        self._lock.unlock()
        self.deleteLater()

    def _checkpoint(self) -> None:
        with suppress(FusenError):  # The edits are safe in the log meanwhile.
            self.project.checkpoint()

    def _start_backup(self) -> None:
        if self._regular.isActive():
            self._thread.submit(self._back_up)

    def _back_up(self) -> None:
        try:
            with Project(self.project.path) as project:
                back_up(project)
        except FusenError as error:
            self.failed.emit(message("No backup could be made. {cause}", cause=error.message))
