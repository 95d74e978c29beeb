"""One paragraph, laid out with its marks. Everything in it is placed from its own top left."""

import re
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QTextLayout, QTextLine, QTextOption

from core.documents import Kind, Mark, Span
from gui.annotating.page.arcs import LEVEL_HEIGHT, Arc, Foot, route
from gui.editor.geometry import DESCENT, boxes, has_right_to_left
from gui.editor.positions import Positions
from gui.editor.shapes import NARROWEST, TAG_HEIGHT, Look, Shape, place_tags
from gui.editor.text_view import LINE_HEIGHT, TYPE_SIZE
from gui.theme import font

_LONGEST = 1200  # characters laid out together; a longer paragraph is shown as several
_BREAK = re.compile("\r\n|[\r\n\u2029]")
_LAST_PAUSE = re.compile(r".*(?:[。！？]|[.!?]\s)|.*[\s、，]", re.DOTALL)
_BELOW = 8  # pixels of a line that are under its boxes


def paragraphs(text: str) -> Iterator[Span]:
    """Each without its line break."""
    start = 0
    for end, following in [*(each.span() for each in _BREAK.finditer(text)), (len(text), 0)]:
        while end - start > _LONGEST:
            pause = _LAST_PAUSE.match(text, start + _LONGEST // 2, start + _LONGEST)
            cut = pause.end() if pause else start + _LONGEST
            yield start, cut
            start = cut
        yield start, end
        start = following


class Paragraph:
    def __init__(self, text: str, span: Span, reach: int, width: float) -> None:
        """`reach` is where the next one starts, so the line break before it belongs to this one."""
        self.start, self.end = span
        self._reach, self._width = reach, width
        own = text[self.start : self.end]
        self._positions, self._is_bidirectional = Positions(own), has_right_to_left(own)
        self.layout = QTextLayout(own, font(TYPE_SIZE))
        option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTextDirection(Qt.LayoutDirection.LayoutDirectionAuto)
        self.layout.setTextOption(option)
        self.layout.setCacheEnabled(True)
        self.layout.beginLayout()
        self._lines: list[QTextLine] = []
        while (line := self.layout.createLine()).isValid():
            line.setLineWidth(width)
            self._lines.append(line)
        self.layout.endLayout()
        self.shapes: list[Shape] = []
        self.arcs: list[Arc] = []
        self._bottoms: list[float] = []

    @property
    def height(self) -> float:
        return self._bottoms[-1]

    def mark(self, marks: Sequence[Mark], look: Look, least_levels: int) -> None:
        """Labels sit in room that every line has. Only arcs past `least_levels` open more."""
        levels = [least_levels * (self.end > self.start)] * len(self._lines)
        for _ in range(2):
            self._space(levels)
            self.shapes = self._shape([m for m in marks if m.kind is not Kind.RELATION], look)
            relations = [
                (m, *look(m), [self._foot(end) for end in m.ends]) for m in marks if m.ends
            ]
            self.arcs = route(relations, self._width)
            needed = list(levels)
            for arc in self.arcs:
                needed[arc.line] = max(needed[arc.line], arc.level + arc.is_short + 1)
            if needed == levels:
                break
            levels = needed

    def boxes(self, start: int, end: int) -> list[QRectF]:
        """Where the part of these characters that is in this paragraph stands."""
        if start >= self._reach or end < self.start + (start < end):
            return []
        first, last = (
            self._positions.position(min(max(at, self.start), self.end) - self.start)
            for at in (start, end)
        )
        return boxes(self.layout, TYPE_SIZE, first, last, bidirectional=self._is_bidirectional)

    def offset_at(self, point: QPointF, *, on_character: bool = False) -> int:
        lines = zip(self._lines, self._bottoms, strict=True)
        line = next((line for line, bottom in lines if point.y() < bottom), self._lines[-1])
        how = QTextLine.CursorPosition(int(on_character))
        return self.start + self._positions.offset(line.xToCursor(point.x(), how))

    def _space(self, levels: list[int]) -> None:
        self._bottoms, bottom = [], 0.0
        for line, arcs in zip(self._lines, levels, strict=True):
            bottom += LINE_HEIGHT + arcs * LEVEL_HEIGHT
            baseline = bottom - _BELOW - DESCENT * TYPE_SIZE + 2
            line.setPosition(QPointF(0, baseline - line.ascent()))
            self._bottoms.append(bottom)

    def _shape(self, marks: list[Mark], look: Look) -> list[Shape]:
        shapes: list[Shape] = []
        for mark in marks:
            if found := [box for piece in mark.pieces for box in self.boxes(*piece)]:
                for box in found:
                    if mark.kind is Kind.POINT:
                        box.adjust(-2, 0, 2, 0)
                    elif box.width() < 1:
                        box.setWidth(NARROWEST)
                shapes.append(Shape(mark, found, *look(mark)))
        open_spans: list[Shape] = []
        for shape in shapes:  # They come outer first, and an inner one is drawn smaller.
            open_spans = [each for each in open_spans if each.mark.span[1] > shape.mark.span[0]]
            for outer in open_spans[-1:] if shape.mark.kind is Kind.SPAN else ():
                if outer.boxes[0].height() <= shape.boxes[0].height():
                    for box in outer.boxes:
                        box.adjust(-1.5, 0, 1.5, 3)
            open_spans.append(shape)
        place_tags(
            [
                each
                for each in shapes
                if any(first >= self.start for first, _ in each.mark.pieces if first < self._reach)
            ],
            self._width,
        )
        return shapes

    def _foot(self, end: Span) -> Foot | None:
        """Where an arc stands on the span at one of its ends, if that begins here."""
        if not self.start <= end[0] < self._reach:
            return None
        box = self.boxes(*end)[0]
        tag = next((each.tag for each in self.shapes if each.mark.span == end and each.tag), None)
        line = next(at for at, bottom in enumerate(self._bottoms) if box.center().y() < bottom)
        roof = box.top() - TAG_HEIGHT
        return Foot(line, (tag or box).center().x(), roof if tag else box.top(), roof)
