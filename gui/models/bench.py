"""What the Models workspace works with. It outlives the widgets, which a new theme replaces."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.tools import shelf
from core.tools.base import Tool
from core.tools.shelf import Entry, Origin, Shelf
from gui.analysis import Analyser
from gui.jobs import Jobs
from gui.models.runs import Comparer, Trainer
from gui.preferences import Preferences
from gui.session import Session


@dataclass
class Picked:
    files: list[Path] = field(default_factory=list)
    is_chosen: bool = False  # rather than the open project


class Bench(QObject):
    changed = Signal()  # which models there are, or which are in use
    pointed = Signal(int, int, int)  # at a text of the project, and some characters of it

    def __init__(
        self, session: Session, analyser: Analyser, preferences: Preferences, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._session, self._analyser = session, analyser
        self.trainer, self.comparer = Trainer(preferences, self), Comparer(self)
        self.surveys = Jobs(self)
        self.materials: defaultdict[str, Picked] = defaultdict(Picked)  # by the tab's name
        self.trainer.kept.connect(self.changed)
        session.project_changed.connect(self.changed)
        session.releasing.connect(self._let_go)

    @property
    def project(self) -> Path | None:
        return self._session.project.path if self._session.project else None

    @property
    def home(self) -> Path:
        """Where a model is kept that is trained now."""
        return self.project or shelf.own_home()

    def shelves(self, tool: Tool[Any]) -> list[Shelf]:
        """The open project's, if there is one, and then that of the drafts."""
        found = []
        for home in dict.fromkeys((self.home, shelf.own_home())):
            with self._session.reported():
                found.append(Shelf(tool, home))
        return found

    def entries(self, tool: Tool[Any]) -> list[Entry]:
        own: dict[object, Entry] = {}
        for entry in (entry for each in self.shelves(tool) for entry in each.entries):
            own.setdefault(entry.identity, entry)
        return [*own.values(), *shelf.built_in(tool)]

    def use(self, tool: Tool[Any], entry: Entry, home: Path) -> None:
        def take(there: Shelf) -> None:
            learns = any(each.origin is Origin.LEARNED for each in there.entries)
            is_usual = entry in shelf.built_in(tool)[:1] and entry == shelf.default(tool)
            there.go_back() if is_usual and not learns else there.use(entry)

        self._change(tool, home, take)

    def go_back(self, tool: Tool[Any], home: Path) -> None:
        self._change(tool, home, Shelf.go_back)

    def remove(self, tool: Tool[Any], entry: Entry) -> None:
        for each in self.shelves(tool):
            if each.home and entry.identity in [own.identity for own in each.entries]:
                self._change(tool, each.home, lambda there: there.remove(entry))
        finished = self.trainer.finished
        if finished and finished.entry.identity == entry.identity:
            self.trainer.stop()
            self.trainer.forget()

    def stop(self) -> None:
        """A training that is stopped so can be continued after a restart."""
        for jobs in (self.trainer.jobs, self.comparer.jobs, self.surveys):
            jobs.stop()

    def _change(self, tool: Tool[Any], home: Path, change: Callable[[Shelf], None]) -> None:
        with self._session.reported():
            change(Shelf(tool, home))
            if home == shelf.own_home():
                self._session.drafts.outdate_analyses(shelf.analysed_by(tool))
        self._analyser.retry()
        self.changed.emit()

    def _let_go(self) -> None:
        self.surveys.stop()
        if self.project in self.comparer.paths:
            self.comparer.outcome = None
            self.comparer.stop()
