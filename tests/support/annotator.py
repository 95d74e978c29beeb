"""A person in the Annotate workspace."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.documents import ENTITIES, RELATIONS, Document, Kind, Status
from core.scheme import Layer, Scheme
from core.store import corpus, labels
from core.store.project import Project
from tests.support.corpus import said, where
from tests.support.user import LEFT, NO_KEYS, User

SCHEME = Scheme(
    (
        Layer(ENTITIES).with_labels(["PER", "ORG", "LOC"]),
        Layer(RELATIONS, Kind.RELATION).with_labels(["met"]),
        Layer("mood", Kind.DOCUMENT).with_labels(["glad", "sad"]),
        Layer("pauses", Kind.POINT).with_labels(["short"]),
    )
)


class Annotator(User):
    def open(self, path, *texts, scheme=SCHEME):
        with Project(path, create=True) as project:
            labels.change_scheme(project, scheme)
            corpus.add_documents(project, [Document(t) if isinstance(t, str) else t for t in texts])
        if not self.window:
            self.start()
        self.press("Annotate")
        with self.answering("getOpenFileName", (str(path), "")):
            self.keys("Ctrl+O")
        self.rest()
        return self

    @property
    def desk(self):
        return self.window.desk

    @property
    def texts(self):
        return self.window.annotating.texts

    @property
    def sheet(self):
        return self.texts.page

    @property
    def view(self):
        return self.window.annotating.tabs.pages.currentWidget()

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    def said(self, author=None):
        return said(self.desk.project, author)

    def shown(self, status=Status.SUGGESTED):
        marks = self.desk.marks_in(0, len(self.sheet.text))
        return [(self.sheet.text[slice(*m.span)], m.label) for m in marks if m.status is status]

    def listed(self):
        self.rest()
        return [each.id for each in self.texts.list.rows.rows]

    def rest(self):
        """Until the workers have answered and the list is filled."""
        window = self.window
        QTest.qWait(60)
        self.wait_until(
            lambda: (
                not (
                    window.learner.is_busy
                    or window.desk.readers.is_busy
                    or self.texts.list.rows.is_loading
                )
            )
        )
        if not self.dialog:
            window.activateWindow()
            QTest.qWaitForWindowActive(window)

    def saving(self, path):
        return self.answering("getSaveFileName", (str(path), ""))

    def confirm(self, verb=None):
        self.press(verb or self.dialog.go.text(), self.dialog)
        self.rest()

    def spot(self, offset):
        return self.sheet.boxes(offset, offset)[0].center().toPoint()

    def sweep(self, start, end, keys=NO_KEYS):
        start, end = (at if isinstance(at, QPoint) else self.spot(at) for at in (start, end))
        QTest.mousePress(self.sheet.viewport(), LEFT, keys, start)
        QTest.mouseMove(self.sheet.viewport(), end)
        QTest.mouseRelease(self.sheet.viewport(), LEFT, keys, end)

    def mark(self, word, key):
        self.keys("Esc")
        self.sweep(*where(self.sheet.text, word))
        self.keys(key)

    def tag(self, word, label=None):
        marks = self.desk.marks_in(0, len(self.sheet.text))
        mark = next(
            m for m in marks if self.sheet.text[slice(*m.span)] == word and label in (None, m.label)
        )
        return self.sheet.tag_of(mark).center().toPoint()

    def click_tag(self, word, label=None):
        QTest.mouseClick(self.sheet.viewport(), LEFT, NO_KEYS, self.tag(word, label))
        QTest.qWait(60)

    def command(self, words):
        self.keys("Ctrl+K")
        QTest.keyClicks(QApplication.activePopupWidget().query, words)
        QTest.keyClick(QApplication.activePopupWidget().query, Qt.Key.Key_Return)
        self.rest()

    def open_row(self, table, row):
        table.setFocus()
        table.selectRow(row)
        QTest.keyClick(table, Qt.Key.Key_Return)
        self.rest()
