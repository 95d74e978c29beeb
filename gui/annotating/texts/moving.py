"""Moving about in the open text: what is selected, and which mark is active."""

from PySide6.QtCore import QObject, QPointF
from PySide6.QtGui import QGuiApplication

from core.documents import READINGS, Kind, Mark, Span, Status
from core.text.words import character_at, next_piece, word_at
from gui.annotating.desk import Desk
from gui.annotating.page.page import Page
from gui.editor.text_view import LINE_HEIGHT

_NEAR = 5000  # characters looked through first for the next mark


class Moving(QObject):
    def __init__(self, desk: Desk, page: Page) -> None:
        super().__init__(page)
        self._desk, self._page = desk, page
        self._last: Mark | None = None  # the span that a fragment would be added to
        self._is_untouched = True
        page.clicked.connect(self.activate)
        page.selected.connect(self._trim)
        desk.pointed.connect(self._point)

    def begin(self) -> None:
        self._last, self._page.source, self._page.has_caret = None, None, False
        self._page.forget_seen()
        self._page.choose((0, 0))
        self._is_untouched = True

    def follow(self) -> None:
        """After a change: keep the active mark if it is still there."""
        page, length = self._page, len(self._desk.document.text)
        page.source = self.current(page.source)
        active = self.current(page.active)
        page.choose((min(page.selection[0], length), min(page.selection[1], length)), active)
        layer = self._desk.layer
        if self._is_untouched and layer and layer.kind is Kind.SPAN and not page.is_pressed:
            opening = (m for m in self._desk.marks_in(0, 200) if m.layer == layer.name)
            if first := next((m for m in opening if m.status is Status.SUGGESTED), None):
                page.choose(first.span, first)

    def current(self, like: Mark | None) -> Mark | None:
        there = self._desk.marks_in(*like.span) if like else ()
        return next((mark for mark in there if like and mark.claim == like.claim), None)

    def activate(self, mark: Mark | None) -> None:
        self._choose(mark.span if mark else self._page.selection, mark)

    def cancel(self) -> None:
        self._page.source = None
        self._choose((self._page.selection[1],) * 2)
        self._page.has_caret = False

    def copy(self) -> None:
        text = self._desk.document.text
        QGuiApplication.clipboard().setText(text[slice(*self._page.selection)] or text)

    def move_by_word(self, *, forward: bool) -> None:
        text = self._page.text
        if word := next_piece(text, self._page.selection[forward], word_at, forward=forward):
            self._choose(word, reveal=True)

    def move_by_character(self, *, forward: bool) -> None:
        start, end = self._page.selection
        at = end if forward else start
        if start == end and (forward or at):
            at = character_at(self._page.text, at - (not forward))[forward]
        self._choose((at, at), reveal=True)

    def move_by_line(self, *, forward: bool) -> None:
        page, start = self._page, self._page.selection[0]
        page.reveal(start)
        box = page.boxes(start, start)[0]
        for distance in range(LINE_HEIGHT // 2, 12 * LINE_HEIGHT, 8):
            point = box.center() + QPointF(2, distance if forward else -distance)
            at = page.offset_at(point, on_character=True)
            if abs(page.boxes(at, at)[0].top() - box.top()) > 1:
                word = word_at(page.text, at)
                self._choose(word if page.text[slice(*word)].strip() else (at, at), reveal=True)
                return

    def move_to_edge(self, *, forward: bool) -> None:
        self._choose((len(self._page.text) * forward,) * 2, reveal=True)

    def move_to_mark(self, *, forward: bool, only_suggestions: bool = False) -> bool:
        page, length = self._page, len(self._page.text)
        at = page.selection[0]
        near, whole = (max(at - _NEAR, 0), at + _NEAR), (0, length)
        for stretch in (near,) if only_suggestions and length > _NEAR else (near, whole):
            marks = [m for m in self._desk.marks_in(*stretch) if m.start is not None]
            marks = marks[:: 1 if forward else -1]
            if page.active in marks:
                ahead = marks[marks.index(page.active) + 1 :]
            else:
                ahead = [mark for mark in marks if (mark.span[0] >= at) == forward]
            for mark in ahead + marks * (stretch[1] == length):
                is_wanted = (
                    mark.status is Status.SUGGESTED if only_suggestions else mark.layer != READINGS
                )
                if is_wanted and (not page.source or self._is_target(mark)):
                    self._choose(mark.span, mark, reveal=True)
                    return True
        return False

    def _choose(self, selection: Span, mark: Mark | None = None, *, reveal: bool = False) -> None:
        self._is_untouched, self._page.has_caret = False, True
        if mark and mark.kind is Kind.SPAN:
            self._last = mark
        self._page.choose(selection, mark, reveal=reveal)

    def _point(self, start: int, end: int) -> None:
        there = (m for m in self._desk.marks_in(start, end) if m.start is not None)
        self._choose(
            (start, end), next((m for m in there if m.span == (start, end)), None), reveal=True
        )

    def _trim(self) -> None:
        start, end = self._page.selection
        selected = self._page.text[start:end]
        if words := selected.strip(" \t\u3000"):
            start += selected.index(words)
            end = start + len(words)
        self._page.source = None
        self._choose((start, end))

    def _is_target(self, mark: Mark | None) -> bool:
        source = self._page.source
        return bool(mark and source and mark.kind is Kind.SPAN and mark.span != source.span)
