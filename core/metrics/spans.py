"""Precision, recall and F of exact matches."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Matches:
    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.predicted + self.gold, 1)

    def report(self) -> dict[str, float]:
        return {
            "precision": round(self.correct / max(self.predicted, 1), 4),
            "recall": round(self.correct / max(self.gold, 1), 4),
            "f1": round(self.f1, 4),
            "gold": self.gold,
        }


def match(gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> Matches:
    gold, predicted = set(gold), set(predicted)
    return Matches(len(gold & predicted), len(predicted), len(gold))
