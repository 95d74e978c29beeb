"""Undo and redo, kept in the project file.

A change names a range of ids in one table and holds the rows that are not there now. Undoing
swaps those with the rows that are, so the same swap also redoes it, and an insertion of any
size is recorded in one small row.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Table, delete, func, insert, select, text, update

from core.store import schema
from core.store.marks import outdate_suggestions
from core.store.schema import changes, documents, edits
from core.text.offsets import difference

Row = dict[str, Any]


@dataclass(frozen=True)
class Step:
    """One edit in the history."""

    id: int
    name: str
    document_id: int | None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Edit:
    """Writes rows, and records how to take them back."""

    def __init__(
        self, connection: Connection, name: str, document_id: int | None, join: bool
    ) -> None:
        self.connection = connection
        forgot_redo = _forget_redo(connection)
        last = next_step(connection, undo=True)
        if (
            join
            and not forgot_redo
            and last
            and (last.name, last.document_id) == (name, document_id)
        ):
            self._id = last.id
        else:
            values = {"name": name, "document_id": document_id, "created": now(), "undone": False}
            self._id = connection.execute(insert(edits).values(values)).lastrowid

    def concerns(self, document_id: int) -> None:
        """Name the document to show after undo, where it was not known beforehand."""
        self.connection.execute(
            update(edits).where(edits.c.id == self._id).values(document_id=document_id)
        )

    def insert(self, table: Table, rows: Sequence[Row]) -> range:
        """Returns the new rows' ids."""
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        first = (self.connection.scalar(query, {"name": table.name}) or 0) + 1
        if rows:
            self.connection.execute(insert(table), rows)
            self._record(table, first, first + len(rows) - 1, [])
        return range(first, first + len(rows))

    def update(self, table: Table, ids: Iterable[int], **values: Any) -> None:
        for first, last in self._remember(table, ids):
            query = update(table).where(table.c.id.between(first, last))
            self.connection.execute(query.values(values))

    def delete(self, table: Table, ids: Iterable[int]) -> None:
        for first, last in self._remember(table, ids):
            self.connection.execute(delete(table).where(table.c.id.between(first, last)))

    def _remember(self, table: Table, ids: Iterable[int]) -> list[tuple[int, int]]:
        """Record the rows that this edit has not touched yet. Returns all the ids as ranges."""
        if not (wanted := set(ids)):
            return []
        query = select(changes.c.first_id, changes.c.last_id)
        recorded = self.connection.execute(query.filter_by(edit_id=self._id, table_name=table.name))
        fresh = wanted.difference(*(range(first, last + 1) for first, last in recorded))
        for first, last in _ranges(fresh):
            self._record(table, first, last, _rows(self.connection, table, first, last))
        return _ranges(wanted)

    def _record(self, table: Table, first: int, last: int, rows: list[Row]) -> None:
        self.connection.execute(
            insert(changes),
            {
                "edit_id": self._id,
                "table_name": table.name,
                "first_id": first,
                "last_id": last,
                "rows": rows,
            },
        )


def next_step(connection: Connection, *, undo: bool) -> Step | None:
    """The edit that undo, or else redo, would take."""
    query = select(edits.c.id, edits.c.name, edits.c.document_id).where(edits.c.undone != undo)
    row = connection.execute(
        query.order_by(edits.c.id.desc() if undo else edits.c.id).limit(1)
    ).first()
    return Step(*row) if row else None


def take_step(connection: Connection, *, undo: bool) -> Step | None:
    step = next_step(connection, undo=undo)
    if step is None:
        return None
    # No two changes of one edit share a row, so their order does not matter.
    for change_id in connection.scalars(
        select(changes.c.id).where(changes.c.edit_id == step.id)
    ).all():
        change = connection.execute(select(changes).where(changes.c.id == change_id)).one()
        table = schema.metadata.tables[change.table_name]
        current = _rows(connection, table, change.first_id, change.last_id)
        connection.execute(delete(table).where(table.c.id.between(change.first_id, change.last_id)))
        if change.rows:
            connection.execute(insert(table), change.rows)
        connection.execute(update(changes).where(changes.c.id == change_id).values(rows=current))
        if table is documents and current and change.rows:
            old, new = current[0]["text"], change.rows[0]["text"]
            outdate_suggestions(connection, change.first_id, old, difference(old, new))
    connection.execute(update(edits).where(edits.c.id == step.id).values(undone=undo))
    return step


def _forget_redo(connection: Connection) -> bool:
    return bool(connection.execute(delete(edits).where(edits.c.undone)).rowcount)


def forget_steps(connection: Connection, document_id: int) -> None:
    connection.execute(delete(edits).where(edits.c.document_id == document_id))


def forget(connection: Connection, keep: int) -> None:
    """Drop all but the newest edits, and what tools found in documents that are gone."""
    newest = select(func.max(edits.c.id)).where(~edits.c.undone).scalar_subquery()
    connection.execute(delete(edits).where(edits.c.id <= newest - keep))
    for table in (schema.suggestions, schema.analyses):
        connection.execute(delete(table).where(table.c.document_id.not_in(select(documents.c.id))))


def _rows(connection: Connection, table: Table, first: int, last: int) -> list[Row]:
    found = connection.execute(select(table).where(table.c.id.between(first, last)))
    return [dict(row) for row in found.mappings()]


def _ranges(ids: set[int]) -> list[tuple[int, int]]:
    firsts = sorted(each for each in ids if each - 1 not in ids)
    return list(zip(firsts, sorted(each for each in ids if each + 1 not in ids), strict=True))
