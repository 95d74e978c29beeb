"""Which of the comma suggestions the slider lets through.

Only those are stored, so whatever accepts, copies or exports suggestions meets no other. The
rest wait here, so that moving the slider needs no model.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from core.documents import Mark
from core.models.edited import LEAST_SCORE

STEPS = 10  # from only the sure ones to all
_LEVELS = {"sure": 0, "balanced": 6, "all": STEPS}  # as texts and settings once named them


def step_of(options: Mapping[str, Any], default: int = 0) -> int:
    step = str(options.get("step", ""))
    return (
        min(int(step), STEPS)
        if step.isdecimal()
        else _LEVELS.get(options.get("level", ""), default)
    )


def passing(marks: Iterable[Mark], step: int, sure: float) -> list[Mark]:
    least = 0 if step == STEPS else sure - (sure - LEAST_SCORE) * step / STEPS
    return [mark for mark in marks if mark.score is None or mark.score >= least]


@dataclass
class Pool:
    """Everything found in one text, up to an offset."""

    subject: tuple[object, ...] = ()
    marks: list[Mark] = field(default_factory=list)
    reach: int = 0

    def add(self, marks: Iterable[Mark], within: range) -> None:
        """A worker that was started again goes over the same offsets."""
        self.marks = [*(mark for mark in self.marks if mark.span[0] < within.start), *marks]
        self.reach = within.stop
