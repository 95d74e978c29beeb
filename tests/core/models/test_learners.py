import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from core.documents import ENTITIES, GOLD, Mark, Review, Status
from core.models.examples import examples_in
from core.models.lattice import Lattice, likely_spans
from core.scheme import Layer
from core.tools.reading import Shelf
from tests.core.tools.lessons import marked

LAYER = Layer(ENTITIES).with_labels(["FRUIT"])


def sequences(scores):
    """Every well-formed sequence of two labels' tags, with its probability."""
    weights = {
        tags: np.exp(scores[range(len(scores)), path].sum())
        for path in product(range(9), repeat=len(scores))
        if re.fullmatch("(O|U|u|BI*L|bi*l)+", tags := "".join("OBILUbilu"[tag] for tag in path))
    }
    return {tags: weight / sum(weights.values()) for tags, weight in weights.items()}


def test_marginals_and_span_probabilities_are_those_of_summing_over_every_sequence():
    scores = 2 * np.random.default_rng(1).normal(size=(8, 9)).astype(np.float32)
    marginals = Lattice([1, 4, 3]).marginals(scores)
    for own, found in zip(np.split(scores, [1, 5]), np.split(marginals, [1, 5]), strict=True):
        every = sequences(own).items()
        for at, (number, tag) in product(range(len(own)), enumerate("OBILUbilu")):
            total = sum(p for tags, p in every if tags[at] == tag)
            assert found[at, number] == pytest.approx(total, abs=1e-5)
        for probability, first, last, label in likely_spans(found, 0.1):
            span = "U" if first == last else f"B{'I' * (last - first - 1)}L"
            span = span.lower() if label else span
            total = sum(p for tags, p in every if tags[first : last + 1] == span)
            assert probability == pytest.approx(total, abs=1e-5)


def test_of_an_unfinished_text_only_the_sentences_with_a_decision_are_examples():
    text = "We ate [figs]. It rained. She sold pears."
    assert len(list(examples_in(marked(text), LAYER))) == 3
    document = marked(text, finished=False)
    suggested = Mark(ENTITIES, 16, 22, "FRUIT")
    rejected = Mark(ENTITIES, 28, 32, "FRUIT", status=Status.REJECTED)
    examples = examples_in(replace(document, marks=(*document.marks, suggested, rejected)), LAYER)
    assert [(e.text, len(e.accepted), [m.span for m in e.rejected]) for e in examples] == [
        ("We ate figs.", 1, []),
        ("She sold pears.", 0, [(4, 8)]),
    ]


def test_gold_overrules_the_annotators_and_a_span_with_a_gap_is_left_open():
    document = marked("We ate [figs] and [green or red apples].")
    figs, apples = document.marks
    gapped = replace(apples, fragments=((16, 21), (29, 35)), author=GOLD)
    document = replace(document, marks=(figs, gapped), reviews=(Review(ENTITIES, GOLD),))
    (example,) = examples_in(document, LAYER)
    assert [(mark.span, mark.label) for mark in example.accepted] == [(apples.span, None)]


def test_the_shelf_keeps_within_its_size(tmp_path):
    shelf = Shelf(tmp_path / "shelf", capacity=30_000)
    for number in range(100):
        shelf.put(str(number), {"states": np.full(1000, number, dtype=np.int8)})
    assert sum(path.stat().st_size for path in (tmp_path / "shelf").iterdir()) <= 30_000
    assert shelf.get("0") is None
    assert shelf.get("99")["states"][0] == 99
