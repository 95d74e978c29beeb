"""How marks look: a tinted span with its tag, and a ghost comma."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from core.documents import COMMAS, Mark, Status
from gui.editor.geometry import ASCENT
from gui.labels import entity_colour, entity_name
from gui.theme import Theme, faded, font

TAG_HEIGHT = 14
_TAG_SIZE = 10
_WIDEST_TAG = 140


@dataclass
class Shape:
    mark: Mark
    boxes: list[QRectF]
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


def tag_text(mark: Mark) -> str:
    name = " ".join(entity_name(mark.label or "?").split())
    name = QFontMetricsF(font(_TAG_SIZE, bold=True)).elidedText(
        name, Qt.TextElideMode.ElideRight, _WIDEST_TAG
    )
    return f"✓ {name}" if mark.status is Status.ACCEPTED else name


def place_tags(shapes: list[Shape], right_edge: float) -> None:
    """Above each span's start, and moved aside where two would overlap."""
    metrics = QFontMetricsF(font(_TAG_SIZE, bold=True))
    lines: dict[int, list[QRectF]] = {}
    for shape in shapes:
        if shape.mark.layer != COMMAS:
            box = shape.boxes[0]
            width = metrics.horizontalAdvance(tag_text(shape.mark)) + 8
            shape.tag = QRectF(box.left(), box.top() - TAG_HEIGHT, width, TAG_HEIGHT)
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
    colour, is_accepted = (
        entity_colour(shape.mark.label or "", theme),
        shape.mark.status is Status.ACCEPTED,
    )
    tint = QColor.fromHslF(colour.hslHueF(), 0.85, 0.55, 0.3 if is_active else 0.2)
    for box in shape.boxes:
        painter.setPen(QPen(colour, 1.2) if is_accepted or is_active else Qt.PenStyle.NoPen)
        painter.setBrush(tint)
        painter.drawRoundedRect(box, 4, 4)
    if shape.tag:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour if is_accepted else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(shape.tag, 3, 3)
        painter.setPen(QColor(theme.card) if is_accepted else colour)
        painter.setFont(font(_TAG_SIZE, bold=True))
        painter.drawText(shape.tag.topLeft() + QPointF(4, TAG_HEIGHT - 3.2), tag_text(shape.mark))
    if is_active:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for grip in (shape.edge(at_end=False), shape.edge(at_end=True)):
            painter.drawEllipse(QPointF(grip.center().x(), grip.bottom() - 5), 3.5, 3.5)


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
