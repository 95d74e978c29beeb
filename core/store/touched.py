"""Which layers a step of the history is about, and where."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import select

from core.store import history
from core.store.database import among
from core.store.history import Step
from core.store.project import Project
from core.store.schema import annotations, changes, rejections, reviews

_TABLES = {table.name: table for table in (annotations, rejections, reviews)}
_MOST_ROWS = 500
_OPENING = 1000  # characters that stand for a text which was finished or opened again


class Place(NamedTuple):
    document_id: int
    start: int
    end: int


def touched(project: Project, step: Step) -> dict[str, list[Place]] | None:
    """By layer. None if the step is large, or changed more than marks and reviews."""
    places: dict[str, list[Place]] = defaultdict(list)
    with project.reading() as connection:
        if history.size(connection, step) > _MOST_ROWS:
            return None
        for change in connection.execute(select(changes).filter_by(edit_id=step.id)).all():
            if (table := _TABLES.get(change.table_name)) is None:
                return None
            named = among(table.c.id, change.ids or range(change.first_id, change.last_id + 1))
            for row in (*change.rows, *connection.execute(select(table).where(named)).mappings()):
                span = (0, _OPENING) if row.get("start") is None else (row["start"], row["end"])
                places[row["layer"]].append(Place(row["document_id"], *span))
    return dict(places)
