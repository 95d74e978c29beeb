"""The slider from only the sure comma suggestions to all of them."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider, QWidget

from gui.language import tr
from gui.sieve import STEPS
from gui.widgets import label


class CommaSlider(QSlider):
    def __init__(self, moved: Callable[[int], None]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, STEPS)
        self.setPageStep(STEPS // 3)
        self.setFixedSize(170, 22)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the caret in the text
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Which commas to suggest"))
        self.valueChanged.connect(moved)

    def with_ends(self) -> list[QWidget]:
        return [label(tr("Only the sure ones"), "muted"), self, label(tr("All"), "muted")]

    def show_step(self, step: int, count: int) -> None:
        with QSignalBlocker(self):
            self.setValue(step)
        self.setAccessibleDescription(
            tr("From only the sure ones to all. Suggested now: {count}", count=count)
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past it must not change the suggestions.
