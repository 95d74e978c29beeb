"""The project's guidelines, written in Markdown, with each label's description under them."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextEdit, QTextBrowser, QWidget

from core.store import labels
from gui.context import Context
from gui.language import tr
from gui.theme import font
from gui.widgets import STRETCH, button, column, row

_FEATURES = QTextDocument.MarkdownFeature


class _Reader(QTextBrowser):
    def loadResource(self, _kind: int, _name: QUrl | str) -> object:
        return b""  # A project may come from a stranger, and must not show this computer's files.


class GuidelinesPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._desk, self._theme = context.desk, context.theme
        self.reader = _Reader(openLinks=False)
        self.reader.setPlaceholderText(tr("Write down what to mark, and how to decide hard cases."))
        self.writer = QPlainTextEdit(
            tabChangesFocus=True, placeholderText=tr("# A heading\n\n- A rule, with **emphasis**")
        )
        for each in (self.reader, self.writer):
            each.setAccessibleName(tr("Guidelines"))
        self.edit = button(tr("Edit"), self._begin)
        self.done = button(tr("Done"), self._end, "primary")
        self.setLayout(column(self.reader, self.writer, row(STRETCH, self.edit, self.done)))
        self._set_writing(False)
        self._desk.scheme_changed.connect(self._show)
        self._desk.leaving.connect(self._end)
        context.session.leaving.connect(self._end)
        self._show()

    def _set_writing(self, is_writing: bool) -> None:
        for widget in (self.writer, self.done):
            widget.setVisible(is_writing)
        for other in (self.reader, self.edit):
            other.setVisible(not is_writing)

    def _begin(self) -> None:
        self.writer.setPlainText(self._desk.scheme.guidelines)
        self._set_writing(True)
        self.writer.setFocus()

    def _end(self) -> None:
        if self.writer.isHidden():
            return
        self._set_writing(False)
        if self.writer.document().isModified():
            text = self.writer.toPlainText()
            self._desk.work(lambda project, _: labels.write_guidelines(project, text), writes=False)
            self._set_writing(self._desk.scheme.guidelines != text)  # not saved, so not dropped

    def _show(self) -> None:
        document = self.reader.document()
        document.setMarkdown(
            self._desk.scheme.guidelines, _FEATURES.MarkdownDialectGitHub | _FEATURES.MarkdownNoHTML
        )
        cursor = QTextCursor(document)
        cursor.movePosition(QTextCursor.MoveOperation.End)
        spaced, name = QTextBlockFormat(), QTextCharFormat()
        spaced.setTopMargin(8)
        name.setFont(font(13, bold=True))
        for own in (each for layer in self._desk.scheme.layers for each in layer.labels):
            if own.description:
                name.setForeground(self._theme.hue(own.hue))
                cursor.insertBlock(spaced, QTextCharFormat())
                cursor.insertText(f"{own.name}  ", name)
                cursor.insertText(own.description, QTextCharFormat())
        self.reader.moveCursor(QTextCursor.MoveOperation.Start)
