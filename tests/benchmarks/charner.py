"""CharNER trained from nothing on one corpus, with each decoder, beside a feature CRF."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from core.errors import ignore
from core.metrics.entities import score_entities
from core.models import charner
from core.models.tagging import sentences_in
from core.models.training import Run
from tests.benchmarks import feature_crf
from tests.benchmarks.corpora import entities
from tests.benchmarks.measuring import percent


def measure(data):
    for name, epochs, read in (
        ("Stockmark, Japanese", 7, partial(entities.stockmark, data)),
        ("Universal NER, Chinese", 8, partial(entities.universal, data, corpus="zh-uner-gsd")),
        (
            "Universal NER, Portuguese",
            3,
            partial(entities.universal, data, corpus="pt-uner-bosque"),
        ),
    ):
        corpus, gold = read("train"), sentences_in(read("test"))
        texts, started = [each.text for each in gold], time.process_time()
        with TemporaryDirectory() as work:
            tagger = charner.train(corpus, read("dev")[:300], Run(Path(work), ignore, epochs))
        seconds, letters = time.process_time() - started, [*map(charner.to_letters, texts)]
        found = {
            "Viterbi": tagger.find(letters),
            "majority vote": tagger.vote(letters),
            "feature CRF": feature_crf.train(corpus)(texts),
        }
        yield {
            "corpus": name,
            "rounds": epochs,
            **{key: percent(score_entities(gold, marks)[0].f1) for key, marks in found.items()},
            "CharNER's training, CPU minutes": f"{seconds / 60:.0f}",
        }
