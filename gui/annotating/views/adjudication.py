"""Each annotator's version of a text, side by side, and a choice among the marks that differ."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from core.documents import Document, Mark, in_reading_order
from core.store import adjudication
from core.store.adjudication import Claim
from core.tools import background
from gui.annotating.looks import Looks, person, wording
from gui.annotating.page.page import Page
from gui.annotating.views.base import View, card
from gui.context import Context
from gui.language import tr
from gui.tables import Column, Table
from gui.widgets import STRETCH, Panel, button, column, holding, label, row, stretching

_MOST_SIDES = 4


class AdjudicationView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._waiting: list[int] = []
        self._at = 0
        self._is_settling = False
        self.document = Document("")
        self._agreed: set[Mark] = set()
        self._looks = Looks(self._desk.scheme, context.theme)
        self.pages: list[Page] = []
        self._sides = row(spacing=10)
        columns: list[Column[Claim]] = [
            Column(tr("Keep"), lambda each: wording(self.document.text, each.mark), is_bold=True),
            Column(
                tr("Label"),
                lambda each: each.mark.label or "–",
                170,
                colour=lambda each: self._looks.colour(each.mark),
            ),
            Column(tr("Marked by"), lambda each: ", ".join(map(person, each.makers)), 200),
            Column(tr("Details"), lambda each: _details(each.mark), 300),
        ]
        self.table = Table(
            tr("Marks that differ"),
            columns,
            opened=lambda _claim: self.settle(),
            on_tick=self._repaint,
        )
        self.table.setFixedHeight(190)
        self.all_agreed = button("", self._settle_agreed)
        self.keep = button(tr("Keep the ticked marks") + "  ↵", self.settle, "primary")
        self.keep.setAccessibleName(tr("Keep the ticked marks"))
        steps = (
            button("", partial(self._turn, by), "quiet", icon=context.theme.icon(icon), tip=tip)
            for by, icon, tip in ((-1, "up", tr("Previous text")), (1, "next", tr("Next text")))
        )
        how = tr(
            "Grey marks are agreed, and are kept. Tick others here or click them in the text; "
            "Space ticks."
        )
        self.hint = label(how, "small", wrap=True)
        choosing = card("", self.table, stretching(row(*steps, self.hint, self.keep), self.hint))
        self._work = holding(stretching(column(self._sides, choosing, spacing=10), self._sides))
        whole = column(
            card("", stretching(row(self.status, self.all_agreed), self.status)),
            self._work,
            spacing=10,
        )
        whole.addStretch(0)
        self.setLayout(stretching(whole, self._work))
        self.setFocusProxy(self.table)
        self.table.selectionModel().currentRowChanged.connect(self._point)

    def read(self) -> None:
        if self._is_settling:  # The list is known, and reading it again can take seconds.
            return
        self._show_waiting([])
        self.all_agreed.hide()
        if not self._desk.project.sees_everyone:
            self.status.setText(
                tr("Other people's marks are hidden. Click your name to show them.")
            )
            return
        self.status.setText(tr("Working…"))
        self._desk.read("adjudication", background.unsettled, self._hear)

    def show_result(self, result: object) -> None:
        if isinstance(result, tuple):
            self._show_waiting(result[0])
            self.all_agreed.setText(
                tr("Settle the texts without differences ({count:,})", count=result[1])
            )
            self.all_agreed.setVisible(bool(result[1]))

    def settle(self) -> None:
        document, chosen = self.document, set(self.table.ticked or ())
        self._is_settling = True
        is_saved = self._desk.apply(
            partial(adjudication.settle, self._desk.project, document, chosen)
        )
        self._is_settling = False
        if is_saved:
            self._show_waiting([each for each in self._waiting if each != document.id])

    def _settle_agreed(self) -> None:
        if (count := self._desk.work(adjudication.settle_agreed)) is not None:
            self._context.notices.posted.emit(tr("Texts settled: {count:,}", count=count))

    def _turn(self, by: int) -> None:
        self._at = (self._at + by) % len(self._waiting)
        self._show_waiting(self._waiting)

    def _show_waiting(self, ids: list[int]) -> None:
        self._waiting = ids
        self._work.setVisible(bool(ids))
        if not ids:
            self.status.setText(
                tr(
                    "No differences are waiting. A text comes here once two annotators have "
                    "finished it."
                )
            )
            return
        self._at = min(self._at, len(ids) - 1)
        self.document = document = next(self._desk.project.documents([ids[self._at]]), Document(""))
        self.status.setText(
            tr(
                "Text {number:,} · {at:,} of {count:,} waiting",
                number=ids[self._at],
                at=self._at + 1,
                count=len(ids),
            )
        )
        claims = adjudication.claims(document)
        names = sorted(
            {
                name
                for layer in adjudication.open_layers(document)
                for name in document.finishers(layer)
            }
        )
        disputed = sorted(
            (each for each in claims if not each.is_agreed), key=lambda each: each.mark.span
        )
        self._agreed = {each.mark for each in claims if each.is_agreed}
        self._looks = Looks(self._desk.scheme, self._context.theme)
        self._show_sides(
            {
                name: [each.mark for each in claims if name in each.makers]
                for name in names[:_MOST_SIDES]
            }
        )
        self.table.ticked = {each for each in disputed if each.has_majority}
        self.table.fill(disputed)
        self.table.selectRow(0)
        self.table.setFocus()

    def _show_sides(self, marks: dict[str, list[Mark]]) -> None:
        while item := self._sides.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        self.pages = []
        has_arcs = any(mark.ends for own in marks.values() for mark in own)
        for name, own in marks.items():
            page = Page(self._context.theme, partial(_within, in_reading_order(own)), self._look)
            page.setAccessibleName(person(name))
            page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            page.show_text(self.document.text, from_top=True, has_arcs=has_arcs)
            page.clicked.connect(self._click)
            page.verticalScrollBar().valueChanged.connect(self._scroll_together)
            whole = label(", ".join(m.label or "" for m in own if m.start is None), "muted")
            header = row(label(person(name), "heading"), STRETCH, whole, margins=(18, 0, 18, 0))
            self._sides.addWidget(
                Panel("card", column(header, page, spacing=0, margins=(0, 12, 0, 8))), 1
            )
            self.pages.append(page)

    def _look(self, mark: Mark) -> tuple[str, QColor]:
        name, colour = self._looks(mark)
        if mark in self._agreed:
            return name, QColor(self._context.theme.muted)
        return f"✓ {name}" if any(
            each.mark == mark for each in self.table.ticked or ()
        ) else name, colour

    def _repaint(self) -> None:
        for page in self.pages:
            page.show_marks()

    def _click(self, mark: Mark | None) -> None:
        for number, claim in enumerate(self.table.items):
            if claim.mark == mark:
                self.table.selectRow(number)
                self.table.toggle(claim)

    def _point(self) -> None:
        if (claim := self.table.current) and claim.mark.start is not None:
            for page in self.pages:
                page.choose(claim.mark.span, claim.mark, reveal=page.isVisible())

    def _scroll_together(self, value: int) -> None:
        if any(
            page.underMouse() and page.verticalScrollBar() is self.sender() for page in self.pages
        ):
            for page in self.pages:
                page.verticalScrollBar().setValue(value)


def _within(marks: list[Mark], start: int, end: int) -> list[Mark]:
    return [mark for mark in marks if mark.span[0] <= end and mark.span[1] >= start]


def _details(mark: Mark) -> str:
    said = [f"{name}: {value}" for name, value in mark.attributes.items()]
    unsure = tr("Unsure") if mark.details.get("unsure") else ""
    return " · ".join(filter(None, (unsure, *said, str(mark.details.get("note", "")))))
