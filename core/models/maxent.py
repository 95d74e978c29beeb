"""Comma insertion by maximum entropy (Murata, Ohno and Matsubara 2010).

With R saying at which places commas stand, and B the parsed sentence without them,
P(R | B) is the product of P(r_j | r_1 … r_j-1, B), each a logistic model that knows the past by the
length since the last comma. Dynamic programming gives the best R, and each place's marginal.

The commas that a writer has put are taken as evidence about R: a wanted one is likelier to be
there than an unwanted one. So they shape the lengths, and one that the model cannot believe in
is offered for removal.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError

from core.documents import COMMAS, Mark, TrainedModel
from core.errors import FusenError
from core.models.calibration import Calibration
from core.models.comma_places import Places, find_places
from core.models.edited import LEAST_SCORE
from core.models.hashed import Weights, pack, unpack
from core.text.commas import is_gap, punctuating_commas, without_commas

Floats = NDArray[np.float64]

SIZES = {"ja": 1_150_000, "en": 800_000}
BATCH = 200  # sentences parsed at once
# In a sentence that has any commas: that a wanted one is there, and that an unwanted one is.
_WRITTEN, _STRAY = 0.5, 0.01


class Chain:
    """One sentence's places. Node 0 is its start, node j its jth place, and the last its end."""

    def __init__(self, odds: Floats) -> None:
        """odds[i, j - 1] are the log-odds of a comma at node j when the last was at node i."""
        count = odds.shape[1]
        is_later = np.triu(np.ones(odds.shape, bool))
        passing = np.where(is_later, -np.logaddexp(0, odds), 0).cumsum(1)
        # steps[i, j]: the log-probability that the next comma after node i is at node j.
        self._steps = np.full((count + 2, count + 2), -np.inf)
        self._steps[:-1, 1:-1] = np.where(is_later, passing + odds, -np.inf)
        self._steps[:-1, -1] = passing[:, -1] if count else 0

    def marginals(self, evidence: Floats) -> Floats:
        """`evidence` is each place's log-likelihood ratio for a comma, from outside the model."""
        steps = self._steps + np.pad(evidence, 1)
        size = len(steps)
        forward, backward = np.zeros(size), np.zeros(size)
        for node in range(1, size):
            forward[node] = np.logaddexp.reduce(forward[:node] + steps[:node, node])
        for node in reversed(range(size - 1)):
            backward[node] = np.logaddexp.reduce(steps[node, node + 1 :] + backward[node + 1 :])
        marginals: Floats = np.exp(forward + backward - forward[-1])[1:-1].clip(0, 1)
        return marginals

    def best(self, evidence: Floats) -> NDArray[np.bool_]:
        steps = self._steps + np.pad(evidence, 1)
        size = len(steps)
        scores, came_from = np.zeros(size), [0] * size
        for node in range(1, size):
            ways = scores[:node] + steps[:node, node]
            came_from[node] = int(ways.argmax())
            scores[node] = ways[came_from[node]]
        has_comma, node = np.zeros(size, bool), size - 1
        while node := came_from[node]:
            has_comma[node] = True
        return has_comma[1:-1]


@dataclass(frozen=True)
class Reading:
    """A sentence as written, beside the model's view of it without commas."""

    text: str
    lang: str
    chain: Chain
    spans: list[tuple[int, int]]  # of the change at each place: its comma, or else its gap
    is_written: NDArray[np.bool_]

    @property
    def evidence(self) -> Floats:
        if not self.is_written.any():  # Someone who has put none may not have started yet.
            return np.zeros(len(self.spans))
        return np.log(np.where(self.is_written, _WRITTEN / _STRAY, (1 - _WRITTEN) / (1 - _STRAY)))

    def chances(self) -> Floats:
        """That each place should change, before calibration."""
        wanted = self.chain.marginals(self.evidence)
        return np.where(self.is_written, 1 - wanted, wanted)

    def best_changes(self, eagerness: float) -> NDArray[np.bool_]:
        """`eagerness` is added to the log-odds of each new comma, since F favours recall."""
        changes: NDArray[np.bool_] = (
            self.chain.best(self.evidence + eagerness * ~self.is_written) != self.is_written
        )
        return changes


class Changes(NamedTuple):
    """Each has its marginal as its score."""

    every: list[Mark]  # that has any chance
    best: list[Mark]  # those of the best sequence, and any other that is sure


class MaxEnt:
    def __init__(self, config: dict[str, Any], weights: Mapping[str, Weights]) -> None:
        self.config, self.weights = config, dict(weights)

    @classmethod
    def load(cls, trained: TrainedModel) -> Self:
        config = trained.config
        damaged = FusenError("The model is damaged, or was trained for another tool.")
        try:
            model = cls(config, unpack(trained.weights))
            for lang, table in model.weights.items():  # Each setting is tried, as a number.
                model.calibration(lang, "add")(config["sure"])
                model.calibration(lang, "remove")(config["eagerness"][lang])
                if table.shape != (SIZES[lang],):
                    raise damaged
        except (KeyError, TypeError, ValueError, SafetensorError) as error:
            raise damaged from error
        return model

    def save(self) -> TrainedModel:
        return TrainedModel(self.config, pack(self.weights))

    def calibration(self, lang: str, change: str) -> Calibration:
        return Calibration(*self.config["calibration"][lang][change])

    def find(self, sentences: Sequence[tuple[str, str]]) -> list[Changes]:
        """In each (text, language)."""
        found = [Changes([], []) for _ in sentences]
        for lang in self.weights:
            numbers = [number for number, each in enumerate(sentences) if each[1] == lang]
            readings = self.read([sentences[number][0] for number in numbers], lang)
            for number, reading in zip(numbers, readings, strict=True):
                found[number] = self.changes(reading)
        return found

    def read(self, texts: Sequence[str], lang: str) -> Iterator[Reading]:
        bare = [without_commas(text, punctuating_commas(text))[0] for text in texts]
        for text, places in zip(texts, places_in(bare, lang), strict=True):
            yield self.reading(text, lang, places)

    def reading(self, text: str, lang: str, places: Places) -> Reading:
        weights, histories = self.weights[lang], places.histories()
        odds = weights[places.fixed].sum(1) + weights[places.historic + histories[..., None]].sum(2)
        commas = punctuating_commas(text)
        gaps = np.array(without_commas(text, commas)[1], np.int64)
        starts = places.offsets + np.searchsorted(gaps, places.offsets)
        is_written = np.isin(places.offsets, gaps)
        spans = list(zip(starts.tolist(), (starts + is_written).tolist(), strict=True))
        return Reading(text, lang, Chain(odds.astype(np.float64)), spans, is_written)

    def changes(self, reading: Reading) -> Changes:
        lang, chances = reading.lang, reading.chances()
        adding, removing = (self.calibration(lang, each)(chances) for each in ("add", "remove"))
        scores = np.where(reading.is_written, removing, adding).round(3)
        is_best = reading.best_changes(self.config["eagerness"][lang])
        changes, comma = Changes([], []), "、" if lang == "ja" else ","
        for place in np.flatnonzero(scores >= LEAST_SCORE):
            (start, end), score = reading.spans[place], float(scores[place])
            if start < end or is_gap(reading.text, start, lang):
                mark = Mark(COMMAS, start, end, value="" if start < end else comma, score=score)
                changes.every.append(mark)
                if is_best[place] or score >= self.config["sure"]:
                    changes.best.append(mark)
        return changes


def places_in(bare: Sequence[str], lang: str) -> Iterator[Places]:
    for first in range(0, len(bare), BATCH):
        yield from find_places(bare[first : first + BATCH], lang, SIZES[lang])
