"""Confidence-weighted learning of sequences (Mejer and Crammer 2010, Algorithm 1).

The weights are a Gaussian N(μ, Σ), with Σ diagonal. After each sentence it moves as little as it
can, in KL divergence, so that the right tags y beat the predicted ŷ by φ·ℓ(y, ŷ) standard
deviations, where ℓ is the Hamming loss. Weights that have seldom been updated move most.

Φ pairs each of a unit's clues, and the tag before it, with its tag, with that tag's label, and
with being inside any span. Those are the columns of the weights, and each clue has a row.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import sqrt
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from core.models.paths import best_path, previous, well_formed
from core.models.readings import Reading
from core.runtime.encoder import Floats, Integers

PHI = 0.1
_FORBIDDEN = np.float32(-1e4)
_NOISE_ROWS = 2039  # Clues share rows of noise, so that K draws do not take K times the memory.


class Step(NamedTuple):
    alpha: float  # μ += α Σ Δ
    beta: float  # Σ⁻¹ += β Δ Δᵀ


def step_for(m: float, v: float, phi: float) -> Step:
    """The closed form, from the margin's mean m = μ·Δ and variance v = Δᵀ Σ Δ."""
    psi, xi = 1 + phi**2 / 2, 1 + phi**2
    alpha = max(0.0, (-m * psi + sqrt(m**2 * phi**4 / 4 + v * phi**2 * xi)) / (v * xi))
    # The new margin's deviation, written so that no two large numbers are subtracted.
    deviation = 2 * v / (alpha * v * phi + sqrt((alpha * v * phi) ** 2 + 4 * v))
    return Step(alpha, alpha * phi / deviation)


class Clues(NamedTuple):
    """A sentence's, by their places among those that a model knows. Others have one last place."""

    places: Integers
    starts: Integers  # [units]
    counts: Integers  # [units]


class Gaussian:
    """Row 0 is every clue's until its first update. The next rows are the previous tags'."""

    def __init__(self, clues: Integers, labels: int, variances: Floats | None = None) -> None:
        """`clues` are sorted, and `variances` are theirs before any update."""
        self.clues, self.tags, self._sharing = clues, 1 + 4 * labels, _sharing(labels)
        self._rows = np.zeros(len(clues) + 1, dtype=np.int64)
        self._used, self._seen = 1 + self.tags, 0
        self._first_variances = np.ones(len(clues), np.float32) if variances is None else variances
        # Memory that is never written to costs nothing.
        shape = self._used + len(clues), len(self._sharing)
        self.mean, self.variance, self._drift = (np.zeros(shape, np.float32) for _ in range(3))
        self.variance[: self._used] = 1

    @classmethod
    def of(cls, readings: Sequence[Reading], labels: int) -> Self:
        return cls(np.unique(np.concatenate([each["clues"] for each in readings])), labels)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], labels: int) -> Self:
        model = cls(arrays["clues"], labels)
        model._rows[:-1] = np.arange(model._used, len(model.mean))
        model._used = len(model.mean)
        model.variance[:] = 1
        model.mean.reshape(-1)[arrays["cells"]] = arrays["mean"]
        model.variance.reshape(-1)[arrays["cells"]] = arrays["variance"]
        return model

    def averaged(self) -> dict[str, np.ndarray]:
        """The weights that have moved, with μ averaged over every sentence so far."""
        updated = np.flatnonzero(self._rows)
        rows = np.append(np.arange(1 + self.tags), self._rows[updated])
        mean = (self.mean[rows] - self._drift[rows] / max(self._seen, 1)).reshape(-1)
        cells = np.flatnonzero(mean)
        variance = self.variance[rows].reshape(-1)[cells]
        return {
            "clues": self.clues[updated],
            "cells": cells,
            "mean": mean[cells],
            "variance": variance,
        }

    def look_up(self, reading: Reading) -> Clues:
        clues, counts = reading["clues"], reading["counts"]
        places = self.clues.searchsorted(clues)
        if len(self.clues):
            places[self.clues.take(places, mode="clip") != clues] = len(self.clues)
        return Clues(places, counts.cumsum() - counts, counts)

    def scores(self, clues: Clues) -> Floats:
        weights = self.mean.take(self._rows[clues.places], axis=0)
        scores: Floats = np.add.reduceat(weights, clues.starts) @ self._sharing
        return scores

    def moves(self) -> Floats:
        return self.mean[1 : 1 + self.tags] @ self._sharing + well_formed(self.tags)

    def draw(
        self, reading: Reading, count: int, scale: float, *, is_fixed: bool
    ) -> tuple[Floats, Floats]:
        """Scores and moves under weights from N(μ, scale·Σ), or if fixed from N(μ, scale·I)."""
        clues, first, where = np.unique(reading["clues"], return_index=True, return_inverse=True)
        own = self.look_up(reading)
        rows = np.append(np.arange(1, 1 + self.tags), self._rows[own.places[first]])
        noise = _noise(count, len(self._sharing))
        weights = noise[np.append(np.arange(self.tags), clues) % _NOISE_ROWS]
        weights *= np.sqrt(np.float32(scale) * (1 if is_fixed else self.variance[rows, None]))
        weights += self.mean[rows, None]
        occurs = csr_array((np.ones(len(where), np.float32), where, [*own.starts, len(where)]))
        summed = occurs @ weights[self.tags :].reshape(len(clues), -1)
        scores = summed.reshape(-1, count, len(self._sharing)) @ self._sharing
        moves = weights[: self.tags].swapaxes(0, 1) @ self._sharing
        return scores, moves + well_formed(self.tags)

    def learn(self, clues: Clues, allowed: np.ndarray) -> int:
        """One round of the algorithm, which gives the loss. y is the best path that is allowed."""
        scores, moves = self.scores(clues), self.moves()
        predicted, loss = best_path(scores, moves), 0
        if not allowed[np.arange(len(predicted)), predicted].all():
            right = best_allowed(scores, moves, allowed)
            loss = int((right != predicted).sum())
            self.update(clues, right, predicted, PHI * loss)
        self._seen += 1
        return loss

    def update(
        self,
        clues: Clues,
        right: Integers,
        predicted: Integers,
        phi: float,
        lead: float = 0.0,
        *,
        with_moves: bool = True,
    ) -> None:
        """`lead` is what y is ahead by before these weights are counted."""
        rows, delta = self._difference(clues, right, predicted, with_moves)
        variance = self.variance[rows]
        direction = variance * delta
        if (v := float((direction * delta).sum())) < 1e-12:  # Nothing tells the two apart.
            return
        alpha, beta = step_for(lead + float((self.mean[rows] * delta).sum()), v, phi)
        self.mean[rows] += alpha * direction
        self._drift[rows] += self._seen * alpha * direction
        self.variance[rows] = variance / (1 + beta * direction * delta)

    def _difference(
        self, clues: Clues, right: Integers, predicted: Integers, with_moves: bool
    ) -> tuple[Integers, Floats]:
        """Δ = Φ(x, y) − Φ(x, ŷ), and the rows that it has."""
        differs = right != predicted
        own = self._own_rows(clues.places[differs.repeat(clues.counts)])
        rows, tags = [], []
        for path in (right, predicted):
            rows += [own, *[1 + previous(path)] * with_moves]
            tags += [path[differs].repeat(clues.counts[differs]), *[path] * with_moves]
        distinct, where = np.unique(np.concatenate(rows), return_inverse=True)
        signs = np.repeat([1.0, -1.0], len(where) // 2)
        cells = where * self.tags + np.concatenate(tags)
        by_tag = np.bincount(cells, signs, len(distinct) * self.tags).astype(np.float32)
        return distinct, by_tag.reshape(-1, self.tags) @ self._sharing.T

    def _own_rows(self, places: Integers) -> Integers:
        new = np.unique(places[self._rows[places] == 0])
        self._rows[new] = rows = self._used + np.arange(len(new))
        self.variance[rows] = self._first_variances[new, None]
        self._used += len(new)
        return self._rows[places]


def best_allowed(scores: Floats, moves: Floats, allowed: np.ndarray) -> Integers:
    if allowed.sum() == len(allowed):
        only: Integers = allowed.argmax(1)
        return only
    return best_path(np.where(allowed, scores, _FORBIDDEN), moves)


def one_round(
    model: Gaussian, lessons: Sequence[tuple[Clues, np.ndarray]], rng: np.random.Generator
) -> Iterator[float]:
    """Every sentence once, in a new order. Yields each one's loss for each unit."""
    for index in rng.permutation(len(lessons)).tolist():
        clues, allowed = lessons[index]
        yield model.learn(clues, allowed) / len(allowed)


@cache
def _sharing(labels: int) -> Floats:
    """[columns, tags]"""
    label = np.append(-1, np.arange(4 * labels) // 4)
    kinds = [label == each for each in range(labels) if labels > 1]
    return np.vstack([np.eye(len(label)), *kinds, label >= 0], dtype=np.float32)


@cache
def _noise(count: int, columns: int) -> Floats:
    """The same at every call, so that a sentence always gets the same confidence."""
    return np.random.default_rng(0).standard_normal((_NOISE_ROWS, count, columns), np.float32)
