"""A table of plain values, for any number of rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from gui.theme import font

Item = TypeVar("Item")
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

ROW_HEIGHT = 30
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Column(Generic[Item]):
    title: str
    value: Callable[[Item], object]
    width: int = 0  # none: it takes a share of what is left
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft
    order: Callable[[Item], Any] | None = None  # by default the value
    colour: Callable[[Item], QColor | None] = lambda _item: None
    bar: Callable[[Item], float] | None = None  # drawn in the place of text, from 0 to 1
    is_bold: bool = False
    shows_end: bool = False  # of a text that is too long


class _Rows(QAbstractTableModel, Generic[Item]):
    def __init__(self, table: "Table[Item]") -> None:
        super().__init__(table)
        self._table = table

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._table.items)

    def columnCount(self, _parent: Index = _ROOT) -> int:
        return len(self._table.columns)

    def headerData(self, section: int, _way: Qt.Orientation, role: int = 0) -> object:
        if section >= len(self._table.columns):
            return None
        column = self._table.columns[section]
        return {Role.DisplayRole: column.title, Role.TextAlignmentRole: _aligned(column)}.get(
            Role(role)
        )

    def data(self, index: Index, role: int = 0) -> object:
        table = self._table
        column, item = table.columns[index.column()], table.items[index.row()]
        if role == Role.DisplayRole:
            return "" if column.bar else str(column.value(item)).translate(_ONE_LINE)
        if role == Role.CheckStateRole and table.ticked is not None and not index.column():
            return Qt.CheckState.Checked if item in table.ticked else Qt.CheckState.Unchecked
        if role == Role.ForegroundRole:
            return column.colour(item)
        if role == Role.FontRole and column.is_bold:
            return font(13, bold=True)
        return _aligned(column) if role == Role.TextAlignmentRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if column >= 0:
            self.beginResetModel()
            by = self._table.columns[column]
            key: Any = by.order or by.value
            self._table.items.sort(key=key, reverse=order is Qt.SortOrder.DescendingOrder)
            self.endResetModel()


_ONE_LINE = dict.fromkeys(map(ord, "\r\n\t\v\f\u2028\u2029"), " ")


def _aligned(column: Column[Any]) -> Qt.AlignmentFlag:
    return column.align | Qt.AlignmentFlag.AlignVCenter


class _Cells(QStyledItemDelegate):
    def __init__(self, table: "Table[Any]") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, item = self._table.columns[index.column()], self._table.items[index.row()]
        if column.shows_end:
            option.textElideMode = Qt.TextElideMode.ElideLeft
        super().paint(painter, option, index)
        if column.bar:
            track = QRectF(option.rect).adjusted(6, 9, -10, -9)
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(column.colour(item) or option.palette.accent().color())
            track.setWidth(track.width() * min(column.bar(item), 1))
            painter.drawRoundedRect(track, 3, 3)
            painter.restore()


class Table(QTableView, Generic[Item]):
    def __init__(
        self,
        name: str,
        columns: Sequence[Column[Item]] = (),
        *,
        opened: Callable[[Item], object] | None = None,
        on_tick: Callable[[], object] | None = None,
    ) -> None:
        """A row is `opened` by a double click or Enter. With `on_tick`, each has a check box."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.items: list[Item] = []
        self.columns: Sequence[Column[Item]] = ()
        self.ticked: set[Item] | None = set() if on_tick else None
        self._opened, self._on_tick = opened, on_tick
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setItemDelegate(_Cells(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.set_columns(columns)
        self.doubleClicked.connect(self._double_click)
        self.clicked.connect(self._click)

    @property
    def current(self) -> Item | None:
        index = self.currentIndex()
        return self.items[index.row()] if index.isValid() else None

    def set_columns(self, columns: Sequence[Column[Item]]) -> None:
        self._rows.beginResetModel()
        self.columns, self.items = columns, []
        self._rows.endResetModel()
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        header.setVisible(any(column.title for column in columns))
        for number, column in enumerate(columns):
            header.setSectionResizeMode(
                number, modes.Interactive if column.width else modes.Stretch
            )
            header.resizeSection(number, column.width or 100)

    def fill(self, items: Sequence[Item]) -> None:
        self._rows.beginResetModel()
        self.items = list(items)
        self._rows.endResetModel()

    def extend(self, items: Sequence[Item]) -> None:
        if items:
            self._rows.beginInsertRows(_ROOT, len(self.items), len(self.items) + len(items) - 1)
            self.items += items
            self._rows.endInsertRows()

    def sort_again(self) -> None:
        header = self.horizontalHeader()
        self._rows.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def fit_height(self, most_rows: int = 12) -> None:
        header = self.horizontalHeader()
        top = 0 if header.isHidden() else header.sizeHint().height()
        self.setFixedHeight(top + ROW_HEIGHT * min(len(self.items), most_rows) + 12)

    def toggle(self, item: Item) -> None:
        if self.ticked is not None and self._on_tick:
            self.ticked ^= {item}
            self.viewport().update()
            self._on_tick()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.current is not None:
            self.toggle(self.current)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._opened:
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _click(self, index: QModelIndex) -> None:
        if not index.column():
            self.toggle(self.items[index.row()])

    def _double_click(self, index: QModelIndex) -> None:
        self._click(index) if self._on_tick and not index.column() else self._open(index)

    def _open(self, index: QModelIndex) -> None:
        if index.isValid() and self._opened:
            self._opened(self.items[index.row()])
