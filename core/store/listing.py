"""The list of documents: filters, and pages of it that each take a bounded time."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, Text, case, cast, exists, func, select, true

from core.documents import GOLD, Stage
from core.store.project import Project
from core.store.schema import annotations, assignments, documents, ranking, reviews

_ROWS = 100
_IDS_A_STEP = 4000
_OPENING = 120  # characters
_META_SAMPLE = 1000
_MOST_VALUES = 50


class Standing(StrEnum):
    TO_DO = "to do"
    STARTED = "started"  # to do, and with marks
    FINISHED = "finished"
    SKIPPED = "skipped"
    UNSURE = "unsure"
    UNSETTLED = "unsettled"  # finished by several people, and not adjudicated


@dataclass(frozen=True)
class Filter:
    layer: str = ""  # the one that a text's standing is about
    standing: Standing | None = None
    label: tuple[str, str] | None = None  # with its layer
    annotator: str | None = None
    meta: tuple[str, str] | None = None
    eyes: str | None = None  # someone who is not to see other people's work


class Entry(NamedTuple):
    id: int
    opening: str
    standing: Standing


def entries(
    project: Project, wanted: Filter, after: int, *, forward: bool
) -> Iterator[list[Entry]]:
    """Pages of the texts beyond one id, nearest first. A page may be empty."""
    query, last, ids = _query(wanted), project.last_id(), documents.c.id
    query = query.order_by(ids if forward else ids.desc()).limit(_ROWS)
    while after < last if forward else after > 1:
        reach = after + (_IDS_A_STEP if forward else -_IDS_A_STEP)
        stretch = ids.between(after + 1, reach) if forward else ids.between(reach, after - 1)
        page = _read(project, query.where(stretch))
        after = page[-1].id if len(page) == _ROWS else reach
        yield page


def most_useful(project: Project, wanted: Filter) -> list[Entry]:
    """The texts that the layer's model has ranked, best first."""
    ranked = _query(wanted).join(ranking, ranking.c.document_id == documents.c.id)
    ranked = ranked.where(ranking.c.layer == wanted.layer)
    return _read(project, ranked.order_by(ranking.c.usefulness.desc()).limit(5 * _ROWS))


def entry(project: Project, wanted: Filter, document_id: int) -> Entry | None:
    """Whether or not it passes the filter."""
    bare = Filter(wanted.layer, eyes=wanted.annotator or wanted.eyes)
    return next(iter(_read(project, _query(bare).where(documents.c.id == document_id))), None)


def meta_values(project: Project) -> dict[str, list[str]]:
    """The fields of some texts from all over the project, each with a few of its values."""
    last = project.last_id()
    found: dict[str, dict[str, None]] = {}
    query = select(documents.c.meta).where(
        documents.c.id.in_([*range(1, last, last // _META_SAMPLE + 1), last])
    )
    with project.reading() as connection:
        for meta in connection.scalars(query):
            for name, value in meta.items():
                values = found.setdefault(name, {})
                if isinstance(value, str | int | float) and len(values) < _MOST_VALUES:
                    values[value if isinstance(value, str) else json.dumps(value)] = None
    return {name: sorted(values) for name, values in found.items() if values}


def _read(project: Project, query: Select[Any, Any, Any]) -> list[Entry]:
    with project.reading() as connection:
        return [Entry(row[0], row[1], Standing(row[2])) for row in connection.execute(query).all()]


@lru_cache(maxsize=8)
def _query(wanted: Filter) -> Select[Any, Any, Any]:
    who = wanted.annotator or wanted.eyes
    marks, said = (
        exists().where(
            table.c.document_id == documents.c.id, table.c.author == who if who else true()
        )
        for table in (annotations, reviews)
    )
    on_layer = said.where(reviews.c.layer == wanted.layer)
    standing = case(
        (on_layer.where(reviews.c.stage == Stage.FINISHED), Standing.FINISHED.value),
        (on_layer, Standing.SKIPPED.value),
        (marks.where(annotations.c.layer == wanted.layer), Standing.STARTED.value),
        else_=Standing.TO_DO.value,
    )
    query = select(documents.c.id, func.substr(documents.c.text, 1, _OPENING), standing)
    if wanted.standing:
        special = {
            Standing.TO_DO: ~on_layer,
            Standing.UNSURE: marks.where(func.json_extract(annotations.c.details, "$.unsure") == 1),
            Standing.UNSETTLED: _is_unsettled(),
        }
        query = query.where(special.get(wanted.standing, standing == wanted.standing.value))
    if wanted.label:
        layer, label = wanted.label
        query = query.where(marks.where(annotations.c.layer == layer, annotations.c.label == label))
    if wanted.annotator:
        own = (assignments.c.document_id == documents.c.id, assignments.c.author == who)
        query = query.where(marks | said | exists().where(*own))
    return query.where(_has_meta(*wanted.meta)) if wanted.meta else query


def _is_unsettled() -> ColumnElement[bool]:
    own = (reviews.c.document_id == documents.c.id, reviews.c.stage == Stage.FINISHED)
    by_layer = select(reviews.c.layer).where(*own).group_by(reviews.c.layer)
    return by_layer.having(func.count() > 1, func.max(reviews.c.author == GOLD) == 0).exists()


def _has_meta(name: str, value: str) -> ColumnElement[bool]:
    field = func.json_each(documents.c.meta).table_valued("key", "value", "type")
    written = case((field.c.type.in_(["true", "false"]), field.c.type), else_=field.c.value)
    is_same = func.lower(cast(written, Text)) == func.lower(value)
    return exists().select_from(field).where(field.c.key == name, is_same)
