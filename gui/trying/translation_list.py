"""The translated sentences, to read, point at and edit. Only rows on the screen are laid out."""

from bisect import bisect_right
from itertools import accumulate

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QPlainTextEdit, QToolTip, QWidget

from core.text.sentences import LONGEST
from gui.editor.positions import PARAGRAPH, units, whole_characters
from gui.language import tr
from gui.theme import Theme, font
from gui.trying.translation_row import PADDING, Row, RowLayout, Word, linked, risk_of
from gui.widgets import plain_tip, reserve_scroll_bar

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class RowEditor(QPlainTextEdit):
    finished = Signal(bool)  # whether to keep what was typed

    def __init__(self, row: Row, parent: QWidget) -> None:
        super().__init__(parent, tabChangesFocus=True)
        self.row = row
        self.setFont(font(16))
        self.setAccessibleName(tr("Translation"))
        self.setPlainText(row.value)

    @property
    def value(self) -> str:
        return whole_characters(self.document().toRawText()).replace(PARAGRAPH, "\n").strip()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_composing = self.textCursor().block().layout().preeditAreaText()
        if event.key() not in (*_ENTER, Qt.Key.Key_Escape):
            super().keyPressEvent(event)
        elif not is_composing:
            self.finished.emit(event.key() in _ENTER)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (
            Qt.FocusReason.PopupFocusReason,
            Qt.FocusReason.ActiveWindowFocusReason,
        ):
            self.finished.emit(True)


class TranslationList(QAbstractScrollArea):
    pointed = Signal(object)  # the source words under the pointer, as spans of the whole text
    edited = Signal(Row, str)
    decided = Signal(Row, bool)  # accepted, or else to be translated again

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.rows: list[Row] = []
        self.row_editor: RowEditor | None = None
        self._is_busy = False
        self._layouts: dict[int, RowLayout] = {}
        self._tops = [0]
        self._current = -1
        self._word: Word | None = None
        self.setAccessibleName(tr("Translation"))
        reserve_scroll_bar(self)
        self.verticalScrollBar().setSingleStep(24)
        self.viewport().setMouseTracking(True)

    def show_rows(self, rows: list[Row], *, is_busy: bool) -> None:
        if rows != self.rows or is_busy != self._is_busy:
            self._layouts = {
                n: each for n, each in self._layouts.items() if rows[n : n + 1] == [each.row]
            }
            self.rows, self._is_busy = rows, is_busy
            self._current = min(self._current, len(rows) - 1)
            self._arrange()
        self.rows = rows  # equal marks can have new ids

    def layout_of(self, number: int) -> tuple[RowLayout, QPointF]:
        """A row's layout, and its corner in the viewport."""
        if number not in self._layouts:
            self._layouts[number] = RowLayout(self.rows[number], self.viewport().width())
        return self._layouts[number], QPointF(
            0, self._tops[number] - self.verticalScrollBar().value()
        )

    def edit(self, number: int, word: Word | None = None) -> None:
        row = self.rows[number]
        self.finish_editing()
        if row.mark is None and len(row.source) > LONGEST:
            return
        self.row_editor = RowEditor(row, self.viewport())
        cursor = self.row_editor.textCursor()
        start, end = (word["start"], word["end"]) if word else (len(row.value),) * 2
        cursor.setPosition(units(row.value[:start]))
        cursor.setPosition(units(row.value[:end]), cursor.MoveMode.KeepAnchor)
        self.row_editor.setTextCursor(cursor)
        self.row_editor.finished.connect(self.finish_editing)
        self._arrange()
        self.row_editor.show()
        self.row_editor.setFocus()

    def finish_editing(self, keep: bool = True) -> None:
        editor, self.row_editor = self.row_editor, None
        if editor:
            if editor.hasFocus():
                self.setFocus()
            editor.hide()
            editor.deleteLater()
            if keep and editor.value != editor.row.value.strip():
                self.edited.emit(editor.row, editor.value)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number in self._visible():
                layout, corner = self.layout_of(number)
                painter.resetTransform()
                painter.translate(corner)
                if number and self._current not in (number - 1, number):
                    painter.fillRect(
                        QRectF(PADDING, 0, self.viewport().width() - 2 * PADDING, 1),
                        self._theme.hover,
                    )
                pointed = self._word if number == self._current else None
                layout.paint(
                    painter,
                    self._theme,
                    is_current=number == self._current,
                    pointed=pointed,
                    is_busy=self._is_busy,
                )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._layouts.clear()
        self._arrange()

    def scrollContentsBy(self, _dx: int, _dy: int) -> None:
        self._arrange()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        number, word, link = self._under(event.position())
        shape = (
            Qt.CursorShape.PointingHandCursor
            if link
            else Qt.CursorShape.IBeamCursor
            if word
            else Qt.CursorShape.ArrowCursor
        )
        self.viewport().setCursor(shape)
        if number != self._current or word is not self._word:
            self._point_at(number, word)
            risk = (
                tr("{percent}% likely to need changing", percent=round(100 * risk_of(word)))
                if word
                else ""
            )
            QToolTip.showText(event.globalPosition().toPoint(), risk and plain_tip(risk), self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        number, word, link = self._under(event.position())
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if word or link == "edit":
            self.edit(number, word)
        elif link:
            self.decided.emit(self.rows[number], link == "accept")

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(-1, None)
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if step and self.rows:
            self._point_at(min(max(self._current + step, 0), len(self.rows) - 1), None)
            bar, bottom = (
                self.verticalScrollBar(),
                self._tops[self._current + 1] - self.viewport().height(),
            )
            bar.setValue(min(max(bar.value(), bottom), self._tops[self._current]))
        elif event.key() in _ENTER and self._current >= 0:
            self.edit(self._current)
        elif event.key() == Qt.Key.Key_Space and self._current >= 0:
            self.decided.emit(self.rows[self._current], True)
        else:
            super().keyPressEvent(event)

    def _point_at(self, number: int, word: Word | None) -> None:
        self._current, self._word = number, word
        origin = self.rows[number].start if word else 0
        self.pointed.emit([(origin + start, origin + end) for start, end in linked(word)])
        self.viewport().update()

    def _under(self, point: QPointF) -> tuple[int, Word | None, str | None]:
        number = bisect_right(self._tops, point.y() + self.verticalScrollBar().value()) - 1
        if not 0 <= number < len(self.rows):
            return -1, None, None
        layout, corner = self.layout_of(number)
        return number, layout.word_at(point - corner), layout.link_at(point - corner)

    def _visible(self) -> range:
        top = self.verticalScrollBar().value()
        last = bisect_right(self._tops, top + self.viewport().height())
        return range(bisect_right(self._tops, top) - 1, min(last, len(self.rows)))

    def _arrange(self) -> None:
        """Guessed heights give way to real ones as rows come into view."""
        width = max(self.viewport().width(), 100)
        while True:
            heights = (
                self._layouts[number].height if number in self._layouts else row.guess_height(width)
                for number, row in enumerate(self.rows)
            )
            self._tops = [0, *accumulate(heights)]
            unseen = [number for number in self._visible() if number not in self._layouts]
            if not unseen:
                break
            for number in unseen:
                self.layout_of(number)
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.verticalScrollBar().setRange(0, max(self._tops[-1] - self.viewport().height(), 0))
        starts = [row.start for row in self.rows] if self.row_editor else []
        if self.row_editor and self.row_editor.row.start in starts:
            layout, corner = self.layout_of(starts.index(self.row_editor.row.start))
            top = round(layout.target.top) - 2
            self.row_editor.setGeometry(
                PADDING - 5,
                round(corner.y()) + top,
                width - 2 * PADDING + 10,
                layout.height - top - 4,
            )
        self.viewport().update()
