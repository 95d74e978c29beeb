"""A view of the whole project. It reads again whenever it shows and the project has changed."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from core.runtime.worker import Ended
from gui.context import Context
from gui.language import say, tr
from gui.widgets import Panel, Part, choice, column, label, offer


class View(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._desk = context, context.desk
        self._is_stale = True
        self.status = label(kind="muted", wrap=True)
        self.layer = choice(tr("Layer"), self._choose_layer)
        self._desk.edited.connect(self._outdate)
        self._desk.reset.connect(self._outdate)

    def read(self) -> None:
        """Ask the worker for what is shown."""
        raise NotImplementedError

    def show_result(self, result: object) -> None:
        raise NotImplementedError

    def showEvent(self, _event: QShowEvent) -> None:
        if self._is_stale:
            self._outdate()

    def _outdate(self) -> None:
        self._is_stale = not (self.isVisible() and self._desk.is_open)
        if not self._is_stale:
            layers, current = self._desk.scheme.layers, self._desk.layer
            offer(self.layer, {each.uid: each.name for each in layers})
            self.layer.setCurrentIndex(layers.index(current) if current else -1)
            self.layer.setVisible(len(layers) > 1 and self.layer.parent() is not None)
            self.read()

    def _choose_layer(self, uid: str) -> None:
        self._desk.choose_layer(next(each for each in self._desk.scheme.layers if each.uid == uid))

    def _hear(self, event: object) -> None:
        if isinstance(event, Ended) and event.failure:
            self.status.setText(say(event.failure))
        else:
            self.show_result(event)


def card(title: str, *parts: Part) -> Panel:
    heading = [label(title, "heading")] if title else []
    return Panel("card", column(*heading, *parts, spacing=10, margins=(18, 14, 18, 14)))


class Figure(QWidget):
    """A large number over its name."""

    def __init__(self, name: str, explanation: str = "") -> None:
        super().__init__(toolTip=explanation)
        self.value: QLabel = label("–", "title")
        self.setLayout(column(self.value, label(name, "muted"), spacing=0))
