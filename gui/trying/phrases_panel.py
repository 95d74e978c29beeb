"""The part of a comma's card that shows the sentence's phrases, when asked."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.documents import Mark
from core.runtime.worker import Ended
from core.tools.trying import Diagram
from gui.context import Context
from gui.language import say, tr
from gui.phrase_tree import Pause, PhraseTree
from gui.widgets import button, column, label, scrolling

_HEIGHTS = (90, 330)


class PhrasesPanel(QWidget):
    """Once opened it stays so for the next comma. Its `switch` is for the card to place."""

    resized = Signal()

    def __init__(self, context: Context, comma: Mark) -> None:
        super().__init__()
        self._context, self._comma = context, comma
        self.switch = button("", self._toggle, "link")
        self.tree = PhraseTree(context.theme)
        self._area = scrolling(self.tree)
        self._area.setFocusPolicy(self.switch.focusPolicy())  # for the keys to scroll it
        self._area.hide()
        self._caption = label(tr("Reading…"), "small", wrap=True)
        self._column = column(self._area, self._caption, spacing=6)
        self.setLayout(self._column)
        self._is_open = bool(context.preferences.get("phrases"))
        self._show()

    @property
    def drawn_height(self) -> int:
        return self._area.maximumHeight() if self.tree.phrases and self._is_open else 0

    def fit(self, room: int) -> None:
        """A long sentence scrolls, and starts at its comma."""
        height = min(self.tree.minimumHeight(), max(_HEIGHTS[0], min(room, _HEIGHTS[1])))
        self._set_height(height)
        bar = self._area.verticalScrollBar()
        bar.setMaximum(self.tree.minimumHeight() - height)
        bar.setValue(self.tree.pause_height - height // 2)

    def _set_height(self, height: int) -> None:
        """The card measures itself at once, and Qt would not tell it until the next turn."""
        self._area.setFixedHeight(height)
        self._column.invalidate()
        self.updateGeometry()

    def _toggle(self) -> None:
        self._is_open = not self._is_open
        self._context.preferences.set("phrases", "yes" * self._is_open)
        self._show()
        self.resized.emit()

    def _show(self) -> None:
        self.switch.setText(tr("Hide phrases") if self._is_open else tr("Show phrases"))
        self.switch.setAccessibleName(self.switch.text())
        if self.parentWidget() or not self._is_open:  # Shown too early, it would be a window.
            self.setVisible(self._is_open)
        if self._is_open and not self.tree.phrases:
            self._context.analyser.ask_for_phrases(self._comma, self._hear)

    def _hear(self, event: object) -> None:
        if isinstance(event, Diagram):
            comma = self._comma
            sign = comma.value or self._context.session.document.text[slice(*comma.span)]
            pause = Pause(*event.place, sign[:1], is_wanted=bool(comma.value))
            self.tree.show_phrases(event.phrases, event.heads, pause)
            self._caption.setText(tr("Each arrow leads from a phrase to the one it goes with."))
            self._area.show()
            self._set_height(_HEIGHTS[0])
        elif isinstance(event, Ended) and event.failure:
            self._caption.setText(say(event.failure))
            self._set_height(0)
        else:
            return
        if self.isVisible():
            self.resized.emit()
