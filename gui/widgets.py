"""Small makers of styled widgets. Whatever text they are given is shown as plain text."""

import html
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAction, QFontMetrics, QIcon, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLayoutItem,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QStyleOptionComboBox,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
Part = QWidget | QLayout | None
_BOX_TRIM = 44  # pixels of a box's width that its padding and arrow take


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("kind", kind)
    return made


def show_text(widget: QLabel, text: str) -> None:
    """A label with nothing to say takes no room."""
    widget.setText(text)
    widget.setVisible(bool(text))


def button(
    text: str,
    pressed: Callable[[], object] | None = None,
    kind: str = "",
    *,
    icon: QIcon | None = None,
    tip: str = "",
) -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("kind", kind)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the caret in the text
    made.setAccessibleName(text or tip)
    if icon:
        made.setIcon(icon)
    if tip:
        made.setToolTip(plain_tip(tip))
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def set_kind(widget: QWidget, kind: str) -> None:
    """The style sheet does not notice by itself."""
    widget.setProperty("kind", kind)
    widget.style().polish(widget)


def step_button(action: QAction, icon: QIcon) -> QPushButton:
    """An icon that follows an action, as Undo does with the name of the step."""
    made = button("", action.trigger, "quiet", icon=icon, tip=action.text())

    def follow() -> None:
        made.setEnabled(action.isEnabled())
        made.setToolTip(plain_tip(action.text()))

    action.changed.connect(follow)
    follow()
    return made


class _Choice(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a box must not change the language.

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        """A name that is wider than its box is shortened, and not cut off."""
        super().initStyleOption(option)
        if self.minimumContentsLength():
            option.currentText = shortened(option.currentText, self, self.width() - _BOX_TRIM)


def choice(name: str, chosen: Callable[[str], object]) -> QComboBox:
    made = _Choice(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents, maxVisibleItems=16)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.activated.connect(lambda index: chosen(made.itemData(index)))
    return made


def offer(box: QComboBox, titles: Mapping[Any, str]) -> None:
    """Fill a box anew, and keep its choice if that is still there."""
    chosen = box.currentData()
    box.clear()
    for value, title in titles.items():
        box.addItem(" ".join(title[:80].split()) + "…" * (len(title) > 80), value)
    box.setCurrentIndex(max(box.findData(chosen), 0))


def entry(name: str, text: str = "", *, hint: str = "") -> QLineEdit:
    made = QLineEdit(text, placeholderText=hint)
    made.setAccessibleName(name)
    return made


def tick(title: str, is_ticked: bool = False) -> QCheckBox:
    made = QCheckBox(literal(title))
    made.setChecked(is_ticked)
    return made


def holding(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def stretching(box: QBoxLayout, part: QWidget | QLayout) -> QBoxLayout:
    """The layout, with all its spare room given to one part."""
    box.setStretchFactor(part, 1)
    return box


def reserve_scroll_bar(area: QAbstractScrollArea) -> None:
    """Keep its room, so that text is not wrapped anew when it appears. It shows only if needed."""
    bar = area.verticalScrollBar()
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda _least, most: bar.setEnabled(most > 0))


def literal(text: str) -> str:
    """For a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def plain_tip(text: str) -> str:
    return f"<p style='white-space:pre'>{html.escape(text)}</p>"


def shortened(text: str, widget: QWidget, pixels: int) -> str:
    line = " ".join(text[:200].split())
    return QFontMetrics(widget.font()).elidedText(line, Qt.TextElideMode.ElideRight, pixels)


def row(
    *parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margins)


def column(
    *parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margins)


def two_columns(widgets: Iterable[QWidget], spacing: int) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(spacing)
    for number, widget in enumerate(widgets):
        grid.addWidget(widget, *divmod(number, 2))
    return grid


def _fill(
    box: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int, int, int]
) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


class Panel(QFrame):
    """A frame that the style sheet knows by its kind."""

    def __init__(self, kind: str = "", layout: QLayout | None = None) -> None:
        super().__init__()
        self.setProperty("kind", kind)
        if layout:
            self.setLayout(layout)


class Tabs(QWidget):
    """A row of buttons, and the `pages` that they choose between, each made when first shown."""

    def __init__(self, makers: Mapping[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self.pages, self._makers = QStackedWidget(), list(makers.values())
        self._made: dict[int, QWidget] = {}
        self.buttons = [
            button(title, partial(self.open, number), "tab") for number, title in enumerate(makers)
        ]
        for each in self.buttons:
            each.setCheckable(True)
            each.setAutoExclusive(True)
        self.setLayout(row(*self.buttons, spacing=2))
        self.number = 0

    def open(self, number: int) -> Any:
        if number not in self._made:
            self._made[number] = self._makers[number]()
            self.pages.addWidget(self._made[number])
        self.number = number
        self.buttons[number].setChecked(True)
        self.pages.setCurrentWidget(self._made[number])
        if self._made[number].focusProxy() and self.isVisible():
            self._made[number].setFocus()
        return self._made[number]


class Flow(QLayout):
    """Lays widgets out like words, wrapping at the right edge."""

    def __init__(self, gap: int = 6) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self._gap = gap
        self._items: list[QLayoutItem] = []

    def fill(self, widgets: list[QWidget]) -> None:
        while item := self.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for widget in widgets:
            self.addWidget(widget)
        self.invalidate()

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(100, self.heightForWidth(1 << 20))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in zip(self._items, self._places(area.width()), strict=True):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[QRect]:
        places: list[QRect] = []
        x = y = bottom = 0
        for item in self._items:
            size = item.sizeHint()
            if x and x + size.width() > width:
                x, y = 0, bottom + self._gap
            places.append(QRect(QPoint(x, y), size))
            x, bottom = x + size.width() + self._gap, max(bottom, y + size.height())
        return places
