"""Strings that bear different labels in different places."""

from collections import Counter

from PySide6.QtCore import Qt, Signal

from core.documents import Kind
from core.scheme import Layer
from core.tools.search import inconsistencies
from gui.annotating.views.base import View, card
from gui.context import Context
from gui.language import tr
from gui.tables import Column, Table
from gui.widgets import column, row, stretching

Mixed = tuple[str, Counter[str]]


class ConsistencyView(View):
    chosen = Signal(str, str, str)  # the string, the layer and its commonest label

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        columns: list[Column[Mixed]] = [
            Column(tr("Words"), lambda each: each[0][:200], 280, is_bold=True),
            Column(
                tr("Labels"),
                lambda each: "   ·   ".join(f"{k} ×{n}" for k, n in each[1].most_common()),
            ),
            Column(tr("Marks"), lambda each: each[1].total(), 90, Qt.AlignmentFlag.AlignRight),
        ]
        self.table = Table(tr("Consistency"), columns, opened=self._open)
        self.table.setSortingEnabled(True)
        top = stretching(row(self.status, self.layer), self.status)
        self.setLayout(column(card(tr("The same words, labelled differently"), top, self.table)))
        self.setFocusProxy(self.table)

    @property
    def _layer(self) -> Layer | None:
        return next((y for y in self._desk.layers if y.kind is Kind.SPAN and y.labels), None)

    def read(self) -> None:
        self.table.fill([])
        if layer := self._layer:
            self.layer.setCurrentIndex(self.layer.findData(layer.uid))
            self.status.setText(tr("Working…"))
            self._desk.read("consistency", inconsistencies, self._hear, layer.name)
        else:
            self._desk.readers.cancel("consistency")
            self.status.setText(tr("This check is for layers that mark words and phrases."))

    def show_result(self, result: object) -> None:
        if isinstance(result, list):
            self.table.fill(result)
            self.status.setText(
                tr("Double-click a row to see each place, and relabel those that are wrong.")
                if result
                else tr("No words have been labelled in more than one way.")
            )

    def _open(self, mixed: Mixed) -> None:
        if layer := self._layer:
            self.chosen.emit(mixed[0], layer.name, mixed[1].most_common(1)[0][0])
