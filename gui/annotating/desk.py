"""What is open in the Annotate workspace, and every change made there.

Only the marks near what is shown are held, so a long text costs no more than a short one.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.documents import READINGS, Document, Kind, Mark, Span, in_reading_order
from core.errors import FusenError, Report
from core.files import digest
from core.scheme import Layer, Scheme
from core.store import corpus
from core.store.decisions import seen
from core.store.history import Step
from core.store.project import Project, Seat
from core.text.matching import by_rules
from core.tools.background import in_project, warm_up
from core.tools.pending import to_show
from gui.jobs import Jobs, Listener
from gui.preferences import Preferences
from gui.session import Session
from gui.tasks import Cancelled, run_task

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_AROUND = 2000  # characters of marks held on either side of what was asked for
_SPARE = 200
_RULE_PATIENCE = 0.3  # seconds
_QUICK_STEP = 500  # rows; a larger undo shows progress
_BLANK = Document("", reviews=())


class Desk(QObject):
    leaving = Signal()  # the last moment to hand in what is being typed
    reset = Signal()  # another project, annotator or layer, or many texts changed
    scheme_changed = Signal()
    turned = Signal()  # to another text
    changed = Signal()  # the open text or its marks
    edited = Signal()  # the history has a new step, or has moved
    holding = Signal()  # a long edit begins, and nothing else should write meanwhile
    pointed = Signal(int, int)  # at some characters of the open text

    def __init__(self, session: Session, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._preferences, self._window = session, preferences, window
        self.reported = session.reported
        self.readers = Jobs(self)
        self.scheme, self.document = Scheme(), _BLANK
        self.hidden: set[str] = set()  # the uids of layers
        self._layer_uid = ""
        self._held: tuple[Span, list[Mark]] | None = None
        self._slow_rules: set[Layer] = set()
        session.releasing.connect(self._release)
        session.project_changed.connect(self._open)

    @property
    def is_open(self) -> bool:
        return self._session.project is not None

    @property
    def project(self) -> Project:
        assert self._session.project
        return self._session.project

    @property
    def subject(self) -> tuple[Project | None, int | None]:
        """Which text is open. Two projects have the same ids."""
        return self._session.project, self.document.id

    @property
    def layer(self) -> Layer | None:
        """The one being worked on: its labels have the keys, and progress is about it."""
        return next((each for each in self.layers if each.name != READINGS), None)

    @property
    def layers(self) -> list[Layer]:
        """Those that are shown, the one being worked on first."""
        shown = [each for each in self.scheme.layers if each.uid not in self.hidden]
        return sorted(
            shown or self.scheme.layers,
            key=lambda each: (each.uid != self._layer_uid, not each.labels),
        )

    def wake(self) -> None:
        """The workspace is coming into view."""
        self.refresh(everything=True)
        self._warm_up()

    def _warm_up(self) -> None:
        if self.is_open and not self.readers.worker.pid:
            self.readers.start("warm up", warm_up)

    def choose_layer(self, layer: Layer) -> None:
        self._layer_uid = layer.uid
        self._remember("layer", layer.uid)
        self.hide_layer(layer, False)

    def hide_layer(self, layer: Layer, is_hidden: bool) -> None:
        self.hidden = self.hidden | {layer.uid} if is_hidden else self.hidden - {layer.uid}
        self._remember("hidden", " ".join(self.hidden))
        self.scheme_changed.emit()
        self.refresh(everything=True)

    def sit(self, annotator: str, *, sees_everyone: bool) -> None:
        self.leaving.emit()
        self._preferences.set("annotator", annotator)
        self._remember("alone", "" if sees_everyone else "yes")
        self.project.annotator, self.project.sees_everyone = annotator, sees_everyone
        self.refresh(everything=True)

    def show(self, document_id: int | None, span: Span | None = None) -> None:
        self.leaving.emit()
        with self.reported():
            self._load(document_id)
        if span:
            self.pointed.emit(*span)

    def marks_in(self, start: int, end: int) -> list[Mark]:
        """What is shown on a stretch of the open text, and on the whole of it, in reading order."""
        if not self._held or start < self._held[0][0] or end > self._held[0][1]:
            stretch = (max(start - _AROUND, 0), end + _AROUND)
            self._held = (stretch, [])
            with self.reported():  # A word that the reading cuts in two is well out of sight.
                self._held = (
                    stretch,
                    self._read((max(stretch[0] - _SPARE, 0), stretch[1] + _SPARE)),
                )
        return [
            m for m in self._held[1] if m.start is None or (m.start <= end and m.span[1] >= start)
        ]

    def authors(self, mark: Mark) -> list[str]:
        """Everyone whose mark this one stands for."""
        there = seen(
            self.project, self.document, self.project.marks(self.document.id or 0, mark.span)
        )
        return sorted(
            {
                m.author
                for m in there
                if m.claim == mark.claim and m.author and m.status is mark.status
            }
        )

    def do(
        self,
        edit: Callable[Concatenate[Project, Document, Arguments], None],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> bool:
        """Apply one of the store's named edits to the open text. Returns whether it was saved."""
        return bool(self.document.id) and self.apply(
            partial(edit, self.project, self.document, *arguments, **options)
        )

    def apply(self, edit: Callable[[], None]) -> bool:
        is_saved = False
        with self.reported():
            edit()
            is_saved = True
        self._after_edit(everything=False)
        return is_saved

    def work(
        self, task: Callable[[Project, Report], Result], *, writes: bool = True
    ) -> Result | None:
        """Do something that can take long. None: it failed or was cancelled, changing nothing."""
        with self.reported(), suppress(Cancelled):
            return self.attempt(task, writes=writes)
        return None

    def attempt(self, task: Callable[[Project, Report], Result], *, writes: bool = True) -> Result:
        """As `work`, for a caller that shows the failure itself."""
        seat = Seat.at(self.project)

        def seated(report: Report) -> Result:
            with seat.open() as project:
                return task(project, report)

        with self._held_still(writes):
            return run_task(self._window, seated)

    def read(
        self, slot: str, job: Callable[..., Iterator[object]], listener: Listener, *arguments: Any
    ) -> None:
        """Have the worker run one of core.tools.background's jobs."""
        self.readers.start(
            slot, partial(in_project, Seat.at(self.project), job, arguments), listener
        )

    def next_step(self, *, undo: bool) -> Step | None:
        return self.project.next_step(undo=undo) if self.is_open else None

    def take_step(self, *, undo: bool) -> Step | None:
        self.leaving.emit()
        if not (step := self.next_step(undo=undo)):
            return None
        if self.project.step_size(step) > _QUICK_STEP:
            taken = self.work(lambda project, report: project.take_step(undo=undo, report=report))
        else:
            taken = None
            with self.reported():
                taken = self.project.take_step(undo=undo)
            is_wide = not step.document_id or step.name in (corpus.ADDING, corpus.DELETING)
            self._after_edit(everything=is_wide)
        if (
            taken
            and step.document_id not in (None, self.document.id)
            and self.project.bare_document(step.document_id or 0)
        ):
            self.show(step.document_id)
        return taken

    def go_to_step(self, goal: Step) -> None:
        """Undo or redo until this is the last step that stands."""

        def travel(project: Project, report: Report) -> None:
            undo = not goal.undone
            while (step := project.next_step(undo=undo)) and (step.id > goal.id) == undo:
                project.take_step(undo=undo, report=report)

        self.work(travel)
        if goal.document_id:
            self.show(goal.document_id)

    def refresh_marks(self) -> None:
        self._held = None
        self.changed.emit()

    def refresh(self, *, everything: bool = False) -> None:
        """Read again what something else has changed."""
        with self.reported():
            scheme, self.scheme = self.scheme, self.project.scheme() if self.is_open else Scheme()
            if scheme != self.scheme:
                self.scheme_changed.emit()
            self._load(self.document.id)
        if everything:
            self.reset.emit()

    @contextmanager
    def _held_still(self, writes: bool) -> Iterator[None]:
        self.leaving.emit()
        self.holding.emit()
        try:
            yield
        finally:
            self._after_edit(everything=writes)

    def _after_edit(self, *, everything: bool) -> None:
        self.refresh(everything=everything)
        self._session.note_edit()
        self.edited.emit()

    def _release(self) -> None:
        self.leaving.emit()
        self.holding.emit()
        self.readers.stop()
        self._remember("text", str(self.document.id))  # not at each turn: that waits for the disk

    def _open(self) -> None:
        self.document, self._layer_uid = _BLANK, self._recall("layer")
        self.hidden = set(self._recall("hidden").split())
        self.project.sees_everyone = not self._recall("alone")
        last, step = self._recall("text"), self.next_step(undo=True)
        self._remember("text", "")  # After a crash, the last edit says better where work stopped.
        resumed = int(last) if last.isdecimal() else step.document_id if step else None
        self.document = replace(_BLANK, id=resumed)
        self.refresh(everything=True)
        self.turned.emit()
        self._warm_up()

    def _load(self, document_id: int | None) -> None:
        """A text that is gone gives way to the one after it, or else to the first."""
        before, found = self.document.id, None
        for after in ((document_id or 1) - 1, 0) if self.is_open else ():
            found = self.project.bare_document(after + 1)
            if not found and (openings := self.project.openings(limit=1, after=after)):
                found = self.project.bare_document(openings[0][0])
            if found:
                break
        self.document, self._held = found or _BLANK, None
        if self.document.id != before:
            self.turned.emit()
        self.changed.emit()

    def _read(self, stretch: Span) -> list[Mark]:
        if not self.document.id:
            return []
        marks = self.project.marks(self.document.id, stretch)
        for layer in self.layers:
            if layer.kind is Kind.SPAN and layer not in self._slow_rules:
                marks += self._by_rules(layer, stretch)
        shown = to_show(self.project, self.document, self.layers, marks)
        return in_reading_order(shown)

    def _by_rules(self, layer: Layer, stretch: Span) -> list[Mark]:
        try:
            return by_rules(layer, self.document.text[slice(*stretch)], stretch[0], _RULE_PATIENCE)
        except FusenError as error:
            self._slow_rules.add(layer)  # until its patterns are changed
            self._session.failed.emit(error.message)
            return []

    def _remember(self, name: str, value: str) -> None:
        if self.is_open:
            self._preferences.set(f"desk-{digest(self.project.path)}/{name}", value)

    def _recall(self, name: str) -> str:
        return self._preferences.get(f"desk-{digest(self.project.path)}/{name}")
