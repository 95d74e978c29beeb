"""Correcting the open text. Of a long one, the passage around the caret is edited."""

import time

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from core.documents import Kind, Span, Status
from core.formats import LONGEST_DOCUMENT
from core.store import edits
from core.text.offsets import Splice, moved
from core.text.words import character_at
from gui.context import Context
from gui.editor.editor import Editor
from gui.editor.shapes import Look
from gui.language import tr
from gui.session import PAUSE_IN_TYPING
from gui.widgets import Panel, button, column, label, row, stretching

_AROUND = 1400  # characters on either side


class Correction(QWidget):
    ended = Signal()

    def __init__(self, context: Context, look: Look) -> None:
        super().__init__()
        self._desk, self._notices = context.desk, context.notices
        self.editor = Editor(context.theme, look)
        self.editor.setAccessibleName(tr("Correct the text"))
        self.editor.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._before = self._after = 0  # characters outside the passage
        self._last_typed = 0.0
        self._retyping: int | None = None  # where typing goes on inside a mark
        self._is_whole = False  # all of that mark was typed over, so spaces join it too
        about = label(tr("You are correcting the text. Its marks follow."), wrap=True)
        line = row(about, button(tr("Done"), self.ended.emit, "primary"), margins=(14, 8, 10, 8))
        self.setLayout(
            column(self.editor, Panel("banner", stretching(line, about)), margins=(6, 0, 10, 0))
        )
        self.editor.edited.connect(self._edit)
        self._desk.changed.connect(self._show)

    def begin(self, selection: Span) -> None:
        text = self._desk.document.text
        self._before = character_at(text, max(selection[0] - _AROUND, 0))[0]
        self._after = len(text) - character_at(text, min(selection[0] + _AROUND, len(text)))[0]
        self._last_typed, self._retyping = 0, None
        self._show()
        self.editor.select(*(at - self._before for at in selection))
        self.editor.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.ended.emit() if event.key() == Qt.Key.Key_Escape else event.ignore()

    def _edit(self, splice: Splice) -> None:
        if len(self._desk.document.text) + splice.growth > LONGEST_DOCUMENT:
            self._notices.posted.emit(
                tr("A text can hold up to {limit:,} characters.", limit=LONGEST_DOCUMENT)
            )
            self._show()
            return
        join, self._last_typed = (
            time.monotonic() - self._last_typed < PAUSE_IN_TYPING,
            time.monotonic(),
        )
        whole = Splice(splice.start + self._before, splice.end + self._before, splice.text)
        self._desk.do(edits.edit_text, self._joined(whole), join=join, is_correction=True)

    def _joined(self, splice: Splice) -> Splice:
        """What is typed where part of a mark was just removed belongs to that mark."""
        text, (start, end) = self._desk.document.text, (splice.start, splice.end)
        pieces = [
            p for m in self._desk.marks_in(start, end) if m.kind is Kind.SPAN for p in m.pieces
        ]
        was_at, self._retyping = self._retyping, None
        if start < end:
            if any(first <= start and end <= last for first, last in pieces):
                self._retyping = start + len(splice.text)
                self._is_whole = (start, end) in pieces
            return splice
        if was_at != start or not (self._is_whole or splice.text.isalnum()):
            return splice
        self._retyping = start + len(splice.text)
        if any(last == start for _, last in pieces):
            return Splice(start - 1, start, text[start - 1] + splice.text)
        return (
            Splice(start, start + 1, splice.text + text[start])
            if any(first == start for first, _ in pieces)
            else splice
        )

    @property
    def caret(self) -> int:
        return self._before + self.editor.selection()[1]

    def _show(self) -> None:
        if self.isVisible():
            start, end = self._before, max(len(self._desk.document.text) - self._after, 0)
            self.editor.show_text(self._desk.document.text[start:end])
            marks = (m for m in self._desk.marks_in(start, end) if m.kind is Kind.SPAN)
            self.editor.show_marks([moved(m, -start) for m in marks if m.status is Status.ACCEPTED])
