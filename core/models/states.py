"""Encoder states of a training corpus, computed once and kept on disk rather than in memory."""

from collections.abc import Callable, Sequence

import numpy as np

from core.errors import Progress, message
from core.files import digest, replacing
from core.models.training import Run
from core.runtime.encoder import Encoded, Encoder

_CHUNK = 2000  # texts; even, so that no pair is parted


def encode_corpus(encoder: Encoder, texts: Sequence[str], run: Run) -> list[Encoded]:
    distinct = list(dict.fromkeys(texts))
    encoded = dict(zip(distinct, _on_disk(encoder, distinct, encoder.encode, run), strict=True))
    return [encoded[text] for text in texts]


def encode_corpus_pairs(
    encoder: Encoder, pairs: Sequence[tuple[str, str]], run: Run
) -> list[tuple[Encoded, Encoded]]:
    def encode(sides: Sequence[str]) -> list[Encoded]:
        encoded = encoder.encode_pairs(list(zip(sides[::2], sides[1::2], strict=True)))
        return [side for pair in encoded for side in pair]

    sides = _on_disk(encoder, [side for pair in pairs for side in pair], encode, run)
    return list(zip(sides[::2], sides[1::2], strict=True))


def _on_disk(
    encoder: Encoder,
    texts: Sequence[str],
    encode: Callable[[Sequence[str]], list[Encoded]],
    run: Run,
) -> list[Encoded]:
    run.work.mkdir(parents=True, exist_ok=True)
    encoded = []
    for start in range(0, len(texts), _CHUNK):
        run.report(Progress(message("Reading the texts"), start, len(texts)))
        chunk = texts[start : start + _CHUNK]
        path = run.work / f"states-{digest(chunk)}.npy"
        if not path.exists():
            with replacing(path) as draft, draft.open("wb") as file:
                np.save(file, np.concatenate([each.states for each in encode(chunk)]))
        states, row = np.asarray(np.load(path, mmap_mode="r")), 0
        for text in chunk:
            spans = encoder.tokenize(text).spans
            encoded.append(Encoded(text, spans, states[row : row + len(spans)]))
            row += len(spans)
    return encoded
