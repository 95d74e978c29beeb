"""Puts the Annotate workspace together: the bar of views, and the welcome before any project."""

from collections.abc import Mapping
from enum import IntEnum

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.text.matching import By
from gui.annotating.looks import person
from gui.annotating.texts.view import TextsView
from gui.annotating.views.adjudication import AdjudicationView
from gui.annotating.views.consistency import ConsistencyView
from gui.annotating.views.mistakes import MistakesView
from gui.annotating.views.progress import ProgressView
from gui.annotating.views.search import SearchView
from gui.annotating.views.team import TeamView
from gui.context import Context
from gui.language import tr
from gui.widgets import (
    STRETCH,
    Panel,
    Tabs,
    button,
    column,
    holding,
    label,
    literal,
    row,
    shortened,
    step_button,
    stretching,
)


class Tab(IntEnum):
    TEXTS = 0
    SEARCH = 1
    CONSISTENCY = 2
    PROGRESS = 3
    TEAM = 4
    ADJUDICATE = 5
    MISTAKES = 6


class AnnotateWorkspace(QWidget):
    def __init__(self, context: Context, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._context, self._desk, self._actions = context, context.desk, actions
        self.texts = TextsView(context, actions)
        self.tabs = Tabs(
            {
                tr("Texts"): lambda: self.texts,
                tr("Search"): lambda: SearchView(context),
                tr("Consistency"): self._consistency,
                tr("Progress"): self._progress,
                tr("Team"): lambda: TeamView(context, actions),
                tr("Adjudicate"): lambda: AdjudicationView(context),
                tr("Likely mistakes"): lambda: MistakesView(context),
            }
        )
        self.tabs.open(Tab.TEXTS)
        self.annotator = button(
            "",
            actions["annotator"].trigger,
            "quiet",
            icon=context.theme.icon("person"),
            tip=tr("Who is annotating?"),
        )
        steps = (step_button(actions[name], context.theme.icon(name)) for name in ("undo", "redo"))
        files = (
            button(actions[name].text(), actions[name].trigger)
            for name in ("import", "export project")
        )
        bar = row(self.tabs, STRETCH, *steps, self.annotator, *files, spacing=6)
        self._project = holding(
            stretching(column(bar, self.tabs.pages, spacing=10), self.tabs.pages)
        )
        self._welcome = self._invitation(
            tr("Annotate your own texts"),
            tr(
                "Bring text files, a spreadsheet, or work from another annotation tool. Name your "
                "labels, and suggestions learn from you as you go."
            ),
            ("start", "open", "sample"),
        )
        self._empty = self._invitation(
            tr("This project has no texts yet"),
            tr("Drop files or a folder here: text, Word, PDF, CSV, Excel and more."),
            ("import", "import folder"),
        )
        self.tabs.pages.addWidget(self._empty)
        self._stack = QStackedWidget()
        for each in (self._welcome, self._project):
            self._stack.addWidget(each)
        self.setLayout(column(self._stack))
        self.setFocusProxy(self.texts)
        for signal in (self._desk.reset, self._desk.turned):
            signal.connect(self._show)
        self._desk.pointed.connect(self.show_texts)
        context.session.project_changed.connect(self.show_texts)
        self._show()

    def show_texts(self) -> None:
        self._show()
        if self._desk.document.id:
            self.tabs.open(Tab.TEXTS)

    def look_for(self, text: str, by: By, label: tuple[str, str] | None = None) -> None:
        self.tabs.open(Tab.SEARCH).look_for(text, by, label)

    def look_for_selection(self) -> None:
        page = self.texts.page
        text, mark = page.text[slice(*page.selection)], page.active
        if text and page.has_caret and self.tabs.number == Tab.TEXTS:
            self.look_for(text[:200], By.TEXT, (mark.layer, mark.label or "") if mark else None)
        else:
            self.tabs.open(Tab.SEARCH).query.selectAll()

    def _consistency(self) -> QWidget:
        view = ConsistencyView(self._context)
        view.chosen.connect(lambda text, layer, name: self.look_for(text, By.TEXT, (layer, name)))
        return view

    def _progress(self) -> QWidget:
        view = ProgressView(self._context)
        view.chosen.connect(lambda name: self.look_for(name, By.LABEL))
        return view

    def _invitation(self, title: str, about: str, names: tuple[str, ...]) -> QWidget:
        lines = (label(title, "title"), label(about, "muted", wrap=True))
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        lines[1].setFixedWidth(480)
        buttons = (
            button(self._actions[n].text(), self._actions[n].trigger, "primary" * (n == names[0]))
            for n in names
        )
        parts = (lines[0], row(STRETCH, lines[1], STRETCH), row(STRETCH, *buttons, STRETCH))
        return Panel("card", column(STRETCH, *parts, STRETCH, STRETCH, spacing=16))

    def _show(self) -> None:
        desk = self._desk
        self._stack.setCurrentWidget(self._project if desk.is_open else self._welcome)
        if not desk.is_open:
            return
        self.annotator.setText(literal(shortened(person(desk.project.annotator), self, 130)))
        self.annotator.setEnabled(not desk.project.share)
        self.tabs.buttons[Tab.ADJUDICATE].setVisible(not desk.project.share)
        self.tabs.setEnabled(bool(desk.document.id))
        if not desk.document.id:
            self.tabs.pages.setCurrentWidget(self._empty)
        elif self.tabs.pages.currentWidget() is self._empty:
            self.tabs.open(Tab.TEXTS)
