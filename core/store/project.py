"""A project: reading it, its history, and what tools keep in it. People's edits are in edits.py."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection, delete, func, insert, select, update

from core.documents import Document, Mark, Status, TrainedModel
from core.errors import FusenError
from core.store import history
from core.store.database import Database
from core.store.history import Edit, Step
from core.store.marks import DECIDED, read_again, read_marks, to_row, without_settled
from core.store.schema import analyses, annotations, documents, models, suggestions

_PAGE = 500
_OPENING = 80  # characters


@dataclass(frozen=True)
class Analysis:
    """The options that a tool last ran with on a document, and whether its results are current."""

    options: Mapping[str, Any]
    finished: bool


class Project:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        self._database = Database(path, create=create)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def document(self, document_id: int, known: Sequence[Mark] = ()) -> Document | None:
        """With people's decisions and no suggestions. Passing marks `known` saves time."""
        with self._database.reading() as connection:
            row = connection.execute(select(documents).where(documents.c.id == document_id)).first()
            marks = [
                m for each in DECIDED for m in read_again(connection, each, document_id, known)
            ]
        return Document(row.text, row.lang, row.meta, tuple(marks), row.id) if row else None

    def suggestions(self, document_id: int, known: Sequence[Mark] = ()) -> list[Mark]:
        """Settled ones too. Passing the last answer as `known` saves reading them all again."""
        with self._database.reading() as connection:
            return read_again(connection, Status.SUGGESTED, document_id, known)

    def documents(self) -> Iterator[Document]:
        """Every document in the order of import, a page in memory at a time."""
        last = 0
        while True:
            query = select(documents).where(documents.c.id > last).order_by(documents.c.id)
            with self._database.reading() as connection:
                rows = connection.execute(query.limit(_PAGE)).all()
                if not rows:
                    return
                last = rows[-1].id
                marks = read_marks(connection, rows[0].id, last)
            for row in rows:
                own = without_settled(marks.get(row.id, ()))
                yield Document(row.text, row.lang or row.detected_lang, row.meta, own, row.id)

    def openings(self, *, limit: int, after: int = 0) -> list[tuple[int, str]]:
        """The id and first characters of each document, for a list."""
        query = select(documents.c.id, func.substr(documents.c.text, 1, _OPENING))
        query = query.where(documents.c.id > after).order_by(documents.c.id).limit(limit)
        with self._database.reading() as connection:
            return [(row_id, opening) for row_id, opening in connection.execute(query)]

    @contextmanager
    def edit(
        self, name: str, document: Document | None = None, *, join: bool = False
    ) -> Iterator[Edit]:
        """One transaction and one undo step; with `join`, part of the last step of this name."""
        with self._database.writing(durable=not join) as connection:
            if document:
                _check_unchanged(connection, document)
            yield Edit(connection, name, document.id if document else None, join)

    def next_step(self, *, undo: bool) -> Step | None:
        with self._database.reading() as connection:
            return history.next_step(connection, undo=undo)

    def take_step(self, *, undo: bool) -> Step | None:
        with self._database.writing() as connection:
            return history.take_step(connection, undo=undo)

    def forget_history(self, *, keep: int) -> None:
        with self._database.writing(durable=False) as connection:
            history.forget(connection, keep)

    def suggest(
        self,
        layer: str,
        found: Sequence[tuple[Document, Sequence[Mark]]],
        within: range | None = None,
    ) -> None:
        """Replace a layer's suggestions, or those of them that start `within` a range."""
        with self._database.writing(durable=False) as connection:
            for document, marks in found:
                _check_unchanged(connection, document)
                old = delete(suggestions).filter_by(document_id=document.id, layer=layer)
                if within is not None:
                    start = func.coalesce(suggestions.c.start, 0)
                    old = old.where(start >= within.start, start < within.stop)
                connection.execute(old)
                if marks:
                    rows = [to_row(mark, document.id or 0) for mark in marks]
                    connection.execute(insert(suggestions), rows)

    def rescore(self, annotation: Mark, estimate: Mark) -> None:
        """Keep a model's opinion of a person's translation with it. That is no edit of theirs."""
        query = update(annotations).filter_by(id=annotation.id, value=estimate.value)
        with self._database.writing(durable=False) as connection:
            connection.execute(
                query.values(score=estimate.score, details=annotation.details | estimate.details)
            )

    def analyses(self, document_id: int) -> dict[str, Analysis]:
        with self._database.reading() as connection:
            rows = connection.execute(select(analyses).filter_by(document_id=document_id))
            return {row.tool: Analysis(row.options, row.finished) for row in rows}

    def note_analysis(self, document_id: int, tool: str, analysis: Analysis) -> None:
        with self._database.writing(durable=False) as connection:
            values = {"document_id": document_id, "tool": tool, **vars(analysis)}
            connection.execute(insert(analyses).prefix_with("OR REPLACE"), values)

    def copy_analyses(self, document_id: int, source: "Project", source_id: int) -> None:
        for tool, analysis in source.analyses(source_id).items():
            self.note_analysis(document_id, tool, analysis)
        if lang := source.detected_language(source_id):
            self.note_language(document_id, lang)

    def detected_language(self, document_id: int) -> str | None:
        with self._database.reading() as connection:
            query = select(documents.c.detected_lang).filter_by(id=document_id)
            lang: str | None = connection.scalar(query)
        return lang

    def note_language(self, document_id: int, lang: str) -> None:
        with self._database.writing(durable=False) as connection:
            connection.execute(
                update(documents).filter_by(id=document_id).values(detected_lang=lang)
            )

    def trained_models(self) -> dict[str, TrainedModel]:
        with self._database.reading() as connection:
            rows = connection.execute(select(models))
            return {row.tool: TrainedModel(row.config, row.weights) for row in rows}

    def keep_model(self, tool: str, model: TrainedModel) -> None:
        with self._database.writing() as connection:
            connection.execute(
                insert(models).prefix_with("OR REPLACE"), {"tool": tool, **vars(model)}
            )
            connection.execute(update(analyses).filter_by(tool=tool).values(finished=False))


def _check_unchanged(connection: Connection, document: Document) -> None:
    """Offsets worked out for one text must never be written onto another."""
    if connection.scalar(select(documents.c.text).filter_by(id=document.id)) != document.text:
        raise FusenError("This text has been changed in another window, so nothing was saved.")
