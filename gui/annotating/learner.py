"""Keeps the project's models up with its marks, and the next texts pre-marked by them."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from PySide6.QtCore import QObject, QTimer, Signal

from core.documents import Kind, Status
from core.errors import Message, message
from core.runtime import installed
from core.runtime.catalogue import ENCODER
from core.runtime.worker import Ended
from core.scheme import Layer
from core.store.history import Step
from core.store.touched import Place, touched
from core.text.matching import RULES
from core.tools import learning
from gui.annotating.desk import Desk
from gui.jobs import Jobs

_Place = tuple[int, int]  # a text's id, and an offset in it

_QUIET = 700  # milliseconds without an edit before retraining
_LONG = 1500  # characters; such a text is pre-marked again while it is open
_RECENT_STEPS = 30
_PREMARKING, _TRAINING, _RANKING = range(3)  # the most urgent first


class Learner(QObject):
    changed = Signal()
    ranked = Signal()

    def __init__(self, desk: Desk, jobs: Jobs) -> None:
        super().__init__(desk)
        self._desk, self._jobs = desk, jobs
        self.trouble: Message | None = None
        self.wants_ranking = False
        self._is_active = False
        self._upcoming: Sequence[int] = ()
        self._offset = 0  # of the stretch of the open text that is being read
        self._marked: dict[str, set[_Place]] = {}  # by each layer's present model
        self._asked: dict[str, list[_Place]] = {}
        self._stale: set[str] = set()
        self._slots: set[str] = set()
        self._last_step = 0
        self._recent: dict[
            str, dict[int, list[Place]]
        ] = {}  # by layer and step, not yet trained on
        self._in_training: dict[str, set[int]] = {}  # of those steps
        self._urgent: dict[str, int | None] = {}  # the text to mark again even while it is read
        self._undone: set[str] = set()  # layers whose model has learned something that was undone
        self._timer = QTimer(self, singleShot=True, interval=_QUIET)
        self._timer.timeout.connect(self._train)
        desk.edited.connect(self._follow_edit)
        desk.reset.connect(self.outdate)
        desk.holding.connect(self._stop)

    @property
    def is_training(self) -> bool:
        return any(self._jobs.is_running(f"train {layer.name}") for layer in self._desk.layers)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive() or any(map(self._jobs.is_running, self._slots))

    def set_active(self, is_active: bool) -> None:
        """Models are trained only while the workspace shows."""
        self._is_active = is_active
        self.outdate() if is_active else self._stop()

    def expect(self, ids: Sequence[int]) -> None:
        """The texts that come after the open one."""
        self._upcoming = ids
        for layer in self._layers():
            self._premark(layer)

    def look_at(self, offset: int) -> None:
        before, self._offset = self._offset, offset - offset % learning.STRETCH
        if before != self._offset:
            self.expect(self._upcoming)

    def set_ranking(self, is_wanted: bool) -> None:
        self.wants_ranking = is_wanted
        self._rank()

    def outdate(self) -> None:
        step = self._desk.next_step(undo=True) if self._is_active else None
        self._last_step = step.id if step else 0
        self._retrain_soon(self._layers())

    def state(self) -> Message | None:
        """A line about the layer being worked on."""
        desk, layer = self._desk, self._desk.layer
        if not desk.is_open or not layer or not _has_model(layer):
            return None
        if not desk.project.has_suggestions:
            return message("Suggestions are switched off in this share.")
        if not learning.can_learn(layer):
            return message("Download the models to get suggestions that learn from you.")
        if self.trouble or self.is_training:
            return self.trouble or message("Learning from your marks…")
        if curve := desk.project.model_config(layer.name).get("curve"):
            return message("Suggestions are about {score:.0%} right so far.", score=curve[-1][1])
        if layer.kind is Kind.SPAN and not installed.is_installed(ENCODER):
            return message(
                "Suggestions learn from you, and learn faster with the downloaded models."
            )
        return message("Suggestions improve as you finish texts.")

    def _follow_edit(self) -> None:
        """Only the layers that it touched have anything new to learn."""
        desk, before, places = self._desk, self._last_step, None
        if not (layers := self._layers()):
            return
        with desk.reported():
            step = desk.next_step(undo=True)
            self._last_step = step.id if step else 0
            if self._last_step < before:
                step = desk.next_step(undo=False)
            places = touched(desk.project, step) if step and self._last_step != before else None
        if step and places is not None:
            layers = [layer for layer in layers if layer.name in places]
            for layer in (each for each in layers if each.kind is Kind.SPAN):
                self._learn_at_once(layer, step, places[layer.name])
        self._retrain_soon(layers)

    def _learn_at_once(self, layer: Layer, step: Step, places: list[Place]) -> None:
        recent = self._recent.setdefault(layer.name, {})
        if not step.undone:
            recent[step.id] = places
            self._recent[layer.name] = dict(list(recent.items())[-_RECENT_STEPS:])
        else:
            self._undone.add(layer.name)
            if not recent.pop(step.id, None):
                return  # Only retraining can take it back.
        self._premark_again(layer, is_urgent=True)

    def _retrain_soon(self, layers: Sequence[Layer]) -> None:
        self._stale |= {layer.name for layer in layers}
        self._stale &= {layer.name for layer in self._layers()}
        if layers:
            self._timer.start()
        self.changed.emit()

    def _layers(self) -> list[Layer]:
        desk = self._desk
        if not (self._is_active and desk.is_open and desk.project.has_suggestions):
            return []
        return [layer for layer in desk.layers if _has_model(layer) and learning.can_learn(layer)]

    def _start(self, rank: int, layer: Layer, *arguments: object, **options: object) -> None:
        name, job = (
            ("premark", learning.premark),
            ("train", learning.retrain),
            ("rank", learning.rank),
        )[rank]
        self._slots.add(slot := f"{name} {layer.name}")
        work = partial(job, self._desk.project.path, layer.name, *arguments, **options)  # type: ignore[arg-type]
        self._jobs.start(slot, work, partial(self._hear, rank, layer), rank)

    def _train(self) -> None:
        # One that is running is left to finish, or a quick annotator would never get a model.
        for layer in self._layers():
            if layer.name in self._stale and not self._jobs.is_running(f"train {layer.name}"):
                self._stale.remove(layer.name)
                self._in_training[layer.name] = set(self._recent.get(layer.name, ()))
                self._start(_TRAINING, layer)
        self.changed.emit()

    def _premark(self, layer: Layer) -> None:
        document, done = self._desk.document, self._marked.setdefault(layer.name, set())
        # The suggestions on a short text change only when its reader has decided something.
        is_read = (
            self._urgent.get(layer.name) != document.id
            and len(document.text) < _LONG
            and any(
                mark.layer == layer.name and mark.status is Status.SUGGESTED and mark.model != RULES
                for mark in self._desk.marks_in(0, _LONG)
            )
        )
        here = (document.id or 0, self._offset if layer.kind is Kind.SPAN else 0)
        wanted = [*([] if is_read else [here]), *((each, 0) for each in self._upcoming)]
        due = [each for each in wanted if each not in done]
        if due and due != self._asked.get(layer.name):
            self._asked[layer.name] = due
            recent = list(chain.from_iterable(self._recent.get(layer.name, {}).values()))
            self._start(_PREMARKING, layer, due, recent=recent)

    def _premark_again(self, layer: Layer, *, is_urgent: bool) -> None:
        if is_urgent:
            self._urgent[layer.name] = self._desk.document.id
        self._marked.pop(layer.name, None)
        self._asked.pop(layer.name, None)
        self._premark(layer)

    def _rank(self) -> None:
        for layer in self._layers()[:1]:
            is_due = self.wants_ranking and layer is self._desk.layer
            if is_due and not self._jobs.is_running(f"rank {layer.name}"):
                self._start(_RANKING, layer)

    def _hear(self, rank: int, layer: Layer, event: object) -> None:
        if isinstance(event, Ended):
            self.trouble = event.failure
            if rank == _PREMARKING:
                self._marked.setdefault(layer.name, set()).update(self._asked.pop(layer.name, ()))
                self._urgent.pop(layer.name, None)
            elif rank == _TRAINING:
                is_taken_back = layer.name in self._undone - self._stale
                if is_taken_back:
                    self._undone.remove(layer.name)
                self._premark_again(layer, is_urgent=is_taken_back)
                self._rank()
                if self._stale:
                    self._timer.start()
            self.changed.emit()
        elif isinstance(event, learning.Learned):
            for step_id in self._in_training.pop(layer.name, ()):
                self._recent.get(layer.name, {}).pop(step_id, None)
        elif rank == _RANKING and event is True:
            self.ranked.emit()
        elif rank == _PREMARKING and event and event == self._desk.document.id:
            self._desk.refresh_marks()

    def _stop(self) -> None:
        self._timer.stop()
        for slot in self._slots:
            self._jobs.cancel(slot)
        self._slots, self._marked, self._asked, self._upcoming = set(), {}, {}, ()
        self._recent, self._in_training, self._urgent = {}, {}, {}


def _has_model(layer: Layer) -> bool:
    return layer.kind in (Kind.SPAN, Kind.DOCUMENT) and bool(layer.labels)
