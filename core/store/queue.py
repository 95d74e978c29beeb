"""Which texts a model learns from, and which it would like to see next."""

import random
from collections.abc import Mapping

from sqlalchemy import delete, exists, insert, select

from core.documents import Stage
from core.store.database import among
from core.store.project import Project
from core.store.schema import annotations, documents, ranking, rejections, reviews

_DRAWS = 20  # ids drawn for each one wanted, since some are finished or gone


def worked_on(project: Project, layer: str, limit: int) -> list[int]:
    """Texts with a decision or a finished review on the layer, the newest work first."""
    sources = []
    with project.reading() as connection:
        for table in (rejections, annotations, reviews):
            query = select(table.c.document_id).where(table.c.layer == layer)
            if table is reviews:
                query = query.where(reviews.c.stage == Stage.FINISHED)
            found: dict[int, None] = {}
            with connection.execute(query.order_by(table.c.id.desc())) as rows:
                for (document_id,) in rows:
                    found[document_id] = None
                    if len(found) == limit:
                        break
            sources.append(found)
    # The tables count separately, so their newest take turns.
    turns = sorted((rank, each) for found in sources for rank, each in enumerate(found))
    return list(dict.fromkeys(document_id for _, document_id in turns))[:limit]


def sample_unfinished(project: Project, layer: str, count: int, seed: int) -> list[int]:
    last = project.last_id()
    drawn = random.Random(seed).sample(range(1, last + 1), min(last, _DRAWS * count))
    reviewed = exists().where(reviews.c.document_id == documents.c.id, reviews.c.layer == layer)
    with project.reading() as connection:
        query = select(documents.c.id).where(among(documents.c.id, drawn), ~reviewed)
        unfinished = set(connection.scalars(query))
    return [each for each in drawn if each in unfinished][:count]


def rank(project: Project, layer: str, usefulness: Mapping[int, float]) -> None:
    rows = [
        {"layer": layer, "document_id": document_id, "usefulness": float(value)}
        for document_id, value in usefulness.items()
    ]
    with project.writing() as connection:
        connection.execute(delete(ranking).filter_by(layer=layer))
        if rows:
            connection.execute(insert(ranking), rows)
