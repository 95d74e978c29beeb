"""Reads the full export and JSON-MIN."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

from msgspec import Struct, field

from core.documents import Document, Kind, Mark, Span, Status
from core.errors import FusenError
from core.formats.counting import QUOTED_COUNTS, is_quoted, recounted
from core.formats.label_studio import layer_of, reviews_of
from core.formats.marks import (
    category_mark,
    document_of,
    language_code,
    merged,
    misfit,
    misquoted,
    note_mark,
    relation_mark,
    span_mark,
    unknown_end,
)
from core.formats.records import Record, read_records, shaped
from core.formats.source import Source
from core.formats.tables.columns import is_text_name, no_such_column

_ADDRESS = re.compile(r"(/data/(upload|local-files)/|(https?|s3|gs|azure-blob)://)\S+")
_BOOKKEEPING = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time")


class _Value(Struct):
    start: int | str | None = None
    end: int | str | None = None
    text: str | list[str] | None = None
    labels: list[str] | None = None
    choices: list[str] | None = None
    taxonomy: list[list[str]] | None = None
    rating: int | float | None = None
    number: int | float | None = None
    score: float | None = None
    in_markup: object = field(default=None, name="startOffset")

    def __post_init__(self) -> None:
        if f"{self.start}".isdecimal() and f"{self.end}".isdecimal():  # not an XPath
            self.start, self.end = int(f"{self.start}"), int(f"{self.end}")

    def answers(self) -> list[str]:
        numbers = [str(each) for each in (self.rating, self.number) if each is not None]
        paths = [" / ".join(path) for path in self.taxonomy or ()]
        return [*(self.choices or ()), *paths, *numbers]

    def typed(self) -> list[str]:
        return self.text if isinstance(self.text, list) else []


class _Result(Struct):
    id: str | int | None = None
    from_name: str = ""
    to_name: str = ""
    value: _Value = field(default_factory=_Value)
    score: float | None = None
    meta: Record | None = None
    layer: str | None = None  # Fusen's own, where a control's name does not say it
    from_id: str | int | None = None
    to_id: str | int | None = None
    direction: str | None = None
    labels: list[str] | None = None


class _Work(Struct):
    result: list[_Result] | None = None
    completed_by: int | str | Record | None = None
    created_username: str | None = None
    was_cancelled: bool | None = None
    skipped: bool | None = None
    model_version: str | int | None = None
    score: float | None = None

    def author(self) -> str | None:
        who = self.completed_by
        name = who.get("email") or who.get("id") if isinstance(who, dict) else who
        return self.created_username if name is None else str(name)


class _Task(Struct):
    data: Record
    id: int | str | None = None
    meta: Record | None = None
    annotations: list[_Work] | None = None
    completions: list[_Work] | None = None
    predictions: list[_Work | int] | None = None


def read(source: Source) -> Iterator[Document]:
    return merged(read_records(source, lambda record: _document(record, source)))


def _document(record: Record, source: Source) -> tuple[Hashable, Document]:
    task = shaped(record if isinstance(record.get("data"), dict) else _in_full(record), _Task)
    annotations = task.annotations or task.completions or []
    predictions = [each for each in task.predictions or () if isinstance(each, _Work)]
    results = [result for work in annotations + predictions for result in work.result or ()]
    name = _text_field(task.data, results, source)
    text = task.data[name]
    has_spans = any(result.value.start is not None for result in results)
    if _ADDRESS.fullmatch(text) and (
        text.startswith("/") or (has_spans and not _fit(text, results))
    ):
        raise FusenError("the task holds only the address of its text, and not the text itself.")
    marks, reviews = [], []
    for work in annotations:
        author, is_skipped = work.author(), bool(work.was_cancelled or work.skipped)
        own = [] if is_skipped else _marks(text, work, author=author)
        marks += [replace(mark, score=None) for mark in own]
        reviews += reviews_of(own, author or "", is_skipped=is_skipped)
    for work in predictions:
        model = str(work.model_version or "") or None
        marks += _marks(text, work, status=Status.SUGGESTED, model=model)
    meta = dict(task.meta or {})
    lang = language_code(meta.pop("lang")) if isinstance(meta.get("lang"), str) else None
    displaced = meta.pop("data") if isinstance(meta.get("data"), dict) else {}
    meta |= {key: value for key, value in task.data.items() if key != name} | displaced
    return task.id, document_of(text, marks, meta, reviews, lang)


def _in_full(record: Record) -> Record:
    """JSON-MIN gives the task's data, its id, each control's results, and then who made them."""
    names = list(record)
    is_annotated = bool(record.get("annotator") or record.get("annotation_id"))
    after_id = names[names.index("id") + 1 :] if "id" in names and is_annotated else []
    controls = set(takewhile(lambda name: name not in _BOOKKEEPING, after_id))
    data, results = {}, []
    for name, value in record.items():
        values = value if isinstance(value, list) else [value]
        if values and all(isinstance(v, dict) and "start" in v and "labels" in v for v in values):
            results += [{"from_name": name, "value": each} for each in values]
        elif name in controls and not is_text_name(name) and names[0] != "id":
            wholes = (v if isinstance(v, dict) else {"choices": [str(v)]} for v in values if v)
            results += [{"from_name": name, "value": each} for each in wholes]
        elif name not in ("id", *_BOOKKEEPING):
            data[name] = value
    work = {"result": results, "completed_by": record.get("annotator") or None}
    return {
        "id": record.get("id"),
        "data": data,
        "annotations": [work] * bool(results or is_annotated),
    }


def _text_field(data: Record, results: list[_Result], source: Source) -> str:
    texts = {name: value for name, value in data.items() if isinstance(value, str)}
    source.columns = source.columns or tuple(texts)
    name = source.options.text_column
    if name is not None and name not in texts:
        raise no_such_column(name, list(texts))
    if not texts:
        raise FusenError('the record has no "{field}".', field="text")
    targets = {result.to_name.removeprefix("$") for result in results}

    def merit(name: str) -> tuple[object, ...]:
        fit = len(texts) > 1 and _fit(texts[name], results)
        return fit, name in targets, name == "text", is_text_name(name), len(texts[name])

    name = name or max(texts, key=merit)
    source.text_column = source.text_column or name
    return name


def _fit(text: str, results: list[_Result]) -> int:
    """How many of the spans quote this text."""
    return sum(
        _quoted(text, (value.start, value.end), value.text) is not None
        for value in (result.value for result in results)
        if isinstance(value.start, int) and isinstance(value.end, int)
        if isinstance(value.text, str)
    )


def _quoted(text: str, span: Span, quotation: str) -> Span | None:
    places = (recounted(text, span, count) for count in QUOTED_COUNTS)
    # The editor writes a line break in a quotation as the two characters \n.
    spellings = {quotation, quotation.replace("\\n", "\n")}
    return next((p for p in places if any(is_quoted(text, [p], each) for each in spellings)), None)


def _span(text: str, value: _Value) -> Span:
    if (
        not isinstance(value.start, int)
        or not isinstance(value.end, int)
        or value.in_markup is not None
    ):
        raise FusenError("its marks point into HTML or a dialogue. Fusen reads plain-text tasks.")
    span = value.start, value.end
    if isinstance(value.text, str) and value.text:
        if found := _quoted(text, span, value.text):
            return found
        raise misquoted(*span, value.text)
    if found := next(filter(None, (recounted(text, span, c) for c in QUOTED_COUNTS)), None):
        return found
    raise misfit(*span, len(text))


def _marks(text: str, work: _Work, **who: Any) -> list[Mark]:
    def fields(result: _Result, kind: Kind) -> dict[str, Any]:
        scores = (result.score, result.value.score, work.score)
        return who | {
            "layer": result.layer or layer_of(result.from_name, kind),
            "score": next((score for score in scores if score is not None), None),
            "details": _details(result.meta or {}),
        }

    marks: list[Mark] = []
    regions: dict[object, list[Mark]] = {}
    # A region's own result first, then what other controls say about it, then relations.
    for result in sorted(work.result or (), key=lambda each: each.value.labels is None):
        value = result.value
        if result.from_id is not None:
            continue
        if value.labels is None and value.start is not None and result.id in regions:
            for mark in regions[result.id]:
                said = ", ".join(value.answers() + value.typed())
                mark.details.setdefault("attributes", {})[result.from_name] = said
        elif value.start is not None:
            span, labels = _span(text, value), value.labels or value.answers() or [""]
            own = [span_mark(span, label, **fields(result, Kind.SPAN)) for label in labels]
            regions.setdefault(result.id or object(), []).extend(own)
            marks += own
        else:
            marks += (category_mark(a, **fields(result, Kind.DOCUMENT)) for a in value.answers())
            marks += (replace(note_mark(note), **who) for note in value.typed())
    for result in work.result or ():
        if result.from_id is not None:
            marks += (
                relation_mark(source, target, label, **fields(result, Kind.RELATION))
                for source, target in _directions(result, regions)
                for label in result.labels or [""]
            )
    return marks


def _directions(result: _Result, regions: dict[object, list[Mark]]) -> list[tuple[Span, Span]]:
    for end in (result.from_id, result.to_id):
        if end not in regions:
            raise unknown_end(end)
    right = regions[result.from_id][0].span, regions[result.to_id][0].span
    left = right[1], right[0]
    return {"left": [left], "bi": [right, left]}.get(result.direction or "", [right])


def _details(meta: Record) -> Record:
    details = dict(shaped(meta.get("details", {}), Record))
    if notes := shaped(meta.get("text") or [], list[str]):
        details["note"] = "\n".join(notes)
    return details
