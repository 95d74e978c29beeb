"""Puts the Texts view together."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QSplitter, QWidget

from core.documents import Stage
from core.store import corpus
from core.store.decisions import is_finished
from gui.annotating.texts.details_panel import DetailsPanel
from gui.annotating.texts.guidelines_panel import GuidelinesPanel
from gui.annotating.texts.history_panel import HistoryPanel
from gui.annotating.texts.labels_panel import LabelsPanel
from gui.annotating.texts.list_card import ListCard
from gui.annotating.texts.text_card import TextCard
from gui.context import Context
from gui.language import say, tr
from gui.widgets import STRETCH, Panel, Tabs, column, label, row, show_text, stretching


class TextsView(QWidget):
    def __init__(self, context: Context, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._context, self._desk = context, context.desk
        self.text = TextCard(context, actions)
        self.list = ListCard(context)
        self.page, self.marking = self.text.page, self.text.marking
        self.labels = LabelsPanel(context, self.text)
        self.details = DetailsPanel(context, self.text, actions)
        self.learning = label(kind="small", wrap=True)
        self.tabs = Tabs(
            {
                tr("Labels"): lambda: self.labels,
                tr("Guidelines"): lambda: GuidelinesPanel(context),
                tr("History"): lambda: HistoryPanel(context),
            }
        )
        self.tabs.open(0)
        upper = column(
            row(self.tabs, STRETCH), self.tabs.pages, self.learning, margins=(10, 10, 10, 10)
        )
        side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        side.addWidget(Panel("card", stretching(upper, self.tabs.pages)))
        side.addWidget(Panel("card", column(self.details, margins=(10, 10, 10, 10))))
        side.setSizes([6800, 3200])
        thirds = QSplitter(childrenCollapsible=False, handleWidth=10)
        for part in (self.list, self.text, side):
            thirds.addWidget(part)
        thirds.setStretchFactor(1, 1)
        thirds.setSizes([230, 600, 290])
        self.setLayout(column(thirds))
        self.setFocusProxy(self.text)
        self.list.picked.connect(self.text.setFocus)
        context.learner.changed.connect(self._show_learning)
        self._show_learning()

    def turn(self, *, forward: bool, unfinished: bool = False) -> None:
        if found := self.list.rows.neighbour(forward=forward, unfinished=unfinished):
            self._desk.show(found.id)
        else:
            self._context.notices.posted.emit(
                tr("That was the last text in the list.")
                if forward
                else tr("This is the first text in the list.")
            )
        self.text.setFocus()

    def review(self, stage: Stage) -> None:
        """Finish or skip the text, and go on. A text that is finished already is only left."""
        desk = self._desk
        is_done = is_finished(desk.project, desk.document, desk.layer.name if desk.layer else "")
        if is_done or self.marking.review(stage):
            self.turn(forward=True, unfinished=not is_done)

    def delete(self) -> None:
        if self._desk.do(corpus.remove_document):
            self._desk.refresh(everything=True)
            self._context.notices.posted.emit(tr("Deleted. Undo brings it back."))

    def next_layer(self) -> None:
        layers = self._desk.scheme.layers
        if self._desk.layer:
            self._desk.choose_layer(layers[(layers.index(self._desk.layer) + 1) % len(layers)])

    def add_label(self) -> None:
        self.tabs.open(0)
        self.labels.entry.setFocus()

    def next_pane(self) -> None:
        """Tab goes from mark to mark in the text, so this is the way out of it and back."""
        panes = (self.page, self.labels.list, self.details.note, self.list.view)
        shown = [pane for pane in panes if pane.isVisible()]
        at = next((n for n, pane in enumerate(shown) if pane.hasFocus()), -1)
        shown[(at + 1) % len(shown)].setFocus(Qt.FocusReason.TabFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.text.setFocus() if event.key() == Qt.Key.Key_Escape else event.ignore()

    def _show_learning(self) -> None:
        state = self._context.learner.state()
        show_text(self.learning, say(state) if state else "")
