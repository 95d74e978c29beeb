"""Sharing work between cores, with little padding."""

import os
from collections.abc import Sequence

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Whole batches side by side beat one batch split over all cores.
LANES = min(CORES, 4)
THREADS_PER_LANE = min(CORES // LANES, 4)


def by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Indices in batches of like length, longest first, each within `budget` once padded."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batches and lengths[batches[-1][0]] * (len(batches[-1]) + 1) <= budget:
            batches[-1].append(index)
        else:
            batches.append([index])
    return batches


def for_lanes(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """As `by_length`, but a small job is still cut up so that every lane gets a share."""
    return by_length(lengths, min(budget, sum(lengths) // (2 * LANES) + 1))
