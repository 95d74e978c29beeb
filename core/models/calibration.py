"""Platt scaling (Platt 1999): a line through the log-odds that makes scores honest."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit

_EDGE = 1e-5
_STIFFNESS = 5.0  # few examples leave the scores nearly as they were


class Calibration(NamedTuple):
    slope: float = 1.0
    shift: float = 0.0

    def __call__(self, probabilities: ArrayLike) -> NDArray[np.float64]:
        calibrated: NDArray[np.float64] = expit(self.slope * _odds(probabilities) + self.shift)
        return calibrated


def calibrate(scored: Iterable[tuple[float, bool]]) -> Calibration:
    """From (score, is right) on texts that the model was not trained on."""
    from scipy.optimize import minimize

    scores, right = np.array(list(scored), dtype=np.float64).reshape(-1, 2).T
    odds = _odds(scores)

    def loss(line: NDArray[np.float64]) -> float:
        moved = line[0] * odds + line[1]
        strain = _STIFFNESS * ((line - Calibration()) ** 2).sum()
        return float((np.logaddexp(0, moved) - right * moved).sum() + strain)

    line = minimize(loss, Calibration(), bounds=[(0.1, None), (None, None)]).x
    return Calibration(*line.round(4).tolist())


def _odds(probabilities: ArrayLike) -> NDArray[np.float64]:
    odds: NDArray[np.float64] = logit(np.clip(np.asarray(probabilities, float), _EDGE, 1 - _EDGE))
    return odds
