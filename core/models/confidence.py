"""How sure a confidence-weighted tagger is of each tag (Mejer and Crammer 2010).

All but the margin make K other taggings, and give the weighted share of them that agree.
"""

from enum import StrEnum

import numpy as np

from core.models.paths import best_paths, k_best, max_marginals
from core.models.readings import Reading
from core.models.weighted import Gaussian
from core.runtime.encoder import Floats, Integers

K = 50


class Measure(StrEnum):
    DRAWS_FIXED = "KD-Fixed"  # the best paths under K weight vectors from N(μ, s·I)
    DRAWS = "KD-PC"  # and from N(μ, s·Σ)
    BEST = "KB"  # the K best paths
    BEST_WEIGHTED = "WKB"  # each weighted by its score
    MARGIN = "Delta"  # the lead over the best path that gives the unit another tag; no share


def confidence(
    model: Gaussian, reading: Reading, path: Integers, measure: Measure, scale: float = 1.0
) -> Floats:
    """[units], for the tags of the best `path`. `scale` is the draws' s."""
    if measure in (Measure.DRAWS, Measure.DRAWS_FIXED):
        drawn = model.draw(reading, K, scale, is_fixed=measure is Measure.DRAWS_FIXED)
        return _agreement(path, best_paths(*drawn))
    scores, moves = model.scores(model.look_up(reading)), model.moves()
    if measure is Measure.MARGIN:
        return margins(path, scores, moves)
    paths, totals = k_best(scores, moves, K)
    is_weighted = measure is Measure.BEST_WEIGHTED and totals[0] > 0
    return _agreement(path, paths, totals.clip(min=0) if is_weighted else None)


def margins(path: Integers, scores: Floats, moves: Floats) -> Floats:
    others, own = max_marginals(scores, moves), (np.arange(len(path)), path)
    best = others[own]
    others[own] = -np.inf
    lead: Floats = best - others.max(1)
    return lead


def _agreement(path: Integers, others: Integers, weights: Floats | None = None) -> Floats:
    share: Floats = np.average(others == path, axis=0, weights=weights).astype(np.float32)
    return share
