"""A sentence as one phrase a line, with an arrow from each to its head.

The arrows nest in lanes at the left, so a long sentence grows only downward.
"""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from gui.language import tr
from gui.theme import Theme, faded, font

ROW = 26
_LANE, _WIDEST_LANES = 11, 104
_STUB = 5  # between the nearest lane and the phrases, beyond a lane's width
_SIGN = 18  # the width of the comma's box
_PAD = 7


class Pause(NamedTuple):
    """A comma to point out."""

    phrase: int
    after: int  # so many of the phrase's characters
    sign: str
    is_wanted: bool = True


def lanes(heads: Sequence[int]) -> dict[int, int]:
    """For each dependent, a lane outside every shorter arrow beside it. One head's share a lane."""
    extents: dict[tuple[int, bool], tuple[int, int]] = {}
    for number, head in enumerate(heads):
        if head >= 0:
            reached = (*extents.get((head, number < head), ()), number, head)
            extents[head, number < head] = min(reached), max(reached)
    placed: dict[tuple[int, bool], int] = {}
    for key, (top, bottom) in sorted(extents.items(), key=lambda each: each[1][1] - each[1][0]):
        beside = (n for k, n in placed.items() if extents[k][0] < bottom and top < extents[k][1])
        placed[key] = max(beside, default=0) + 1
    return {number: placed[head, number < head] for number, head in enumerate(heads) if head >= 0}


class PhraseTree(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.phrases: Sequence[str] = ()
        self.heads: Sequence[int] = ()
        self.pause: Pause | None = None
        self._lanes: dict[int, int] = {}
        self.setFont(font(13))
        self.setAccessibleName(tr("Phrases of the sentence"))

    def show_phrases(
        self, phrases: Sequence[str], heads: Sequence[int], pause: Pause | None = None
    ) -> None:
        """A root's head is negative."""
        self.phrases, self.heads, self.pause = phrases, heads, pause
        self._lanes = lanes(heads)
        self.setMinimumHeight(ROW * len(phrases))
        links = (
            tr(
                "“{first}” goes with “{second}”.",
                first=phrases[number],
                second=phrases[heads[number]],
            )
            for number in self._lanes
        )
        self.setAccessibleDescription(" ".join(links))
        self.update()

    @property
    def pause_height(self) -> int:
        return ROW * (self.pause.phrase + 1) if self.pause else 0

    def paintEvent(self, event: QPaintEvent) -> None:
        count = max(self._lanes.values(), default=0)
        lane = min(_LANE, _WIDEST_LANES / max(count, 1))
        left = count * lane + _STUB + 3
        lit = self._nearest_crossing()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number in sorted(self._lanes, key=lambda each: each == lit):
                self._paint_arrow(painter, number, left, lane, is_lit=number == lit)
            first, last = event.rect().top() // ROW, event.rect().bottom() // ROW
            for number in range(len(self.phrases))[first : last + 1]:
                is_lit = lit is not None and number in (lit, self.heads[lit])
                self._paint_phrase(painter, number, left + 2, is_lit=is_lit)

    def _nearest_crossing(self) -> int | None:
        """The dependent of the shortest arrow that passes the comma."""
        if not self.pause:
            return None
        gap = self.pause.phrase + 0.5
        crossing = (n for n in self._lanes if (n - gap) * (self.heads[n] - gap) < 0)
        return min(crossing, key=lambda each: abs(self.heads[each] - each), default=None)

    def _paint_arrow(
        self, painter: QPainter, number: int, left: float, lane: float, *, is_lit: bool
    ) -> None:
        head, theme = self.heads[number], self._theme
        way = 1 if head > number else -1
        # It leaves from the middle of a line and arrives off the middle, so the two never merge.
        start, end = (number + 0.5) * ROW, (head + 0.5) * ROW - 6 * way
        x, bend = left - _STUB - self._lanes[number] * lane, 5
        path = QPainterPath(QPointF(left, start))
        path.lineTo(x + bend, start)
        path.quadTo(x, start, x, start + bend * way)
        path.lineTo(x, end - bend * way)
        path.quadTo(x, end, x + bend, end)
        path.lineTo(left - 4, end)
        colour = QColor(theme.accent if is_lit else theme.muted)
        painter.strokePath(path, QPen(colour, 1.8 if is_lit else 1))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon(
            [QPointF(left, end), QPointF(left - 6, end - 3), QPointF(left - 6, end + 3)]
        )

    def _paint_phrase(self, painter: QPainter, number: int, left: float, *, is_lit: bool) -> None:
        theme, metrics = self._theme, QFontMetrics(self.font())
        pause = self.pause if self.pause and self.pause.phrase == number else None
        text = self.phrases[number]
        parts = [text[: pause.after], text[pause.after :]] if pause else [text]
        parts = [" ".join(part.split()) for part in parts if part]
        room = (self.width() - left - 2 - (2 * _SIGN + 6) * bool(pause)) / max(
            len(parts), 1
        ) - 2 * _PAD
        for index, part in enumerate(parts):
            shown = metrics.elidedText(part, Qt.TextElideMode.ElideMiddle, int(room))
            box = QRectF(
                left, number * ROW + 2, metrics.horizontalAdvance(shown) + 2 * _PAD, ROW - 4
            )
            _paint_box(
                painter,
                box,
                shown,
                theme.soft_accent if is_lit else faded(theme.hover, 0.7),
                theme.text,
            )
            left = box.right() + 3
            if pause and not index:
                self._paint_sign(painter, pause, QRectF(left, box.top(), _SIGN, box.height()))
                left += _SIGN * (1 if pause.is_wanted else 2) + 3

    def _paint_sign(self, painter: QPainter, pause: Pause, box: QRectF) -> None:
        theme = self._theme
        colour = theme.accent if pause.is_wanted else theme.poor
        _paint_box(painter, box, "", colour, colour)
        # A Japanese comma sits in a corner of its square, so it is centred by its ink.
        sign = QPainterPath()
        sign.addText(0, 0, font(22, bold=True), pause.sign)
        sign.translate(box.center() - sign.boundingRect().center())
        painter.fillPath(sign, QColor(theme.on_accent))
        if not pause.is_wanted:
            painter.setPen(QColor(colour))
            painter.drawText(box.translated(_SIGN, 0), Qt.AlignmentFlag.AlignCenter, "×")


def _paint_box(painter: QPainter, box: QRectF, text: str, fill: QColor | str, ink: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(box, 6, 6)
    painter.setPen(QColor(ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
