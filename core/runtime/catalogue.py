"""The pretrained models that Fusen knows, best first for each job."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Kind(StrEnum):
    ENCODER = "encoder"
    MARIAN = "marian"
    T5 = "t5"


_TOKENIZER_FILES = {
    Kind.ENCODER: ("sentencepiece.bpe.model", "tokenizer.json"),
    Kind.MARIAN: ("source.spm", "target.spm", "vocab.json"),
    Kind.T5: ("spiece.model", "tokenizer.json"),
}
WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class Pretrained:
    """A model on the Hugging Face hub, or in a folder when `name` is an absolute path."""

    name: str
    kind: Kind
    megabytes: int = 0
    revision: str = "main"
    depths: tuple[int, ...] = ()  # keep a copy cut off after each of these layers, not the whole
    target_token: str | None = None  # what a Marian model with several targets starts from

    @property
    def is_local(self) -> bool:
        return Path(self.name).is_absolute()

    @property
    def title(self) -> str:
        """Results carry this, so a local model goes by its folder's name and not its path."""
        return Path(self.name).name if self.is_local else self.name

    @property
    def files(self) -> tuple[str, ...]:
        return ("config.json", "tokenizer_config.json", *_TOKENIZER_FILES[self.kind], WEIGHTS)


# Six layers keep tagging fast on an old processor; comparing two languages needs more.
TAGGING_DEPTH, PAIR_DEPTH = 6, 8
# The shipped heads were trained on exactly these weights, hence the revision.
ENCODER = Pretrained(
    "FacebookAI/xlm-roberta-base",
    Kind.ENCODER,
    1130,
    revision="e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    depths=(TAGGING_DEPTH, PAIR_DEPTH),
)
EMBEDDER = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    Kind.ENCODER,
    485,
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
T5_SMALL = Pretrained("google-t5/t5-small", Kind.T5, 244)


def _opus(pair: str, target_token: str | None = None) -> Pretrained:
    return Pretrained(f"Helsinki-NLP/opus-mt-{pair}", Kind.MARIAN, 300, target_token=target_token)


TRANSLATORS: dict[tuple[str, str], tuple[Pretrained, ...]] = {
    ("ja", "en"): (_opus("ja-en"), Pretrained("staka/fugumt-ja-en", Kind.MARIAN, 125)),
    ("en", "ja"): (Pretrained("staka/fugumt-en-ja", Kind.MARIAN, 125),),
    **{("en", to): (_opus(f"en-{to}"), T5_SMALL) for to in ("de", "fr", "ro")},
    **{("en", to): (_opus(f"en-{to}"),) for to in ("es", "it", "nl", "ru")},
    ("en", "zh"): (_opus("en-zh", ">>cmn_Hans<<"),),
    **{("ja", to): (_opus(f"ja-{to}"),) for to in ("de", "fr", "es")},
    **{
        (lang, "en"): (_opus(f"{lang}-en"),)
        for lang in ("de", "fr", "es", "it", "nl", "ru", "zh", "ko")
    },
    **{(lang, "en"): (_opus("ROMANCE-en"),) for lang in ("ro", "pt")},
}


def all_models() -> list[Pretrained]:
    translators = (model for models in TRANSLATORS.values() for model in models)
    return list(dict.fromkeys((ENCODER, EMBEDDER, *translators)))
