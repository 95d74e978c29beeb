"""The rows of the list of texts: a stretch of the project around the open one, grown as needed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt, QTimer

from core.store import listing
from core.store.listing import Entry, Filter, Standing
from gui.annotating.desk import Desk
from gui.tables import Index

_AHEAD = 60  # rows kept ready on either side of the one in question
_FARTHEST_SKIP = 3000  # rows looked through for an unfinished text
_ROOT = QModelIndex()


class Listing(QAbstractListModel):
    def __init__(self, desk: Desk, parent: QObject) -> None:
        super().__init__(parent)
        self._desk = desk
        self.rows: list[Entry] = []
        self._wanted = Filter()
        self.is_ranked = False
        self._sources: dict[bool, Iterator[list[Entry]]] = {}  # by whether it goes forward
        self._near = 0
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._grow)
        desk.holding.connect(self._timer.stop)

    @property
    def is_loading(self) -> bool:
        return self._timer.isActive()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = 0) -> object:
        return self.rows[index.row()].opening if role == Qt.ItemDataRole.DisplayRole else None

    def row_of(self, document_id: int | None) -> int | None:
        order = range(max(self._near - 2, 0), len(self.rows)), range(len(self.rows))
        return next((at for rows in order for at in rows if self.rows[at].id == document_id), None)

    def restart(self, wanted: Filter, *, is_ranked: bool) -> None:
        desk = self._desk
        self.beginResetModel()
        self.rows, self._sources, self._near, self.is_ranked = [], {}, 0, False
        if desk.is_open:
            project, at = desk.project, desk.document.id or 1
            eyes = None if project.sees_everyone else project.annotator
            self._wanted = replace(wanted, layer=desk.layer.name if desk.layer else "", eyes=eyes)
            self.rows = self._ranked() if is_ranked else []
            self.is_ranked = bool(self.rows)
            if not self.is_ranked:
                self._sources = {
                    True: listing.entries(project, self._wanted, at - 1, forward=True),
                    False: listing.entries(project, self._wanted, at, forward=False),
                }
        self.endResetModel()
        self._grow()
        self._timer.start()

    def rerank(self) -> None:
        """The texts up to the open one stay where they are."""
        kept = self.rows[: (self.row_of(self._desk.document.id) or 0) + 1] if self.is_ranked else []
        if not kept and (here := self._entry()):
            kept = [here]
        known = {each.id for each in kept}
        if ranked := [each for each in self._ranked() if each.id not in known]:
            self.beginResetModel()
            self.rows, self._sources, self.is_ranked = kept + ranked, {}, True
            self.endResetModel()

    def look_at(self, row: int) -> None:
        self._near = row
        if self._short_side() is not None:
            self._timer.start()

    def renew_open(self) -> None:
        """It stays in the list even if it no longer passes the filter."""
        if (row := self.row_of(self._desk.document.id)) is not None and (entry := self._entry()):
            before, self.rows[row] = self.rows[row], entry
            if before != entry:
                self.dataChanged.emit(self.index(row), self.index(row))

    def neighbour(self, *, forward: bool, unfinished: bool = False) -> Entry | None:
        ahead = islice(self._beyond(forward), _FARTHEST_SKIP)
        waiting = (each for each in ahead if each.standing in (Standing.TO_DO, Standing.STARTED))
        return (next(waiting, None) if unfinished else None) or next(self._beyond(forward), None)

    def upcoming(self, count: int) -> list[int]:
        row = self.row_of(self._desk.document.id)
        after = self.rows[0 if row is None else row + 1 :][:_AHEAD]
        return [each.id for each in after if each.standing is not Standing.FINISHED][:count]

    def _beyond(self, forward: bool) -> Iterator[Entry]:
        here = self._desk.document.id or 0
        while True:
            if (row := self.row_of(here)) is not None:
                found = self.rows[row + 1 :] if forward else self.rows[:row][::-1]
            elif self.is_ranked:
                found = self.rows * forward
            else:
                found = [e for e in self.rows if (e.id > here) == forward][:: 1 if forward else -1]
            yield from found
            here = found[-1].id if found else here
            if not self._load(forward):
                return

    def _short_side(self) -> bool | None:
        margins = {True: len(self.rows) - self._near, False: self._near}
        return next((way for way in self._sources if margins[way] < _AHEAD), None)

    def _grow(self) -> None:
        if (forward := self._short_side()) is None:
            self._timer.stop()
            self.layoutChanged.emit() if not self.rows else None
        else:
            self._load(forward)

    def _load(self, forward: bool) -> bool:
        """Returns whether there may be more."""
        page = None
        with self._desk.reported():
            page = next(self._sources.get(forward, iter(())), None)
        if page is None:
            self._sources.pop(forward, None)
        elif page:
            first = len(self.rows) if forward else 0
            self.beginInsertRows(_ROOT, first, first + len(page) - 1)
            self.rows[first:first] = page if forward else page[::-1]
            self._near += len(page) * (not forward and len(self.rows) > len(page))
            self.endInsertRows()
        return page is not None

    def _ranked(self) -> list[Entry]:
        return listing.most_useful(
            self._desk.project, replace(self._wanted, standing=Standing.TO_DO)
        )

    def _entry(self) -> Entry | None:
        return listing.entry(self._desk.project, self._wanted, self._desk.document.id or 0)
