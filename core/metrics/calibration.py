"""Whether scores mean what they say: of the suggestions scored 0.8, four in five are right."""

from collections.abc import Iterable

_BINS = 10


def calibration_error(scored: Iterable[tuple[float, bool]]) -> float:
    """Expected calibration error (Naeini et al. 2015) of (score, is right), in bins of a tenth."""
    excess, count = [0.0] * _BINS, 0
    for score, is_right in scored:
        excess[min(int(score * _BINS), _BINS - 1)] += score - is_right
        count += 1
    return sum(map(abs, excess)) / max(count, 1)
