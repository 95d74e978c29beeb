"""A CRF on the clues that the confidence-weighted tagger sees, trained by CRFsuite."""

from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite

from core.documents import ENTITIES, Mark
from core.models.examples import by_sentence
from core.models.lattice import outermost, parts_of
from core.models.readings import spelling_clues, unit_spans
from core.text.sentences import split_sentences
from tests.benchmarks.corpora.entities import tagged_spans

SETTINGS = {"c1": 0.05, "c2": 0.01, "max_iterations": 100}


def train(documents, **settings):
    """A function from texts to their marks. A stretch with no label counts as outside."""
    trainer = pycrfsuite.Trainer("lbfgs", SETTINGS | settings, verbose=False)
    sentences = (by_sentence(each.text, each.annotations(ENTITIES)) for each in documents)
    for text, marks in chain.from_iterable(sentences):
        spans = unit_spans(text)
        tags = np.full(len(spans), "O", dtype=object)
        for mark, units in outermost((each for each in marks if each.label), spans):
            tags[units] = [f"{'BILU'[part]}-{mark.label}" for part in parts_of(len(tags[units]))]
        trainer.append(spelling_clues(text, spans)[0], tags.tolist())
    tagger = pycrfsuite.Tagger()
    with TemporaryDirectory() as folder:
        trainer.train(file := str(Path(folder, "model")))
        tagger.open(file)

    def find(text):
        for sentence in split_sentences(text, "en"):
            spans = unit_spans(sentence.text)
            tags = tagger.tag(spelling_clues(sentence.text, spans)[0])
            for each in tagged_spans((spans + sentence.start).tolist(), tags):
                yield Mark(ENTITIES, *each)

    return lambda texts: [list(find(text)) for text in texts]
