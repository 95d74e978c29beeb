"""Entities beside GiNZA and bert-base-NER: PER, ORG and LOC, with a facility counted as LOC."""

from dataclasses import replace
from functools import partial

from core.documents import ENTITIES, Mark
from core.metrics.calibration import calibration_error
from core.metrics.entities import judge_entities, score_entities
from core.tools.markers import CHARNER, ENTITY_HEAD
from tests.benchmarks.corpora import entities
from tests.benchmarks.corpora.reading import full_width
from tests.benchmarks.corpora.silver import TEACHER
from tests.benchmarks.measuring import fusen, in_sorted_batches, percent, timed

_SCORED = {"PER": "PER", "PERSON": "PER", "ORG": "ORG", "LOC": "LOC", "GPE": "LOC", "FAC": "LOC"}
WARM_UP = {"ja": ["田中さんは東京へ行った。"], "en": ["Ann went to Paris."]}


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


def test_sets(data):
    gsd = entities.japanese_gsd(data, "test")
    encyclopedia = [each for each in entities.fewrel(data, "test") if len(each.marks) > 1]
    return {
        "Wikipedia Annotated Corpus": entities.wikipedia_annotated(data, "test"),
        "Stockmark, encyclopedia": entities.stockmark(data, "test"),
        "GSD, news and blogs": gsd,
        "GSD in full-width characters": [*map(full_width, gsd)],
        "Universal NER, web": entities.universal(data, "test"),
        "CoNLL04, news": entities.conll04(data, "test"),
        "FewRel, encyclopedia": encyclopedia[::2],
        "WNUT-17, posts": entities.wnut(data, "test")[::3],
    }


def comparable(gold, found):
    return [replace(each, marks=tuple(scored(each.marks))) for each in gold], [*map(scored, found)]


def f1(gold, found):
    return score_entities(*comparable(gold, found))[0].f1


def measure(data):
    for name, gold in test_sets(data).items():
        lang, texts = gold[0].lang, [document.text for document in gold]
        systems = [
            partial(fusen, "entities", lang, model=m.shipped_name) for m in (ENTITY_HEAD, CHARNER)
        ]
        found, speeds = [], []
        for load in (*systems, ginza if lang == "ja" else bert):
            marks, seconds = timed(load, WARM_UP[lang], texts)
            found.append([marks[text] for text in texts])
            speeds.append(sum(map(len, marks)) / seconds)
        errors = [calibration_error(judge_entities(*comparable(gold, own))) for own in found[:2]]
        yield {
            "test set": name,
            "F1": percent(f1(gold, found[0])),
            "CharNER's": percent(f1(gold, found[1])),
            "peer's": percent(f1(gold, found[2])),
            "ECE": f"{errors[0]:.3f}",
            "CharNER's ECE": f"{errors[1]:.3f}",
            "peer's chars/s": f"{speeds[2]:,.0f}",
            "speed": f"{speeds[0] / speeds[2]:.1f}×",
            "CharNER's speed": f"{speeds[1] / speeds[2]:.0f}×",
        }
