"""Downloads, one after the other, in a process of their own so that results keep coming."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from core.errors import Message, Progress, message
from core.runtime.catalogue import Pretrained
from core.runtime.worker import Ended
from core.tools import live
from gui.jobs import Jobs

Choices = tuple[Pretrained, ...]  # any one will do, the first best


class Downloads(QObject):
    changed = Signal()
    progressed = Signal()
    installed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.queue: list[Choices] = []
        self.progress = Progress(message("Starting the download"))
        self.failures: dict[Choices, Message] = {}

    def start(self, wanted: list[Choices]) -> None:
        was_idle = not self.queue
        for choices in wanted:
            self.failures.pop(choices, None)
            if choices not in self.queue:
                self.queue.append(choices)
        if was_idle:
            self._next()
        self.changed.emit()

    def cancel(self) -> None:
        """What has arrived is kept, and the next try continues from it."""
        self.queue.clear()
        self._next()
        self.changed.emit()

    def _next(self) -> None:
        self.progress = Progress(message("Starting the download"))
        if self.queue:
            self.jobs.start("download", partial(live.install, self.queue[0]), self._hear)
        else:
            self.jobs.stop(wait=False)  # Converting takes gigabytes, which only an exit gives back.

    def _hear(self, event: object) -> None:
        if isinstance(event, Progress):
            self.progress = event
            self.progressed.emit()
        elif isinstance(event, Ended):
            choices = self.queue.pop(0)
            if event.failure:
                self.failures[choices] = event.failure
            self._next()
            if not event.failure:
                self.installed.emit()
            self.changed.emit()
