"""Comparing: two models of a tool, and the texts to try them on."""

from pathlib import Path
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QGridLayout, QScrollArea

from core.runtime.installed import is_installed
from core.tools import shelf
from core.tools.base import Tool
from core.tools.catalogue import TOOLS
from core.tools.shelf import Entry
from core.tools.syllabus import syllabus_of
from gui.annotating.views.base import card
from gui.context import Context
from gui.language import say, tr, translated
from gui.models import words
from gui.models.parts import Going, Needs, Source, narrow
from gui.models.results import Results
from gui.widgets import (
    STRETCH,
    button,
    choice,
    column,
    holding,
    label,
    offer,
    row,
    show_text,
    stretching,
    tick,
)

_FOLDER = "folder"


class CompareView(QScrollArea):
    def __init__(self, context: Context) -> None:
        super().__init__(widgetResizable=True)
        self._context, self._bench, self._comparer = context, context.bench, context.bench.comparer
        self._entries: dict[str, Entry] = {}
        self._folders: dict[str, list[Entry]] = {}  # by tool
        self.tools = narrow(choice(tr("What to compare"), lambda _name: self._change_tool()))
        offer(self.tools, {tool.name: words.tool_title(tool) for tool in shelf.trainable()})
        self.tools.setCurrentIndex(max(self.tools.findData(self._comparer.tool), 0))
        titles = (tr("What to compare"), tr("Model A"), tr("Model B"))
        self.models = [narrow(choice(title, self._choose)) for title in titles[1:]]
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        for at, (title, box) in enumerate(zip(titles, (self.tools, *self.models), strict=True)):
            grid.addWidget(label(title, "muted"), 0, at)
            grid.addWidget(box, 1, at)
            grid.setColumnStretch(at, 3 if at else 2)
        self.source = Source(context, self.tool, "compare", is_wide=True)
        self.needs = Needs(context)
        self.seen = tick(tr("Include text that a model has learned from"))
        self.start = button(tr("Compare"), self._start, "primary")
        self.start.setAccessibleName(tr("Compare the two models"))
        self.seen.setChecked(self._comparer.with_seen)
        self.going, self.trouble = Going(self._comparer), label(kind="trouble", wrap=True)
        self.results = Results(context)
        end = column(row(STRETCH, self.start), self.seen, STRETCH, spacing=6)
        below = stretching(row(self.source, end), self.source)
        top = card("", grid, below, self.needs, self.going, self.trouble)
        self.setWidget(holding(stretching(column(top, self.results, spacing=10), self.results)))
        for signal in (self.source.changed, context.downloads.changed, self._comparer.changed):
            signal.connect(self._refresh)
        self._bench.changed.connect(self._offer)
        if outcome := self._comparer.outcome:
            self._offer([standing.entry for standing in outcome.standings])

    @property
    def tool(self) -> Tool[Any]:
        return TOOLS[self.tools.currentData()]

    @property
    def chosen(self) -> list[Entry]:
        keys = (box.currentData() for box in self.models)
        return [self._entries[key] for key in keys if key in self._entries]

    def showEvent(self, _event: QShowEvent) -> None:
        self._offer()

    def _change_tool(self) -> None:
        self._offer([])
        self.source.set_tool(self.tool)

    def _offer(self, wanted: list[Entry] | None = None) -> None:
        """The choices stay if they can, and else are the first two that are ready to run."""
        keys = [_key(each) for each in (self.chosen if wanted is None else wanted)]
        entries = [*self._bench.entries(self.tool), *self._folders.get(self.tool.name, ())]
        self._entries = {_key(each): each for each in entries}
        titles = {key: words.title_of(each) for key, each in self._entries.items()}
        for key in [key for key, title in titles.items() if [*titles.values()].count(title) > 1]:
            titles[key] = f"{words.date_of(self._entries[key])} {titles[key]}".strip()
        if len(keys) < len(self.models) or len(set(keys) & set(titles)) < len(self.models):
            ready = [k for k, e in self._entries.items() if all(map(is_installed, e.needs))]
            keys = (ready if ready[1:] else [*titles, *titles])[: len(self.models)]
        for box, key in zip(self.models, keys, strict=False):
            offer(box, titles | {_FOLDER: tr("A model in a folder…")})
            _select(box, key)
        self._refresh()

    def _choose(self, key: str) -> None:
        if key == _FOLDER:
            (box,) = (each for each in self.models if each.currentData() == _FOLDER)
            box.setCurrentIndex(0)
            name = QFileDialog.getExistingDirectory(self, tr("Choose a model"), str(Path.home()))
            with self._context.session.reported():
                if name:
                    entry = shelf.in_folder(self.tool, Path(name))
                    self._folders.setdefault(self.tool.name, []).append(entry)
                    other = [each.currentData() for each in self.models]
                    self._offer()
                    for each, before in zip(self.models, other, strict=True):
                        _select(each, _key(entry) if each is box else before)
        self._refresh()

    def _refresh(self) -> None:
        survey, comparer, chosen = self.source.survey, self._comparer, self.chosen
        self.needs.show_for(each for entry in chosen for each in entry.needs)
        has_answers = bool(survey and survey.amount.answers)
        if survey and not has_answers:
            show_text(self.source.trouble, translated(syllabus_of(self.tool).lacking))
        are_two = len(set(map(_key, chosen))) == len(self.models)
        trouble = say(comparer.failure) if comparer.failure else ""
        if has_answers and not are_two:
            trouble = tr("Choose two different models. Train makes new ones.")
        show_text(self.trouble, trouble)
        is_ready = has_answers and are_two and not self.needs.missing
        self.start.setEnabled(is_ready and not comparer.is_running)
        self.going.refresh()

    def _start(self) -> None:
        paths, with_seen = self.source.paths, self.seen.isChecked()
        self._comparer.start(self.tool.name, self.chosen, paths, with_seen=with_seen)


def _key(entry: Entry) -> str:
    return repr((entry.origin, entry.identity))


def _select(box: QComboBox, key: str) -> None:
    box.setCurrentIndex(max(box.findData(key), 0))
