"""Puts the Try workspace together, and opens the card of whatever is clicked."""

import re
from collections.abc import Mapping
from itertools import islice

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from core.documents import COMMAS, ENTITIES, Mark, Status, in_reading_order
from core.store.marks import place
from gui.context import Context
from gui.labels import support
from gui.language import tr
from gui.trying.header import Header
from gui.trying.mark_card import MarkCard
from gui.trying.text_card import TextCard
from gui.trying.topics_card import TopicsCard
from gui.trying.translation_card import TranslationCard
from gui.widgets import column

_MOST_LIT = 500
_SPACES = " \t\u3000"


class TryWorkspace(QWidget):
    def __init__(self, context: Context, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._context = context
        self.card: MarkCard | None = None
        self._text_under_card = ""
        self.header = Header(context, actions)
        self.text, self.translation, self.topics = (
            TextCard(context),
            TranslationCard(context),
            TopicsCard(context),
        )
        self.editor = self.text.editor
        results = QWidget()
        stacked = column(self.translation, self.topics, spacing=12)
        stacked.setStretch(0, 1)
        results.setLayout(stacked)
        halves = QSplitter(childrenCollapsible=False, handleWidth=12)
        for half, share in ((self.text, 56), (results, 44)):
            halves.addWidget(half)
            halves.setStretchFactor(halves.count() - 1, share)
        halves.setSizes([5600, 4400])
        whole = column(self.header, halves, spacing=12)
        whole.setStretchFactor(halves, 1)
        self.setLayout(whole)
        self.setFocusProxy(self.editor)

        self.editor.clicked.connect(self.open_card)
        self.editor.selected.connect(self.mark_selection)
        self.editor.resized.connect(self._resize_mark)
        self.editor.verticalScrollBar().valueChanged.connect(self.close_card)
        self.topics.clicked.connect(self._open_topic)
        self.translation.list.pointed.connect(self.editor.light)
        context.session.changed.connect(self._check_card)

    def open_card(self, mark: Mark | None) -> None:
        self.close_card()
        if mark:
            corner = self.editor.viewport().mapTo(self, self.editor.viewport().rect().topLeft())
            start, end = mark.span
            self._float(
                mark, self.editor.bounds(min(start, max(end - 1, 0)), end).translated(corner)
            )
            self.editor.set_active(mark)

    def close_card(self) -> None:
        if self.card:
            if self.card.isAncestorOf(self.focusWidget() or self):
                self.editor.setFocus()
            self.card.hide()
            self.card.deleteLater()
            self.card = None
            self.editor.set_active(None)
            self.editor.light([])

    def mark_selection(self) -> None:
        start, end = self.editor.selection()
        selected = self.editor.text[start:end]
        if words := selected.strip(_SPACES):
            start += selected.index(words)
            end = start + len(words)
        if start < end:
            same = (
                mark for mark in self._context.session.marks(ENTITIES) if mark.span == (start, end)
            )
            self.open_card(next(same, Mark(ENTITIES, start, end)))

    def label_selection(self) -> None:
        self.mark_selection()
        if self.card:
            self.card.take_focus()

    def go_to_suggestion(self, *, forward: bool) -> None:
        session = self._context.session
        marks = in_reading_order(session.marks(ENTITIES) + session.marks(COMMAS))
        waiting = [m for m in marks if m.status is Status.SUGGESTED and m.start is not None][
            :: 1 if forward else -1
        ]
        caret = self.editor.selection()[0]
        if self.card and self.card.mark in waiting:
            ahead = waiting[waiting.index(self.card.mark) + 1 :]
        else:
            ahead = [m for m in waiting if (m.span[0] >= caret) == forward]
        for mark in (ahead or waiting)[:1]:
            self.editor.setFocus()
            self.editor.select(mark.span[0], mark.span[0])
            self.open_card(mark)
        if self.card and waiting:
            self.card.take_focus()
        else:
            self._context.notices.posted.emit(tr("No suggestions are waiting."))

    def decide(self, *, accept: bool) -> None:
        if self.card:
            self.card.accept() if accept else self.card.reject()
            self.go_to_suggestion(forward=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close_card()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        self.close_card()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.close_card()

    def _open_topic(self, mark: Mark, chip: QWidget) -> None:
        self.close_card()
        self._float(mark, QRect(chip.mapTo(self, chip.rect().topLeft()), chip.size()))
        if words := sorted(support(mark), key=len, reverse=True):
            pattern = rf"(?<![a-z])(?:{'|'.join(map(re.escape, words))})(?![a-z])"
            found = re.finditer(pattern, self._context.session.document.text, re.IGNORECASE)
            self.editor.light([each.span() for each in islice(found, _MOST_LIT)])

    def _float(self, mark: Mark, anchor: QRect) -> None:
        self.card = MarkCard(self._context, mark, self)
        self._text_under_card = self._context.session.document.text
        self.card.closed.connect(self.close_card)
        self.card.replaced.connect(self._reopen)
        self.card.show_beside(anchor)

    def _resize_mark(self, _mark: Mark, start: int, end: int) -> None:
        if self.card:
            self.card.resize_to(start, end)

    def _reopen(self, like: Mark) -> None:
        marks = self._context.session.document.annotations(like.layer)
        self.open_card(
            next((m for m in marks if (place(m), m.label) == (place(like), like.label)), None)
        )

    def _check_card(self) -> None:
        """A card must never act on a mark or a text that has changed under it."""
        document = self._context.session.document
        if self.card:
            mark = self.card.mark
            is_gone = mark.id is not None and not any(
                m == mark and m.id == mark.id for m in document.marks
            )
            if is_gone or document.text != self._text_under_card:
                self.close_card()
