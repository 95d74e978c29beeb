"""What Train and Compare have in common: the material, a download, progress and the curves."""

from collections.abc import Iterable
from functools import partial
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QProgressBar, QWidget

from core.runtime import installed
from core.runtime.catalogue import Pretrained
from core.runtime.worker import Ended
from core.tools import workshop
from core.tools.base import Tool
from core.tools.training import Curve
from core.tools.workshop import Survey
from gui.context import Context
from gui.language import say, tr
from gui.models import words
from gui.models.runs import Run
from gui.theme import Theme
from gui.widgets import (
    STRETCH,
    button,
    choice,
    column,
    label,
    literal,
    offer,
    row,
    show_text,
    stretching,
)

if TYPE_CHECKING:
    from gui.charts import CurveChart

_STEPS = 1000
_PROJECT, _FILES = "project", "files"


def narrow(box: QComboBox) -> QComboBox:
    """As wide as its place, however long the names in it."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(12)
    return box


class Source(QWidget):
    """The open project or some files, and how much they hold for a tool."""

    changed = Signal()

    def __init__(
        self, context: Context, tool: Tool[Any], tab: str, *, is_wide: bool = False
    ) -> None:
        super().__init__()
        self._bench, self._tool = context.bench, tool
        self._picked = context.bench.materials[tab]
        self.survey: Survey | None = None
        self.box = narrow(choice(tr("Texts"), self._choose))
        self.amount, self.trouble = label(kind="muted", wrap=True), label("", "trouble", wrap=True)
        links = (
            button(tr("Choose files…"), self._ask_for_files),
            button(tr("Choose a folder…"), self._ask_for_folder),
        )
        top = [row(self.box, *links, STRETCH)] if is_wide else [self.box, row(*links, STRETCH)]
        self.box.setMinimumWidth(260)
        self.setLayout(column(*top, self.amount, self.trouble, spacing=6))
        context.session.project_changed.connect(self._offer)

    @property
    def paths(self) -> list[Path]:
        project = self._bench.project
        return [project] if project and self.box.currentData() == _PROJECT else self._picked.files

    def set_tool(self, tool: Tool[Any]) -> None:
        self._tool = tool
        self._count()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():  # as it is when the window comes back from being minimised
            self._offer()

    def _ask_for_files(self) -> None:
        self._take(QFileDialog.getOpenFileNames(self, tr("Choose the texts"), str(Path.home()))[0])

    def _ask_for_folder(self) -> None:
        name = QFileDialog.getExistingDirectory(self, tr("Choose the texts"), str(Path.home()))
        self._take([name] if name else [])

    def _take(self, names: list[str]) -> None:
        if names:
            self._picked.files = [Path(name).resolve() for name in names]
            self._choose(_FILES)

    def _choose(self, value: str) -> None:
        self._picked.is_chosen = value == _FILES
        self._offer()

    def _offer(self) -> None:
        project, titles = self._bench.project, {}
        if project:
            titles[_PROJECT] = tr("The project “{name}”", name=project.stem)
        if self._picked.files:
            titles[_FILES] = workshop.name_of(self._picked.files)
        offer(self.box, titles)
        self.box.setVisible(bool(titles))
        self.box.setCurrentIndex(self.box.findData(_FILES) if self._picked.is_chosen else 0)
        self._count()

    def _count(self) -> None:
        if not self.isVisible():
            return
        surveys, self.survey = self._bench.surveys, None
        if surveys.is_busy:  # with what nobody wants to know any more
            surveys.stop(wait=False)
        self.trouble.hide()
        show_text(
            self.amount, tr("Open a project, or choose files in any format that Fusen reads.")
        )
        if self.paths:
            self.amount.setText(tr("Counting…"))
            job = partial(workshop.survey, self._tool.name, self.paths)
            surveys.start("survey", job, self._hear)
        self.changed.emit()

    def _hear(self, event: object) -> None:
        if isinstance(event, Survey):
            self.survey = event
            lines = (words.amount_of(self._tool, event.amount), words.caveats(event.amount))
            show_text(self.amount, "\n".join(filter(None, lines)) * bool(event.amount.texts))
        elif isinstance(event, Ended) and event.failure:
            self.amount.hide()
            show_text(self.trouble, say(event.failure))
        self.changed.emit()


class Needs(QWidget):
    """Offers to download what some models need, and is hidden once they have it."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._downloads = context.downloads
        self.missing: list[Pretrained] = []
        self._button = button("", lambda: self._downloads.start([(m,) for m in self.missing]))
        self._text = label(kind="muted", wrap=True)
        self.setLayout(stretching(row(self._text, self._button), self._text))

    def show_for(self, needed: Iterable[Pretrained]) -> None:
        self.missing = [each for each in dict.fromkeys(needed) if not installed.is_installed(each)]
        failures = filter(None, (self._downloads.failures.get((m,)) for m in self.missing))
        self._text.setText(next(map(say, failures), tr("This needs a download first.")))
        title = tr("Download {size:,} MB", size=sum(each.megabytes for each in self.missing))
        self._button.setText(literal(title))
        self._button.setAccessibleName(title)
        self._button.setEnabled(any((m,) not in self._downloads.queue for m in self.missing))
        self.setVisible(bool(self.missing))


class Going(QWidget):
    """Shown while something runs."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self._run = run
        self.step, self.time = label(), label(kind="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setProperty("kind", "wide")
        self.bar.setAccessibleName(tr("Progress"))
        lines = column(row(self.step, STRETCH, self.time), self.bar, spacing=6)
        self.setLayout(stretching(row(lines, button(tr("Stop"), run.stop), spacing=18), lines))
        run.changed.connect(self.refresh)
        run.progressed.connect(self.refresh)

    def refresh(self) -> None:
        progress = self._run.progress
        self.setVisible(self._run.is_running)
        self.step.setText(say(progress.message))
        self.time.setText(words.time_left(self._run.pace.seconds_left))
        self.bar.setRange(0, _STEPS if progress.total > 1 else 0)
        self.bar.setValue(_STEPS * progress.done // max(progress.total, 1))


class Curves(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.charts: dict[str, CurveChart] = {}

    def draw(self, curve: Curve, rounds: int | None = None) -> None:
        """With no `rounds`, as far as it went: training ends early once it stops improving."""
        rounds = rounds or ceil(max((at for line in curve.values() for at, _ in line), default=1))
        self.setVisible(any(curve.values()))
        if any(curve.values()) and not self.charts:
            from gui.charts import CurveChart

            halves = row(spacing=18)
            for name, title, hint in (
                ("score", tr("Score on held-back text"), tr("Higher is better")),
                ("loss", tr("Errors while learning"), tr("Lower is better")),
            ):
                chart = self.charts[name] = CurveChart(
                    self._theme, tr("Rounds"), is_share=name == "score"
                )
                half = column(label(title), label(hint, "small"), chart, spacing=2)
                halves.addLayout(stretching(half, chart), 1)
            self.setLayout(halves)
        for name, chart in self.charts.items():
            chart.draw(curve.get(name, []), max(rounds, 1))
