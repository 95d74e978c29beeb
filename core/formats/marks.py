"""Building the marks that a file describes."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby
from typing import Any

from core.documents import (
    CATEGORIES,
    ENTITIES,
    NOTES,
    RELATIONS,
    Document,
    Kind,
    Mark,
    Review,
    Span,
    Stage,
    Status,
    covering,
    implied_reviews,
)
from core.errors import FusenError

POINTS = "points"  # a layer holds one kind of mark, so empty spans cannot stay with the others


def fitted(start: int, end: int, length: int) -> Span:
    if not 0 <= start <= end <= length:
        raise misfit(start, end, length)
    return start, end


def misfit(start: int, end: int, length: int) -> FusenError:
    return FusenError(
        "a mark from {start} to {end} does not fit a text of {length} characters.",
        start=start,
        end=end,
        length=length,
    )


def misquoted(start: int, end: int, quotation: str) -> FusenError:
    return FusenError(
        'the text from {start} to {end} is not "{quotation}", as the mark says it is.',
        start=start,
        end=end,
        quotation=quotation[:60],
    )


def span_mark(span: Span, label: str | None, layer: str = ENTITIES, **fields: Any) -> Mark:
    if span[0] == span[1]:
        layer = POINTS if layer == ENTITIES else f"{layer} {POINTS}"
    return _mark(layer, span, label, fields)


def relation_mark(
    source: Span, target: Span, label: str | None, layer: str = RELATIONS, **fields: Any
) -> Mark:
    return _mark(layer, covering((source, target)), label, fields | {"ends": (source, target)})


def category_mark(label: str | None, layer: str = CATEGORIES, **fields: Any) -> Mark:
    return _mark(layer, (None, None), label, fields)


def _mark(
    layer: str, span: tuple[int | None, int | None], label: str | None, fields: dict[str, Any]
) -> Mark:
    fields.setdefault("status", Status.ACCEPTED)
    return Mark(layer, *span, label or None, **fields)


def note_mark(note: str, author: str | None = None) -> Mark:
    return category_mark(None, NOTES, value=note, author=author)


def unknown_end(name: object) -> FusenError:
    return FusenError("it refers to {name}, which is not a mark of this text.", name=name)


def language_code(name: str | None) -> str | None:
    """The same for "EN", "en-US" and "en_GB"."""
    return (name.strip().lower().replace("_", "-").partition("-")[0] or None) if name else None


def document_of(
    text: str,
    marks: Iterable[Mark],
    meta: dict[str, Any] | None = None,
    reviews: Iterable[Review] | None = None,
    lang: str | None = None,
) -> Document:
    """With each mark once, and with reviews only where they say more than the marks do."""
    once = tuple(dict.fromkeys(marks))
    stated = None if reviews is None else tuple(sorted(set(reviews)))
    return Document(
        text, lang, meta or {}, once, reviews=None if stated == implied_reviews(once) else stated
    )


def merged(records: Iterable[tuple[Hashable, Document]]) -> Iterator[Document]:
    """One document from neighbouring records of one task, as its annotators each leave one."""
    for _, run in groupby(records, lambda each: (each[0] or object(), each[1].text)):
        first, *more = parts = [document for _, document in run]
        if more:
            marks = [mark for part in parts for mark in part.marks]
            reviews = [review for part in parts for review in part.reviewed()]
            first = document_of(first.text, marks, first.meta, reviews, first.lang)
        yield first


def by_annotator(document: Document, marks: list[Mark]) -> Iterator[tuple[str, list[Mark], bool]]:
    """Everyone who worked on a text: their name, their annotations, and whether they skipped it."""
    own: dict[str, list[Mark]] = {review.author: [] for review in document.reviewed()}
    for mark in marks:
        if mark.status is Status.ACCEPTED:
            own.setdefault(mark.author or "", []).append(mark)
    for author, theirs in own.items():
        stages = {review.stage for review in document.reviewed() if review.author == author}
        yield author, theirs, not theirs and stages == {Stage.SKIPPED}


def of_kind(marks: Iterable[Mark], *kinds: Kind) -> list[Mark]:
    return [mark for mark in marks if mark.kind in kinds]
