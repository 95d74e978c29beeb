"""A message at the foot of the window. Good news fades; trouble stays until it is closed."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from gui.language import tr
from gui.theme import Theme
from gui.widgets import Panel, button, label, row

_SHOWN_FOR = 3500  # milliseconds
_WIDEST = 640


class Toast(Panel):
    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__("floating")
        self.setParent(parent)
        self._theme, self._area = theme, parent
        self.text = label(wrap=True)
        close = button("", self.hide, "quiet", icon=theme.icon("close"), tip=tr("Close"))
        layout = row(self.text, close, margins=(16, 8, 8, 8))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_FOR)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def post(self, text: str, *, is_trouble: bool = False) -> None:
        self.text.setText(text)
        self.text.setStyleSheet(f"color: {self._theme.poor if is_trouble else self._theme.text}")
        self.show()
        width = min(self.text.fontMetrics().horizontalAdvance(text) + 90, _WIDEST)
        self.resize(width, self.heightForWidth(width))
        self.move((self._area.width() - width) // 2, self._area.height() - self.height() - 110)
        self.raise_()
        self._timer.stop() if is_trouble else self._timer.start()
