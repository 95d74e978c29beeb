"""How far a project has come."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import func, select, union

from core.documents import Stage
from core.store.project import Project
from core.store.schema import annotations, assignments, documents, reviews


@dataclass(frozen=True)
class Counts:
    texts: int
    finished: int
    skipped: int
    by_annotator: dict[str, int]  # texts finished
    assigned: dict[str, int]
    labels: Counter[str]


def count(project: Project, layer: str) -> Counts:
    texts = func.count(reviews.c.document_id.distinct())
    own = (reviews.c.layer == layer, reviews.c.document_id.in_(select(documents.c.id)))
    done = (*own, reviews.c.stage == Stage.FINISHED)
    label = annotations.c.label
    queries = (
        select(reviews.c.author, texts).where(*done).group_by(reviews.c.author),
        select(assignments.c.author, func.count(assignments.c.document_id.distinct())).group_by(
            assignments.c.author
        ),
        select(label, func.count()).filter_by(layer=layer).where(label != "").group_by(label),
    )
    with project.reading() as connection:
        reviewed, finished = (connection.scalar(select(texts).where(*w)) or 0 for w in (own, done))
        by_annotator, assigned, labels = (
            {row[0]: row[1] for row in connection.execute(query)} for query in queries
        )
    return Counts(
        project.count(), finished, reviewed - finished, by_annotator, assigned, Counter(labels)
    )


def annotators(project: Project) -> list[str]:
    names = union(*(select(table.c.author) for table in (annotations, reviews, assignments)))
    with project.reading() as connection:
        return sorted(filter(None, connection.scalars(names)))
