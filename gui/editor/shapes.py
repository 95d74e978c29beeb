"""How marks look: a tinted span with its tag, and a ghost comma."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from core.documents import READINGS, Kind, Mark, Status
from gui.editor.geometry import ASCENT
from gui.theme import Theme, faded, font

Look = Callable[[Mark], tuple[str, QColor]]  # a mark's tag and colour

TAG_HEIGHT = 14
NARROWEST = 8  # pixels; a marked line break has no width of its own
_TAG_SIZE = 10
_WIDEST_TAG = 140


@dataclass
class Shape:
    mark: Mark
    boxes: list[QRectF]
    name: str
    colour: QColor
    tag: QRectF | None = None

    @property
    def bounds(self) -> QRectF:
        whole = QRectF(self.tag or self.boxes[0])
        for box in self.boxes:
            whole = whole.united(box)
        return whole

    def edge(self, *, at_end: bool) -> QRectF:
        """The grip by which the span is resized."""
        box = self.boxes[-1 if at_end else 0]
        return QRectF((box.right() if at_end else box.left()) - 4, box.top(), 8, box.height() + 6)


@lru_cache(maxsize=2000)
def tag_text(name: str) -> str:
    line = " ".join(name[:200].split())
    return QFontMetricsF(_tag_font()).elidedText(line, Qt.TextElideMode.ElideRight, _WIDEST_TAG)


@lru_cache(maxsize=2000)
def tag_width(text: str) -> float:
    return QFontMetricsF(_tag_font()).horizontalAdvance(text) + 8


@cache
def _tag_font() -> QFont:
    return font(_TAG_SIZE, bold=True)


def place_tags(shapes: list[Shape], right_edge: float) -> None:
    """Above each span's start, and moved aside where two would overlap."""
    lines: dict[int, list[QRectF]] = {}
    # Of two that start together, the inner one has less room to be moved in.
    for shape in sorted(shapes, key=lambda each: each.mark.span[1]):
        box = shape.boxes[0]
        shape.tag = QRectF(box.left(), box.top() - TAG_HEIGHT, tag_width(shape.name), TAG_HEIGHT)
        lines.setdefault(round(box.top() / TAG_HEIGHT), []).append(shape.tag)
    for tags in lines.values():
        tags.sort(key=QRectF.left)
        free = 0.0
        for tag in tags:
            tag.moveLeft(max(tag.left(), free))
            free = tag.right() + 2
        free = right_edge
        for tag in reversed(tags):
            tag.moveRight(min(tag.right(), free))
            free = tag.left() - 2


def paint_span(painter: QPainter, shape: Shape, theme: Theme, *, is_active: bool) -> None:
    colour, is_accepted = shape.colour, shape.mark.status is Status.ACCEPTED
    if shape.mark.layer == READINGS and not is_active:  # ruby, as in print
        if shape.tag:
            paint_tag_text(painter, shape.tag.translated(-3, 2), shape.name, colour)
        return
    strength = 0.85 if colour.hslSaturationF() > 0.3 else 0  # grey stays grey
    painter.setBrush(QColor.fromHslF(colour.hslHueF(), strength, 0.55, 0.34 if is_active else 0.2))
    style = Qt.PenStyle.SolidLine if is_accepted else Qt.PenStyle.DashLine
    outline = QPen(colour, 2 if is_active else 1.2, style)
    painter.setPen(outline if is_accepted or is_active else Qt.PenStyle.NoPen)
    for box in shape.boxes:
        painter.drawRoundedRect(box, 4, 4)
    if shape.mark.fragments:
        painter.setPen(QPen(colour, 1.2, Qt.PenStyle.DotLine))
        for before, after in pairwise(shape.boxes):
            if abs(before.bottom() - after.bottom()) < 1:
                painter.drawLine(before.bottomRight(), after.bottomLeft())
            else:
                painter.drawLine(before.bottomRight(), before.bottomRight() + QPointF(24, 0))
                painter.drawLine(after.bottomLeft(), after.bottomLeft() - QPointF(16, 0))
    if shape.tag:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour if is_accepted else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(shape.tag, 3, 3)
        paint_tag_text(
            painter, shape.tag, shape.name, QColor(theme.card) if is_accepted else colour
        )
    if is_active and shape.mark.kind is Kind.SPAN:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for grip in (shape.edge(at_end=False), shape.edge(at_end=True)):
            painter.drawEllipse(QPointF(grip.center().x(), grip.bottom() - 5), 3.5, 3.5)


def paint_tag_text(painter: QPainter, tag: QRectF, text: str, colour: QColor) -> None:
    painter.setPen(colour)
    painter.setFont(_tag_font())
    painter.drawText(tag.topLeft() + QPointF(4, TAG_HEIGHT - 3.2), text)


def paint_comma(
    painter: QPainter, shape: Shape, theme: Theme, size: int, *, is_active: bool
) -> None:
    mark, box = shape.mark, shape.boxes[0]
    is_accepted = mark.status is Status.ACCEPTED
    colour = QColor((theme.good if is_accepted else theme.accent) if mark.value else theme.poor)
    style = Qt.PenStyle.SolidLine if is_accepted or is_active else Qt.PenStyle.DashLine
    painter.setPen(QPen(colour, 1, style))
    painter.setBrush(faded(colour, 0.28 if is_active else 0.12))
    painter.drawRoundedRect(box.adjusted(1, 1.5, -1, 0), 4, 4)
    painter.setPen(QPen(colour, 2 if is_accepted else 1.3, c=Qt.PenCapStyle.RoundCap))
    if mark.value:
        painter.setFont(font(size, bold=True))
        ink = QFontMetricsF(painter.font()).tightBoundingRect(mark.value[0])
        painter.drawText(
            QPointF(box.center().x() - ink.center().x(), box.top() + ASCENT * size - 1),
            mark.value[0],
        )
    else:
        cross = QRectF(box.center().x() - 3, box.top() - 8, 6, 6)
        painter.drawLine(cross.bottomLeft(), cross.topRight())
        painter.drawLine(cross.topLeft(), cross.bottomRight())
