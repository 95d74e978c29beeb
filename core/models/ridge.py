"""Labels of whole texts: kernel ridge regression, one against the rest (Rifkin and Klautau 2004).

Two texts are as alike as their sentence vectors and their TF-IDF weighted clues. Each label is
fitted to just the texts where it is known to hold or not to hold. A text unlike any example scores
0 for every label, so positives alone spread no further than to texts like them.
"""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from core.documents import Mark
from core.models.examples import Example
from core.models.learned import Learner, Lesson
from core.models.readings import Reading, clue_matrix, joined
from core.runtime.encoder import Floats

_RIDGE = 0.1
_MEANING = 0.15  # the share of likeness that the sentence vectors decide
_MOST_CLUES = 50_000
_ROWS_A_STEP = 200
_LEAST_SCORE = 0.5


class TextRidge(Learner):
    """In an `exclusive` layer, "none of them" is one more label, after the others."""

    parts = frozenset({"clues", "rarity", "state_weights", "clue_weights", "thresholds"})

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self._is_exclusive: bool = config["exclusive"]

    def find(self, readings: Sequence[Reading]) -> list[list[Mark]]:
        found: list[list[Mark]] = []
        for scores in self._scores(readings):
            best_first = (-scores).argsort()[: 1 if self._is_exclusive else None]
            found.append(
                [
                    Mark(self.layer, label=self.labels[n], score=round(min(float(scores[n]), 1), 3))
                    for n in best_first
                    if n < len(self.labels) and scores[n] >= self.arrays["thresholds"][n]
                ]
            )
        return found

    def doubts(self, readings: Sequence[Reading]) -> list[float]:
        """The nearer the two best labels, or a label and its threshold, the more (from 0 to 1)."""
        scores = self._scores(readings)
        if self._is_exclusive:
            margins = np.diff(np.sort(scores)[:, -2:])[:, 0]
        else:
            margins = np.abs(scores - self.arrays["thresholds"]).min(1)
        return [float(each) for each in 1 / (1 + margins)]

    def _scores(self, readings: Sequence[Reading]) -> Floats:
        if not readings:
            return np.zeros((0, len(self.arrays["thresholds"])), dtype=np.float32)
        states, clues = self._features(readings)
        scores: Floats = states @ self.arrays["state_weights"] + clues @ self.arrays["clue_weights"]
        return scores

    def _features(self, readings: Sequence[Reading]) -> tuple[Floats, csr_array]:
        states = np.stack([each["states"] for each in readings]).astype(np.float32)
        sizes = np.array([len(each["clues"]) for each in readings])
        frequencies = 1 + np.log(joined(readings, "counts"), dtype=np.float32)
        clues = clue_matrix(self.arrays["clues"], joined(readings, "clues"), sizes, frequencies)
        # Unknown clues count as rare ones, or a text that shared only "the" would look alike.
        every = np.add.reduceat(frequencies**2, sizes.cumsum() - sizes)
        unknown = (every - clues.power(2).sum(1)).clip(min=0) * self.arrays["rarity"].max() ** 2
        clues.data *= self.arrays["rarity"][clues.indices]
        lengths = np.sqrt((clues.power(2).sum(1) + unknown) / (1 - _MEANING))
        clues.data /= lengths.repeat(np.diff(clues.indptr))
        return states * _MEANING**0.5, clues

    def fit(self, lessons: Sequence[Lesson], seed: int = 0) -> Generator[None]:
        readings = [reading for _, reading in lessons]
        seen, counts = np.unique(joined(readings, "clues"), return_counts=True)
        common = np.sort(np.argsort(-counts, kind="stable")[:_MOST_CLUES])
        rarity = 1 + np.log((1 + len(lessons)) / (1 + counts[common]), dtype=np.float32)
        self.arrays = {"clues": seen[common], "rarity": rarity}
        states, clues = self._features(readings)
        kernel, columns = states @ states.T, clues.T.tocsr()
        for start in range(0, len(lessons), _ROWS_A_STEP):
            rows = slice(start, start + _ROWS_A_STEP)
            kernel[rows] += (clues[rows] @ columns).toarray()
            yield

        targets = np.array([self._targets(example) for example, _ in lessons], dtype=np.float32)
        duals, thresholds = np.zeros_like(targets), np.zeros_like(targets[0])
        patterns, alike = np.unique(~np.isnan(targets.T), axis=0, return_inverse=True)
        for number, known in enumerate(patterns):
            labels = np.flatnonzero(alike == number)
            wanted = targets[np.ix_(known, labels)]
            ridge = _RIDGE * np.eye(len(wanted), dtype=np.float32)
            inverse = np.linalg.inv(kernel[np.ix_(known, known)] + ridge)
            duals[np.ix_(known, labels)] = solved = inverse @ wanted
            left_out = wanted - solved / inverse.diagonal()[:, None]
            thresholds[labels] = list(map(self._threshold, wanted.T, left_out.T))
            yield
        self.arrays |= {
            "state_weights": states.T @ duals,
            "clue_weights": columns @ duals,
            "thresholds": thresholds,
        }

    def _threshold(self, targets: Floats, left_out: Floats) -> float:
        """`left_out` is how each example would score had it not been one."""
        if targets.all():  # With no negative, a text must be more typical than most positives.
            return max(_LEAST_SCORE, float(np.quantile(left_out, 0.75)) if len(targets) else 0)
        if self._is_exclusive:
            return 0.1
        # Ridge shrinks a rare label's scores, so halfway between the two kinds can be well below ½.
        positives = left_out[targets > 0].mean() if targets.any() else 1
        return float(np.clip((positives + left_out[targets == 0].mean()) / 2, 0.3, _LEAST_SCORE))

    def _targets(self, example: Example) -> list[float]:
        """1, 0, or NaN where nobody has said."""
        accepted = {mark.label for mark in example.accepted} & set(self.labels)
        rejected = {mark.label for mark in example.rejected}
        is_complete = example.is_finished or (self._is_exclusive and bool(accepted))
        targets = [
            1 if label in accepted else 0 if is_complete or label in rejected else np.nan
            for label in self.labels
        ]
        none = float(not accepted) if is_complete else np.nan
        return [*targets, none] if self._is_exclusive else targets
