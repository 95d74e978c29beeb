"""Linear models over feature templates, hashed into a table of fixed size (Weinberger et al. 2009).

A row is one decision, and a column one fact about it. A template joins a few columns, as in
"form tag+1", where +1 is the next row of the same sentence.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
import regex
import safetensors.numpy
from numpy.typing import NDArray

Facts = Mapping[str, str | int]
Columns = dict[str, NDArray[np.uint64]]
Slots = NDArray[np.int32]  # [rows, templates]
Weights = NDArray[np.float32]

SENTENCE = "sentence"  # the column that numbers them
_ATOM = regex.compile(r"([a-z_.]+)([+-]\d)?")
_MIXER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
_STEP = 1 / 40  # weights are kept as one byte each, in these steps
_NEGLIGIBLE = 0.002  # an error; most rows are easy, and passing them over saves most of the time


@lru_cache(maxsize=200_000, typed=True)
def _code(fact: str | int) -> int:
    return zlib.crc32(str(fact).encode(errors="replace")) + 1


def tabulate(sentences: Sequence[Sequence[Facts]]) -> Columns:
    """There must be a row, and every row must hold the same facts in the same order."""
    rows = [row for sentence in sentences for row in sentence]
    codes = (_code(fact) for row in rows for fact in row.values())
    table = np.fromiter(codes, np.uint64).reshape(len(rows), -1).T.copy()
    numbers = np.repeat(np.arange(len(sentences), dtype=np.uint64), [*map(len, sentences)])
    return {SENTENCE: numbers, **dict(zip(rows[0], table, strict=True))}


def templates(*lines: str) -> tuple[str, ...]:
    """Templates are parted by commas."""
    return tuple(" ".join(each.split()) for line in lines for each in line.split(","))


def slots(columns: Columns, wanted: Sequence[str], size: int) -> Slots:
    known = dict(columns)
    count = len(next(iter(columns.values())))
    found = np.empty((len(wanted), count), np.int32)
    for number, template in enumerate(wanted):
        mixed = np.full(count, _code(template), np.uint64) << _HALF
        for atom in template.split():
            if atom not in known:
                known[atom] = _shifted(columns, atom)
            mixed ^= known[atom]
            mixed *= _MIXER
            mixed ^= mixed >> _HALF
        found[number] = ((mixed * _MIXER >> _HALF) * np.uint64(size)) >> _HALF
    return np.ascontiguousarray(found.T)


def _shifted(columns: Columns, atom: str) -> NDArray[np.uint64]:
    name, by = _ATOM.findall(atom)[0]
    numbers = columns[SENTENCE]
    wanted = np.arange(len(numbers)) + int(by)
    there = wanted.clip(0, len(numbers) - 1)
    shifted: NDArray[np.uint64] = columns[name][there] * (
        (there == wanted) & (numbers[there] == numbers)
    )
    return shifted


def chance(odds: NDArray[np.floating]) -> NDArray[np.float64]:
    """The logistic function, kept off 0 and 1."""
    chances: NDArray[np.float64] = 1 / (1 + np.exp(-np.clip(odds, -16, 16, dtype=np.float64)))
    return chances


class AdaGrad:
    """Duchi, Hazan and Singer (2011): a rare feature takes long steps, and a common one short."""

    def __init__(self, weights: Weights, rate: float, inertia: float = 1.0) -> None:
        self.weights, self.rate = weights, rate
        self._squares = np.full_like(weights, inertia)

    def step(self, rows: Slots, errors: NDArray[np.floating]) -> None:
        """`errors` are the loss's gradient by each row's score."""
        telling = np.abs(errors) > _NEGLIGIBLE
        touched = rows[telling].ravel()
        gradient = np.repeat(errors[telling].astype(np.float32), rows.shape[1])
        np.add.at(self._squares, touched, gradient * gradient)
        np.subtract.at(
            self.weights, touched, self.rate * gradient / np.sqrt(self._squares[touched])
        )

    def learn(self, rows: Slots, answers: NDArray[np.bool_], share: float = 1) -> float:
        """One step of logistic regression, on a `share` of the templates. Returns the loss."""
        errors = chance(self.weights[rows].sum(1) / share) - answers
        self.step(rows, errors)
        return float(-np.log1p(-np.abs(errors)).mean())


def batches(count: int, size: int, rng: np.random.Generator) -> Iterable[NDArray[np.int64]]:
    return np.array_split(rng.permutation(count), -(-count // size))


def pack(tables: Mapping[str, Weights]) -> bytes:
    steps = {name: (table / _STEP).round().clip(-127, 127) for name, table in tables.items()}
    return safetensors.numpy.save({name: each.astype(np.int8) for name, each in steps.items()})


def unpack(packed: bytes) -> dict[str, Weights]:
    steps = safetensors.numpy.load(packed)
    return {name: each.astype(np.float32) * np.float32(_STEP) for name, each in steps.items()}
