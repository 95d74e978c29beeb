"""The concordance: every hit between its contexts, to be sorted, ticked, labelled or exported."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog

from core.documents import Kind
from core.errors import Report, phrase
from core.formats import write_table
from core.runtime.worker import Ended
from core.store import bulk
from core.store.project import Project
from core.text.folding import fold
from core.text.grammar import PARTS_OF_SPEECH
from core.text.matching import By
from core.text.words import units
from core.tools import background
from core.tools.search import CONTEXT, Hit, Query, search
from gui.annotating.views.base import View, card
from gui.context import Context
from gui.language import tr
from gui.tables import Column, Table
from gui.widgets import button, choice, column, entry, offer, row, stretching

MOST_SHOWN = 10_000
_WAIT_WHILE_TYPING = 250  # milliseconds
_WAYS = {
    By.TEXT: (phrase("Text"), phrase("Any characters, whatever their width or case")),
    By.WORD: (phrase("Whole words"), phrase("“cat” but not “category”")),
    By.LEMMA: (phrase("Dictionary form"), phrase("“eat” finds “ate”, and 食べる finds 食べた")),
    By.READING: (phrase("Reading"), phrase("In kana: とうきょう finds 東京")),
    By.POS: (phrase("Part of speech"), ""),
    By.LABEL: (phrase("Label"), ""),
    By.REGEX: (phrase("Regular expression"), phrase("Such as [0-9]+%")),
}


class SearchView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.query = entry(tr("Search"))
        self.query.setClearButtonEnabled(True)
        self.by, self.named = (
            choice(tr("Search by"), self._change_way),
            choice(tr("Search"), self._again),
        )
        offer(self.by, {way.value: tr(title) for way, (title, _) in _WAYS.items()})
        accent, muted = QColor(context.theme.accent), QColor(context.theme.muted)
        right, middle = Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter
        columns: list[Column[Hit]] = [
            Column(
                tr("Text no."),
                lambda h: h.document_id,
                92,
                order=lambda h: h[:2],
                colour=lambda _: muted,
            ),
            Column(
                tr("Before"),
                lambda h: "…" * (h.start > CONTEXT) + h.left,
                align=right,
                order=lambda h: _backwards(h.left),
                shows_end=True,
            ),
            Column(
                tr("Hit"),
                lambda h: h.text[:200],
                170,
                middle,
                colour=lambda _: accent,
                is_bold=True,
            ),
            Column(
                tr("After"),
                lambda h: h.right + "…" * (len(h.right) == CONTEXT),
                order=lambda h: fold(h.right).lstrip(),
            ),
            Column(tr("Label"), lambda h: ", ".join(h.labels), 130),
        ]
        self.table = Table(tr("Hits"), columns, opened=self._open, on_tick=self._show_counts)
        self.table.setSortingEnabled(True)
        self.label = choice(tr("Label"), lambda _value: None)
        self.tick_all = button(tr("Tick all"), self._tick_all, "link")
        self.apply = button("", self._apply, "primary")
        self.export = button(tr("Export…"), self._export)
        top = stretching(row(self.by, self.query, self.named), self.query)
        bottom = stretching(
            row(self.tick_all, self.status, self.export, self.label, self.apply), self.status
        )
        top.addStretch(0)
        self.setLayout(column(card("", top, self.table, bottom)))
        self.setFocusProxy(self.query)
        self._asked: Query | None = None
        self._labels: list[tuple[str, str]] = []
        self._to_tick: set[bulk.Place] = set()  # ticked before the project changed
        self._is_searching = False
        self._timer = QTimer(self, singleShot=True, interval=_WAIT_WHILE_TYPING)
        self._timer.timeout.connect(self.read)
        self.query.textEdited.connect(self._timer.start)
        self.query.returnPressed.connect(self.read)
        self._change_way()

    def look_for(self, text: str, by: By, label: tuple[str, str] | None = None) -> None:
        self.query.setText(text)
        self.by.setCurrentIndex(self.by.findData(by.value))
        self._change_way()
        self.named.setCurrentIndex(max(self.named.findData(text), 0))
        self.read()
        if label in self._labels:
            self.label.setCurrentIndex(self._labels.index(label))

    def read(self) -> None:
        self._timer.stop()
        layers = [each for each in self._desk.scheme.layers if each.kind is Kind.SPAN]
        self._labels = [(layer.name, own.name) for layer in layers for own in layer.labels]
        offer(self.label, {repr(each): each[1] for each in self._labels})
        text = self.query.text() if self.named.isHidden() else self.named.currentData() or ""
        before, self._asked = (
            self._asked,
            Query(text, By(self.by.currentData())) if text.strip() else None,
        )
        ticked = {hit.place for hit in self.table.ticked or ()}
        self._to_tick = self._to_tick | ticked if before == self._asked else set()
        self._is_searching, self.table.ticked = bool(self._asked), set()
        self.table.fill([])
        self._desk.readers.cancel("search")
        if self._asked:
            self._desk.read("search", background.concordance, self._hear, self._asked, MOST_SHOWN)
        self._show_counts()

    def _hear(self, event: object) -> None:
        if isinstance(event, Ended):
            self._is_searching = False
            self.table.sort_again()
            self._show_counts()
        super()._hear(event)

    def show_result(self, result: object) -> None:
        if isinstance(result, list) and result:
            self.table.extend(result)
            again = {hit for hit in result if hit.place in self._to_tick}
            self._to_tick -= {hit.place for hit in again}
            self.table.ticked = again | (self.table.ticked or set())
            self._show_counts()

    @property
    def _is_cut(self) -> bool:
        return len(self.table.items) >= MOST_SHOWN

    def _again(self, _value: object = None) -> None:
        self.read()

    def _change_way(self, _value: object = None) -> None:
        way = By(self.by.currentData())
        named = {
            By.POS: {tag: tr(name) for tag, (name, _) in PARTS_OF_SPEECH.items()},
            By.LABEL: {x.name: x.name for layer in self._desk.scheme.layers for x in layer.labels},
        }
        offer(self.named, named.get(way, {}))
        self.named.setVisible(way in named)
        self.query.setVisible(way not in named)
        self.query.setPlaceholderText(tr(_WAYS[way][1]))
        self.query.setFocus()
        self.read()

    def _show_counts(self) -> None:
        hits, ticked = len(self.table.items), len(self.table.ticked or ())
        if self._is_searching:
            said = tr("Searching… {count:,}", count=hits)
        elif self._is_cut:
            said = tr(
                "The first {count:,} hits. Labelling and exporting all take the rest too.",
                count=hits,
            )
        else:
            said = (
                tr("Hits: {count:,} · double-click one to open it", count=hits)
                if hits
                else tr("Nothing was found.")
            )
        self.status.setText(said if self._asked else "")
        self.apply.setText(
            tr("Label the {count:,} ticked", count=ticked) if ticked else tr("Label all")
        )
        self.apply.setAccessibleName(self.apply.text())
        self.tick_all.setText(tr("Tick none") if ticked else tr("Tick all"))
        is_ready = bool(hits) and not self._is_searching
        self.apply.setEnabled((is_ready or bool(ticked)) and bool(self._labels))
        self.label.setVisible(bool(self._labels))
        self.export.setEnabled(is_ready)
        self.tick_all.setVisible(is_ready)

    def _tick_all(self) -> None:
        self.table.ticked = set() if self.table.ticked else set(self.table.items)
        self.table.viewport().update()
        self._show_counts()

    def _open(self, hit: Hit) -> None:
        self._desk.show(hit.document_id, (hit.start, hit.end))

    def _wanted(self) -> Callable[[Project, Report], list[Hit]]:
        """The ticked hits, or else all of them, which may be more than are shown."""
        ticked, asked = self.table.ticked, self._asked
        if ticked or not self._is_cut or not asked:
            chosen = [hit for hit in self.table.items if not ticked or hit in ticked]
            return lambda _project, _report: chosen
        return lambda project, report: [
            hit for hits in search(project, asked, report) for hit in hits
        ]

    def _apply(self) -> None:
        wanted, (layer, name) = self._wanted(), self._labels[self.label.currentIndex()]

        def work(project: Project, report: Report) -> int:
            places = [hit.place for hit in wanted(project, report) if hit.text]
            return bulk.label_places(project, places, layer, name, report)

        self.table.setFocus()  # or the search field would take Ctrl+Z for itself
        if (count := self._desk.work(work)) is not None:
            self._context.notices.posted.emit(
                tr("Labelled: {count:,}. One undo takes them all back.", count=count)
            )

    def _export(self) -> None:
        wanted, proposed = self._wanted(), self._desk.project.path.with_name(f"{tr('Hits')}.csv")
        name = QFileDialog.getSaveFileName(
            self, tr("Export"), str(proposed), "CSV (*.csv);;Excel (*.xlsx)"
        )[0]
        header = ("document", "start", "end", "left", "text", "right", "labels")

        def work(project: Project, report: Report) -> bool:
            write_table(
                Path(name),
                header,
                ((*h[:-1], ", ".join(h.labels)) for h in wanted(project, report)),
            )
            return True

        if name and self._desk.work(work, writes=False) is True:
            self._context.notices.posted.emit(tr("Exported to {file}.", file=Path(name).name))


def _backwards(context: str) -> list[str]:
    """The nearest word first; in Japanese, the nearest character."""
    folded = fold(context)
    return [folded[start:end] for start, end in reversed(units(folded))]
