"""A person at the real window, with mouse, keyboard and clipboard."""

from unittest import mock

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel

from core.documents import Status
from gui.application import open_window
from gui.language import Voice

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE = 240_000  # milliseconds; no test measures time


class User:
    def __init__(self, qtbot):
        self.wait_until = lambda holds: qtbot.waitUntil(lambda: bool(holds()), timeout=PATIENCE)
        self.window = None

    def start(self, path=None):
        self.window = open_window(path)
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)
        self.wait_until(lambda: self.window.analyser.jobs.worker.pid)
        return self

    def quit(self):
        if self.window:
            self.window.findChild(Voice).speak("en")
            self.window.close()
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = None

    def restart(self, path=None):
        self.quit()
        self.start(path)

    @property
    def page(self):
        return self.window.trying

    @property
    def editor(self):
        return self.page.editor

    @property
    def document(self):
        return self.window.session.document

    def marks(self, layer, status=Status.SUGGESTED):
        return [m for m in self.document.marks if (m.layer, m.status) == (layer, status)]

    def annotations(self):
        return [(*mark.span, mark.label) for mark in self.marks("entities", Status.ACCEPTED)]

    def entity(self, text):
        marks = self.window.session.marks("entities")
        return next(mark for mark in marks if self.document.text[slice(*mark.span)] == text)

    def reads(self, widget=None):
        """All the words that can be seen."""
        found = (widget or self.window).findChildren(QLabel)
        return "\n".join(each.text() for each in found if each.isVisible())

    def settle(self):
        self.wait_until(lambda: not self.window.analyser.is_busy and not self.editor.is_loading)
        QApplication.processEvents()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.editor.setFocus()
        self.keys("Ctrl+V")

    def keys(self, *sequences):
        for sequence in sequences:
            QTest.keySequence(self.window.windowHandle(), sequence)
            QApplication.processEvents()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def press(self, name, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        (button,) = (b for b in buttons if b.isVisible() and name in (b.text(), b.accessibleName()))
        QTest.mouseClick(button, LEFT)
        QTest.qWait(5)

    def choose(self, box, value):
        box.setCurrentIndex(box.findData(value))
        box.activated.emit(box.currentIndex())

    def answering(self, dialog, answer):
        return mock.patch.object(QFileDialog, dialog, return_value=answer)

    def drop(self, path):
        dropped = QMimeData()
        dropped.setUrls([QUrl.fromLocalFile(path)])
        at, how = QPointF(300, 300), (Qt.DropAction.CopyAction, dropped, LEFT, NO_KEYS)
        for event in (QDragEnterEvent(at, *how), QDropEvent(at, *how)):
            QApplication.sendEvent(self.window.windowHandle(), event)
        QApplication.processEvents()

    def save(self, path):
        with self.answering("getSaveFileName", (str(path), "")):
            self.press("Save to project…")

    def point(self, offset):
        """Where the caret would stand at this offset."""
        cursor = self.editor.textCursor()
        cursor.setPosition(self.editor.positions.position(offset))
        return self.editor.cursorRect(cursor).center()

    def drag(self, start, end):
        start, end = (at if isinstance(at, QPoint) else self.point(at) for at in (start, end))
        QTest.mousePress(self.editor.viewport(), LEFT, NO_KEYS, start)
        QTest.mouseMove(self.editor.viewport(), end)
        QTest.mouseRelease(self.editor.viewport(), LEFT, NO_KEYS, end)

    def label(self, start, end, name):
        self.editor.select(0, 0)
        self.drag(start, end)
        self.press(name, self.page.card)

    def shape(self, mark):
        return next(shape for shape in self.editor.shapes() if shape.mark == mark)

    def click(self, mark):
        shape = self.shape(mark)
        spot = (shape.tag or shape.boxes[0]).center().toPoint()
        QTest.mouseClick(self.editor.viewport(), LEFT, NO_KEYS, spot)
        assert self.page.card.mark == mark

    def word(self, row, text):
        """Where a word of a translation is in the list."""
        layout, corner = self.page.translation.list.layout_of(row)
        start = layout.row.value.index(text)
        return (layout.target.boxes(start, start + len(text))[0].center() + corner).toPoint()
