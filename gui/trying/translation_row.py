"""One sentence and its translation: where everything goes, and how it is painted."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QTextLayout, QTextOption

from core.documents import Mark, Span, Status
from core.errors import phrase
from gui.editor.geometry import boxes, has_right_to_left
from gui.editor.positions import units
from gui.language import tr
from gui.theme import Theme, faded, font

PADDING = 12
_FOOTER = 26
_SOURCE_SIZE, _TARGET_SIZE, _FOOTER_SIZE = 12, 16, 11
_LONGEST_SHOWN = 700  # characters of a source that has no translation yet
_GRADES = {
    "good": phrase("Looks good"),
    "fair": phrase("Worth a check"),
    "poor": phrase("Needs work"),
}
_SIGNS = {"good": "●●●", "fair": "●●○", "poor": "●○○"}
_ONE_LINE = str.maketrans(dict.fromkeys("\r\n\t\u2028\u2029", " "))

Word = dict[str, Any]


@dataclass(frozen=True)
class Row:
    start: int
    source: str
    mark: Mark | None  # None while the sentence has no translation

    @property
    def end(self) -> int:
        return self.start + len(self.source)

    @property
    def value(self) -> str:
        return (self.mark and self.mark.value) or ""

    @property
    def is_outdated(self) -> bool:
        return bool(self.mark and "source" in self.mark.details)

    @property
    def words(self) -> list[Word]:
        if self.mark is None or self.is_outdated:
            return []
        return list(self.mark.details.get("words", ()))

    def guess_height(self, width: int) -> int:
        """For a row that has not been on the screen, since laying text out takes time."""
        lines = (
            2
            + len(self.source[:_LONGEST_SHOWN].encode()) * 5 // width
            + len(self.value) * 8 // width
        )
        return 2 * PADDING + _FOOTER + 22 * lines


class Paragraph:
    def __init__(self, text: str, type_face: QFont, width: float, top: float) -> None:
        self._text = text
        self.layout = QTextLayout(text.translate(_ONE_LINE), type_face)
        wrapping = QTextOption()
        wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.layout.setTextOption(wrapping)
        self.layout.setCacheEnabled(True)
        self.top = self.bottom = top
        self.layout.beginLayout()
        while (line := self.layout.createLine()).isValid():
            line.setLineWidth(width - 2 * PADDING)
            line.setPosition(
                QPointF(PADDING, self.bottom + 1.2 * type_face.pixelSize() - line.ascent())
            )
            self.bottom += round(1.65 * type_face.pixelSize())
        self.layout.endLayout()

    def boxes(self, start: int, end: int) -> list[QRectF]:
        first, last = units(self._text[:start]), units(self._text[:end])
        size = self.layout.font().pixelSize()
        return boxes(self.layout, size, first, last, bidirectional=has_right_to_left(self._text))


class RowLayout:
    def __init__(self, row: Row, width: int) -> None:
        self.row, self._width = row, width
        shown = (
            row.source if row.mark or len(row.source) <= _LONGEST_SHOWN else row.source[:200] + "…"
        )
        self.source = Paragraph(shown, font(_SOURCE_SIZE), width, PADDING - 2)
        self.target = Paragraph(row.value, font(_TARGET_SIZE), width, self.source.bottom + 3)
        self.height = round(self.target.bottom + _FOOTER + PADDING - 4)
        self._words = [(word, self.target.boxes(word["start"], word["end"])) for word in row.words]
        self.links: dict[str, tuple[str, QRectF]] = {}
        right = float(width - PADDING)
        for name, title in self._actions():
            size = QFontMetricsF(font(_FOOTER_SIZE + 1)).horizontalAdvance(title) + 16
            self.links[name] = (title, QRectF(right - size + 8, self.target.bottom, size, _FOOTER))
            right -= size

    def word_at(self, point: QPointF) -> Word | None:
        return next(
            (word for word, found in self._words if any(b.contains(point) for b in found)), None
        )

    def link_at(self, point: QPointF) -> str | None:
        return next((name for name, (_, box) in self.links.items() if box.contains(point)), None)

    def paint(
        self,
        painter: QPainter,
        theme: Theme,
        *,
        is_current: bool,
        pointed: Word | None,
        is_busy: bool,
    ) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        if is_current:
            painter.setBrush(faded(theme.hover, 0.45))
            painter.drawRoundedRect(QRectF(0, 2, self._width, self.height - 4), 8, 8)
        painter.setBrush(faded("#ffd21f", 0.4 if theme.is_dark else 0.6))
        lit = [box for span in linked(pointed) for box in self.source.boxes(*span)]
        for box in lit + [box for word, found in self._words if word is pointed for box in found]:
            painter.drawRoundedRect(box.adjusted(-1, 0, 1, 0), 3, 3)
        for word, found in self._words:
            for box in found if word is not pointed else ():
                _paint_risk(painter, theme, word, box)
        painter.setPen(QColor(theme.muted))
        self.source.layout.draw(painter, QPointF())
        painter.setPen(QColor(theme.text))
        self.target.layout.draw(painter, QPointF())
        self._paint_footer(painter, theme, is_busy=is_busy)
        painter.setFont(font(_FOOTER_SIZE + 1))
        painter.setPen(QColor(theme.accent))
        for title, box in self.links.values() if is_current else ():
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, title)

    def _paint_footer(self, painter: QPainter, theme: Theme, *, is_busy: bool) -> None:
        mark, place = self.row.mark, QRectF(PADDING, self.target.bottom, self._width, _FOOTER)
        grade = str(mark.details.get("grade")) if mark and self.row.words else ""
        parts = (
            [(f"{_SIGNS[grade]}  {tr(_GRADES[grade])}", getattr(theme, grade))]
            if grade in _GRADES
            else []
        )
        if mark is None:
            parts.append((tr("Translating…") if is_busy else tr("Not translated"), theme.muted))
        elif self.row.is_outdated:
            parts.append((tr("The original has changed"), theme.poor))
        elif mark.status is Status.ACCEPTED:
            is_own = "suggested" in mark.details or not mark.model
            parts.append(("✓ " + (tr("Edited by hand") if is_own else tr("Accepted")), theme.muted))
        painter.setFont(font(_FOOTER_SIZE, bold=True))
        for text, colour in parts:
            painter.setPen(QColor(colour))
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)
            place.translate(QFontMetricsF(painter.font()).horizontalAdvance(text) + 14, 0)

    def _actions(self) -> list[tuple[str, str]]:
        mark = self.row.mark
        if mark is None:
            return [("edit", tr("Edit"))]
        last = (
            ("accept", tr("Accept"))
            if mark.status is Status.SUGGESTED
            else ("again", tr("Translate again"))
        )
        return [last, ("edit", tr("Edit"))]


def linked(word: Word | None) -> list[Span]:
    """The source words of a word, as offsets into its sentence."""
    return [(start, end) for start, end in word.get("source", ())] if word else []


def risk_of(word: Word) -> float:
    return float(word.get("risk", bool(word.get("bad"))))


def _paint_risk(painter: QPainter, theme: Theme, word: Word, box: QRectF) -> None:
    colour = theme.poor if word.get("bad") else "#e8a800"
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(colour, min(max(risk_of(word) - 0.15, 0) * 0.6, 0.4)))
    painter.drawRoundedRect(box.adjusted(-0.5, 0, 0.5, 0), 3, 3)
    if word.get("bad"):  # so that colour is not the only sign
        painter.setPen(QPen(QColor(colour), 1.6, Qt.PenStyle.DotLine, Qt.PenCapStyle.RoundCap))
        painter.drawLine(box.bottomLeft(), box.bottomRight())
