"""The frame of every dialog: a title, its parts, what went wrong, and the buttons."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from core.errors import FusenError
from gui.language import say, tr
from gui.tasks import Cancelled
from gui.widgets import STRETCH, Part, button, column, label, row, show_text


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str = "", width: int = 480) -> None:
        """With no `verb` it only tells, and has one button."""
        super().__init__(parent.window())
        self._owner = parent.window()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(width)
        self.trouble = label(kind="trouble", wrap=True)
        self.go = button(verb or tr("Close"), self._submit, "primary")
        self.go.setDefault(True)
        self._buttons = [button(tr("Cancel"), self.reject), self.go] if verb else [self.go]

    def present(self, *parts: Part, aside: tuple[QWidget, ...] = ()) -> None:
        heading = label(self.windowTitle(), "title", wrap=True)
        buttons = row(*aside, STRETCH, *self._buttons)
        self.setLayout(
            column(heading, *parts, self.trouble, buttons, spacing=12, margins=(22, 18, 22, 18))
        )
        self.trouble.hide()
        self.open()

    def act(self) -> None:
        """What the main button does. A failure is shown, and the dialog stays open."""

    def tell_afterwards(self, title: str, lines: list[str]) -> None:
        self.accepted.connect(partial(tell, self._owner, title, lines))

    def _submit(self) -> None:
        try:
            self.act()
        except FusenError as error:
            show_text(self.trouble, say(error.message))
        except Cancelled:
            pass
        else:
            self.accept()


def form(rows: dict[str, QWidget]) -> QFormLayout:
    made = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
    made.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, widget in rows.items():
        caption = label(title, "muted")
        caption.setMinimumHeight(28)
        made.addRow(caption, widget)
        widget.setAccessibleName(title)
    return made


def tell(parent: QWidget, title: str, lines: list[str]) -> None:
    Dialog(parent, title).present(*(label(line, wrap=True) for line in lines))
