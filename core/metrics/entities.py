"""Entity scores, for corpora that mark only some labels or leave some spans open."""

from collections.abc import Iterable, Sequence

from core.documents import ENTITIES, Document, Mark
from core.metrics.spans import Matches, match

_Found = tuple[int, int, int, str]  # document, start, end, label


def annotated_labels(document: Document, every: Sequence[str]) -> Sequence[str]:
    """Those that its corpus marks, if its metadata lists them."""
    listed = document.meta.get("labels")
    return listed if isinstance(listed, list) else every


def score_entities(
    gold: Sequence[Document], predicted: Iterable[Iterable[Mark]]
) -> tuple[Matches, dict[str, Matches]]:
    """Overall and by label. Nothing inside an annotation that has no label is counted."""
    expected, found = _counted(gold, predicted)
    by_label = {
        label: match(*([each for each in side if each[3] == label] for side in (expected, found)))
        for label in sorted({each[3] for each in (*expected, *found)})
    }
    return match(expected, found), by_label


def judge_entities(
    gold: Sequence[Document], predicted: Iterable[Iterable[Mark]]
) -> list[tuple[float, bool]]:
    """The score of each suggestion that counts, and whether it is right."""
    expected, found = _counted(gold, predicted)
    return [(score, each in expected) for each, score in found.items()]


def _counted(
    gold: Sequence[Document], predicted: Iterable[Iterable[Mark]]
) -> tuple[set[_Found], dict[_Found, float]]:
    expected: set[_Found] = set()
    found: dict[_Found, float] = {}
    for number, (document, marks) in enumerate(zip(gold, predicted, strict=True)):
        annotations = document.annotations(ENTITIES)
        expected |= {(number, *a.span, a.label) for a in annotations if a.label}
        open_spans = [a.span for a in annotations if not a.label]
        same = {(a.span, other): a.label for a in annotations for other in a.details.get("or", ())}
        for mark in marks:
            start, end = mark.span
            label = same.get((mark.span, mark.label), mark.label)
            is_open = any(first <= start and end <= last for first, last in open_spans)
            if label and not is_open and label in annotated_labels(document, [label]):
                found[number, start, end, label] = mark.score or 0
    return expected, found
