"""The best tag sequences of one sentence, when a tag's score depends on the tag before it.

`scores` are [units, tags] and `moves` [previous tag, tag]. A sentence starts after an outside
tag and leaves no span open. A path is [units].
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from core.models.lattice import BEGIN, LAST, UNIT, may_follow
from core.runtime.encoder import Floats, Integers


@cache
def well_formed(tags: int) -> Floats:
    """The moves that cost nothing if they are possible at all."""
    return np.ascontiguousarray(np.where(may_follow(tags).T, 0, -np.inf), dtype=np.float32)


def best_path(scores: Floats, moves: Floats) -> Integers:
    """Viterbi's algorithm."""
    totals = _forward(scores, moves)
    path = [int((totals[-1] + _ending(moves)).argmax())]
    for pointers in (totals[:-1, None, :] + moves.T).argmax(2)[::-1].tolist():
        path.append(pointers[path[-1]])
    return np.array(path[::-1])


def best_paths(scores: Floats, moves: Floats) -> Integers:
    """Of several models at once: [units, models, tags] and [models, previous, tag]."""
    totals, models = _forward(scores, moves), np.arange(len(moves))
    paths = np.empty(scores.shape[:2], dtype=np.int64)
    paths[-1] = (totals[-1] + _ending(moves)).argmax(1)
    for at in reversed(range(len(scores) - 1)):
        paths[at] = (totals[at] + moves[models, :, paths[at + 1]]).argmax(1)
    return paths.T


def k_best(scores: Floats, moves: Floats, count: int) -> tuple[Integers, Floats]:
    """Up to so many paths, the best first, and their scores."""
    tags = len(moves)
    totals = np.full((tags, count), -np.inf, dtype=np.float32)  # each tag's best so far
    totals[0, 0], pointers = 0, []
    for own in scores:
        options = (totals + moves.T[:, :, None]).reshape(tags, -1)
        pointers.append(kept := np.argpartition(-options, count - 1)[:, :count])
        totals = np.take_along_axis(options, kept, 1) + own[:, None]
    final = (totals + _ending(moves)[:, None]).reshape(-1)
    at = np.argsort(-final, kind="stable")[: min(count, np.isfinite(final).sum())]
    best, steps = final[at], []
    for kept in reversed(pointers):
        steps.append(at // count)
        at = kept.reshape(-1)[at]
    return np.stack(steps[::-1], axis=1), best


def max_marginals(scores: Floats, moves: Floats) -> Floats:
    """[units, tags]: the score of the best path that gives a unit a tag."""
    totals, onward = _forward(scores, moves), _ending(moves)
    for at in reversed(range(len(scores))):
        totals[at] += onward
        onward = (moves + (onward + scores[at])).max(1)
    return totals


def score_of(path: Integers, scores: Floats, moves: Floats) -> float:
    return float(scores[np.arange(len(path)), path].sum() + moves[previous(path), path].sum())


def previous(path: Integers) -> Integers:
    return np.concatenate([[0], path[:-1]])


def spans_of(path: Integers) -> Iterator[tuple[int, int, int]]:
    """Each one's first unit, last unit and label."""
    first = 0
    for unit, tag in enumerate(path.tolist()):
        label, part = divmod(tag - 1, 4)
        if tag and part in (BEGIN, UNIT):
            first = unit
        if tag and part in (LAST, UNIT):
            yield first, unit, label


def _forward(scores: Floats, moves: Floats) -> Floats:
    totals, most = scores.copy(), np.maximum.reduce
    totals[0] += moves[..., 0, :]
    for before, here in zip(totals[..., None], totals[1:], strict=False):
        here += most(before + moves, -2)
    return totals


def _ending(moves: Floats) -> Floats:
    return well_formed(moves.shape[-1])[:, 0]
