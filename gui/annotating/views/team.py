"""The annotators: their shares, and how well they agree."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QSizePolicy

from core.documents import GOLD
from core.store.counts import Counts
from core.tools import background
from core.tools.comparison import NOTHING, Comparison, Pair
from gui.annotating.looks import person
from gui.annotating.views.base import Figure, View, card
from gui.context import Context
from gui.language import tr
from gui.tables import Column, Table
from gui.widgets import STRETCH, button, column, holding, label, row, scrolling

_RIGHT = Qt.AlignmentFlag.AlignRight
_MOST_LABELS = 30  # in the confusion matrix


class TeamView(View):
    def __init__(self, context: Context, actions: Mapping[str, QAction]) -> None:
        super().__init__(context)
        self._counts = Counts(0, 0, 0, {}, {}, Counter())
        self._gold: dict[str, Pair] = {}
        self._buttons = {
            name: button(
                actions[name].text(), actions[name].trigger, "primary" if name == "split" else ""
            )
            for name in ("split", "merge", "save labels", "load labels")
        }
        self.about = label(kind="muted", wrap=True)
        people: list[Column[str]] = [
            Column(tr("Annotator"), person),
            Column(tr("Given"), lambda name: _count(self._counts.assigned.get(name)), 100, _RIGHT),
            Column(
                tr("Finished"),
                lambda name: _count(self._counts.by_annotator.get(name, 0)),
                100,
                _RIGHT,
            ),
            *(
                Column(title, partial(self._against_gold, measure), 170, _RIGHT)
                for title, measure in (
                    (tr("Precision against gold"), "precision"),
                    (tr("Recall"), "recall"),
                    ("F1", "f1"),
                )
            ),
        ]
        self.people = Table(tr("Annotators"), people)
        self.figures = [
            Figure(tr("Texts compared")),
            Figure("F1", tr("How many of two annotators' marks are exactly the same.")),
            Figure(
                tr("Fleiss' κ"), tr("1 is full agreement, and 0 no more than chance would give.")
            ),
            Figure(
                tr("Krippendorff's α"),
                tr("1 is full agreement, and 0 no more than chance would give."),
            ),
        ]
        pairs: list[Column[Pair]] = [
            Column(tr("Pair"), lambda pair: f"{person(pair.first)} – {person(pair.second)}"),
            Column(tr("Texts"), lambda pair: f"{pair.texts:,}", 70, _RIGHT),
            Column(
                "F1",
                lambda pair: _score(
                    pair.matches.f1 if pair.matches.gold + pair.matches.predicted else None
                ),
                60,
                _RIGHT,
            ),
            Column(tr("Cohen's κ"), lambda pair: _score(pair.kappa), 110, _RIGHT),
        ]
        self.pairs = Table(tr("Pair"), pairs)
        self.matrix: Table[str] = Table(tr("Confusion matrix"))
        self.axes = label(kind="muted", wrap=True)
        figures = row(*self.figures, STRETCH, spacing=44)
        self._details = holding(column(figures, self.pairs, self.axes, self.matrix, spacing=14))
        self._agreement = card(tr("Agreement"), row(self.status, self.layer), self._details)
        self.status.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        shares = card(tr("Shares"), self.about, row(*self._buttons.values(), STRETCH), self.people)
        self.setLayout(
            column(scrolling(holding(column(shares, self._agreement, STRETCH, spacing=10))))
        )
        self.pairs.selectionModel().currentRowChanged.connect(self._show_matrix)

    def read(self) -> None:
        share, layer = self._desk.project.share, self._desk.layer
        self.about.setText(
            tr(
                "This is the share of {name}. When you are done, close Fusen and send this file "
                "back.",
                name=share.annotator,
            )
            if share
            else tr(
                "Give each annotator a share of the texts as a file, and merge the files that come "
                "back."
            )
        )
        for name, each in self._buttons.items():
            each.setVisible(not share or name == "load labels")
        self._agreement.setVisible(not share)
        self._details.hide()
        self.people.hide()
        self.status.setText(tr("Working…") if layer else tr("Add a label first."))
        if layer:
            self._desk.read("team", background.agreement, self._hear, layer)

    def show_result(self, result: object) -> None:
        if isinstance(result, Counts):
            self._counts, self._gold = result, {}
            self.people.fill(sorted({*result.assigned, *result.by_annotator} - {GOLD}))
            self.people.setVisible(bool(self.people.items))
            self.people.fit_height()
        elif isinstance(result, Comparison):
            self._gold = {pair.second: pair for pair in result.against_gold}
            self.people.viewport().update()
            scores = map(_score, (result.f1, result.fleiss_kappa, result.krippendorff_alpha))
            for figure, text in zip(self.figures, (f"{result.texts:,}", *scores), strict=True):
                figure.value.setText(text)
            self.pairs.fill(result.pairs + result.against_gold)
            self.pairs.fit_height()
            self.pairs.selectRow(0)
            self._details.setVisible(bool(self.pairs.items))
            self.status.setText(
                tr("On the texts that several annotators have finished.")
                if self.pairs.items
                else tr("Agreement shows here once two annotators have finished the same text.")
            )

    def _against_gold(self, measure: str, name: str) -> str:
        return _score(self._gold[name].matches.report()[measure] if name in self._gold else None)

    def _show_matrix(self) -> None:
        if not (pair := self.pairs.current):
            return
        uses: Counter[str] = Counter()
        for both, count in pair.confusion.items():
            uses.update(dict.fromkeys(both, count))
        names = sorted(
            (name for name, _ in uses.most_common(_MOST_LABELS)),
            key=lambda name: (name == NOTHING, name),
        )
        theme = self._context.theme

        def cell(second: str) -> Column[str]:
            def colour(first: str) -> QColor:
                count = pair.confusion[first, second]
                return QColor(
                    theme.muted if not count else theme.good if first == second else theme.poor
                )

            return Column(
                _named(second),
                lambda first: pair.confusion[first, second] or "·",
                min(max(self.fontMetrics().horizontalAdvance(_named(second)) + 24, 64), 170),
                Qt.AlignmentFlag.AlignHCenter,
                colour=colour,
                is_bold=True,
            )

        self.matrix.set_columns([Column(" ", _named, 170), *map(cell, names)])
        self.matrix.fill(names)
        self.matrix.fit_height()
        self.axes.setText(
            tr(
                "Rows are what {first} said, and columns what {second} said.",
                first=person(pair.first),
                second=person(pair.second),
            )
        )


def _named(value: str) -> str:
    return value or tr("(unmarked)")


def _count(number: int | None) -> str:
    return "–" if number is None else f"{number:,}"


def _score(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"
