"""Relations as labelled arcs. One that leaves its line runs to the margin, and in again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from core.documents import Mark, Status
from gui.editor.shapes import TAG_HEIGHT, paint_tag_text, tag_width
from gui.theme import Theme

LEVEL_HEIGHT = 17
_CURVE = 9
_OUTSIDE = 8  # pixels into the margin


class Foot(NamedTuple):
    line: int
    x: float
    y: float
    roof: float  # the top of the line's tags


@dataclass
class Arc:
    mark: Mark
    name: str
    colour: QColor
    line: int
    roof: float
    source: QPointF
    target: QPointF
    stands: tuple[bool, bool]  # whether the source, and the target, is on this line
    level: int = 0

    @property
    def height(self) -> float:
        return self.roof - 11 - self.level * LEVEL_HEIGHT

    @property
    def tag(self) -> QRectF:
        width, middle = tag_width(self.name), (self.source.x() + self.target.x()) / 2
        top = self.height - (TAG_HEIGHT + 1 if self.is_short else TAG_HEIGHT / 2)
        return QRectF(max(middle - width / 2, -_OUTSIDE), top, width, TAG_HEIGHT)

    @property
    def is_short(self) -> bool:
        """Its label would hide it, so that sits on top, and takes the next level too."""
        return abs(self.source.x() - self.target.x()) < tag_width(self.name) + _CURVE

    @property
    def extent(self) -> tuple[float, float]:
        xs = (self.source.x(), self.target.x(), self.tag.left(), self.tag.right())
        return min(xs), max(xs)


def route(
    relations: Iterable[tuple[Mark, str, QColor, Sequence[Foot | None]]], width: float
) -> list[Arc]:
    lines: dict[int, list[Arc]] = defaultdict(list)
    for mark, name, colour, (source, target) in relations:
        edges = (-_OUTSIDE, width + _OUTSIDE)[:: 1 if mark.ends[0] <= mark.ends[1] else -1]
        for line, roof in {(foot.line, foot.roof) for foot in (source, target) if foot}:
            feet = [foot if foot and foot.line == line else None for foot in (source, target)]
            # An arc that arrives stands a little aside from one that leaves the same span.
            aside = 4 if edges[0] < edges[1] else -4
            start, end = (
                QPointF(foot.x + shift, foot.y) if foot else QPointF(edge, 0)
                for foot, edge, shift in zip(feet, edges, (aside, -aside), strict=True)
            )
            stands = (feet[0] is not None, feet[1] is not None)
            lines[line].append(Arc(mark, name, colour, line, roof, start, end, stands))
    for arcs in lines.values():
        placed: list[tuple[float, float, int]] = []
        for arc in sorted(arcs, key=lambda each: each.extent[1] - each.extent[0]):
            left, right = arc.extent
            below = [level for start, end, level in placed if start < right and left < end]
            arc.level = max(below, default=-1) + 1
            placed.append((left, right, arc.level + arc.is_short))
    return [arc for arcs in lines.values() for arc in arcs]


def paint_arc(painter: QPainter, arc: Arc, theme: Theme, *, is_active: bool) -> None:
    source, target, height = arc.source, arc.target, arc.height
    bend = max(-_CURVE, min(_CURVE, (target.x() - source.x()) / 2))
    path = QPainterPath(source if arc.stands[0] else QPointF(source.x(), height))
    if arc.stands[0]:
        path.lineTo(source.x(), height + _CURVE)
        path.quadTo(source.x(), height, source.x() + bend, height)
    path.lineTo(target.x() - bend * arc.stands[1], height)
    if arc.stands[1]:
        path.quadTo(target.x(), height, target.x(), height + _CURVE - 3)
        path.lineTo(target - QPointF(0, 3))
    is_accepted = arc.mark.status is Status.ACCEPTED
    style = Qt.PenStyle.SolidLine if is_accepted else Qt.PenStyle.DashLine
    painter.setPen(QPen(arc.colour, 2.2 if is_active else 1.3, style))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPath(path)
    painter.setPen(Qt.PenStyle.NoPen)
    if arc.stands[1]:
        painter.setBrush(arc.colour)
        painter.drawPolygon([target, target + QPointF(-3.5, -6), target + QPointF(3.5, -6)])
    painter.setBrush(arc.colour if is_active else QColor(theme.card))
    painter.drawRoundedRect(arc.tag, 4, 4)
    paint_tag_text(painter, arc.tag, arc.name, QColor(theme.card) if is_active else arc.colour)
