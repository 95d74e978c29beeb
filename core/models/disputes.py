"""Annotations that a model disputes, when it has learned from the other sentences only.

Each fold has a confidence-weighted tagger and a CRF, whose scores are added. A dispute's strength
is how far the best tagging leads the best one that keeps the annotation. That is divided by the
root of the number of tags in dispute, or every long name that the models miss would come first.
"""

import zlib
from collections.abc import Generator, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.documents import Mark
from core.models.confident import SecondOpinion, as_finished
from core.models.crf import SpanCRF
from core.models.lattice import outermost, overlapping
from core.models.learned import Lesson
from core.models.paths import best_path, score_of, spans_of
from core.models.weighted import best_allowed
from core.runtime.encoder import Floats

FOLDS = 5
_LEAST_STRENGTH = 3.0
_A_STEP = 50  # sentences


class Dispute(NamedTuple):
    strength: float
    lesson: int
    marked: tuple[Mark, ...]
    proposed: tuple[Mark, ...]


def cross_validate(
    config: dict[str, Any], lessons: Sequence[Lesson]
) -> Generator[float, None, list[Dispute]]:
    """The strongest first. It yields the share of the work that is done."""
    # Copies of a sentence go together, or each would vouch for the other.
    folds = [zlib.crc32(each.text.encode(errors="replace")) % FOLDS for each, _ in lessons]
    found: list[Dispute] = []
    for fold in sorted(set(folds)):
        taught = [each for each, own in zip(lessons, folds, strict=True) if own != fold]
        held_back = [number for number, own in enumerate(folds) if own == fold]
        if not taught:
            continue
        second, crf = SecondOpinion(taught, config["labels"]), SpanCRF(config)
        yield from ((fold + 0.4 * share) / FOLDS for share in second.fit())
        weights = second.weights
        for step, _ in enumerate(crf.fit(taught)):  # How many it takes is its own affair.
            yield (fold + 0.4 + 0.5 * step / (step + 60)) / FOLDS
        for at in range(0, len(held_back), _A_STEP):
            numbers = held_back[at : at + _A_STEP]
            readings = [lessons[number][1] for number in numbers]
            for number, reading, scores in zip(
                numbers, readings, crf.scores(readings), strict=True
            ):
                both = scores + weights.scores(weights.look_up(reading))
                found += _disputes(config, number, lessons[number], both, weights.moves())
            yield (fold + 0.9 + 0.1 * at / len(held_back)) / FOLDS
    return sorted(found, key=lambda each: -each.strength)


def _disputes(
    config: dict[str, Any], number: int, lesson: Lesson, scores: Floats, moves: Floats
) -> Iterator[Dispute]:
    example, spans, labels = lesson[0], lesson[1]["spans"], config["labels"]
    path, allowed = best_path(scores, moves), as_finished(lesson, labels)
    marked = list(outermost(example.accepted, spans))
    proposed = [
        (Mark(config["layer"], int(spans[a, 0]), int(spans[b, 1]), labels[n]), slice(a, b + 1))
        for a, b, n in spans_of(path)
    ]
    # Tags cannot hold these, so the model has nothing to say where they are.
    unheld = [m for m in example.accepted if not m.label or all(m is not o for o, _ in marked)]
    refused = {(mark.span, mark.label) for mark in example.rejected}
    for units in _stretches([units for _, units in marked + proposed]):
        theirs, ours = (
            tuple(sorted((m for m, at in side if _meet(at, units)), key=lambda mark: mark.span))
            for side in (marked, proposed)
        )
        disputed = int((~allowed[np.arange(len(path)), path][units]).sum())
        if (
            not disputed
            or not (theirs or example.is_finished)
            or any(_meet(overlapping(spans, *mark.span), units) for mark in unheld)
            or any((mark.span, mark.label) in refused for mark in ours)
        ):
            continue
        kept = np.ones_like(allowed)
        kept[units] = allowed[units]
        rival = best_allowed(scores, moves, kept)
        margin = score_of(path, scores, moves) - score_of(rival, scores, moves)
        if (strength := margin / disputed**0.5) >= _LEAST_STRENGTH:
            yield Dispute(strength, number, theirs, ours)


def _stretches(spans: Sequence[slice]) -> list[slice]:
    """Those that overlap, joined."""
    joined: list[slice] = []
    for span in sorted(spans, key=lambda each: each.start):
        if joined and _meet(joined[-1], span):
            joined[-1] = slice(joined[-1].start, max(joined[-1].stop, span.stop))
        else:
            joined.append(span)
    return joined


def _meet(one: slice, other: slice) -> bool:
    return bool(one.start < other.stop and other.start < one.stop)
