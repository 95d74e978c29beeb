"""What the models that learn as people work have in common."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from typing import Any, ClassVar, Self

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from core.documents import Mark, TrainedModel
from core.errors import FusenError
from core.models.examples import Example
from core.models.lattice import by_label, outermost, overlapping, parts_of
from core.models.readings import Reading

Lesson = tuple[Example, Reading]


class Learner(ABC):
    """A JSON config, which names its `layer` and `labels`, and a few arrays."""

    parts: ClassVar[frozenset[str]]  # the arrays that it cannot do without

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        self.labels: list[str] = config["labels"]
        self.layer: str = config["layer"]
        self.arrays: dict[str, np.ndarray] = {}

    @classmethod
    def load(cls, trained: TrainedModel) -> Self:
        try:
            model, arrays = cls(trained.config), safetensors.numpy.load(trained.weights)
            model.arrays = arrays | {name: arrays[name] for name in cls.parts}
        except (KeyError, TypeError, SafetensorError) as error:
            raise FusenError("The model is damaged, or was trained for another tool.") from error
        return model

    def save(self) -> TrainedModel:
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        return TrainedModel(self.config, safetensors.numpy.save(arrays))

    @abstractmethod
    def fit(self, lessons: Sequence[Lesson], seed: int = 0) -> Generator[None]:
        """Learn from nothing but these, pausing between short steps."""

    @abstractmethod
    def find(self, readings: Sequence[Reading]) -> list[list[Mark]]: ...

    @abstractmethod
    def doubts(self, readings: Sequence[Reading]) -> list[float]:
        """How much each would teach it."""


def allowed_tags(lesson: Lesson, labels: Sequence[str]) -> np.ndarray:
    """[units, tags]: the tags that each unit may bear, for all that people have said."""
    example, spans = lesson[0], lesson[1]["spans"]
    allowed = np.full((len(spans), 1 + 4 * len(labels)), not example.is_finished)
    allowed[:, 0] = True
    for mark in example.rejected:
        if mark.label in labels:
            by_label(allowed)[overlapping(spans, *mark.span), labels.index(mark.label)] = 0
    for mark, units in outermost(example.accepted, spans):
        allowed[units] = mark.label not in labels
        if mark.label in labels:
            at, parts = np.arange(units.start, units.stop), parts_of(units.stop - units.start)
            by_label(allowed)[at, labels.index(mark.label), parts] = True
    return allowed
