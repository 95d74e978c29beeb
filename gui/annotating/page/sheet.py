"""Scrolling through a text of any length, with only the paragraphs in view laid out."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from core.documents import Mark, Span
from gui.annotating.page.arcs import LEVEL_HEIGHT
from gui.annotating.page.paragraph import Paragraph, paragraphs
from gui.editor.shapes import Look
from gui.editor.text_view import LINE_HEIGHT, TYPE_SIZE
from gui.widgets import reserve_scroll_bar

MARGIN = 18
_ABOVE = 8  # pixels
_KEPT = 200  # paragraphs

MarksIn = Callable[[int, int], Sequence[Mark]]


class Sheet(QAbstractScrollArea):
    """The scroll bar goes by estimated heights, and is set right as paragraphs are laid out."""

    looked_at = Signal(int)  # where the top paragraph starts

    def __init__(self, marks_in: MarksIn, look: Look) -> None:
        super().__init__(horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        reserve_scroll_bar(self)
        self.verticalScrollBar().setSingleStep(LINE_HEIGHT // 2)
        self._marks_in, self._look = marks_in, look
        self.text = ""
        self._least_levels = 0
        self._spans: list[Span] = [(0, 0)]
        self._heights: list[float] = [LINE_HEIGHT]
        self._tops: list[float] | None = None
        self._laid: dict[int, Paragraph] = {}
        self._marked: set[int] = set()
        self._first, self._hidden = 0, 0.0  # the top paragraph, and its pixels above the view
        self._in_view: list[tuple[Paragraph, QPointF]] | None = None
        self._is_steering = False

    def show_text(self, text: str, *, from_top: bool, has_arcs: bool) -> None:
        self._least_levels = int(has_arcs)
        if text != self.text or from_top:
            offset = 0 if from_top else self._spans[self._first][0]
            self.text, self._spans = text, list(paragraphs(text))
            self._first, self._hidden = self._holding(offset), 0 if from_top else self._hidden
            self._estimate()
        self.show_marks()

    def show_marks(self) -> None:
        self._marked.clear()
        self._outdate()

    def in_view(self) -> list[tuple[Paragraph, QPointF]]:
        """Each with the place of its top left corner in the viewport."""
        if self._in_view is None:
            self._in_view = self._settle()
            self.looked_at.emit(self._in_view[0][0].start)
        return self._in_view

    def visible(self) -> Span:
        corners = (QPointF(0, 0), QPointF(self.viewport().width(), self.viewport().height()))
        return self.offset_at(corners[0]), self.offset_at(corners[1])

    def offset_at(self, point: QPointF, *, on_character: bool = False) -> int:
        above = [each for each in self.in_view() if each[1].y() <= point.y()] or self.in_view()[:1]
        paragraph, corner = above[-1]
        return paragraph.offset_at(point - corner, on_character=on_character)

    def boxes(self, start: int, end: int) -> list[QRectF]:
        return [box.translated(at) for each, at in self.in_view() for box in each.boxes(start, end)]

    def reveal(self, offset: int) -> None:
        """Scroll no further than needed, or else to a third of the way down."""
        height, number = self.viewport().height(), self._holding(offset)
        if near := self.boxes(offset, offset):
            over = near[0].bottom() + LINE_HEIGHT / 2 - height
            self._hidden += over if over > 0 else min(near[0].top() - LINE_HEIGHT, 0)
        else:
            self._first = number
            self._hidden = self._paragraph(number).boxes(offset, offset)[0].top() - height / 3
        self._outdate()

    def scrollContentsBy(self, _dx: int, dy: int) -> None:
        if self._is_steering:
            return
        bar = self.verticalScrollBar()
        if bar.value() in (0, bar.maximum()):
            self._first, self._hidden = (0, 0) if not bar.value() else (len(self._spans) - 1, 1e6)
        elif abs(dy) <= self.viewport().height():
            self._hidden -= dy
        else:
            tops = self._all_tops()
            self._first = min(bisect_right(tops, bar.value()), len(self._spans)) - 1
            self._hidden = bar.value() - tops[self._first]
        self._outdate()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._estimate()
        self._outdate()

    @property
    def _width(self) -> int:
        return max(self.viewport().width() - 2 * MARGIN, 80)

    def _outdate(self) -> None:
        self._in_view = None
        self.viewport().update()

    def _holding(self, offset: int) -> int:
        return bisect_right(self._spans, offset, key=lambda span: span[0]) - 1

    def _estimate(self) -> None:
        sample = self.text[:2000] or " "
        wide = 1 - len(sample.encode("ascii", "ignore")) / len(sample)
        a_line = self._width / (TYPE_SIZE * (0.5 + wide / 2))
        pitch = LINE_HEIGHT + self._least_levels * LEVEL_HEIGHT
        self._heights = [pitch * ((end - start) // a_line + 1) for start, end in self._spans]
        self._tops, self._laid = None, {}
        self._marked.clear()

    def _all_tops(self) -> list[float]:
        if self._tops is None:
            self._tops = list(accumulate(self._heights, initial=0))
        return self._tops

    def _paragraph(self, number: int) -> Paragraph:
        start, end = self._spans[number]
        if number not in self._laid:
            if len(self._laid) > _KEPT:
                self._laid, self._marked = {}, set()
            reach = self._spans[number + 1][0] if number + 1 < len(self._spans) else end + 1
            self._laid[number] = Paragraph(self.text, (start, end), reach, self._width)
        paragraph = self._laid[number]
        if number not in self._marked:
            self._marked.add(number)
            marks = [mark for mark in self._marks_in(start, end + 1) if mark.start is not None]
            paragraph.mark(marks, self._look, self._least_levels)
            if paragraph.height != self._heights[number]:
                self._heights[number], self._tops = paragraph.height, None
        return paragraph

    def _settle(self) -> list[tuple[Paragraph, QPointF]]:
        height, last = self.viewport().height(), len(self._spans) - 1
        for _ in range(2):  # again if the end of the text has left room at the bottom
            while self._hidden < 0 and self._first:
                self._first -= 1
                self._hidden += self._paragraph(self._first).height
            while self._first < last and self._hidden >= self._paragraph(self._first).height:
                self._hidden -= self._paragraph(self._first).height
                self._first += 1
            self._hidden = max(self._hidden, 0)
            placed: list[tuple[Paragraph, QPointF]] = []
            y, number = -self._hidden, self._first
            while number <= last and (y < height or not placed):
                placed.append((self._paragraph(number), QPointF(MARGIN, y + _ABOVE)))
                y, number = y + placed[-1][0].height, number + 1
            spare = height - MARGIN - y
            if number <= last or spare <= 0 or not (self._first or self._hidden):
                break
            self._hidden -= spare
        self._steer(height)
        return placed

    def _steer(self, height: int) -> None:
        bar, tops = self.verticalScrollBar(), self._all_tops()
        self._is_steering = True
        bar.setRange(0, max(round(tops[-1] + MARGIN - height), 0))
        bar.setPageStep(height - LINE_HEIGHT)
        bar.setValue(round(tops[self._first] + self._hidden))
        self._is_steering = False
