"""The text with its marks. Only what is on the screen is measured and painted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextLayout,
)

from core.documents import COMMAS, Mark, Span
from core.text.words import character_at
from gui.editor.geometry import boxes, has_right_to_left
from gui.editor.shapes import NARROWEST, Look, Shape, paint_comma, paint_span, place_tags
from gui.editor.text_view import LINE_HEIGHT, TYPE_SIZE, TextView
from gui.theme import Theme, faded

_GAP = 15  # pixels opened in the line for a suggested comma


class Editor(TextView):
    clicked = Signal(object)  # the mark under the pointer, or None
    selected = Signal()  # some text, with the mouse
    resized = Signal(Mark, int, int)

    def __init__(self, theme: Theme, look: Look) -> None:
        super().__init__()
        self._theme, self._look = theme, look
        self._marks: Sequence[Mark] = ()
        self._gaps: dict[int, None] = {}  # the suggested commas' offsets, as an ordered set
        self._active: Mark | None = None
        self._lit: Sequence[Span] = ()
        self._shapes: list[Shape] | None = None
        self._drag: tuple[Mark, bool] | None = None  # the mark as it now is, and which edge moves
        self.viewport().setMouseTracking(True)
        self.textChanged.connect(self._outdate)
        self.verticalScrollBar().valueChanged.connect(self._arrange)

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self._marks = marks
        self._gaps = dict.fromkeys(m.span[0] for m in marks if m.layer == COMMAS and m.value)
        self._arrange()

    def set_active(self, mark: Mark | None) -> None:
        self._active = mark
        self.viewport().update()

    def light(self, spans: Sequence[Span]) -> None:
        if spans != self._lit:
            self._lit = spans
            self.viewport().update()

    def shapes(self) -> list[Shape]:
        if self._shapes is None:
            first, last = self._visible()
            marks = (self._drag[0] if self._drag and m == self._active else m for m in self._marks)
            self._shapes = [
                Shape(mark, found, *self._look(mark))
                for mark in marks
                if mark.span[0] <= last and mark.span[1] >= first
                if (found := self._mark_boxes(mark, first, last))
            ]
            spans = [shape for shape in self._shapes if shape.mark.layer != COMMAS]
            place_tags(spans, self.viewport().width())
        return self._shapes

    def bounds(self, start: int, end: int) -> QRect:
        """Where these characters are in the viewport, as far as they are in it."""
        first, last = self._visible()
        whole = QRectF()
        for box in self._boxes(min(max(start, first), last), max(min(end, last), first)):
            whole = whole.united(box)
        return whole.toAlignedRect()

    def mark_at(self, point: QPointF) -> Mark | None:
        """A tag before a comma before a span, and an inner span before an outer one."""
        tagged = [shape for shape in self.shapes() if shape.tag and shape.tag.contains(point)]
        under = [s for s in self.shapes() if any(box.contains(point) for box in s.boxes)]
        marks = [shape.mark for shape in tagged or under]
        return min(marks, key=lambda mark: mark.span[1] - mark.span[0], default=None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            first, last = self._visible()
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded("#ffd21f", 0.4 if self._theme.is_dark else 0.6))
            for start, end in self._lit:
                for box in (
                    self._boxes(max(start, first), min(end, last))
                    if start < last and end > first
                    else ()
                ):
                    painter.drawRoundedRect(box.adjusted(-1, -1, 1, 1), 4, 4)
            for shape in self.shapes():
                is_active = shape.mark == (self._drag[0] if self._drag else self._active)
                if shape.mark.layer == COMMAS:
                    paint_comma(painter, shape, self._theme, TYPE_SIZE, is_active=is_active)
                else:
                    paint_span(painter, shape, self._theme, is_active=is_active)
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at_end = self._edge_at(event.position())
        if at_end is not None and self._active and event.button() == Qt.MouseButton.LeftButton:
            self._drag = (self._active, at_end)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            mark, at_end = self._drag
            offset = self.positions.offset(
                self.cursorForPosition(event.position().toPoint()).position()
            )
            start, end = (mark.span[0], offset) if at_end else (offset, mark.span[1])
            if start < end:
                self._drag = (replace(mark, start=start, end=end), at_end)
                self._outdate()
            return
        super().mouseMoveEvent(event)
        if self._edge_at(event.position()) is not None:
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        elif not event.buttons() and self.mark_at(event.position()):
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.viewport().setCursor(Qt.CursorShape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            (dragged, _), self._drag = self._drag, None
            if self._active and dragged.span != self._active.span:
                self.resized.emit(self._active, *dragged.span)
            return
        super().mouseReleaseEvent(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self.textCursor().hasSelection():
            self.selected.emit()
        else:
            self.clicked.emit(self.mark_at(event.position()))

    def _edge_at(self, point: QPointF) -> bool | None:
        """Whether the point is on the active span's end (True) or on its start (False)."""
        for shape in self.shapes():
            if shape.mark == self._active and shape.tag:
                return next(
                    (end for end in (True, False) if shape.edge(at_end=end).contains(point)), None
                )
        return None

    def _outdate(self) -> None:
        self._shapes = None
        self.viewport().update()

    def _arrange(self) -> None:
        """Open a gap for each suggested comma in the paragraphs that can be seen."""
        for block in self._blocks(*map(self.positions.position, self._visible())):
            layout, origin = block.layout(), block.position()
            first, last = (
                self.positions.offset(origin),
                self.positions.offset(origin + block.length() - 1),
            )
            before = (character_at(self.text, gap - 1) for gap in self._gaps if first < gap <= last)
            wanted = [[self.positions.position(edge) - origin for edge in span] for span in before]
            # An input method keeps its own formats here while it composes.
            if not layout.preeditAreaText() and wanted != [
                [f.start, f.start + f.length] for f in layout.formats()
            ]:
                layout.setFormats([_spaced(*span) for span in wanted])
                self.document().markContentsDirty(origin, block.length())
        self._outdate()

    def _visible(self) -> Span:
        corners = (
            QPoint(0, -LINE_HEIGHT),
            self.viewport().rect().bottomRight() + QPoint(0, LINE_HEIGHT),
        )
        first, last = (
            self.positions.offset(self.cursorForPosition(at).position()) for at in corners
        )
        return first, last

    def _blocks(self, start: int, end: int) -> Iterator[QTextBlock]:
        block = self.document().findBlock(start)
        while block.isValid() and block.position() <= end:
            yield block
            block = block.next()

    def _mark_boxes(self, mark: Mark, first: int, last: int) -> list[QRectF]:
        start = mark.span[0]
        if mark.layer == COMMAS and mark.value and start:
            before = self._boxes(*character_at(self.text, start - 1), with_gap=True)[-1:]
            return [QRectF(box.right() - _GAP, box.top(), _GAP, box.height()) for box in before]
        pieces = (piece for piece in mark.pieces if piece[0] <= last and piece[1] >= first)
        return [box for a, b in pieces for box in self._boxes(max(a, first), min(b, last))]

    def _boxes(self, start: int, end: int, *, with_gap: bool = False) -> list[QRectF]:
        found = []
        first, last = self.positions.position(start), self.positions.position(end)
        for block in self._blocks(first, max(first, last - 1)):
            layout, origin = block.layout(), block.position()
            # What an input method is composing stands in the line, but not yet in the text.
            composed, at = len(layout.preeditAreaText()), layout.preeditAreaPosition()
            left, right = max(first - origin, 0), min(last - origin, block.length() - 1)
            nearby = self.text[max(start - 200, 0) : end + 200]
            own = boxes(
                layout,
                TYPE_SIZE,
                left + composed * (left >= at),
                right + composed * (right > at),
                bidirectional=has_right_to_left(nearby),
            )
            if (
                own
                and not with_gap
                and not composed
                and left < right
                and self.positions.offset(origin + right) in self._gaps
            ):
                own[-1].adjust(0, 0, -_GAP, 0)
            for box in own:
                box.setWidth(max(box.width(), NARROWEST))
                found.append(
                    box.translated(layout.position() - QPointF(0, self.verticalScrollBar().value()))
                )
        return found


def _spaced(start: int, end: int) -> QTextLayout.FormatRange:
    style = QTextCharFormat()
    style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
    style.setFontLetterSpacing(_GAP)
    spaced = QTextLayout.FormatRange()
    spaced.start, spaced.length, spaced.format = start, end - start, style
    return spaced
