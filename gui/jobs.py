"""A worker process whose events arrive on the window's thread."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from core.runtime.worker import Ended, Job, Worker
from core.tools.engine import Engine

Listener = Callable[[object], None]


class Jobs(QObject):
    _arrived = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(Engine, lambda *delivery: self._arrived.emit(delivery))
        self._listeners: dict[str, tuple[int, Listener]] = {}
        self._arrived.connect(self._hand_over, Qt.ConnectionType.QueuedConnection)

    def start(
        self, slot: str, job: Job, listener: Listener = lambda _event: None, rank: int = 0
    ) -> None:
        self._listeners[slot] = (self.worker.submit(slot, job, rank), listener)

    @property
    def is_busy(self) -> bool:
        return bool(self._listeners)

    def is_running(self, slot: str) -> bool:
        return slot in self._listeners

    def cancel(self, slot: str) -> None:
        """Nothing more is heard of the job, not even what is already on its way."""
        if self._listeners.pop(slot, None):
            self.worker.cancel(slot)

    def stop(self, *, wait: bool = True) -> None:
        self._listeners.clear()
        self.worker.stop(wait=wait)

    def _hand_over(self, delivery: tuple[str, int, object]) -> None:
        slot, ticket, event = delivery
        if slot in self._listeners and self._listeners[slot][0] == ticket:
            _, listener = (
                self._listeners.pop(slot) if isinstance(event, Ended) else self._listeners[slot]
            )
            if isValid(getattr(listener, "__self__", self)):  # Its widget may have been closed.
                listener(event)
