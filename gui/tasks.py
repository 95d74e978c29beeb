"""Work that the user waits for. It runs on a thread, with progress and Cancel once it is slow."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from core.errors import Progress, Report, message
from gui.language import say, tr
from gui.widgets import STRETCH, button, column, label, row

Result = TypeVar("Result")

_QUICK = 0.15  # seconds; what ends sooner shows nothing
_STEPS = 1000


class Cancelled(Exception):
    """Raised inside the work, so that its transaction is rolled back, and then to the caller."""


class _Waiting(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Fusen")
        self.setFixedWidth(440)
        self.progress, self._is_cancelled = Progress(message("Working…")), False
        self._text, self._bar = label(wrap=True), QProgressBar(textVisible=False)
        self._cancel = button(tr("Cancel"), self.reject)
        parts = (self._text, self._bar, row(STRETCH, self._cancel))
        self.setLayout(column(*parts, spacing=14, margins=(20, 20, 20, 16)))

    def report(self, progress: Progress) -> None:
        if self._is_cancelled:
            raise Cancelled
        self.progress = progress

    def reject(self) -> None:
        """It stays until the work has stopped."""
        self._is_cancelled = True
        self._cancel.setEnabled(False)

    def refresh(self) -> None:
        progress = self.progress
        self._text.setText(say(progress.message))
        self._bar.setRange(0, _STEPS if progress.total else 0)
        self._bar.setValue(_STEPS * progress.done // max(progress.total, 1))


def run_task(parent: QWidget, work: Callable[[Report], Result]) -> Result:
    dialog = _Waiting(parent)
    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(work, dialog.report)
        if not wait([future], _QUICK).done:
            timer = QTimer(dialog, interval=50)
            timer.timeout.connect(lambda: dialog.accept() if future.done() else dialog.refresh())
            timer.start()
            dialog.refresh()
            dialog.exec()
            timer.stop()
    dialog.deleteLater()
    return future.result()
