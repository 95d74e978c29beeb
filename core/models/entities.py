"""Named entities: a BiLSTM over the frozen encoder and a dictionary's parts of speech."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from torch import Tensor, nn

from core.documents import Document
from core.models.heads import Tagger, in_batches
from core.models.states import encode_corpus
from core.models.tagging import SpanTagger, sentences_in
from core.models.training import Run
from core.models.units import Units, collate, to_units
from core.runtime.encoder import Encoder, Floats


class EntityHead(SpanTagger[Units]):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self.tagger = Tagger(config, self.tags, dropout=0.3)

    @property
    def output(self) -> nn.Linear:
        return self.tagger.output

    def hidden(self, texts: Sequence[Units]) -> Tensor:
        batch = collate(texts, self.device)
        return self.tagger.hidden(batch)[batch.mask]

    def read(self, texts: Sequence[Units]) -> list[tuple[Floats, Floats]]:
        """Each text's hidden states and log-probabilities, for another model to build on."""

        def infer(batch: list[Units]) -> Iterator[tuple[Floats, Floats]]:
            hidden = self.hidden(batch)
            states = hidden.split([len(text) for text in batch])  # type: ignore[no-untyped-call]
            for own, (_, marginals) in zip(states, self.weigh(batch, hidden), strict=True):
                yield own.numpy(), np.log(marginals.clip(min=1e-12))

        return in_batches(texts, [len(text) for text in texts], infer)


def train(
    encoder: Encoder, corpus: Sequence[Document], dev: Sequence[Document], run: Run
) -> EntityHead:
    def read(documents: Sequence[Document]) -> list[tuple[Units, Document]]:
        sentences = sentences_in(documents)
        encoded = encode_corpus(encoder, [sentence.text for sentence in sentences], run)
        return list(zip(map(to_units, encoded), sentences, strict=True))

    head = EntityHead.start(corpus, run, width=256, grammar=True)
    lessons = read(corpus)
    if not run.base:
        head.tagger.reader.measure([text for text, _ in lessons])
    head.learn(lessons, read(dev), run, learning_rate=2e-3)
    return head
