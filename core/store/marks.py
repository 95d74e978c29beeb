"""Marks as rows, and which suggestions a person's decisions have settled."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, select, update

from core.documents import TRANSLATION, Mark, Status
from core.store.schema import MARKS, analyses, suggestions
from core.text.offsets import Splice, moved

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


def read_marks(
    connection: Connection, first: int, last: int, statuses: Iterable[Status] = tuple(MARKS)
) -> dict[int, list[Mark]]:
    """The marks of the documents with these ids and all between, settled suggestions included."""
    marks: dict[int, list[Mark]] = {}
    for status in statuses:
        for document_id, mark in _read(
            connection, status, MARKS[status].c.document_id.between(first, last)
        ):
            marks.setdefault(document_id, []).append(mark)
    return marks


def read_suggestions(connection: Connection, document_id: int, known: Iterable[Mark]) -> list[Mark]:
    """A suggestion only ever moves, so of those `known` already only the offsets are read."""
    by_id = {mark.id: mark for mark in known}
    own = suggestions.c.document_id == document_id
    marks, first_new = [], None
    query = select(suggestions.c.id, suggestions.c.start).where(own).order_by(suggestions.c.id)
    for row_id, start in connection.execute(query).all():
        if row_id not in by_id:
            first_new = row_id
            break
        marks.append(moved(by_id[row_id], (start or 0) - by_id[row_id].span[0]))
    if first_new is not None:
        rest = _read(connection, Status.SUGGESTED, own & (suggestions.c.id >= first_new))
        marks += [mark for _, mark in rest]
    return marks


def _read(
    connection: Connection, status: Status, where: ColumnElement[bool]
) -> Iterator[tuple[int, Mark]]:
    query = select(MARKS[status]).where(where).order_by(MARKS[status].c.id)
    for row_id, document_id, *values in connection.execute(query):
        yield (
            document_id,
            Mark(**dict(zip(_COLUMNS, values, strict=True)), status=status, id=row_id),
        )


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

    if not decided:
        return marks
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
