"""Suggestions that follow the last few decisions at once, while retraining catches up."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from core.documents import Mark
from core.models.corrections import Corrections
from core.models.crf import SpanCRF
from core.models.examples import Example, examples_in
from core.models.readings import Reading, odds_of
from core.runtime.encoder import Floats
from core.scheme import Layer
from core.store.project import Project
from core.store.touched import Place
from core.text.offsets import moved
from core.text.sentences import Sentence, split_sentences
from core.tools.engine import Engine
from core.tools.markers import LEARNED, Marker
from core.tools.reading import Reader, read

MOST_SENTENCES = 10


@lru_cache(maxsize=8)
def sentences_in(text: str) -> list[Sentence]:
    """Remembered, since a long text is asked about at every decision."""
    return split_sentences(text, "en")


def recent_examples(project: Project, layer: Layer, places: Sequence[Place]) -> list[Example]:
    """What is now decided in the sentences at the last of these places. The newest come last."""
    bare, examples = cache(project.bare_document), list[Example]()
    taken: set[tuple[int, int]] = set()
    for document_id, start, end in reversed(places):
        if not (document := bare(document_id)):
            continue
        for sentence in _between(sentences_in(document.text), start, end):
            if (document_id, sentence.start) in taken:
                continue
            if len(taken) == MOST_SENTENCES:
                return examples[::-1]
            taken.add((document_id, sentence.start))
            there = project.marks(document_id, (sentence.start, sentence.end))
            marks = tuple(moved(mark, -sentence.start) for mark in there)
            examples += examples_in(replace(document, text=sentence.text, marks=marks), layer)
    return examples[::-1]


def _between(sentences: Sequence[Sentence], start: int, end: int) -> Iterator[Sentence]:
    at = bisect_right(sentences, start, key=lambda each: each.end)
    while at < len(sentences) and sentences[at].start < end:
        yield sentences[at]
        at += 1


def corrected(
    engine: Engine, layer: Layer, base: SpanCRF | Marker | None, examples: Sequence[Example]
) -> Marker:
    """A layer's learned model, an entity head or nothing at all, with these examples on top."""
    crf = base if isinstance(base, SpanCRF) else None
    reader = Reader(crf.config["reader"]) if crf else Reader.SPELLING
    used = {mark.label for each in examples for mark in each.accepted if mark.label}
    labels = [each.name for each in layer.labels]
    if crf:
        labels = [*crf.labels, *sorted(used - set(crf.labels))]

    def look(texts: Sequence[str]) -> tuple[list[Reading], list[Floats], list[list[Mark]]]:
        readings = read(engine, reader, texts)
        found = base.find(texts) if isinstance(base, Marker) else [[] for _ in texts]
        if crf:
            return readings, crf.scores(readings), found
        pairs = zip(found, readings, strict=True)
        return readings, [odds_of(marks, each["spans"], labels) for marks, each in pairs], found

    readings, scores, _ = look([example.text for example in examples])
    lessons = list(zip(examples, readings, strict=True))
    corrections = Corrections(layer.name, labels, lessons, scores, crf)

    def find(texts: Sequence[str]) -> list[list[Mark]]:
        readings, scores, before = look(texts)
        # What a head had found already keeps that head's score, which is calibrated.
        kept = [{mark.claim: mark for mark in marks} for marks in before]
        pairs = zip(kept, corrections.find(readings, scores), strict=True)
        return [[own.get(mark.claim, mark) for mark in marks] for own, marks in pairs]

    return Marker(LEARNED, find)
