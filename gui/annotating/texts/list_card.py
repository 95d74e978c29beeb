"""The list of texts, with its filters and its order."""

from functools import lru_cache

from PySide6.QtCore import QModelIndex, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen, QTextLayout, QTextOption
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from core.errors import phrase
from core.store.listing import Filter, Standing
from core.tools import background
from gui.annotating.looks import person
from gui.annotating.texts.listing import Listing
from gui.context import Context
from gui.editor.positions import Positions
from gui.language import tr
from gui.tables import Index
from gui.theme import Theme, font
from gui.widgets import Panel, button, choice, column, holding, label, offer, row, stretching, tick

STANDINGS = {
    Standing.TO_DO: phrase("To do"),
    Standing.STARTED: phrase("Started"),
    Standing.FINISHED: phrase("Finished"),
    Standing.SKIPPED: phrase("Skipped"),
    Standing.UNSURE: phrase("With unsure marks"),
    Standing.UNSETTLED: phrase("To adjudicate"),
}
_ROW_HEIGHT, _TYPE_SIZE = 48, 12
_PREMARKED = 4  # texts after the open one
_MOST_LABELS = 300


class ListCard(Panel):
    picked = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__("card")
        self._desk, self._learner = context.desk, context.learner
        self.rows = Listing(self._desk, self)
        self.view = QListView(uniformItemSizes=True)
        self.view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.view.setAccessibleName(tr("Texts"))
        self.view.setModel(self.rows)
        self.view.setItemDelegate(_Row(self.rows, context.theme))
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.standing, self.label, self.annotator, self.field, self.value = (
            self._box(name)
            for name in (tr("Status"), tr("Label"), tr("Annotator"), tr("Field"), tr("Value"))
        )
        offer(
            self.standing, {"": tr("All texts"), **{k.value: tr(v) for k, v in STANDINGS.items()}}
        )
        self.value.setEditable(True)
        self.value.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._meta: dict[str, list[str]] = {}
        self._labels: list[tuple[str, str]] = []
        self._more = holding(column(self.label, self.annotator, self.field, self.value, spacing=6))
        self.more = button(
            "",
            self._toggle_more,
            "quiet",
            icon=context.theme.icon("filter"),
            tip=tr("More filters"),
        )
        self.more.setCheckable(True)
        self.useful = tick(tr("Most useful first"), self._learner.wants_ranking)
        self.useful.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.useful.setToolTip(
            tr("Puts first the texts that the suggestions would learn most from.")
        )
        self.empty = label(tr("No text fits these filters."), "muted", wrap=True)
        top = column(
            stretching(row(self.standing, self.more, spacing=4), self.standing),
            self._more,
            self.useful,
            self.empty,
            margins=(6, 0, 6, 0),
        )
        self.setLayout(stretching(column(top, self.view, margins=(6, 12, 6, 8)), self.view))
        self._more.hide()
        self._top: int | None = None

        self.useful.toggled.connect(self._order)
        self.view.clicked.connect(self._pick)
        self.view.activated.connect(self._pick)
        self.view.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.rows.rowsAboutToBeInserted.connect(self._note_top)
        for signal in (self.rows.rowsInserted, self.rows.modelReset, self.rows.layoutChanged):
            signal.connect(self._after_rows)
        self._desk.reset.connect(self._reset)
        self._desk.scheme_changed.connect(self._offer_labels)
        self._desk.turned.connect(self._follow)
        self._desk.edited.connect(self._renew)
        self._learner.ranked.connect(self._rerank)
        self._reset()

    def _box(self, name: str) -> QComboBox:
        box = choice(name, self._filter)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        return box

    def _wanted(self) -> Filter:
        standing, field, value = (
            self.standing.currentData(),
            self.field.currentData(),
            self.value.currentText(),
        )
        if self._more.isHidden():
            return Filter(standing=Standing(standing) if standing else None)
        return Filter(
            standing=Standing(standing) if standing else None,
            label=self._labels[self.label.currentIndex() - 1] if self.label.currentData() else None,
            annotator=self.annotator.currentData() or None,
            meta=(field, value) if field and value else None,
        )

    def _restart(self) -> None:
        self.rows.restart(self._wanted(), is_ranked=self.useful.isChecked())

    def _reset(self) -> None:
        self._offer_labels()
        self._restart()
        self.useful.setVisible(self._desk.is_open and self._desk.project.has_suggestions)
        if not self._more.isHidden():
            self._ask_for_choices()

    def _filter(self, _value: object = None) -> None:
        if self.sender() is self.field or self.value.isHidden() == bool(self.field.currentData()):
            self._offer_values()
        self._restart()
        if self.rows.row_of(self._desk.document.id) is None:
            found = self.rows.neighbour(forward=True) or self.rows.neighbour(forward=False)
            if found:
                self._desk.show(found.id)
        if self.sender() is not self.value:
            self.picked.emit()

    def _toggle_more(self) -> None:
        self._more.setVisible(self.more.isChecked())
        self._hear(background.Choices([], self._meta))
        self._reset()

    def _ask_for_choices(self) -> None:
        if self._desk.is_open:
            self._desk.read("choices", background.choices, self._hear)

    def _hear(self, event: object) -> None:
        if isinstance(event, background.Choices):
            self._meta = event.meta
            offer(
                self.annotator,
                {"": tr("Any annotator"), **{n: person(n) for n in event.annotators}},
            )
            offer(self.field, {"": tr("Any metadata"), **{name: name for name in event.meta}})
            self.annotator.setVisible(self._desk.project.sees_everyone)
            if not self.field.currentData():
                self._offer_values()

    def _offer_values(self) -> None:
        values = self._meta.get(self.field.currentData(), [])
        self.value.clear()
        self.value.addItems(values)
        self.value.setVisible(bool(values))

    def _offer_labels(self) -> None:
        layers = self._desk.scheme.layers
        self._labels = [(y.name, x.name) for y in layers for x in y.labels[:_MOST_LABELS]]
        offer(self.label, {"": tr("Any label"), **{repr(each): each[1] for each in self._labels}})

    def _order(self, is_ranked: bool) -> None:
        self._learner.set_ranking(is_ranked)
        self._rerank() if is_ranked else self._restart()
        self.picked.emit()

    def _rerank(self) -> None:
        if self.useful.isChecked():
            self.rows.rerank()

    def _pick(self, index: QModelIndex) -> None:
        self._desk.show(self.rows.rows[index.row()].id)
        self.picked.emit()

    def _follow(self) -> None:
        if self.rows.row_of(self._desk.document.id) is None and not self.rows.is_ranked:
            self._restart()
        self._select()
        self._renew()  # Undo changes a text first, and then turns to it.

    def _select(self) -> None:
        if (row := self.rows.row_of(self._desk.document.id)) is None:
            self.view.clearSelection()
        else:
            self.view.setCurrentIndex(self.rows.index(row))
            for shown in (min(row + 3, len(self.rows.rows) - 1), row):  # with what comes next
                self.view.scrollTo(self.rows.index(shown))
            self.rows.look_at(row)
        self._learner.expect(self.rows.upcoming(_PREMARKED))

    def _renew(self) -> None:
        self.rows.renew_open()

    def _scrolled(self, row: int) -> None:
        self.rows.look_at(row)

    def _note_top(self, _parent: QModelIndex, first: int, last: int) -> None:
        top = self.view.indexAt(QPoint(4, 4)).row()
        self._top = top + last + 1 if not first and top >= 0 else None
        if self._top and not top and not self.view.currentIndex().row():  # show what came before
            self._top = max(self._top - 3, 0)

    def _after_rows(self) -> None:
        """Rows added above must not push away what is being looked at."""
        self.empty.setVisible(
            not self.rows.rows and not self.rows.is_loading and bool(self._desk.document.id)
        )
        if self._top is not None:
            self.view.scrollTo(
                self.rows.index(self._top), QAbstractItemView.ScrollHint.PositionAtTop
            )
            self._top = None
        elif not self.view.currentIndex().isValid():
            self._select()


class _Row(QStyledItemDelegate):
    def __init__(self, rows: Listing, theme: Theme) -> None:
        super().__init__(rows)
        self._rows, self._theme, self._font = rows, theme, font(_TYPE_SIZE)

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return QSize(100, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, theme, area = self._rows.rows[index.row()], self._theme, option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.soft_accent))
            painter.drawRoundedRect(area.adjusted(0, 1, 0, -1), 8, 8)
        paint_standing(painter, QRectF(area.x() + 9, area.y() + 9, 13, 13), entry.standing, theme)
        is_left = entry.standing in (Standing.FINISHED, Standing.SKIPPED)
        painter.setPen(QColor(theme.muted if is_left else theme.text))
        painter.setFont(self._font)
        width = area.width() - 38
        for number, line in enumerate(_two_lines(entry.opening or tr("(empty)"), width)):
            painter.drawText(area.x() + 31, area.y() + 20 + 18 * number, line)
        painter.restore()


@lru_cache(maxsize=500)
def _two_lines(opening: str, width: int) -> tuple[str, str]:
    text = " ".join(opening.split())
    layout = QTextLayout(text, font(_TYPE_SIZE))
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    (line := layout.createLine()).setLineWidth(width)
    layout.endLayout()
    cut = Positions(text).offset(line.textLength())
    return text[:cut], QFontMetrics(layout.font()).elidedText(
        text[cut:], Qt.TextElideMode.ElideRight, width
    )


def paint_standing(painter: QPainter, box: QRectF, standing: Standing, theme: Theme) -> None:
    """By shape as well as colour: a ring, a half, a tick, a dash."""
    is_finished, is_started = standing is Standing.FINISHED, standing is Standing.STARTED
    colour = QColor(theme.good if is_finished else theme.accent if is_started else theme.muted)
    painter.setPen(QPen(colour, 1.2))
    painter.setBrush(colour if is_finished else Qt.BrushStyle.NoBrush)
    painter.drawEllipse(box)
    x, y = round(box.center().x()), round(box.center().y())
    if is_started:
        painter.setBrush(colour)
        painter.drawPie(box, 90 * 16, 180 * 16)
    elif is_finished:
        painter.setPen(QPen(QColor(theme.card), 1.7))
        painter.drawPolyline([QPoint(x - 4, y - 1), QPoint(x - 1, y + 2), QPoint(x + 3, y - 3)])
    elif standing is Standing.SKIPPED:
        painter.drawLine(x - 3, y, x + 2, y)
