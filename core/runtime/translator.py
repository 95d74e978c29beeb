"""Marian and T5 translation models, in int8 on CTranslate2."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor

from core.runtime.batches import LANES, THREADS_PER_LANE, for_lanes
from core.runtime.catalogue import Kind, Pretrained

BEAM = 2
_END, _UNKNOWN, _SPACE = "</s>", "<unk>", "▁"
_LONGEST = 400  # tokens; the models have positions for 512
_BATCH_TOKENS = 1200


class Translator:
    def __init__(self, model: Pretrained, folder: Path) -> None:
        self._about = model
        vocabulary = folder / ("spiece.model" if model.kind is Kind.T5 else "source.spm")
        self._pieces = SentencePieceProcessor(model_proto=vocabulary.read_bytes())
        self._model = ctranslate2.Translator(
            str(folder), compute_type="int8", inter_threads=LANES, intra_threads=THREADS_PER_LANE
        )

    def translate(self, texts: Sequence[str], source: str, target: str) -> list[str]:
        """`source` and `target` are the languages' English names, which T5 is prompted with."""
        if self._about.kind is Kind.T5:
            prompt = self._split(f"translate {source} to {target}:")
        else:
            prompt = [self._about.target_token] if self._about.target_token else []
        parts = [
            (number, pieces[start : start + _LONGEST])
            for number, pieces in enumerate(map(self._split, texts))
            for start in range(0, len(pieces), _LONGEST)
        ]
        pending: dict[int, ctranslate2.AsyncTranslationResult] = {}
        for batch in for_lanes([len(pieces) for _, pieces in parts], _BATCH_TOKENS):
            results = self._model.translate_batch(
                [[*prompt, *parts[index][1], _END] for index in batch],
                beam_size=BEAM,
                # A model that falls into a loop is stopped well before its last position.
                max_decoding_length=min(3 * len(parts[batch[0]][1]) + 12, 510),
                asynchronous=True,
            )
            pending.update(zip(batch, results, strict=True))
        outputs = [""] * len(texts)
        for index, (number, pieces) in enumerate(parts):
            outputs[number] += self._join(pending[index].result().hypotheses[0], pieces)
        return [" ".join(output.split()) for output in outputs]

    def _split(self, text: str) -> list[str]:
        pieces: list[str] = self._pieces.encode(text, return_type=str)
        return pieces

    def _join(self, output: list[str], source: list[str]) -> str:
        """What the model has no token for, such as an emoji, is carried over in order."""
        unknown = (
            piece for piece in source if self._pieces.piece_to_id(piece) == self._pieces.unk_id()
        )
        text = "".join(next(unknown, "") if piece == _UNKNOWN else piece for piece in output)
        return text.replace(_SPACE, " ")
