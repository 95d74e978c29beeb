"""Well-formed BILOU tag sequences: which tag may follow which, and sums over all sequences.

Tag 0 is outside; label n has the tags 1 + 4n + part. The units of several texts lie end to end,
so scores and marginals are [units, tags].
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.documents import Mark
from core.runtime.encoder import Floats, Integers

BEGIN, INSIDE, LAST, UNIT = range(4)
_FAINTEST = -25.0  # log-odds; any less and float32 can round every sequence to nothing


class Candidate(NamedTuple):
    probability: float
    first: int
    last: int
    label: int


def overlapping(spans: Integers, start: int, end: int) -> slice:
    """Of the units with these spans, those that overlap a span of characters."""
    first = spans[:, 1].searchsorted(start, side="right")
    return slice(int(first), int(spans[:, 0].searchsorted(end)))


def outermost(marks: Iterable[Mark], spans: Integers) -> Iterator[tuple[Mark, slice]]:
    """Marks with their units. Tags cannot nest, so the outer of two is the one learned."""
    taken = np.zeros(len(spans), dtype=np.bool_)
    for mark in sorted(marks, key=lambda mark: mark.span[0] - mark.span[1]):
        units = overlapping(spans, *mark.span)
        if units.start < units.stop and not taken[units].any():
            taken[units] = True
            yield mark, units


def parts_of(length: int) -> list[int]:
    return [UNIT] if length == 1 else [BEGIN, *[INSIDE] * (length - 2), LAST]


def by_label(values: np.ndarray) -> np.ndarray:
    """A view of [units, tags] as [units, labels, parts], without the outside tag."""
    return values[:, 1:].reshape(len(values), -1, 4)


@cache
def may_follow(tags: int) -> NDArray[np.bool_]:
    """[tag, previous]"""
    part = np.append(UNIT, np.arange(tags - 1) % 4)
    label = np.append(-1, np.arange(tags - 1) // 4)
    is_open, continues = part <= INSIDE, (part == INSIDE) | (part == LAST)
    return np.where(continues[:, None], is_open & (label[:, None] == label), ~is_open)


class Lattice:
    """The forward-backward algorithm, which takes each step in all its texts at once."""

    def __init__(self, lengths: Sequence[int]) -> None:
        sizes = np.array(lengths)
        self.firsts, self.lasts = sizes.cumsum() - sizes, sizes.cumsum() - 1
        longest_first = self.firsts[np.argsort(-sizes)]
        alive = (sizes > np.arange(sizes.max())[:, None]).sum(1).tolist()
        self._order = np.concatenate([longest_first[:n] + step for step, n in enumerate(alive)])
        starts = np.cumsum([0, *alive]).tolist()
        self._steps = [
            (slice(before, before + count), slice(start, start + count))
            for before, start, count in zip(starts, starts[1:], alive[1:], strict=False)
        ]

    def marginals(self, scores: Floats) -> Floats:
        follows = may_follow(scores.shape[1]).astype(np.float32)
        weights = np.exp(np.maximum(scores - scores.max(1, keepdims=True), _FAINTEST))
        weights[self.firsts] *= follows[:, 0]
        weights[self.lasts] *= follows[0]
        weights = weights[self._order]

        forward, backward = weights.copy(), np.ones_like(weights)
        precedes = follows.T.copy()
        for before, here in self._steps:
            reached = forward[here]
            reached *= forward[before] @ precedes
            reached /= reached.sum(1, keepdims=True)
        for before, here in reversed(self._steps):
            onward = (backward[here] * weights[here]) @ follows
            backward[before] = onward / onward.sum(1, keepdims=True)
        forward *= backward
        marginals: Floats = np.empty_like(forward)
        marginals[self._order] = forward / forward.sum(1, keepdims=True).clip(min=1e-37)
        return marginals


def likely_spans(marginals: Floats, least: float) -> list[Candidate]:
    """One text's spans that are at least this probable; of two that overlap, the likelier."""
    taken = np.zeros(len(marginals), dtype=np.bool_)
    chosen = []
    for span in sorted(_candidates(by_label(marginals), least), reverse=True):
        if span.probability >= least and not taken[span.first : span.last + 1].any():
            taken[span.first : span.last + 1] = True
            chosen.append(span)
    return sorted(chosen, key=lambda span: span.first)


def _candidates(tags: Floats, least: float) -> Iterator[Candidate]:
    # Once a span is open, its next tag depends on nothing before, so the marginals are enough.
    continued = tags[..., INSIDE] + tags[..., LAST] + 1e-12
    goes_on, stops = tags[..., INSIDE] / continued, tags[..., LAST] / continued
    for first in np.flatnonzero((tags[..., BEGIN] + tags[..., UNIT]).max(1) >= least).tolist():
        ended, still_open = tags[first, :, UNIT], tags[first, :, BEGIN]
        for last in range(first, len(tags)):
            yield Candidate(float(ended.max()), first, last, int(ended.argmax()))
            if still_open.max() < least or last + 1 == len(tags):
                break
            ended, still_open = still_open * stops[last + 1], still_open * goes_on[last + 1]
