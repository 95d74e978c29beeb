"""Marks as rows, and which suggestions a person's decisions have settled."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, CursorResult, bindparam, delete, select, update

from core.documents import TRANSLATION, Mark, Span, Status, shifted
from core.store.database import among_ids, to_json
from core.store.schema import MARKS, analyses, suggestions
from core.text.offsets import Splice

DECIDED = (Status.ACCEPTED, Status.REJECTED)
_SUGGESTED = Status.SUGGESTED  # looking it up each time slows an export
# Building a statement takes ten times as long as running it, so the commonest are built once.
_TOUCHING = {
    status: select(table)
    .where(among_ids(table.c.document_id))
    .where(
        table.c.start.is_(None)
        | (table.c.end >= bindparam("low")) & (table.c.start <= bindparam("high"))
    )
    .order_by(table.c.id)
    for status, table in MARKS.items()
}


def to_row(mark: Mark, document_id: int) -> tuple[Any, ...]:
    """In the order of the table's columns, after the id."""
    parts = parts_of(mark) if mark.fragments or mark.ends else None
    details = to_json(mark.details) if mark.details else "{}"
    return document_id, *_plain_fields(mark), details, parts and to_json(parts)


_plain_fields = attrgetter(*suggestions.c.keys()[2:-2])


def parts_of(mark: Mark) -> dict[str, tuple[Span, ...]] | None:
    spans = shifted(mark.ends or mark.fragments, -mark.span[0])
    return {"ends" if mark.ends else "fragments": spans} if spans else None


def read_marks(
    connection: Connection,
    ids: Sequence[int],
    touching: Span | None = None,
    statuses: Iterable[Status] = MARKS,
) -> dict[int, list[Mark]]:
    """Of these documents, settled suggestions included.

    `touching` keeps to the marks on a stretch of the text, its edges included, or on all of it.
    """
    low, high = touching or (0, 2**31)
    given = {"ids": to_json(ids), "low": low, "high": high}
    marks: dict[int, list[Mark]] = defaultdict(list)
    for status in statuses:
        for owner, mark in _as_marks(connection.execute(_TOUCHING[status], given), status):
            marks[owner].append(mark)
    return marks


def read_again(
    connection: Connection, status: Status, document_id: int, known: Iterable[Mark]
) -> list[Mark]:
    """After an edit to one document. Of the marks `known` already, only the offsets are read."""
    by_id = {mark.id: mark for mark in known if mark.status is status and _only_moves(mark)}
    columns = MARKS[status].c
    own = columns.document_id == document_id
    query = select(columns.id, columns.start, columns.end).where(own).order_by(columns.id)
    marks: list[Mark] = []
    for row_id, start, end in connection.execute(query).all():
        if (mark := by_id.get(row_id)) is None:
            rest = read_where(connection, status, own & (columns.id >= row_id))
            return marks + [each for _, each in rest]
        marks.append(mark if mark.start == start and mark.end == end else mark.at(start, end))
    return marks


def _only_moves(mark: Mark) -> bool:
    is_rescored = mark.layer == TRANSLATION and mark.status is Status.ACCEPTED
    return not (is_rescored or mark.fragments or mark.ends)


def read_where(
    connection: Connection, status: Status, where: ColumnElement[bool]
) -> Iterator[tuple[int, Mark]]:
    """Each mark with its document's id."""
    query = select(MARKS[status]).where(where).order_by(MARKS[status].c.id)
    return _as_marks(connection.execute(query), status)


def _as_marks(result: CursorResult[Any], status: Status) -> Iterator[tuple[int, Mark]]:
    with result:  # as stored: SQLAlchemy's rows are twice as slow
        rows = result.cursor.fetchall()
    for key, owner, layer, start, end, label, value, score, model, by, at, details, parts in rows:
        details = {} if details == "{}" else json.loads(details)
        mark = Mark(layer, start, end, label, value, score, status, model, by, at, details, key)
        if parts:
            ((name, spans),) = json.loads(parts).items()
            mark = replace(mark, **{name: shifted(spans, start)})  # type: ignore[arg-type]
        yield owner, mark


def place(mark: Mark) -> Hashable:
    """What a decision is about: a span whatever its label, or one label of the document."""
    label = mark.label if mark.start is None else None
    lang = str(mark.details.get("lang"))
    return mark.layer, mark.start, mark.end, mark.fragments, mark.ends, label, lang


def without_settled(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """Leave out the suggestions that a person has accepted, corrected or rejected.

    Worked out on reading, so a tool can run again at any time and undo need not know of it.
    """
    marks = tuple(marks)
    decided = [mark for mark in marks if mark.status is not _SUGGESTED]
    if len(decided) in (0, len(marks)):
        return marks
    places = {place(mark) for mark in decided}
    translated = [m for m in decided if m.layer == TRANSLATION and m.status is Status.ACCEPTED]

    def is_settled(mark: Mark) -> bool:
        if place(mark) in places:
            return True
        # A sentence that grew around a person's translation still has that translation.
        return mark.layer == TRANSLATION and any(
            other.span[0] < mark.span[1]
            and mark.span[0] < other.span[1]
            and other.details.get("lang") == mark.details.get("lang")
            for other in translated
        )

    return tuple(m for m in marks if m.status is not Status.SUGGESTED or not is_settled(m))


def outdate_suggestions(connection: Connection, document_id: int, old: str, splice: Splice) -> None:
    """After a change to a document: drop the suggestions that it touched and move the rest."""
    own, start, end = (
        suggestions.c.document_id == document_id,
        suggestions.c.start,
        suggestions.c.end,
    )
    touched = (start < splice.end) & (end > splice.start)
    if 2 * (splice.end - splice.start) > len(old):  # its labels were about another text
        touched |= start.is_(None)
    connection.execute(delete(suggestions).where(own, touched))
    connection.execute(
        update(suggestions)
        .where(own, end > splice.start)
        .values(start=start + splice.growth, end=end + splice.growth)
    )
    connection.execute(
        update(analyses).where(analyses.c.document_id == document_id).values(finished=False)
    )
