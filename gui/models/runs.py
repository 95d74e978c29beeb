"""Training and comparing while they run. Each has a process of its own, and stopping ends that."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from core.errors import FusenError, Message, Progress, message
from core.runtime.worker import Ended, Job
from core.tools import workshop
from core.tools.contest import Outcome
from core.tools.shelf import Entry
from core.tools.training import Curve, Drawn
from core.tools.workshop import Finished, Order
from gui.jobs import Jobs
from gui.preferences import Preferences

_SLOT = "run"
_ORDER = "training"  # among the preferences: the one that has not finished
_SETTLING = 2.0  # seconds before a rate means anything


class Pace:
    """How long the present step will still take, at the rate that it has had."""

    def __init__(self) -> None:
        self._step: tuple[str, int] | None = None
        self._first = (0.0, 0)
        self.seconds_left: float | None = None

    def note(self, progress: Progress, now: float) -> None:
        step, (started, done) = (progress.message.template, progress.total), self._first
        if step != self._step or progress.done < done:
            self._step, self._first, self.seconds_left = step, (now, progress.done), None
        elif progress.done > done and now - started >= _SETTLING:
            left = progress.total - progress.done
            self.seconds_left = left * (now - started) / (progress.done - done)


class Run(QObject):
    changed = Signal()
    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs, self.pace = Jobs(self), Pace()
        self.progress = Progress(message("Getting ready…"))
        self.failure: Message | None = None

    @property
    def is_running(self) -> bool:
        return self.jobs.is_running(_SLOT)

    def stop(self) -> None:
        self.jobs.stop()
        self.changed.emit()

    def _start(self, job: Job) -> None:
        self.progress, self.pace = Progress(message("Getting ready…")), Pace()
        self.failure = None
        self.jobs.start(_SLOT, job, self._hear)
        self.changed.emit()

    def _hear(self, event: object) -> None:
        if isinstance(event, Progress):
            if event.total:
                self.progress = event
                self.pace.note(event, time.monotonic())
            self.progressed.emit()
        elif isinstance(event, Ended):
            self.failure = event.failure
            self.jobs.stop(wait=False)  # Only an exit gives the memory back.
            self.changed.emit()


class Trainer(Run):
    kept = Signal()  # a new model

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self.order: Order | None = None
        self.curve: Curve = {}
        self.finished: Finished | None = None
        with suppress(ValueError, TypeError, FusenError):
            order = Order(**json.loads(preferences.get(_ORDER)))
            self.order = order if order.method else None

    @property
    def is_paused(self) -> bool:
        return bool(self.order) and not self.is_running and not self.finished

    def start(self, order: Order) -> None:
        """The same order carries on from where it was stopped."""
        self.curve = self.curve if self.is_paused and order == self.order else {}
        self.order, self.finished = order, None
        self._remember(json.dumps(asdict(order)))
        self._start(partial(workshop.train, order))

    def resume(self) -> None:
        if self.order:
            self.start(self.order)

    def forget(self) -> None:
        self.order, self.curve, self.finished, self.failure = None, {}, None, None
        self._remember("")
        self.changed.emit()

    def _remember(self, order: str) -> None:
        self._preferences.set(_ORDER, order)
        self._preferences.flush()

    def _hear(self, event: object) -> None:
        if isinstance(event, Drawn) and event.curve:
            self.curve = event.curve
        elif isinstance(event, Entry):  # It is kept, even if scoring it is stopped.
            self.finished = Finished(event, None, [])
            self._remember("")
            self.kept.emit()
        elif isinstance(event, Finished):
            self.finished = event
            self.kept.emit()
        super()._hear(event)


class Comparer(Run):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tool, self.with_seen = "", False
        self.paths: Sequence[Path] = ()
        self.outcome: Outcome | None = None

    def start(
        self, tool: str, entries: Sequence[Entry], paths: Sequence[Path], *, with_seen: bool
    ) -> None:
        self.tool, self.paths, self.with_seen, self.outcome = tool, paths, with_seen, None
        self._start(partial(workshop.compare, tool, entries, paths, with_seen))

    def _hear(self, event: object) -> None:
        if isinstance(event, Outcome):
            self.outcome = event
        super()._hear(event)
