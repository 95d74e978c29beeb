"""A project: reading it, its history, and what tools keep in it. People's edits are in edits.py."""

import getpass
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from core.documents import Document, Mark, Review, Span, Stage, Status, TrainedModel
from core.errors import FusenError, Report, ignore
from core.scheme import Scheme
from core.store import history
from core.store.database import Database, among_ids, insert_rows, to_json
from core.store.history import Edit, Step
from core.store.marks import DECIDED, read_again, read_marks, to_row, without_settled
from core.store.schema import analyses, annotations, documents, models, reviews, suggestions
from core.store.settings import SHARE, Share, read_scheme, read_setting

_PAGE = 500
_PAGE_CHARACTERS = 2_000_000
_IN_GIVEN_ORDER = (
    "SELECT documents.id, text, coalesce(lang, detected_lang), meta "
    "FROM json_each(?) AS wanted CROSS JOIN documents ON documents.id = wanted.value"
)
_DOCUMENT = select(documents).filter_by(id=bindparam("id"))
_TEXT = _DOCUMENT.with_only_columns(documents.c.text)
_REVIEWS = select(reviews).where(among_ids(reviews.c.document_id)).order_by(reviews.c.id)
_STAGES = {stage.value: stage for stage in Stage}
_OPENING = 80  # characters


@dataclass(frozen=True)
class Analysis:
    """The options that a tool last ran with on a document, and whether its results are current."""

    options: Mapping[str, Any]
    finished: bool


class Project:
    def __init__(self, path: Path, *, create: bool = False, is_indexed: bool = True) -> None:
        self.path, self.is_indexed = path, is_indexed
        self._database = Database(path, create=create)
        with self.reading() as connection:
            self.share = read_setting(connection, SHARE, Share)
        self.annotator = self.share.annotator if self.share else login_name()
        self.sees_everyone = True  # or else works as if nobody else's marks were there
        self.has_suggestions = not self.share or self.share.has_suggestions

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def pin(self) -> None:
        """For a process that keeps the project open while it does other things with files."""
        self._database.pin()

    def close(self) -> None:
        self._database.close()

    def reading(self) -> AbstractContextManager[Connection]:
        return self._database.reading()

    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction for what tools keep, which is no undo step and can be made again."""
        return self._database.writing(durable=False)

    def checkpoint(self) -> None:
        """Move the latest edits from SQLite's log into the file, for someone who copies it open."""
        with self.reading() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").close()

    def scheme(self) -> Scheme:
        with self.reading() as connection:
            return read_scheme(connection)

    def document(self, document_id: int, known: Sequence[Mark] = ()) -> Document | None:
        """With people's decisions and no suggestions. Passing marks `known` saves time."""
        with self.reading() as connection:
            marks = [
                m for each in DECIDED for m in read_again(connection, each, document_id, known)
            ]
        bare = self.bare_document(document_id)
        return bare and replace(bare, marks=tuple(marks))

    def bare_document(self, document_id: int) -> Document | None:
        """With its reviews and no marks, which `marks` reads a stretch at a time."""
        with self.reading() as connection:
            row = connection.execute(_DOCUMENT, {"id": document_id}).first()
            own = read_reviews(connection, [document_id])[document_id]
        return Document(row.text, row.lang, row.meta, (), row.id, tuple(own)) if row else None

    def marks(self, document_id: int, touching: Span | None = None) -> list[Mark]:
        """Of every status, settled suggestions too."""
        with self.reading() as connection:
            return read_marks(connection, [document_id], touching)[document_id]

    def suggestions(self, document_id: int, known: Sequence[Mark] = ()) -> list[Mark]:
        """Settled ones too. Passing the last answer as `known` saves reading them all again."""
        with self.reading() as connection:
            return read_again(connection, Status.SUGGESTED, document_id, known)

    def documents(
        self, ids: Iterable[int] | None = None, *, settled: bool = False
    ) -> Iterator[Document]:
        """Every document in the order of import, or these ones, a page in memory at a time.

        Suggestions that somebody has decided are left out, unless `settled` ones are wanted.
        """
        for page in self.pages(ids):
            with self.reading() as connection:
                page_ids = [row[0] for row in page]
                marks = read_marks(connection, page_ids)
                done = read_reviews(connection, page_ids)
            for row_id, text, lang, meta in page:
                own = tuple(marks[row_id]) if settled else without_settled(marks[row_id])
                fields = {} if meta == "{}" else json.loads(meta)
                yield Document(text, lang, fields, own, row_id, tuple(done[row_id]))

    def pages(
        self, ids: Iterable[int] | None = None, most: int = _PAGE
    ) -> Iterator[list[tuple[int, str, str, str]]]:
        """Each document's id, text, language and metadata as JSON. Missing ones are left out."""
        remaining = iter(range(1, self.last_id() + 1) if ids is None else ids)
        while wanted := list(islice(remaining, most)):
            while wanted:
                page, size = [], 0
                with (
                    self.reading() as connection,
                    connection.exec_driver_sql(_IN_GIVEN_ORDER, (to_json(wanted),)) as rows,
                ):
                    for row in iter(rows.cursor.fetchone, None):
                        page.append(row)
                        if (size := size + len(row[1])) > _PAGE_CHARACTERS:
                            break
                wanted = wanted[wanted.index(page[-1][0]) + 1 :] if size > _PAGE_CHARACTERS else []
                if page:
                    yield page

    def last_id(self) -> int:
        with self.reading() as connection:
            return connection.scalar(select(func.max(documents.c.id))) or 0

    def count(self) -> int:
        with self.reading() as connection:
            return connection.scalar(select(func.count()).select_from(documents)) or 0

    def openings(self, *, limit: int, after: int = 0) -> list[tuple[int, str]]:
        """The id and first characters of each document, for a list."""
        query = select(documents.c.id, func.substr(documents.c.text, 1, _OPENING))
        query = query.where(documents.c.id > after).order_by(documents.c.id).limit(limit)
        with self.reading() as connection:
            return [(row_id, opening) for row_id, opening in connection.execute(query)]

    @contextmanager
    def edit(
        self, name: str, document: Document | None = None, *, join: bool = False
    ) -> Iterator[Edit]:
        """One transaction and one undo step; with `join`, part of the last step of this name."""
        with self._database.writing(durable=not join) as connection:
            if document:
                _check_unchanged(connection, document)
            edit = Edit(connection, name, document.id if document else None, join)
            yield edit
            edit.drop_if_empty()

    def next_step(self, *, undo: bool) -> Step | None:
        with self.reading() as connection:
            return history.next_step(connection, undo=undo)

    def steps(self, limit: int) -> list[Step]:
        with self.reading() as connection:
            return history.steps(connection, limit)

    def step_size(self, step: Step) -> int:
        with self.reading() as connection:
            return history.size(connection, step)

    def take_step(self, *, undo: bool, report: Report = ignore) -> Step | None:
        with self._database.writing() as connection:
            return history.take_step(connection, undo=undo, report=report)

    def forget_history(self, *, keep: int) -> None:
        with self.writing() as connection:
            history.forget(connection, keep)

    def suggest(
        self,
        layer: str,
        found: Sequence[tuple[Document, Sequence[Mark]]],
        within: range | None = None,
    ) -> None:
        """Replace a layer's suggestions, or those of them that start `within` a range."""
        with self.writing() as connection:
            for document, marks in found:
                _check_unchanged(connection, document)
                old = delete(suggestions).filter_by(document_id=document.id, layer=layer)
                if within is not None:
                    start = func.coalesce(suggestions.c.start, 0)
                    old = old.where(start >= within.start, start < within.stop)
                connection.execute(old)
                insert_rows(connection, suggestions, [to_row(m, document.id or 0) for m in marks])

    def rescore(self, annotation: Mark, estimate: Mark) -> None:
        """Keep a model's opinion of a person's translation with it. That is no edit of theirs."""
        query = update(annotations).filter_by(id=annotation.id, value=estimate.value)
        with self.writing() as connection:
            connection.execute(
                query.values(score=estimate.score, details=annotation.details | estimate.details)
            )

    def analyses(self, document_id: int) -> dict[str, Analysis]:
        with self.reading() as connection:
            rows = connection.execute(select(analyses).filter_by(document_id=document_id))
            return {row.tool: Analysis(row.options, row.finished) for row in rows}

    def note_analysis(self, document_id: int, tool: str, analysis: Analysis) -> None:
        with self.writing() as connection:
            values = {"document_id": document_id, "tool": tool, **vars(analysis)}
            connection.execute(insert(analyses).prefix_with("OR REPLACE"), values)

    def copy_analyses(self, document_id: int, source: "Project", source_id: int) -> None:
        for tool, analysis in source.analyses(source_id).items():
            self.note_analysis(document_id, tool, analysis)
        if lang := source.detected_language(source_id):
            self.note_language(document_id, lang)

    def detected_language(self, document_id: int) -> str | None:
        with self.reading() as connection:
            query = select(documents.c.detected_lang).filter_by(id=document_id)
            lang: str | None = connection.scalar(query)
        return lang

    def note_language(self, document_id: int, lang: str) -> None:
        with self.writing() as connection:
            connection.execute(
                update(documents).filter_by(id=document_id).values(detected_lang=lang)
            )

    def trained_model(self, name: str) -> TrainedModel | None:
        with self.reading() as connection:
            row = connection.execute(select(models).filter_by(tool=name)).first()
        return TrainedModel(row.config, row.weights) if row else None

    def model_config(self, name: str) -> dict[str, Any]:
        with self.reading() as connection:
            return connection.scalar(select(models.c.config).filter_by(tool=name)) or {}

    def model_configs(self, tool: str) -> dict[str, dict[str, Any]]:
        """Of the rows named `tool` and `tool/...`."""
        query = select(models.c.tool, models.c.config).where(
            (models.c.tool == tool) | models.c.tool.startswith(f"{tool}/", autoescape=True)
        )
        with self.reading() as connection:
            return {row.tool: row.config for row in connection.execute(query)}

    def outdate_analyses(self, tools: Sequence[str]) -> None:
        with self.writing() as connection:
            query = update(analyses).where(analyses.c.tool.in_(tools))
            connection.execute(query.values(finished=False))

    def drop_model(self, name: str) -> None:
        with self.writing() as connection:
            connection.execute(delete(models).filter_by(tool=name))

    def keep_model(self, tool: str, model: TrainedModel) -> None:
        with self._database.writing() as connection:
            connection.execute(
                insert(models).prefix_with("OR REPLACE"), {"tool": tool, **vars(model)}
            )
            connection.execute(update(analyses).filter_by(tool=tool).values(finished=False))


def _check_unchanged(connection: Connection, document: Document) -> None:
    """Offsets worked out for one text must never be written onto another."""
    if connection.scalar(_TEXT, {"id": document.id}) != document.text:
        raise FusenError("This text has been changed in another window, so nothing was saved.")


@dataclass(frozen=True)
class Seat:
    """What another thread or process needs to open a project as the same annotator."""

    path: Path
    annotator: str
    sees_everyone: bool

    @classmethod
    def at(cls, project: Project) -> Self:
        return cls(project.path, project.annotator, project.sees_everyone)

    def open(self) -> Project:
        project = Project(self.path)
        project.annotator, project.sees_everyone = self.annotator, self.sees_everyone
        return project


def read_reviews(connection: Connection, ids: Sequence[int]) -> dict[int, list[Review]]:
    found: dict[int, list[Review]] = defaultdict(list)
    for _, owner, layer, author, stage in connection.execute(_REVIEWS, {"ids": to_json(ids)}).all():
        found[owner].append(Review(layer, author, _STAGES[stage]))
    return found


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""
