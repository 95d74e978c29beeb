"""Undo and redo, kept in the project file.

A change names some ids in one table and holds the rows that are not there now. Undoing swaps
those with the rows that are, so the same swap also redoes it, and an insertion of any size is
recorded in one small row.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, delete, func, insert, select, update

from core.errors import Progress, Report, ignore, message
from core.scheme import Scheme
from core.store import schema
from core.store.database import among, insert_rows
from core.store.marks import outdate_suggestions
from core.store.schema import changes, documents, edits, settings
from core.store.settings import SCHEME, follow_renaming, read_scheme
from core.text.offsets import difference

Row = dict[str, Any]
_ROWS_A_CHANGE = 2000


@dataclass(frozen=True)
class Step:
    """One edit in the history."""

    id: int
    name: str
    document_id: int | None
    about: str | None = None
    created: str = ""
    undone: bool = False


_STEPS = select(*edits.c["id", "name", "document_id", "about", "created", "undone"])
_TO_UNDO = _STEPS.filter_by(undone=False).order_by(edits.c.id.desc()).limit(1)
_TO_REDO = _STEPS.filter_by(undone=True).order_by(edits.c.id).limit(1)
_FORGET_REDO = delete(edits).filter_by(undone=True)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Edit:
    """Writes rows, and records how to take them back."""

    def __init__(
        self, connection: Connection, name: str, document_id: int | None, join: bool
    ) -> None:
        self.connection = connection
        self._recorded: dict[str, set[int]] = defaultdict(set)
        self._first_inserted: dict[str, int] = {}
        self._has_redo = bool(next_step(connection, undo=False))
        last = next_step(connection, undo=True) if join and not self._has_redo else None
        if last and (last.name, last.document_id) == (name, document_id):
            self._id = last.id
            query = select(*changes.c["table_name", "first_id", "last_id", "ids"])
            for table, first, final, ids in connection.execute(query.filter_by(edit_id=last.id)):
                self._recorded[table].update(ids or range(first, final + 1))
        else:
            values = {"name": name, "document_id": document_id, "created": now(), "undone": False}
            self._id = connection.execute(insert(edits), values).lastrowid

    def describe(self, **values: object) -> None:
        """Set `about`, which the history shows, or `document_id`, which undo goes to."""
        self.connection.execute(update(edits).where(edits.c.id == self._id).values(values))

    def drop_if_empty(self) -> None:
        if not self._recorded and not self._first_inserted:
            self.connection.execute(delete(edits).where(edits.c.id == self._id))

    def insert(self, table: Table, rows: Sequence[tuple[Any, ...]]) -> range:
        """Returns the new rows' ids."""
        if not rows:
            return range(0)
        query = "SELECT seq FROM sqlite_sequence WHERE name = ?"
        first = (self.connection.exec_driver_sql(query, (table.name,)).scalar() or 0) + 1
        insert_rows(self.connection, table, rows)
        self._first_inserted.setdefault(table.name, first)
        self._record(table, first, first + len(rows) - 1, None, [])
        return range(first, first + len(rows))

    def update(self, table: Table, ids: Iterable[int], /, **values: Any) -> None:
        if ids := self._remember(table, ids):
            self.connection.execute(update(table).where(among(table.c.id, ids)).values(values))

    def delete(self, table: Table, ids: Iterable[int]) -> None:
        if ids := self._remember(table, ids):
            self.connection.execute(delete(table).where(among(table.c.id, ids)))

    def set(self, name: str, value: object) -> None:
        """Change one of the project's settings."""
        if known := self.connection.scalar(select(settings.c.id).filter_by(name=name)):
            self.update(settings, [known], value=value)
        else:
            self.update(settings, self.insert(settings, [(name, "null")]), value=value)

    def set_scheme(self, old: Scheme, new: Scheme) -> None:
        if new != old:
            self.set(SCHEME, new)
            follow_renaming(self.connection, old, new)

    def ids(self, table: Table, *where: ColumnElement[bool]) -> Sequence[int]:
        return self.connection.scalars(select(table.c.id).where(*where)).all()

    def _remember(self, table: Table, ids: Iterable[int]) -> list[int]:
        """Record the rows that this edit has not touched yet. Returns all the ids."""
        if not (wanted := sorted(ids)):
            return []
        recorded = self._recorded[table.name]
        newest = self._first_inserted.get(table.name, wanted[-1] + 1)
        fresh = [each for each in wanted if each < newest and each not in recorded]
        recorded.update(fresh)
        for at in range(0, len(fresh), _ROWS_A_CHANGE):
            part = fresh[at : at + _ROWS_A_CHANGE]
            rows = _rows(self.connection, table, among(table.c.id, part))
            self._record(table, part[0], part[-1], part, rows)
        return wanted

    def _record(
        self, table: Table, first: int, last: int, ids: list[int] | None, rows: list[Row]
    ) -> None:
        if self._has_redo:  # Not sooner: an edit that changes nothing leaves redo as it was.
            self._has_redo = False
            self.connection.execute(_FORGET_REDO)
        where = {"table_name": table.name, "first_id": first, "last_id": last, "ids": ids}
        self.connection.execute(insert(changes), {"edit_id": self._id, "rows": rows, **where})


def next_step(connection: Connection, *, undo: bool) -> Step | None:
    """The edit that undo, or else redo, would take."""
    row = connection.execute(_TO_UNDO if undo else _TO_REDO).first()
    return Step(*row) if row else None


def steps(connection: Connection, limit: int) -> list[Step]:
    """The newest first, undone ones included."""
    return [
        Step(*row) for row in connection.execute(_STEPS.order_by(edits.c.id.desc()).limit(limit))
    ]


def size(connection: Connection, step: Step) -> int:
    """About how many rows taking this step would swap."""
    span = changes.c.last_id - changes.c.first_id + 1
    rows = func.coalesce(func.json_array_length(changes.c.ids), span)
    return connection.scalar(select(func.sum(rows)).where(changes.c.edit_id == step.id)) or 0


def take_step(connection: Connection, *, undo: bool, report: Report = ignore) -> Step | None:
    step = next_step(connection, undo=undo)
    if step is None:
        return None
    # No two changes of one edit share a row, so their order does not matter.
    own = connection.scalars(select(changes.c.id).where(changes.c.edit_id == step.id)).all()
    for number, change_id in enumerate(own):
        report(Progress(message("Undo") if undo else message("Redo"), number, len(own)))
        _swap(connection, change_id)
    connection.execute(update(edits).where(edits.c.id == step.id).values(undone=undo))
    return step


def _swap(connection: Connection, change_id: int) -> None:
    change = connection.execute(select(changes).where(changes.c.id == change_id)).one()
    table = schema.metadata.tables[change.table_name]
    ids = table.c.id
    named = among(ids, change.ids) if change.ids else ids.between(change.first_id, change.last_id)
    scheme = read_scheme(connection) if table is settings else None
    current = _rows(connection, table, named)
    connection.execute(delete(table).where(named))
    if change.rows:
        connection.execute(insert(table), change.rows)
    connection.execute(update(changes).where(changes.c.id == change_id).values(rows=current))
    if scheme:
        follow_renaming(connection, scheme, read_scheme(connection))
    if table is documents and current and change.rows:
        old, new = current[0]["text"], change.rows[0]["text"]
        outdate_suggestions(connection, change.first_id, old, difference(old, new))


def forget_steps(connection: Connection, document_id: int) -> None:
    connection.execute(delete(edits).where(edits.c.document_id == document_id))


def forget(connection: Connection, keep: int) -> None:
    """Drop all but the newest edits, and what tools found in documents that are gone."""
    newest = select(func.max(edits.c.id)).where(~edits.c.undone).scalar_subquery()
    connection.execute(delete(edits).where(edits.c.id <= newest - keep))
    for table in (schema.suggestions, schema.analyses):
        connection.execute(delete(table).where(table.c.document_id.not_in(select(documents.c.id))))


def _rows(connection: Connection, table: Table, where: ColumnElement[bool]) -> list[Row]:
    names = [str(name) for name in table.c.keys()]  # noqa: SIM118
    found = connection.execute(select(table).where(where))
    return [dict(zip(names, row, strict=True)) for row in found]
