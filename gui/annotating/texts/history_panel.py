"""Every step, the newest first. Opening one goes back, or forward, to just after it."""

from datetime import datetime

from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QWidget

from core.store.history import Step
from gui.context import Context
from gui.language import tr, translated
from gui.tables import Column, Table
from gui.widgets import column, label

_STEPS_A_PAGE = 200


class HistoryPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._desk, self._limit, muted = context.desk, _STEPS_A_PAGE, QColor(context.theme.muted)
        columns: list[Column[Step]] = [
            Column("", _title, colour=lambda step: muted if step.undone else None),
            Column("", _time, 56, colour=lambda _step: muted),
        ]
        self.table = Table(tr("History"), columns, opened=self._desk.go_to_step)
        how = label(tr("Double-click a step to return to just after it."), "small", wrap=True)
        self.setLayout(column(self.table, how))
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)
        self._desk.edited.connect(self._show)
        self._desk.reset.connect(self._show)

    def showEvent(self, _event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        if self.isVisible() and self._desk.is_open:
            self._limit = _STEPS_A_PAGE
            self.table.fill(self._desk.project.steps(self._limit))

    def _scrolled(self, value: int) -> None:
        if value and value == self.table.verticalScrollBar().maximum():
            self._limit *= 2
            self.table.extend(self._desk.project.steps(self._limit)[len(self.table.items) :])


def _title(step: Step) -> str:
    title = f"{translated(step.name)} · {step.about}" if step.about else translated(step.name)
    return f"↶ {title}" if step.undone else title


def _time(step: Step) -> str:
    made = datetime.fromisoformat(step.created).astimezone()
    return made.strftime("%H:%M" if made.date() == datetime.now().date() else "%m/%d")
