"""Finding any command by name, and the sheet of every key."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout

from core.text.folding import fold
from gui.annotating.dialogs.labels import LabelDialog
from gui.dialog import Dialog
from gui.language import tr
from gui.tables import Column, Table
from gui.widgets import STRETCH, Panel, column, entry, holding, label, row, scrolling

if TYPE_CHECKING:
    from gui.window import Window

_WIDTH, _HEIGHT = 540, 380
_ROWS_A_COLUMN = 20


class Command(NamedTuple):
    title: str
    keys: str
    run: Callable[[], object]


class Palette(QDialog):
    def __init__(self, window: "Window") -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._commands = _commands(window)
        muted = QColor(window.context.theme.muted)
        columns: list[Column[Command]] = [
            Column("", lambda each: each.title),
            Column(
                "", lambda each: each.keys, 150, Qt.AlignmentFlag.AlignRight, colour=lambda _: muted
            ),
        ]
        self.query = entry(tr("Find a command…"), hint=tr("Type a command or a label"))
        self.table = Table(tr("Commands"), columns)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(
            column(Panel("floating", column(self.query, self.table, margins=(10, 10, 10, 10))))
        )
        self.query.textChanged.connect(self._show)
        self.query.returnPressed.connect(self._run)
        self.table.clicked.connect(self._run)
        self._show()
        self.resize(_WIDTH, _HEIGHT)
        self.move(window.mapToGlobal(QPoint((window.width() - _WIDTH) // 2, 80)))
        self.show()
        self.query.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.table.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _show(self) -> None:
        words = fold(self.query.text()).split()
        fitting = (
            each for each in self._commands if all(word in fold(each.title) for word in words)
        )
        self.table.fill(sorted(fitting, key=lambda each: len(each.title) if words else 0))
        self.table.selectRow(0)

    def _run(self) -> None:
        if command := self.table.current:
            self.close()
            command.run()


def _commands(window: "Window") -> list[Command]:
    usable = (each for each in window.commands.values() if each.isVisible() and each.isEnabled())
    found = [Command(each.text().replace("&&", "&"), _keys(each), each.trigger) for each in usable]
    if window.commands["finish"].isEnabled() and window.commands["finish"].isVisible():
        texts = window.annotating.texts
        for layer in window.desk.layers:
            for own in layer.labels:
                give, change = (
                    partial(texts.marking.label, layer, own),
                    partial(LabelDialog, window.context, window, layer, own),
                )
                found.append(Command(tr("Label: {name}", name=own.name), own.key.upper(), give))
                found.append(Command(tr("Change the label: {name}", name=own.name), "", change))
    return found


def show_shortcuts(window: "Window") -> None:
    groups = {}
    for menu in window.menus:
        groups[menu.title()] = [
            (each.text().partition(": ")[0], _keys(each))
            for each in menu.actions()
            if each.isVisible() and each.shortcuts()
        ]
    if window.is_annotating:
        groups[tr("Marks")].insert(0, (tr("Give a label"), "1 … 0"))
    columns, filled = [QGridLayout()], 0
    for title, lines in groups.items():
        if filled and filled + len(lines) > _ROWS_A_COLUMN:
            columns, filled = [*columns, QGridLayout()], 0
        for name, keys in [(title, ""), *lines] if lines else []:
            columns[-1].addWidget(label(name, "" if keys else "heading"), filled, 0)
            columns[-1].addWidget(
                label(keys, "key" if keys else ""), filled, 1, Qt.AlignmentFlag.AlignRight
            )
            filled += 1
    sheet = holding(
        row(*(column(each, STRETCH) for each in columns), spacing=36, margins=(0, 0, 12, 0))
    )
    for each in columns:
        each.setVerticalSpacing(4)
    dialog = Dialog(window, tr("Keyboard shortcuts"))
    dialog.present(scrolling(sheet))
    dialog.resize((sheet.sizeHint() + QSize(70, 130)).boundedTo(window.size()))


def _keys(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
