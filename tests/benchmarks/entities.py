"""Entities beside GiNZA and bert-base-NER: PER, ORG and LOC, with a facility counted as LOC."""

from dataclasses import replace
from functools import partial

from core.documents import ENTITIES, Mark
from core.metrics.entities import score_entities
from tests.benchmarks.corpora import entities
from tests.benchmarks.corpora.silver import TEACHER
from tests.benchmarks.measuring import fusen, in_sorted_batches, percent, timed

_SCORED = {"PER": "PER", "PERSON": "PER", "ORG": "ORG", "LOC": "LOC", "GPE": "LOC", "FAC": "LOC"}
_WARM_UP = {"ja": ["田中さんは東京へ行った。"], "en": ["Ann went to Paris."]}


def ginza():
    import spacy
    from ginza.ene_ontonotes_mapper import ENE_ONTONOTES_MAPPING

    unused = ["parser", "attribute_ruler", "morphologizer", "compound_splitter"]
    nlp = spacy.load("ja_ginza", exclude=[*unused, "bunsetu_recognizer"])
    return lambda texts: [
        [
            Mark(ENTITIES, e.start_char, e.end_char, ENE_ONTONOTES_MAPPING.get(e.label_))
            for e in document.ents
        ]
        for document in nlp.pipe(texts, batch_size=64)
    ]


def bert():
    from transformers import pipeline

    tag = pipeline("ner", TEACHER, aggregation_strategy="first", batch_size=16)
    return lambda texts: [
        [Mark(ENTITIES, e["start"], e["end"], e["entity_group"]) for e in found]
        for found in in_sorted_batches(tag, texts)
    ]


def scored(marks):
    """A span with no label is one that the corpus leaves out of scoring."""
    return [
        replace(mark, label=_SCORED.get(mark.label), details={})
        for mark in marks
        if mark.label is None or mark.label in _SCORED
    ]


def measure(data):
    for name, gold, peer_name, peer in (
        ("Wikipedia Annotated Corpus", entities.wikipedia_annotated(data, "test"), "GiNZA", ginza),
        ("Universal NER, English web", entities.universal(data, "test"), "bert-base-NER", bert),
        ("CoNLL04 news", entities.conll04(data, "test"), "bert-base-NER", bert),
    ):
        lang, texts = gold[0].lang, [document.text for document in gold]
        gold = [replace(document, marks=tuple(scored(document.marks))) for document in gold]
        scores, speeds = [], []
        for load in (partial(fusen, "entities", lang), peer):
            found, seconds = timed(load, _WARM_UP[lang], texts)
            scores.append(score_entities(gold, [scored(found[text]) for text in texts])[0].f1)
            speeds.append(sum(map(len, found)) / seconds)
        yield {
            "test set": name,
            "peer": peer_name,
            "F1": percent(scores[0]),
            "peer's F1": percent(scores[1]),
            "chars/s": f"{speeds[0]:,.0f}",
            "peer's chars/s": f"{speeds[1]:,.0f}",
            "speed": f"{speeds[0] / speeds[1]:.1f}×",
        }
