"""Spans from few examples: a linear-chain CRF (Lafferty et al. 2001) on frozen states and clues.

- Tags share weights. A unit is scored for being inside, first and last of any span, and then
  for each label, so that every label's examples teach the others where spans end.
- The loss is softmax-margin (Gimpel and Smith 2010), in which a miss costs more than a false mark.
- What people left open is summed over (Tsuboi et al. 2008). Positives alone would then teach it to
  mark everything, so posterior regularisation (Ganchev et al. 2010) bounds how many unmarked spans
  it may expect there. Below the bound, open text teaches nothing.
- A label that the shipped entity head knows starts from that head's scores, and only the
  difference is learned. That is trusted little until texts have been finished.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr

from core.documents import Mark
from core.models.lattice import BEGIN, LAST, UNIT, Candidate, Lattice, by_label, likely_spans
from core.models.learned import Learner, Lesson, allowed_tags
from core.models.phrasebook import Phrasebook
from core.models.readings import Reading, clue_matrix, joined
from core.runtime.batches import by_length
from core.runtime.encoder import Floats, Integers

_BATCH = 1000  # units
_PASSES = 12
_FEWEST_STEPS, _USUAL_STEPS, _FEWEST_PASSES = 40, 120, 4
_RATE = 0.014
_DAMPING = 0.1  # AdaGrad's first steps are full-sized however slight their evidence, but for this
_DROPOUT = 0.4
_STATE_SIZE = 0.1  # of each of hundreds of dimensions, where a clue is 1
_MISS, _FALSE_MARK = 2.2, 0.9  # margins
_RARITY = -4.0  # the log-odds of a span before any example
_UNMARKED_PER_MARK = 0.5  # the bound: spans expected in open text for each decision there
_LOOSER = 0.03  # and so many more for each finished sentence, since those show what is outside
_SURE_AFTER = 10  # finished sentences; unfinished ones count for a thirtieth
_LEAST_PROBABILITY = 0.4
_FORBIDDEN = -100.0
_USUAL_COUNT = 10

Item = TypeVar("Item")


@dataclass(frozen=True)
class _Batch:
    lattice: Lattice
    readings: Sequence[Reading]
    words: csr_array  # [units, words]
    clues: csr_array  # [units, the clues that occur]
    rows: Integers  # those clues' rows of weights
    prior: Floats  # [units, tags]


@dataclass(frozen=True)
class _Answers:
    allowed: Floats  # [units, tags]: 0 or forbidden
    margins: Floats  # [units, tags]
    open_starts: Floats  # [units, tags]: 1 where a span that nobody marked could start
    bound: float  # on the expected number of those
    is_partial: bool  # some unit may bear several tags


class SpanCRF(Learner):
    """Its config's `names` are the shipped head's labels, if its readings have that head's part."""

    parts = frozenset(
        {"mean", "scale", "clues", "state_weights", "clue_weights", "trust", "phrases"}
    )

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self._names: list[str] = config.get("names", [])
        self._tags = 1 + 4 * len(self.labels)

    @cached_property
    def _sharing(self) -> list[Floats]:
        """[scores, tags]: what a unit's scores add to its own tags, and to each neighbour's."""
        part = np.append(-1, np.arange(self._tags - 1) % 4)
        label = np.append(-1, np.arange(self._tags - 1) // 4)
        inside, first, last = part >= 0, np.isin(part, (BEGIN, UNIT)), np.isin(part, (LAST, UNIT))
        each = label == np.arange(len(self.labels))[:, None]
        own = [inside, first, last, 0.7 * each, 0.25 * each * first, 0.25 * each * last]
        onward, back = ([0.7 * edge, 0.7 * inside, 0.35 * each * edge] for edge in (first, last))
        return [np.vstack(rows, dtype=np.float32) for rows in (own, onward, back)]

    @cached_property
    def phrasebook(self) -> Phrasebook:
        return Phrasebook(self.arrays["phrases"])

    def find(self, readings: Sequence[Reading]) -> list[list[Mark]]:
        return [
            as_marks(self.phrasebook.amend(reading, spans), reading, self.layer, self.labels)
            for reading, spans in zip(readings, suggested(self.scores(readings)), strict=True)
        ]

    def doubts(self, readings: Sequence[Reading]) -> list[float]:
        return [float(entr(each).sum()) for each in _marginals(self.scores(readings))]

    def scores(self, readings: Sequence[Reading]) -> list[Floats]:
        """[units, tags] of each"""

        def compute(chosen: list[Reading]) -> Floats:
            batch = self._batch(chosen)
            learned = self._scores(batch, self._states(batch), batch.clues)
            scores: Floats = batch.prior + self.arrays["trust"] * learned
            return scores

        return _in_batches(readings, [len(each["spans"]) for each in readings], compute)

    def times_seen(self, clues: Integers) -> Integers:
        known = self.arrays["clues"]
        rows = known.searchsorted(clues).clip(max=len(known) - 1)
        # Models from before clues were counted know only that they have seen one.
        counts = self.arrays["clue_counts"][rows] if "clue_counts" in self.arrays else _USUAL_COUNT
        return np.where(known[rows] == clues, counts, 0)

    def _batch(self, readings: Sequence[Reading]) -> _Batch:
        starts = np.cumsum([0, *(len(each["states"]) for each in readings)])
        words = np.concatenate([r["words"] + at for r, at in zip(readings, starts, strict=False)])
        units = np.arange(len(words) + 1)
        clues, counts = joined(readings, "clues"), joined(readings, "counts")
        # An unknown clue brings in the row beside its place, which then matches nothing.
        known = self.arrays["clues"]
        rows = np.unique(known.searchsorted(np.unique(clues)).clip(max=len(known) - 1))
        return _Batch(
            Lattice([len(each["spans"]) for each in readings]),
            readings,
            csr_array((np.ones(len(words), np.float32), words, units)),
            clue_matrix(known[rows], clues, counts, np.ones(len(clues), np.float32)),
            rows,
            self._prior(readings, len(words)),
        )

    def _prior(self, readings: Sequence[Reading], units: int) -> Floats:
        prior = np.zeros((units, self._tags), dtype=np.float32)
        by_label(prior)[..., [BEGIN, UNIT]] = _RARITY
        if shared := [name for name in self.labels if name in self._names]:
            names = joined(readings, "names").astype(np.float32)
            theirs = by_label(names)[:, [self._names.index(name) for name in shared]]
            # A name of a kind that this layer lacks is outside.
            others = by_label(names)[:, ~np.isin(self._names, shared)]
            outside = np.log(np.exp(names[:, 0]) + np.exp(others).sum((1, 2)) + 1e-9)
            odds = theirs - outside[:, None, None]
            by_label(prior)[:, np.isin(self.labels, shared)] = odds.clip(min=-20)
        return prior

    def _states(self, batch: _Batch) -> Floats:
        states: Floats = joined(batch.readings, "states").astype(np.float32)
        states -= self.arrays["mean"]
        states *= self.arrays["scale"]
        return states

    def _scores(self, batch: _Batch, states: Floats, clues: csr_array) -> Floats:
        own, onward, back = self._split(batch.words @ (states @ self.arrays["state_weights"]))
        own += clues @ self.arrays["clue_weights"][batch.rows]
        onward[batch.lattice.lasts] = back[batch.lattice.firsts] = 0
        shifted = np.hstack([own, np.roll(onward, 1, axis=0), np.roll(back, -1, axis=0)])
        scores: Floats = shifted @ np.vstack(self._sharing)
        return scores

    def _gradients(
        self, batch: _Batch, states: Floats, clues: csr_array, errors: Floats
    ) -> tuple[Floats, Floats]:
        """`_scores` backwards: of the state weights, and of the batch's rows of clue weights."""
        own, onward, back = self._split(errors @ np.vstack(self._sharing).T)
        onward[batch.lattice.firsts] = back[batch.lattice.lasts] = 0
        shifted = np.hstack([own, np.roll(onward, -1, axis=0), np.roll(back, 1, axis=0)])
        return states.T @ (batch.words.T @ shifted), clues.T @ own

    def _split(self, scores: Floats) -> list[Floats]:
        return np.split(scores, np.cumsum([len(rows) for rows in self._sharing[:2]]), axis=1)

    def fit(self, lessons: Sequence[Lesson], seed: int = 0) -> Generator[None]:
        rng = np.random.default_rng(seed)
        finished = sum(example.is_finished for example, _ in lessons)
        self._start(lessons, finished)
        batches = []
        for chosen in by_length([len(reading["spans"]) for _, reading in lessons], _BATCH):
            own = [lessons[index] for index in chosen]
            batch = self._batch([reading for _, reading in own])
            batches.append((batch, self._answers(own, batch, finished)))
            yield
        passes = max(min(_PASSES, _USUAL_STEPS / len(batches)), _FEWEST_PASSES)
        steps = max(round(passes * len(batches)), _FEWEST_STEPS)
        order = np.concatenate([rng.permutation(len(batches)) for _ in range(steps)])[:steps]
        weights = self.arrays["state_weights"], self.arrays["clue_weights"]
        squares = [np.full_like(each, _DAMPING) for each in weights]
        most = max(max(b.words.shape[1] * len(weights[0]), b.clues.nnz) for b, _ in batches)
        # Drawing a mask for every step would take longer than the step.
        masks = (rng.random(2 * most, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        penalty = 0.0  # the bound's Lagrange multiplier
        for step, (batch, answers) in enumerate((batches[index] for index in order), 1):
            states, clues = self._states(batch), batch.clues.copy()
            for values in (states.reshape(-1), clues.data):
                values *= masks[rng.integers(most) :][: len(values)]
            scores = batch.prior + self._scores(batch, states, clues)
            if answers.is_partial:
                right = batch.lattice.marginals(
                    scores + answers.allowed - penalty * answers.open_starts
                )
                excess = float((right * answers.open_starts).sum()) / answers.bound - 1
                if answers.open_starts.any():
                    penalty = max(0.0, penalty + min(excess, 2))
            else:
                right = (answers.allowed == 0).astype(np.float32)
            errors = batch.lattice.marginals(scores + answers.margins) - right
            # AdaGrad (Duchi et al. 2011), at a rate that holds steady and then falls to nothing.
            rate = _RATE * step**0.5 * min(1, 2 * (1 - (step - 1) / steps))
            gradients = self._gradients(batch, states, clues, errors)
            for each, total, gradient, rows in zip(
                weights, squares, gradients, (slice(None), batch.rows), strict=True
            ):
                total[rows] = so_far = total[rows] + gradient**2
                each[rows] -= rate * gradient / np.sqrt(so_far)
            yield

    def _start(self, lessons: Sequence[Lesson], finished: int) -> None:
        readings = [reading for _, reading in lessons]
        work = finished + (len(lessons) - finished) / 30
        trust = np.where(np.isin(self.labels, self._names), work / (work + _SURE_AFTER), 1)
        sample = joined(readings[:: len(readings) // 150 + 1], "states").astype(np.float32)
        deviation = sample.std(0)
        clues, counts = np.unique(joined(readings, "clues"), return_counts=True)
        self.arrays = {
            "mean": sample.mean(0),
            "scale": _STATE_SIZE / deviation.clip(min=max(0.1, np.median(deviation) / 2)),
            "clues": clues,
            "clue_counts": counts.astype(np.int32),
            "trust": np.append(1, trust.repeat(4)).astype(np.float32),
            "phrases": Phrasebook.of(lessons, self.labels).entries,
            "state_weights": np.zeros((len(deviation), sum(map(len, self._sharing))), np.float32),
            "clue_weights": np.zeros((len(clues), len(self._sharing[0])), np.float32),
        }

    def _answers(self, lessons: Sequence[Lesson], batch: _Batch, finished: int) -> _Answers:
        allowed = np.vstack([allowed_tags(lesson, self.labels) for lesson in lessons])
        forbidden = np.where(allowed, 0, _FORBIDDEN).astype(np.float32)
        margins = ~allowed * np.where(allowed[:, :1], _FALSE_MARK, _MISS).astype(np.float32)
        open_starts, bound = np.zeros_like(margins), 0.0
        for (example, reading), at in zip(lessons, batch.lattice.firsts, strict=True):
            if example.is_finished:
                continue
            units = slice(at, at + len(reading["spans"]))
            margins[units] = 0  # There are only positives to miss, so a margin would bias it.
            is_open = allowed[units].sum(1) > 1
            # A string that is marked elsewhere is never one too many,
            is_open[[span.first for span in self.phrasebook.occurrences(reading)]] = False
            by_label(open_starts[units])[..., [BEGIN, UNIT]] = is_open[:, None, None]
            for mark in example.accepted + example.rejected:
                bound += _UNMARKED_PER_MARK * (mark.label not in self._names) + _LOOSER * finished
        # nor is a name that the shipped head finds.
        found = by_label(batch.lattice.marginals(batch.prior + forbidden) * open_starts)
        bound += float(found[:, np.isin(self.labels, self._names)].sum())
        is_partial = bool(allowed.sum() > len(allowed))
        return _Answers(forbidden, margins, open_starts, max(bound, 0.1), is_partial)


def suggested(scores: Sequence[Floats]) -> list[list[Candidate]]:
    return [likely_spans(each, _LEAST_PROBABILITY) for each in _marginals(scores)]


def as_marks(
    spans: Iterable[Candidate], reading: Reading, layer: str, labels: Sequence[str]
) -> list[Mark]:
    starts, ends = reading["spans"].T.tolist()
    return [
        Mark(layer, starts[first], ends[last], labels[label], score=round(probability, 3))
        for probability, first, last, label in spans
    ]


def _marginals(scores: Sequence[Floats]) -> list[Floats]:
    def compute(chosen: list[Floats]) -> Floats:
        return Lattice([len(each) for each in chosen]).marginals(np.concatenate(chosen))

    return _in_batches(scores, [len(each) for each in scores], compute)


def _in_batches(
    items: Sequence[Item], lengths: Sequence[int], compute: Callable[[list[Item]], Floats]
) -> list[Floats]:
    found: dict[int, Floats] = {}
    for chosen in by_length(lengths, 4 * _BATCH):
        rows = compute([items[index] for index in chosen])
        ends = np.cumsum([lengths[index] for index in chosen])
        found.update(zip(chosen, np.split(rows, ends[:-1]), strict=True))
    return [found[index] for index in range(len(items))]
