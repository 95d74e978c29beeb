"""Remembered results, so that after an edit only the changed sentences are computed again."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Memo(Generic[K, V]):
    """Wraps a function of a batch. Past `capacity`, the results unused for longest go."""

    def __init__(
        self,
        compute: Callable[[list[K]], Iterable[V]],
        capacity: int = 10_000,
        weigh: Callable[[V], int] = lambda _value: 1,
    ) -> None:
        self._compute = compute
        self._room = capacity
        self._weigh = weigh
        self._known: OrderedDict[K, V] = OrderedDict()

    def __call__(self, keys: Sequence[K]) -> list[V]:
        if missing := [key for key in dict.fromkeys(keys) if key not in self._known]:
            for key, value in zip(missing, self._compute(missing), strict=True):
                self._known[key] = value
                self._room -= self._weigh(value)
        for key in keys:
            self._known.move_to_end(key)
        values = [self._known[key] for key in keys]
        while self._room < 0:
            self._room += self._weigh(self._known.popitem(last=False)[1])
        return values
