"""The text's topics, as chips."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QPushButton, QWidget

from core.documents import TOPICS, Mark, Status
from core.models.subjects import inventory
from core.store import edits
from gui.context import Context
from gui.labels import topic_name
from gui.language import tr
from gui.trying.status import explain
from gui.widgets import STRETCH, Flow, Panel, button, column, label, row, shortened, show_text

_MOST_CHIPS = 40


class TopicsCard(Panel):
    clicked = Signal(Mark, QWidget)

    def __init__(self, context: Context) -> None:
        super().__init__("card")
        self._context = context
        self.chips: dict[Mark, QPushButton] = {}
        self._flow = Flow()
        self.remark = label(kind="muted", wrap=True)
        self.add = button(
            tr("Add a topic"),
            self._begin_adding,
            "link",
            icon=context.theme.icon("plus", context.theme.accent),
        )
        self.entry = QLineEdit(placeholderText=tr("Type a topic and press Enter"))
        self.entry.setMinimumWidth(240)
        self.entry.hide()
        self.entry.setAccessibleName(tr("Add a topic"))
        self.entry.editingFinished.connect(self._finish_adding, Qt.ConnectionType.QueuedConnection)
        header = row(label(tr("Topics"), "heading"), STRETCH, self.add, self.entry)
        self.setLayout(column(header, self.remark, self._flow, margins=(18, 10, 18, 16)))
        for changed in (
            context.session.changed,
            context.analyser.changed,
            context.downloads.changed,
        ):
            changed.connect(self._show)
        context.session.leaving.connect(self._finish_adding)
        self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.entry.isVisible():
            self.entry.clear()
            self._finish_adding()
        else:
            super().keyPressEvent(event)

    def _show(self) -> None:
        session, state = self._context.session, self._context.analyser.states[TOPICS]
        marks = session.marks(TOPICS)[:_MOST_CHIPS]
        if [(mark, mark.id) for mark in marks] != [(mark, mark.id) for mark in self.chips]:
            self.chips = {mark: self._chip(mark) for mark in marks}
            self._flow.fill(list(self.chips.values()))
        self.add.setVisible(bool(session.document.text) and self.entry.isHidden())
        if not session.document.text.strip():
            nothing = tr("What the text is about will appear here.")
        else:
            nothing = tr("Reading…") if state.is_busy else tr("No clear topic was found.")
        show_text(self.remark, explain(self._context, TOPICS) or ("" if marks else nothing))

    def _chip(self, mark: Mark) -> QPushButton:
        name = shortened(topic_name(mark, self._context.preferences.language), self, 260)
        if mark.status is Status.ACCEPTED:
            chip = button(f"✓ {name}", kind="kept")
        else:
            chip = button(
                name, kind="phrase" if mark.details.get("kind") == "phrase" else "subject"
            )
        chip.clicked.connect(partial(self._announce, mark))
        return chip

    def _announce(self, mark: Mark, _checked: bool = False) -> None:
        self.clicked.emit(mark, self.chips[mark])

    def _begin_adding(self) -> None:
        if not self.entry.completer():
            names = [subject.names[self._context.preferences.language] for subject in inventory()]
            completer = QCompleter(names, self.entry)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            self.entry.setCompleter(completer)
        self.add.hide()
        self.entry.show()
        self.entry.setFocus()

    def _finish_adding(self) -> None:
        name = self.entry.text().strip()
        self.entry.clear()
        self.entry.hide()
        if name:
            known = (
                s.names
                for s in inventory()
                if name.casefold() in map(str.casefold, s.names.values())
            )
            names = next(known, None)
            details = {"kind": "subject", "names": names} if names else {}
            mark = Mark(TOPICS, label=names["en"] if names else name, details=details)
            self._context.session.do(edits.add_mark, mark)
        self._show()
