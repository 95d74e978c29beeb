"""People's marks that the models dispute, to be opened, fixed or dismissed."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import QProgressBar

from core.documents import Kind, Mark
from core.errors import Progress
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
from gui.widgets import button, column, plain_tip, row, stretching

_RANK = 1  # after pre-marking, and in turn with training
_MOST_SHOWN = 100  # the next ones move up as these are settled
_FIX, _DISMISS = 5, 6  # columns


class MistakesView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._jobs = context.analyser.jobs
        # A change of theme builds another view before this one goes, and takes its job along.
        self._slot = f"mistakes {id(self)}"
        self._subject: object = None  # whose work was checked, or is being
        self._checked: Checked | None = None
        accent = QColor(context.theme.accent)
        right, middle = Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter
        columns: list[Column[Mistake]] = [
            Column(tr("Before"), lambda m: m.context[0], align=right, shows_end=True),
            Column(tr("Words"), lambda m: m.words(m.span), 160, middle, is_bold=True),
            Column(tr("After"), lambda m: m.context[1]),
            Column(tr("Marked as"), lambda m: _said(m, m.marked)),
            Column(tr("Should probably be"), lambda m: _said(m, m.proposed), is_bold=True),
            Column("", lambda _: tr("Fix"), 56, middle, colour=lambda _: accent, is_bold=True),
            Column("", lambda _: tr("Dismiss"), 84, middle, colour=lambda _: accent),
        ]
        self.table = Table(tr("Likely mistakes"), columns, opened=self._open)
        self.table.doubleClicked.disconnect()  # The first click has acted already.
        self.table.clicked.connect(self._click)
        self.table.setMouseTracking(True)
        self.table.entered.connect(self._explain)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for key, edit in (("Space", mistakes.fix), ("Del", mistakes.dismiss)):
            shortcut = QShortcut(QKeySequence(key), self.table, autoRepeat=False)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(partial(self._settle, edit))
        self.bar = QProgressBar(textVisible=False)
        self.bar.setProperty("kind", "wide")
        self.bar.setFixedWidth(180)
        self.again = button(tr("Check again"), self._check)
        self.cancel = button(tr("Cancel"), self._cancel)
        top = row(self.status, self.bar, self.cancel, self.layer, self.again)
        title = tr("Marks that do not fit the rest of the work")
        self.setLayout(column(card(title, stretching(top, self.status), self.table)))
        self.setFocusProxy(self.table)
        context.session.releasing.connect(self._forget)
        self.destroyed.connect(partial(self._jobs.cancel, self._slot))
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
            self._jobs.start(self._slot, partial(mistakes.job, seat, layer.name), self._hear, _RANK)
            self.status.setText(tr("Working…"))
            self.bar.setRange(0, 0)
            self._show_running()

    def _cancel(self) -> None:
        self._jobs.cancel(self._slot)
        self.status.setText(tr("The check was cancelled."))
        self._show_running()

    def _forget(self) -> None:
        self._jobs.cancel(self._slot)
        self._subject = self._checked = None
        self.table.setToolTip("")
        self.table.fill([])
        self._show_running()

    def _show_running(self) -> None:
        is_running = self._jobs.is_running(self._slot)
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
        if checked.doubt and self.table.items:
            said = [say(checked.doubt)]
        if checked.is_cut:
            said.append(tr("Only the newest work was checked."))
        self.status.setText(" ".join(said))

    def _explain(self, index: QModelIndex) -> None:
        """A cell may be too narrow for what Fix would do."""
        mistake = self.table.items[index.row()]
        change = f"{_said(mistake, mistake.marked)} → {_said(mistake, mistake.proposed)}"
        self.table.setToolTip(plain_tip(change))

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
    """Only what differs between the two sides: the words, the labels, or both."""
    if not marks:
        return tr("no mark")
    if mistake.kind is not Verdict.WRONG_EDGES:
        return marks[0].label or ""
    is_one_label = len({mark.label for mark in mistake.marked + mistake.proposed}) == 1
    return " + ".join(
        f"[{mistake.words(mark.span)}]"
        if is_one_label
        else f"{mark.label} [{mistake.words(mark.span)}]"
        for mark in marks
    )
