"""An editable view of a text that is kept elsewhere. It reports edits, and is never read back."""

from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from core.text.offsets import Splice, difference
from core.text.words import character_at, word_at
from gui.editor.positions import PARAGRAPH, Positions, as_shown, units, whole_characters
from gui.theme import font
from gui.widgets import reserve_scroll_bar

TYPE_SIZE = 17  # pixels
LINE_HEIGHT = 44  # pixels; labels sit in the gap above the letters
_AT_ONCE = 3000  # characters laid out in one turn of the event loop


class TextView(QTextEdit):
    edited = Signal(Splice)

    def __init__(self) -> None:
        super().__init__(undoRedoEnabled=False, acceptRichText=False, tabChangesFocus=True)
        self.setAcceptDrops(False)  # The window takes them, and knows what to do with a file.
        reserve_scroll_bar(self)
        self.document().setDefaultFont(font(TYPE_SIZE))
        self.setFont(font(TYPE_SIZE))
        self.document().setDocumentMargin(12)
        self.text = ""
        self.positions = Positions("")
        self._shown = 0  # how much of the text Qt has; a long one goes in piece by piece
        self._is_writing = False
        self._change: tuple[int, int] | None = None
        self._loader = QTimer(self, interval=0)
        self._loader.timeout.connect(self._load_more)
        self.document().contentsChange.connect(self._note_change)
        self.textChanged.connect(self._report_change)
        self._write(0, 0, "")

    @property
    def is_loading(self) -> bool:
        return self._loader.isActive()

    def show_text(self, text: str, *, is_another: bool = False) -> None:
        if text == self.text and not is_another:
            return
        splice, old = difference(self.text, text), self.positions
        # Half of a CR LF has no position of its own.
        parts_break = "\r" in (
            self.text[splice.start - 1 : splice.start],
            splice.text[-1:],
            self.text[splice.end - 1 : splice.end],
        )
        self.text, self.positions = text, Positions(text)
        if is_another or self.is_loading or parts_break or len(splice.text) > _AT_ONCE:
            self._write(0, self.document().characterCount() - 1, "")
            self._shown = 0
            self._load_more()
            self.select(0, 0)
        else:
            self._write(old.position(splice.start), old.position(splice.end), splice.text)
            self.select(*[splice.start + len(splice.text)] * 2)

    def selection(self) -> tuple[int, int]:
        cursor = self.textCursor()
        return self.positions.offset(cursor.selectionStart()), self.positions.offset(
            cursor.selectionEnd()
        )

    def select(self, start: int, end: int) -> None:
        self.setTextCursor(
            self._cursor(self.positions.position(start), self.positions.position(end))
        )

    def insertFromMimeData(self, source: QMimeData) -> None:
        if source.text() and not self.is_loading:
            start, end = self.selection()
            pasted = whole_characters(source.text())
            self.edited.emit(Splice(start, end, pasted))
            if len(pasted) <= _AT_ONCE and self.text.startswith(pasted, start):
                self.select(start + len(pasted), start + len(pasted))

    def createMimeDataFromSelection(self) -> QMimeData:
        copied = QMimeData()
        copied.setText(self.text[slice(*self.selection())])
        return copied

    def event(self, event: QEvent) -> bool:
        # Undo is the project's, so its shortcuts must reach the window.
        if isinstance(event, QKeyEvent) and event.type() == event.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo):
                return False
        return super().event(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Qt would take a whole Japanese clause. With Alt, one character is taken."""
        super().mouseDoubleClickEvent(event)
        caret = self.cursorForPosition(event.position().toPoint())
        offset = self.positions.offset(caret.position())
        if event.position().x() < self.cursorRect(caret).x():
            offset = max(offset - 1, 0)
        by_character = event.modifiers() & Qt.KeyboardModifier.AltModifier
        self.select(*(character_at if by_character else word_at)(self.text, offset))

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(start, last))
        cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _write(self, start: int, end: int, text: str) -> None:
        self._is_writing = True
        cursor = self._cursor(start, end)
        cursor.beginEditBlock()
        cursor.removeSelectedText()
        self._space_lines(cursor)
        cursor.insertText(as_shown(text))
        cursor.endEditBlock()
        self._is_writing = False

    def _space_lines(self, cursor: QTextCursor) -> None:
        if cursor.blockFormat().lineHeight() != LINE_HEIGHT:
            spaced = QTextBlockFormat()
            spaced.setLineHeight(LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.FixedHeight.value)
            cursor.setBlockFormat(spaced)

    def _load_more(self) -> None:
        # Whole paragraphs, since adding to one lays all of it out again.
        end = self.text.find("\n", self._shown + _AT_ONCE) + 1 or len(self.text)
        last, caret = self.document().characterCount() - 1, self.textCursor().position()
        self._write(last, last, self.text[self._shown : end])
        if caret == last:
            self.setTextCursor(self._cursor(caret, caret))
        self._shown = end
        self._loader.start() if end < len(self.text) else self._loader.stop()
        if self.isReadOnly() != self.is_loading:
            self.setReadOnly(self.is_loading)

    def _note_change(self, position: int, removed: int, _added: int) -> None:
        if not self._is_writing:
            self._change = (position, position + removed)

    def _report_change(self) -> None:
        if self._change is None:
            return
        (start, end), self._change = self._change, None
        # An input method makes Qt report whole paragraphs, so the edit is found by comparing.
        length = self.positions.position(len(self.text))
        end, growth = min(end, length), self.document().characterCount() - 1 - length
        old = as_shown(self.text[self.positions.offset(start) : self.positions.offset(end)])
        change = difference(old, self._cursor(start, end + growth).selectedText())
        if change.start == change.end and not change.text:
            return
        first, last = (
            self.positions.offset(start + units(old[:at])) for at in (change.start, change.end)
        )
        splice = Splice(first, last, whole_characters(change.text).replace(PARAGRAPH, "\n"))
        self.text = splice.apply(self.text)
        self.positions = Positions(self.text)
        self._is_writing = True
        self._space_lines(self.textCursor())  # Enter on an empty line resets it
        self._is_writing = False
        if self.positions.position(len(self.text)) != length + growth:  # a CR met an LF
            self.show_text(self.text, is_another=True)
            self.select(first, first)
        self.edited.emit(splice)
