"""The sheet with its marks painted, and what the mouse does on it."""

import math
import time
from collections.abc import Hashable, Iterator

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from core.documents import Kind, Mark, Span, Status
from core.text.words import character_at, unit_at, word_at
from gui.annotating.page.arcs import paint_arc
from gui.annotating.page.sheet import MarksIn, Sheet
from gui.editor.shapes import Look, Shape, paint_span
from gui.theme import Theme, faded

_SLIP = 4  # pixels that a click may move
_SCROLLING = (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Page(Sheet):
    """It takes no input method, so keys reach it at once while Japanese is switched on."""

    clicked = Signal(object)  # the mark under the pointer, or None
    selected = Signal()  # some text, with the mouse
    resized = Signal(int, int)  # the active mark, by a grip
    linked = Signal(Mark, Mark)  # by dragging from one tag to another span
    typed = Signal(str)
    choice_changed = Signal()  # the selection or the active mark

    def __init__(self, theme: Theme, marks_in: MarksIn, look: Look) -> None:
        super().__init__(marks_in, look)
        self._theme = theme
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        self.selection: Span = (0, 0)
        self.active: Mark | None = None
        self.source: Mark | None = None  # of the relation being drawn
        self.has_caret = False
        self.first_seen: dict[Hashable, float] = {}  # each suggestion that has been on the screen
        self.first_painted = math.inf  # when this text was
        self.farthest_seen = 0
        self._pressed: QPointF | None = None
        self._anchor = 0
        self._gripped = False
        self._dragged: tuple[Mark, QPointF] | None = None

    @property
    def is_pressed(self) -> bool:
        return self._pressed is not None

    def choose(self, selection: Span, active: Mark | None = None, *, reveal: bool = False) -> None:
        self.selection, self.active = selection, active
        if reveal:
            self.reveal(selection[0])
        self.viewport().update()
        self.choice_changed.emit()

    def forget_seen(self) -> None:
        self.first_seen, self.first_painted, self.farthest_seen = {}, math.inf, 0

    def shapes(self) -> Iterator[tuple[Shape, QPointF]]:
        return ((shape, at) for paragraph, at in self.in_view() for shape in paragraph.shapes)

    def tag_of(self, mark: Mark) -> QRectF | None:
        return next((tag for tag, each in self._tags() if each == mark), None)

    def mark_at(self, point: QPointF) -> Mark | None:
        """A tag before a span, and an inner span before an outer one."""
        tagged = [mark for tag, mark in self._tags() if tag.contains(point)]
        under = [s.mark for s, at in self.shapes() if any(b.contains(point - at) for b in s.boxes)]
        return min(tagged or under, key=lambda mark: mark.span[1] - mark.span[0], default=None)

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme, now, view = self._theme, time.monotonic(), QRectF(self.viewport().rect())
        self.first_painted = min(self.first_painted, now)
        self.farthest_seen = max(self.farthest_seen, self.in_view()[-1][0].end)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for paragraph, corner in self.in_view():
                painter.translate(corner)
                near = view.translated(-corner).adjusted(0, -20, 0, 20)
                for shape in paragraph.shapes:
                    if (
                        shape.boxes[-1].bottom() > near.top()
                        and shape.boxes[0].top() < near.bottom()
                    ):
                        paint_span(painter, shape, theme, is_active=shape.mark == self.active)
                        is_in_view = view.contains(shape.boxes[0].center() + corner)
                        if shape.mark.status is Status.SUGGESTED and is_in_view:
                            self.first_seen.setdefault(shape.mark.claim, now)
                for arc in paragraph.arcs:
                    paint_arc(painter, arc, theme, is_active=arc.mark == self.active)
                    if near.intersects(arc.tag):
                        self.first_seen.setdefault(arc.mark.claim, now)
                painter.setPen(QColor(theme.text))
                paragraph.layout.draw(painter, QPointF(), [], near)
                painter.translate(-corner)
            self._paint_choice(painter)

    def focusNextPrevChild(self, _forward: bool) -> bool:
        return False  # Tab goes from mark to mark.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held = event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        )
        if event.key() in _SCROLLING:
            super().keyPressEvent(event)
        elif event.text().isalnum() and not held:
            self.typed.emit(event.text())
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        point = self._pressed = event.position()
        at_end = self._grip_at(point)
        self._gripped = at_end is not None
        self._anchor = self.offset_at(point)
        if self._gripped:
            self._anchor = self.selection[0 if at_end else 1]
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = self.selection[self._anchor < self.selection[0]]
            self._pressed = QPointF(-100, -100)
            self.mouseMoveEvent(event)
        elif (mark := self._tagged(point)) and mark.kind is Kind.SPAN:
            self._dragged = (mark, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._pressed is None:
            shape = (
                Qt.CursorShape.PointingHandCursor
                if self._tagged(point)
                else Qt.CursorShape.IBeamCursor
            )
            is_grip = self._grip_at(point) is not None
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor if is_grip else shape)
        elif self._dragged:
            self._dragged = (self._dragged[0], point)
            self.viewport().update()
        elif self._has_moved(point):
            if not 0 <= point.y() <= self.viewport().height():
                bar = self.verticalScrollBar()
                bar.setValue(bar.value() + (12 if point.y() > 0 else -12))
            start, end = sorted((self._anchor, self.offset_at(point)))
            if start < end and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
                start, end = unit_at(self.text, start)[0], unit_at(self.text, end - 1)[1]
            self.selection = (start, end)
            self.active = self.active if self._gripped else None
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None or event.button() != Qt.MouseButton.LeftButton:
            return
        point, dragged = event.position(), self._dragged
        has_moved = self._has_moved(point)
        self.mouseMoveEvent(event)
        self._pressed = self._dragged = None
        under = self.mark_at(point)
        if dragged and under and under.span != dragged[0].span and under.kind is Kind.SPAN:
            self.linked.emit(dragged[0], under)
        elif self._gripped and has_moved:
            self.resized.emit(*self.selection)
        elif has_moved and not dragged and self.selection[0] < self.selection[1]:
            self.selected.emit()
        else:
            self.selection = (self.offset_at(point),) * 2
            self.clicked.emit(dragged[0] if dragged else under)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A word, in Japanese too. With Alt, one character."""
        by_character = event.modifiers() & Qt.KeyboardModifier.AltModifier
        offset = self.offset_at(event.position(), on_character=True)
        self.selection = (character_at if by_character else word_at)(self.text, offset)
        self.selected.emit()

    def _has_moved(self, point: QPointF) -> bool:
        return self._pressed is not None and (point - self._pressed).manhattanLength() > _SLIP

    def _tags(self) -> Iterator[tuple[QRectF, Mark]]:
        for paragraph, corner in self.in_view():
            tags = [(each.tag, each.mark) for each in paragraph.shapes if each.tag]
            for tag, mark in tags + [(arc.tag, arc.mark) for arc in paragraph.arcs]:
                yield tag.translated(corner), mark

    def _tagged(self, point: QPointF) -> Mark | None:
        return next((mark for tag, mark in self._tags() if tag.contains(point)), None)

    def _grip_at(self, point: QPointF) -> bool | None:
        """Whether the point is on the grip at the active span's end (True) or start (False)."""
        if self.active and self.active.kind is Kind.SPAN:
            for shape, corner in self.shapes():
                for at_end in (True, False) if shape.mark == self.active else ():
                    grip = shape.edge(at_end=at_end)
                    if grip.adjusted(0, grip.height() - 12, 0, 0).contains(point - corner):
                        return at_end
        return None

    def _paint_choice(self, painter: QPainter) -> None:
        accent, (start, end) = QColor(self._theme.accent), self.selection
        if not self.active or (self._gripped and self._pressed):
            painter.setPen(QPen(accent, 1.5))
            painter.setBrush(faded(accent, 0.16))
            for box in self.boxes(start, end) if start < end or self.has_caret else ():
                painter.drawRoundedRect(box, 3, 3)
        source = self._dragged[0] if self._dragged else self.source
        if source and (tag := self.tag_of(source)):
            target = self.tag_of(self.active) if self.active and self.active != source else None
            painter.setPen(QPen(accent, 1.8, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(tag.adjusted(-2, -2, 2, 2), 4, 4)
            if tip := self._dragged[1] if self._dragged else target and target.center():
                painter.drawLine(tag.center(), tip)
