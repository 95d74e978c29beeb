"""The last few decisions, learned at once: confidence-weighted updates on top of a slower model.

The weights start at zero and are added to that model's scores, so with no decision nothing
changes. A clue's variance starts lower the more often it has been seen: one decision then moves
the rare clues that it is about, and hardly the common ones. Nothing is kept from one edit to the
next. The decisions are learned again as they stand, which is all that undo needs.
"""

from collections.abc import Sequence

import numpy as np

from core.documents import Mark
from core.models.crf import SpanCRF, as_marks, suggested
from core.models.learned import Lesson, allowed_tags
from core.models.paths import best_path, score_of, well_formed
from core.models.phrasebook import Phrasebook
from core.models.readings import UNLIKELY, Reading, joined
from core.models.weighted import Gaussian, best_allowed
from core.runtime.encoder import Floats

_PHI = 2.0  # for a sentence, however many of its tags are wrong
_HALVED_AFTER = 8.0  # sightings of a clue, its variance
_COST = 1.0  # added to a wrong tag's score, so that a narrow win teaches too
_TRIES = 2  # updates for a sentence, which may hold several mistakes


class Corrections:
    def __init__(
        self,
        layer: str,
        labels: Sequence[str],
        lessons: Sequence[Lesson],
        scores: Sequence[Floats],
        crf: SpanCRF | None = None,
    ) -> None:
        """`lessons` come oldest first, and `scores` are the slower model's, whose labels lead."""
        self._layer, self._labels = layer, labels
        self._phrasebooks = [crf.phrasebook] if crf else []
        self._phrasebooks.append(Phrasebook.of(lessons, labels))
        clues, counts = np.unique(joined([r for _, r in lessons], "clues"), return_counts=True)
        seen = counts - 1 + (crf.times_seen(clues) if crf else 0)
        self._weights = Gaussian(clues, len(labels), 1 / (1 + seen / _HALVED_AFTER))
        for lesson, own in zip(lessons, scores, strict=True):
            self._learn(lesson, self._widened(own))

    def find(self, readings: Sequence[Reading], scores: Sequence[Floats]) -> list[list[Mark]]:
        corrected = [
            self._widened(own) + self._weights.scores(self._weights.look_up(reading))
            for reading, own in zip(readings, scores, strict=True)
        ]
        found = []
        for reading, spans in zip(readings, suggested(corrected), strict=True):
            for phrasebook in self._phrasebooks:
                spans = phrasebook.amend(reading, spans)
            found.append(as_marks(spans, reading, self._layer, self._labels))
        return found

    def _learn(self, lesson: Lesson, prior: Floats) -> None:
        weights, allowed = self._weights, allowed_tags(lesson, self._labels)
        clues, moves = weights.look_up(lesson[1]), well_formed(weights.tags)
        for _ in range(_TRIES):
            scores = prior + weights.scores(clues)
            right = best_allowed(scores, moves, allowed)
            predicted = best_path(scores + np.float32(_COST) * ~allowed, moves)
            if allowed[np.arange(len(predicted)), predicted].all():
                return
            lead = score_of(right, prior, moves) - score_of(predicted, prior, moves)
            weights.update(clues, right, predicted, _PHI, lead, with_moves=False)

    def _widened(self, scores: Floats) -> Floats:
        """With the tags of the labels that the slower model has not met."""
        unmet = np.repeat(scores[:, :1] + UNLIKELY, self._weights.tags - scores.shape[1], axis=1)
        return np.hstack([scores, unmet])
