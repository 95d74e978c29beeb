"""The layers and their labels: click one to give it, or its pencil to change it."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from core.documents import ENTITIES
from core.scheme import Label, Layer
from core.store import labels
from gui.annotating.dialogs.labels import LabelDialog, LayerDialog, split_names
from gui.annotating.looks import KINDS
from gui.annotating.texts.text_card import TextCard
from gui.context import Context
from gui.language import tr
from gui.tables import Index
from gui.theme import font
from gui.widgets import button, column, entry, label, plain_tip, row, stretching

_ROW_HEIGHT = 30
_PENCIL = 30  # pixels at the right of a row


class LabelsPanel(QWidget):
    def __init__(self, context: Context, text: TextCard) -> None:
        super().__init__()
        self._context, self._desk, self._text = context, context.desk, text
        self.rows: list[tuple[Layer, Label | None]] = []
        self.live: set[str] = set()  # the uids of the labels whose keys would work now
        self.list = _List(self)
        self.list.setAccessibleName(tr("Labels"))
        self.list.setItemDelegate(_Row(self, context))
        self.entry = entry(tr("Add a label"))
        self.first = label(
            tr("Name what you want to mark, such as Person or Complaint."), "muted", wrap=True
        )
        self.new_layer = button(tr("New layer…"), self.add_layer, "link")
        adding = stretching(row(self.entry, self.new_layer, spacing=2), self.entry)
        self.setLayout(stretching(column(self.first, adding, self.list, spacing=6), self.list))
        self.entry.returnPressed.connect(self._add)
        self._desk.scheme_changed.connect(self._show)
        text.page.choice_changed.connect(self._show_keys)
        self._show()

    def add_layer(self) -> None:
        LayerDialog(self._context, self, None)

    def choose(self, number: int, *, to_edit: bool) -> None:
        layer, own = self.rows[number]
        if to_edit:
            LabelDialog(self._context, self, layer, own) if own else LayerDialog(
                self._context, self, layer
            )
            return
        self._text.marking.label(layer, own) if own else self._desk.choose_layer(layer)
        self._text.setFocus()

    def _add(self) -> None:
        """Several can be given at once, with commas between."""
        names = split_names(self.entry.text())
        if not names:
            self._text.setFocus()
            return
        self._desk.leaving.emit()  # Guidelines being typed are part of the scheme.
        layer = self._desk.layer or self._desk.scheme.layer(ENTITIES) or Layer(ENTITIES)
        scheme = self._desk.scheme.with_labels(layer, names)
        self._desk.work(lambda project, _: labels.change_scheme(project, scheme, ", ".join(names)))
        self.entry.clear()

    def _show(self) -> None:
        desk, scrolled = self._desk, self.list.verticalScrollBar().value()
        self.rows = [
            (layer, own)
            for layer in desk.scheme.layers
            for own in (None, *(layer.labels if layer in desk.layers else ()))
        ]
        self.list.clear()
        for layer, own in self.rows:
            item = QListWidgetItem((own or layer).name, self.list)
            if tip := own.description if own else tr(KINDS[layer.kind]):
                item.setToolTip(plain_tip(tip))
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(scrolled)
        self.entry.setPlaceholderText(
            tr("Add to {layer}", layer=desk.layer.name)
            if desk.layer and len(desk.scheme.layers) > 1
            else tr("Add a label")
        )
        self.first.setVisible(not any(own for _, own in self.rows))
        self._show_keys()

    def _show_keys(self) -> None:
        by_key: dict[str, str] = {}
        for layer in self._text.marking.targets() or self._desk.layers[:1]:
            for own in layer.labels:
                by_key.setdefault(own.key, own.uid)
        self.live = set(by_key.values())
        self.list.viewport().update()


class _List(QListWidget):
    def __init__(self, panel: LabelsPanel) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._panel = panel
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid():
            on_pencil = event.position().x() > self.viewport().width() - _PENCIL
            self._panel.choose(
                index.row(), to_edit=on_pencil or event.button() == Qt.MouseButton.RightButton
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space gives the label, and Enter changes it."""
        to_edit = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if self.currentRow() >= 0 and (to_edit or event.key() == Qt.Key.Key_Space):
            self._panel.choose(self.currentRow(), to_edit=to_edit)
        else:
            super().keyPressEvent(event)


class _Row(QStyledItemDelegate):
    def __init__(self, panel: LabelsPanel, context: Context) -> None:
        super().__init__(panel)
        self._panel, self._desk, self._theme = panel, context.desk, context.theme
        self._pencil = context.theme.icon("edit", context.theme.muted)

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return QSize(100, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        (layer, own), area, theme = self._panel.rows[index.row()], option.rect, self._theme
        is_pointed = option.state & (
            QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus
        )
        is_current = not own and layer == self._desk.layer
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if is_pointed or is_current:
            painter.setBrush(QColor(theme.soft_accent if is_current else theme.hover))
            painter.drawRoundedRect(area.adjusted(0, 1, 0, -1), 7, 7)
        if is_pointed or not own:
            self._pencil.paint(painter, QRect(area.right() - 22, area.y() + 8, 15, 15))
        words = area.adjusted(30 if own else 9, 0, -_PENCIL - 28 * bool(own), 0)
        if own:
            painter.setBrush(theme.hue(own.hue))
            painter.drawEllipse(area.x() + 11, area.y() + 10, 11, 11)
            self._paint_key(painter, QRect(words.right() + 6, area.y() + 5, 21, 20), own)
        name = (
            own.name
            if own
            else layer.name
            if layer in self._desk.layers
            else tr("{layer} (hidden)", layer=layer.name)
        )
        painter.setFont(font(13) if own else font(12, bold=True))
        painter.setPen(QColor(theme.text if own else theme.accent if is_current else theme.muted))
        line = painter.fontMetrics().elidedText(
            " ".join(name.split()), Qt.TextElideMode.ElideRight, words.width()
        )
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, line)
        painter.restore()

    def _paint_key(self, painter: QPainter, box: QRect, own: Label) -> None:
        if own.key:
            painter.setOpacity(1 if own.uid in self._panel.live else 0.3)
            painter.setPen(QColor(self._theme.muted))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 5, 5)
            painter.setFont(font(11, bold=True))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, own.key.upper())
            painter.setOpacity(1)
