"""Prodigy's JSONL: a record is one person's answer to one question about a text."""

import zlib
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, BinaryIO

from msgspec import Struct, field

from core.documents import (
    CATEGORIES,
    ENTITIES,
    RELATIONS,
    Document,
    Kind,
    Mark,
    Review,
    Span,
    Stage,
    Status,
)
from core.errors import FusenError
from core.formats.losses import Holds, Losses
from core.formats.marks import (
    by_annotator,
    category_mark,
    document_of,
    fitted,
    language_code,
    merged,
    of_kind,
    relation_mark,
    span_mark,
    unknown_end,
)
from core.formats.records import Record, encoded, leftovers, read_records, shaped
from core.formats.source import Source
from core.scheme import Scheme

_HOLDS = Holds.RELATIONS | Holds.CATEGORIES | Holds.AUTHORS | Holds.META | Holds.LANGUAGE
_STATUSES = {"accept": Status.ACCEPTED, "reject": Status.REJECTED}
_LABELLING_VIEWS = ("choice", "classification")  # the question is not about the spans on show


class _Span(Struct):
    start: int
    end: int
    label: str | None = None
    answer: str | None = None
    source: str | None = None
    score: float | None = None


class _Relation(Struct):
    label: str | None = None
    head: int | None = None
    child: int | None = None
    head_span: _Span | None = None
    child_span: _Span | None = None


class _Task(Struct):
    text: str
    lang: str | None = None
    answer: str | None = None
    label: str | int | None = None
    accept: list[str | int] | None = None
    options: list[object] | None = None
    spans: list[_Span] | None = None
    tokens: list[object] | None = None
    relations: list[_Relation] | None = None
    view: str | None = field(default=None, name="_view_id")
    annotator: str | None = field(default=None, name="_annotator_id")
    session: str | None = field(default=None, name="_session_id")
    input_hash: int | str | None = field(default=None, name="_input_hash")

    def layers(self) -> list[str]:
        """Those that an answer to it settles."""
        asked = {
            ENTITIES: self.spans is not None and self.view not in _LABELLING_VIEWS,
            RELATIONS: self.relations is not None,
            CATEGORIES: (self.label, self.accept, self.options) != (None, None, None),
        }
        return [layer for layer, is_asked in asked.items() if is_asked] or [ENTITIES]


_FIELDS = frozenset(_Task.__struct_encode_fields__) | {"_task_hash", "_is_binary", "config"}


def read(source: Source) -> Iterator[Document]:
    return merged(read_records(source, _document))


def _document(record: Record) -> tuple[Hashable, Document]:
    task = shaped(record, _Task)
    if task.answer not in (None, "ignore", *_STATUSES):
        raise FusenError('"answer" must be accept, reject or ignore.')
    author = task.annotator or task.session or None
    marks = [] if task.answer == "ignore" else list(_marks(task, author))
    reviews = _reviews(task, author or "")
    meta = leftovers(record, _FIELDS)
    return task.input_hash, document_of(task.text, marks, meta, reviews, language_code(task.lang))


def _reviews(task: _Task, author: str) -> list[Review] | None:
    if task.answer is None:
        return None
    if task.answer == "ignore":
        return [Review(layer, author, Stage.SKIPPED) for layer in task.layers()]
    # Yes to one highlighted span says nothing of the rest of the text.
    if task.answer == "reject" or task.view == "ner":
        return []
    return [Review(layer, author) for layer in task.layers()]


def _marks(task: _Task, author: str | None) -> Iterator[Mark]:
    status = _STATUSES[task.answer or "accept"]
    decided: dict[str, Any] = {"status": status, "author": author}
    for span in task.spans or ():
        place = fitted(span.start, span.end, len(task.text))
        if span.source and (task.answer is None or task.view in _LABELLING_VIEWS):
            yield span_mark(
                place, span.label, status=Status.SUGGESTED, model=span.source, score=span.score
            )
        elif span.answer != "ignore":
            own = _STATUSES.get(span.answer or "", status)
            yield span_mark(place, span.label, status=own, author=author)
    for each in task.relations or ():
        head, child = _end(task, each.head_span, each.head), _end(task, each.child_span, each.child)
        yield relation_mark(head, child, each.label, **decided)
    for label in [task.label] if task.accept is None else task.accept:
        if label is not None:
            yield category_mark(str(label), **decided)


def _end(task: _Task, span: _Span | None, token: int | None) -> Span:
    if span is None:
        if token is None or not task.tokens or not 0 <= token < len(task.tokens):
            raise unknown_end(token)
        span = shaped(task.tokens[token], _Span)
    return fitted(span.start, span.end, len(task.text))


def write(output: BinaryIO, documents: Iterable[Document], _: Scheme, losses: Losses) -> None:
    for number, document in enumerate(documents):
        marks = losses.held(document, _HOLDS)
        work = list(by_annotator(document, marks))
        reviews: list[Review] = []
        for author, theirs, is_skipped in work or [("", [], False)]:
            layers = {review.layer for review in document.reviewed() if review.author == author}
            record = _task(document, theirs, layers)
            if work:
                record["answer"] = "ignore" if is_skipped else "accept"
            if author:
                record["_annotator_id"] = record["_session_id"] = author
            if len(work) > 1:
                # What ties several people's answers to one text, and not to a twin of it.
                record["_input_hash"] = zlib.crc32(document.text.encode(), number) >> 1 or 1
            reviews += _reviews(shaped(record, _Task), author) or ()
            output.write(encoded(record) + b"\n")
        losses.written(document, marks, _HOLDS, reviews)


def _task(document: Document, marks: list[Mark], reviewed: set[str]) -> Record:
    from core.formats.tokens.cutting import spaced_tokens

    text = document.text
    spans, relations = of_kind(marks, Kind.SPAN), of_kind(marks, Kind.RELATION)
    labels = [mark.label for mark in of_kind(marks, Kind.DOCUMENT)]
    tokens = spaced_tokens(text, [piece for mark in spans + relations for piece in mark.pieces])
    firsts = {start: number for number, (start, _, _) in enumerate(tokens)}
    lasts = {end: number for number, (_, end, _) in enumerate(tokens)}
    span_labels = {mark.span: mark.label for mark in spans}

    def described(span: Span, label: str | None) -> Record:
        numbers = {"token_start": firsts.get(span[0]), "token_end": lasts.get(span[1])}
        return {"start": span[0], "end": span[1], **numbers, "label": label}

    record: Record = {"text": text, "meta": document.meta}
    if document.lang:
        record["lang"] = document.lang
    has_labels = labels or CATEGORIES in reviewed
    if has_labels:
        record |= {"options": [{"id": label, "text": label} for label in labels], "accept": labels}
    if spans or relations or ENTITIES in reviewed or not has_labels:
        record["tokens"] = [
            {"text": text[start:end], "start": start, "end": end, "id": number, "ws": is_spaced}
            for number, (start, end, is_spaced) in enumerate(tokens)
        ]
        record["spans"] = [described(mark.span, mark.label) for mark in spans]
    if relations or RELATIONS in reviewed:
        record["relations"] = []
    for mark in relations:
        head, child = (described(end, span_labels.get(end)) for end in mark.ends)
        numbers = {"head": head["token_end"], "child": child["token_end"]}
        record["relations"].append(
            {**numbers, "head_span": head, "child_span": child, "label": mark.label}
        )
    return record
