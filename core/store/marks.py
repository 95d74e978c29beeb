"""Marks as rows, and which suggestions a person's decisions have settled."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, select, update

from core.documents import TRANSLATION, Mark, Status
from core.store.schema import MARKS, analyses, suggestions
from core.text.offsets import Splice

DECIDED = (Status.ACCEPTED, Status.REJECTED)
_COLUMNS = (
    "layer",
    "start",
    "end",
    "label",
    "value",
    "score",
    "model",
    "author",
    "created",
    "details",
)


def to_row(mark: Mark, document_id: int) -> dict[str, Any]:
    return {"document_id": document_id, **{name: getattr(mark, name) for name in _COLUMNS}}


def read_marks(connection: Connection, first: int, last: int) -> dict[int, list[Mark]]:
    """The marks of the documents with these ids and all between, settled suggestions included."""
    marks: dict[int, list[Mark]] = {}
    for status, table in MARKS.items():
        for owner, mark in read_where(connection, status, table.c.document_id.between(first, last)):
            marks.setdefault(owner, []).append(mark)
    return marks


def read_again(
    connection: Connection, status: Status, document_id: int, known: Iterable[Mark]
) -> list[Mark]:
    """A row only ever moves, so of the marks `known` already only the offsets are read."""
    by_id = {mark.id: mark for mark in known if mark.status is status and not _is_rescored(mark)}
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


def _is_rescored(mark: Mark) -> bool:
    return mark.layer == TRANSLATION and mark.status is Status.ACCEPTED


def read_where(
    connection: Connection, status: Status, where: ColumnElement[bool]
) -> Iterator[tuple[int, Mark]]:
    """Each mark with its document's id."""
    query = select(MARKS[status]).where(where).order_by(MARKS[status].c.id)
    for row_id, document_id, *values in connection.execute(query).all():
        fields = dict(zip(_COLUMNS, values, strict=True))
        yield document_id, Mark(**fields, status=status, id=row_id)


def place(mark: Mark) -> Hashable:
    """What a decision is about: a span whatever its label, or one label of the document."""
    label = mark.label if mark.start is None else None
    return mark.layer, mark.start, mark.end, label, str(mark.details.get("lang"))


def without_settled(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """Leave out the suggestions that a person has accepted, corrected or rejected.

    Worked out on reading, so a tool can run again at any time and undo need not know of it.
    """
    marks = tuple(marks)
    decided = [mark for mark in marks if mark.status is not Status.SUGGESTED]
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
