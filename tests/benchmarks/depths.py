"""What fewer layers of the encoder gain in speed, and lose in entity F1 on the tuning sets."""

from dataclasses import replace
from functools import partial

from core.errors import ignore
from core.models import entities
from core.models.tagging import sentences_in
from core.models.units import to_units
from core.runtime.catalogue import ENCODER, TAGGING_DEPTH
from core.runtime.convert import convert
from core.runtime.download import download
from core.runtime.encoder import Encoder, Tokenizer
from tests.benchmarks import trials
from tests.benchmarks.entities import WARM_UP, bert, f1, ginza
from tests.benchmarks.measuring import percent, timed

_DEPTHS = (TAGGING_DEPTH, 4, 2)
_TRAINING = {"wikipedia": 4000, "universal": 1500, "treebank": 500}
_PEERS = {"wikipedia": ginza, "universal": bert}


def encoder_of(depth):
    folder = trials.BUILD / "depths"
    if not (folder / "sentencepiece.bpe.model").exists():
        download(ENCODER, folder / "source", ignore)
        convert(replace(ENCODER, depths=_DEPTHS), folder / "source", folder)
    return Encoder(folder / str(depth), Tokenizer(folder))


def finder(depth, trained):
    encoder, head = encoder_of(depth), entities.EntityHead.load(trained)
    return lambda texts: head.find([*map(to_units, encoder.encode(texts))])


def trained_at(depth, data):
    corpus = trials.from_sources(trials.prepared(data, "entities"), _TRAINING)
    run = trials.run("entities" if depth == TAGGING_DEPTH else f"entities-{depth}")
    return entities.train(encoder_of(depth), corpus[200:], corpus[:200], run).save()


def measure(data):
    heads = {depth: trained_at(depth, data) for depth in _DEPTHS}
    tuning = trials.prepared(data, "entities", "dev")
    for source, peer in _PEERS.items():
        gold = sentences_in(trials.from_sources(tuning, {source: 2000}))
        texts, warm_up = [each.text for each in gold], WARM_UP[gold[0].lang]
        _, peers_seconds = timed(peer, warm_up, texts)
        for depth, trained in heads.items():
            found, seconds = timed(partial(finder, depth, trained), warm_up, texts)
            yield {
                "language": gold[0].lang,
                "layers": depth,
                "F1": percent(f1(gold, [found[text] for text in texts])),
                "speed": f"{peers_seconds / seconds:.1f}×",
            }
