"""How far the work has come, how the labels are used, and what the model has learned."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QProgressBar

from core.documents import Mark
from core.store.counts import Counts
from core.tools import background
from gui.annotating.looks import Looks, person
from gui.annotating.views.base import Figure, View, card
from gui.context import Context
from gui.language import tr
from gui.tables import Column, Table
from gui.widgets import STRETCH, column, holding, label, row, scrolling

if TYPE_CHECKING:
    from gui.charts import ShareChart

Bar = tuple[str, int, float, QColor]  # a name, its count, its length and its colour

_FLAT = 0.01  # of score gained between the curve's last two points


class ProgressView(View):
    chosen = Signal(str)  # a label

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.figures = [
            Figure(name) for name in (tr("Finished"), tr("To do"), tr("Skipped"), tr("Marks"))
        ]
        self.bar = QProgressBar(textVisible=False)
        self.bar.setProperty("kind", "wide")
        columns: list[Column[Bar]] = [
            Column("", lambda each: each[0], 150),
            Column("", lambda each: f"{each[1]:,}", 76, Qt.AlignmentFlag.AlignRight),
            Column("", lambda each: each[1], bar=lambda each: each[2], colour=lambda each: each[3]),
        ]
        self.labels = Table(tr("Labels"), columns, opened=lambda each: self.chosen.emit(each[0]))
        self.people = Table(tr("Annotators"), columns)
        self.advice = label(kind="muted", wrap=True)
        self.chart: ShareChart | None = None
        self._curve = column(self.advice, STRETCH)
        self._people = card(tr("Texts finished by each annotator"), self.people, STRETCH)
        summary = card(
            "", row(*self.figures, STRETCH, self.layer, spacing=44), self.bar, self.status
        )
        counts = column(
            card(tr("Marks with each label"), self.labels, STRETCH), self._people, spacing=10
        )
        halves = row(counts, card(tr("Learning curve"), self._curve), spacing=10)
        for half in range(2):
            halves.setStretch(half, 1)
        self.setLayout(column(scrolling(holding(column(summary, halves, STRETCH, spacing=10)))))
        context.learner.changed.connect(self._show_curve)

    def read(self) -> None:
        layer = self._desk.layer
        self._desk.read("progress", background.tally, self._hear, layer.name if layer else "")
        self._show_curve()

    def show_result(self, result: object) -> None:
        if not isinstance(result, Counts):
            return
        left = result.texts - result.finished - result.skipped
        for figure, count in zip(
            self.figures,
            (result.finished, left, result.skipped, result.labels.total()),
            strict=True,
        ):
            figure.value.setText(f"{count:,}")
        self.bar.setRange(0, max(result.texts, 1))
        self.bar.setValue(result.finished)
        self.status.setText(
            tr(
                "{share:.0%} of {count:,} texts",
                share=result.finished / max(result.texts, 1),
                count=result.texts,
            )
        )
        layer, looks = self._desk.layer, Looks(self._desk.scheme, self._context.theme)
        most = max(result.labels.values(), default=1)
        self.labels.fill(
            sorted(
                (
                    (
                        own.name,
                        result.labels[own.name],
                        result.labels[own.name] / most,
                        looks.colour(Mark(layer.name, label=own.name)),
                    )
                    for own in layer.labels
                ),
                key=lambda bar: -bar[1],
            )
            if layer
            else []
        )
        accent, most = (
            QColor(self._context.theme.accent),
            max(result.by_annotator.values(), default=1),
        )
        self.people.fill(
            [(person(name), n, n / most, accent) for name, n in result.by_annotator.items()]
        )
        self._people.setVisible(bool(result.by_annotator))
        for table in (self.labels, self.people):
            table.fit_height()

    def _show_curve(self) -> None:
        if not self.isVisible() or not self._desk.is_open:
            return
        layer = self._desk.layer
        curve = self._desk.project.model_config(layer.name).get("curve", []) if layer else []
        if curve and not self.chart:
            from gui.charts import ShareChart

            self.chart = ShareChart(self._context.theme, tr("Texts learned from"))
            self._curve.insertWidget(0, self.chart, 100)
        if self.chart:
            self.chart.setVisible(bool(curve))
            if curve:
                self.chart.draw(curve)
        if len(curve) < 2:
            advice = tr(
                "Once more texts are finished, this shows how the suggestions improve, and so when "
                "to stop."
            )
        elif curve[-1][1] - curve[-2][1] > _FLAT:
            advice = tr(
                "The score is on finished texts that the model was not shown. It is still rising, "
                "so more annotation should help."
            )
        else:
            advice = tr(
                "The score is on finished texts that the model was not shown. It has levelled off, "
                "so more of the same may add little."
            )
        self.advice.setText(advice)
