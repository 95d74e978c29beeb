"""Encoder states of a training corpus, computed once and kept on disk rather than in memory."""

import json
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

import numpy as np

from core.errors import Progress, message
from core.files import digest, replacing
from core.models.training import Run
from core.runtime.encoder import Encoded, Encoder

_CHUNK = 500  # examples in a file

Sides = tuple[str, ...]  # a text, or two that are read together


def encode_corpus(encoder: Encoder, texts: Sequence[str], run: Run) -> list[Encoded]:
    def encode(chunk: list[Sides]) -> list[Encoded]:
        return encoder.encode([text for (text,) in chunk])

    return [only for (only,) in _on_disk(encoder, [(text,) for text in texts], encode, run)]


def encode_corpus_pairs(
    encoder: Encoder, pairs: Sequence[tuple[str, str]], run: Run
) -> list[tuple[Encoded, Encoded]]:
    def encode(chunk: list[Sides]) -> list[Encoded]:
        return [side for pair in encoder.encode_pairs([(a, b) for a, b in chunk]) for side in pair]

    return [(first, second) for first, second in _on_disk(encoder, pairs, encode, run)]


def _on_disk(
    encoder: Encoder,
    examples: Sequence[Sides],
    encode: Callable[[list[Sides]], list[Encoded]],
    run: Run,
) -> list[list[Encoded]]:
    """What an earlier run left in the work folder is not encoded again, whatever its corpus."""
    run.work.mkdir(parents=True, exist_ok=True)
    stored: dict[Sides, list[np.ndarray]] = {}

    def open_chunk(name: str) -> None:
        index = json.loads((run.work / f"{name}.json").read_bytes())
        states = np.asarray(np.load(run.work / f"{name}.npy", mmap_mode="r"))
        rows = (states[a:b] for a, b in pairwise(accumulate(index["rows"], initial=0)))
        stored.update((tuple(sides), [next(rows) for _ in sides]) for sides in index["texts"])

    for path in run.work.glob("states-*.json"):
        open_chunk(path.stem)
    missing = [sides for sides in dict.fromkeys(examples) if sides not in stored]
    for start in range(0, len(missing), _CHUNK):
        run.report(Progress(message("Reading the texts"), start, len(missing)))
        chunk = missing[start : start + _CHUNK]
        name, states = f"states-{digest(chunk)}", [each.states for each in encode(chunk)]
        with replacing(run.work / f"{name}.npy") as draft, draft.open("wb") as file:
            np.save(file, np.concatenate(states))
        with replacing(run.work / f"{name}.json") as draft:
            draft.write_text(json.dumps({"texts": chunk, "rows": list(map(len, states))}))
        open_chunk(name)
    return [
        [
            Encoded(text, encoder.tokenize(text).spans, rows)
            for text, rows in zip(sides, stored[sides], strict=True)
        ]
        for sides in examples
    ]
