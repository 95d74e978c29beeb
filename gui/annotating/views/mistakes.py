"""People's marks that the models dispute, to be opened, fixed or dismissed."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import QProgressBar

from core.documents import Kind, Mark
from core.errors import Progress, phrase
from core.metrics.mistakes import Verdict
from core.runtime.worker import Ended
from core.scheme import Layer
from core.store.project import Project, Seat
from core.tools import mistakes
from core.tools.mistakes import Checked, Mistake
from gui.annotating.views.base import View, card
from gui.context import Context
from gui.language import say, tr
from gui.tables import Column, Table
from gui.widgets import button, column, row, stretching

_SLOT = "mistakes"
_RANK = 1  # after pre-marking, and in turn with training
_MOST_SHOWN = 100  # the next ones move up as these are settled
_FIX, _DISMISS = 6, 7  # columns
_KINDS = {
    Verdict.MISSED: phrase("Missed"),
    Verdict.EXTRA: phrase("Not needed"),
    Verdict.WRONG_LABEL: phrase("Wrong label"),
    Verdict.WRONG_EDGES: phrase("Wrong edges"),
}


class MistakesView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._jobs = context.analyser.jobs
        self._subject: object = None  # whose work was checked, or is being
        self._checked: Checked | None = None
        accent, muted = QColor(context.theme.accent), QColor(context.theme.muted)
        right, middle = Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter
        columns: list[Column[Mistake]] = [
            Column(tr("Problem"), lambda m: tr(_KINDS[m.kind]), 110, colour=lambda _: muted),
            Column(tr("Before"), lambda m: m.context[0], align=right, shows_end=True),
            Column(tr("Words"), lambda m: m.words(m.span), 170, middle, is_bold=True),
            Column(tr("After"), lambda m: m.context[1]),
            Column(tr("Marked as"), lambda m: _said(m, m.marked), 160),
            Column(tr("Should probably be"), lambda m: _said(m, m.proposed), 160, is_bold=True),
            Column("", lambda _: tr("Fix"), 56, middle, colour=lambda _: accent, is_bold=True),
            Column("", lambda _: tr("Dismiss"), 84, middle, colour=lambda _: accent),
        ]
        self.table = Table(tr("Likely mistakes"), columns, opened=self._open)
        self.table.doubleClicked.disconnect()  # The first click has acted already.
        self.table.clicked.connect(self._click)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for key, edit in (("Space", mistakes.fix), ("Del", mistakes.dismiss)):
            shortcut = QShortcut(QKeySequence(key), self.table, autoRepeat=False)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(partial(self._settle, edit))
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(180)
        self.again = button(tr("Check again"), self._check)
        self.cancel = button(tr("Cancel"), self._cancel)
        top = row(self.status, self.bar, self.cancel, self.layer, self.again)
        title = tr("Marks that do not fit the rest of the work")
        self.setLayout(column(card(title, stretching(top, self.status), self.table)))
        self.setFocusProxy(self.table)
        context.session.releasing.connect(self._forget)
        self.destroyed.connect(partial(self._jobs.cancel, _SLOT))
        self._show_running()

    @property
    def _layer(self) -> Layer | None:
        return next((y for y in self._desk.layers if y.kind is Kind.SPAN and y.labels), None)

    def read(self) -> None:
        """A check takes a while, so after an edit its list is only brought up to date."""
        if not (layer := self._layer):
            self._forget()
            self.status.setText(tr("This check is for layers that mark words and phrases."))
            return
        self.layer.setCurrentIndex(self.layer.findData(layer.uid))
        if self._subject != (Seat.at(self._desk.project), layer.name):
            self._check()
        elif self._checked:
            self._list(self._checked)

    def show_result(self, result: object) -> None:
        if isinstance(result, Progress):
            self.status.setText(say(result.message))
            self.bar.setRange(0, result.total)
            self.bar.setValue(result.done)
        elif isinstance(result, Checked):
            self._checked = result
            self._list(result)

    def _hear(self, event: object) -> None:
        if isinstance(event, Ended):
            self._show_running()
            if event.failure:
                self._subject = None  # More work may mend it.
        super()._hear(event)

    def _check(self) -> None:
        self._forget()
        if layer := self._layer:
            seat = Seat.at(self._desk.project)
            self._subject = seat, layer.name
            self._jobs.start(_SLOT, partial(mistakes.job, seat, layer.name), self._hear, _RANK)
            self.status.setText(tr("Working…"))
            self.bar.setRange(0, 0)
            self._show_running()

    def _cancel(self) -> None:
        self._jobs.cancel(_SLOT)
        self.status.setText(tr("The check was cancelled."))
        self._show_running()

    def _forget(self) -> None:
        self._jobs.cancel(_SLOT)
        self._subject = self._checked = None
        self.table.fill([])
        self._show_running()

    def _show_running(self) -> None:
        is_running = self._jobs.is_running(_SLOT)
        self.bar.setVisible(is_running)
        self.cancel.setVisible(is_running)
        self.again.setVisible(not is_running)

    def _list(self, checked: Checked) -> None:
        at, scrolled = self.table.currentIndex().row(), self.table.verticalScrollBar().value()
        with self._desk.reported():
            left = mistakes.standing(self._desk.project, checked.mistakes)
            self.table.fill(list(islice(left, _MOST_SHOWN)))
        self.table.selectRow(min(max(at, 0), len(self.table.items) - 1))
        self.table.verticalScrollBar().setValue(scrolled)
        said = [
            tr("Likeliest first. The models can be wrong too, so click a row to see the place.")
            if self.table.items
            else tr(
                "Nothing looks wrong in the {count:,} sentences checked.", count=checked.sentences
            )
        ]
        if checked.is_cut:
            said.append(tr("Only the newest work was checked."))
        self.status.setText(" ".join(said))

    def _click(self, index: QModelIndex) -> None:
        if edit := {_FIX: mistakes.fix, _DISMISS: mistakes.dismiss}.get(index.column()):
            self._settle(edit)
        else:
            self._open(self.table.items[index.row()])

    def _open(self, mistake: Mistake) -> None:
        self._desk.show(mistake.document_id, (mistake.marked or mistake.proposed)[0].span)

    def _settle(self, edit: Callable[[Project, Mistake], None]) -> None:
        mistake = self.table.current
        if mistake and self._desk.apply(partial(edit, self._desk.project, mistake)):
            self._context.notices.posted.emit(
                tr("Fixed. Undo takes it back.")
                if edit is mistakes.fix
                else tr("It will not be listed again. Undo brings it back.")
            )


def _said(mistake: Mistake, marks: tuple[Mark, ...]) -> str:
    if mistake.kind is Verdict.WRONG_EDGES:
        return " + ".join(f"{mistake.words(mark.span)} ({mark.label})" for mark in marks)
    return marks[0].label or "" if marks else tr("no mark")
