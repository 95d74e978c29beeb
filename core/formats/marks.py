"""Building the marks that a file describes."""

from collections.abc import Iterable
from typing import Any

from core.documents import (
    CATEGORIES,
    ENTITIES,
    RELATIONS,
    Document,
    Mark,
    Review,
    Span,
    Status,
    covering,
    implied_reviews,
)
from core.errors import FusenError

POINTS = "points"  # a layer holds one kind of mark, so empty spans cannot stay with the others


def fitted(start: int | None, end: int | None, length: int) -> Span:
    if start is None or end is None or not 0 <= start <= end <= length:
        raise FusenError(
            "a mark from {start} to {end} does not fit a text of {length} characters.",
            start=start,
            end=end,
            length=length,
        )
    return start, end


def span_mark(span: Span, label: str | None, layer: str = ENTITIES, **fields: Any) -> Mark:
    if span[0] == span[1]:
        layer = POINTS if layer == ENTITIES else layer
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
    return Mark(layer, *span, label or None, **{"status": Status.ACCEPTED} | fields)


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
