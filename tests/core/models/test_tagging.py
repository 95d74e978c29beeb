import random
import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from core.documents import ENTITIES, Document, Mark, Status
from core.errors import ignore
from core.metrics.calibration import calibration_error
from core.metrics.entities import score_entities
from core.models import charner
from core.models.calibration import calibrate
from core.models.charner import CharNER, to_letters, viterbi
from core.models.tagging import _crf_loss
from core.models.training import Run

TAGS = "OBILUbilu"


def well_formed(length):
    paths = product(range(len(TAGS)), repeat=length)
    return [p for p in paths if re.fullmatch("(O|U|u|BI*L|bi*l)+", "".join(TAGS[t] for t in p))]


@pytest.mark.parametrize("length", [1, 2, 4])
def test_viterbi_finds_the_best_well_formed_path(length):
    paths = well_formed(length)
    for scores in np.random.default_rng(0).normal(size=(20, length, 9)).astype(np.float32):
        assert tuple(viterbi(scores)) == max(paths, key=lambda p: scores[range(length), p].sum())


def test_the_gradient_is_that_of_a_crf_over_the_allowed_paths():
    torch.manual_seed(0)
    scores, allowed = torch.randn(3, 9, requires_grad=True), np.ones((3, 9), dtype=bool)
    allowed[0, 2:] = allowed[1, 0] = False
    paths = torch.tensor(well_formed(3))
    totals, fits = scores[range(3), paths].sum(1), allowed[range(3), paths].all(1)
    (exact,) = torch.autograd.grad(totals.logsumexp(0) - totals[fits].logsumexp(0), scores)
    (ours,) = torch.autograd.grad(_crf_loss(scores, [allowed]), scores)
    assert torch.allclose(3 * ours, exact, atol=1e-5)


def test_a_words_score_is_the_sum_of_its_characters():
    tagger = CharNER({"labels": ["A"], "width": 16, "layers": 1, "buckets": 64})
    scores = torch.randn(5, 5)
    pooled = tagger.pool([to_letters("abc 東")], scores)
    for tag, spelled in enumerate(["OOO", "BII", "III", "IIL", "BIL"]):
        own = sum(scores[at, TAGS.index(name)] - scores[at, 0] for at, name in enumerate(spelled))
        assert torch.isclose(pooled[0, tag], own, atol=1e-5)
    assert torch.allclose(pooled[1], scores[4] - scores[4, 0], atol=1e-5)


def planted(count, seed, **meta):
    """Made-up words, which are names after one cue, and in no script that the shipped model saw."""
    rng, documents = random.Random(seed), []
    for _ in range(count):
        name, other = ("".join(rng.choices("абвгдежзик", k=rng.randint(3, 6))) for _ in range(2))
        before = rng.choice([f"{other} ", "", f"мимо {other} "]) + "у "
        mark = Mark(ENTITIES, len(before), len(before + name), "WHO", status=Status.ACCEPTED)
        documents.append(Document(f"{before}{name} {other}", meta=meta, marks=(mark,)))
    return documents


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    # The same texts, twice, by conventions that take the following word into the name.
    longer = [
        replace(each, marks=(replace(each.marks[0], end=len(each.text)),))
        for each in planted(60, 0, conventions="long") * 2
    ]
    run = Run(tmp_path_factory.mktemp("work"), ignore, epochs=4)
    return charner.train(planted(60, 0) + longer, planted(20, 1), run)


def test_charner_learns_unseen_names_by_the_common_conventions(taught):
    gold = planted(40, 2)
    found = CharNER.load(taught.save()).find([to_letters(each.text) for each in gold])
    assert score_entities(gold, found)[0].f1 > 0.9


def test_a_label_that_only_another_corpus_marks_is_not_put_everywhere(tmp_path):
    def with_thing(document):
        thing = replace(document.marks[0], start=0, end=3, label="THING")
        later = document.marks[0].at(*(at + 4 for at in document.marks[0].span))
        return replace(document, text=f"777 {document.text}", marks=(thing, later))

    other = [*map(with_thing, planted(60, 1, conventions="other"))]
    corpus = planted(60, 0, labels=["WHO"]) + other
    tagger = charner.train(corpus, corpus[:10], Run(tmp_path, ignore, epochs=3))
    gold = [*map(with_thing, planted(30, 2))]
    assert score_entities(gold, tagger.find([to_letters(e.text) for e in gold]))[0].f1 > 0.9


def test_both_decoders_keep_words_whole(taught):
    texts = [to_letters(each.text) for each in planted(40, 4)]
    for decode in (taught.find, taught.vote):
        found = decode(texts)
        assert sum(map(len, found)) >= 30
        for text, marks in zip(texts, found, strict=True):
            assert all(m.start in text.spans[:, 0] and m.end in text.spans[:, 1] for m in marks)


def test_starting_from_a_model_keeps_what_it_knows_beside_a_new_label(taught, tmp_path):
    gold = planted(20, 5)
    added = replace(gold[0], marks=(replace(gold[0].marks[0], label="ANEW"),))
    tagger = CharNER.start(
        [*gold, added], Run(tmp_path, ignore, 1, base=taught.save()), width=0, layers=0, buckets=0
    ).eval()
    assert tagger.labels == ["ANEW", "WHO"]
    assert score_entities(gold, tagger.find([to_letters(e.text) for e in gold]))[0].f1 > 0.9


def test_calibration_mends_overconfidence():
    rng = np.random.default_rng(0)
    truth = rng.uniform(0.3, 1, 4000)
    right, boasted = rng.random(4000) < truth, truth**3 / (truth**3 + (1 - truth) ** 3)
    assert calibration_error(zip(boasted, right, strict=True)) > 0.1
    mended = calibrate(zip(boasted[:2000], right[:2000], strict=True))(boasted[2000:])
    assert calibration_error(zip(mended, right[2000:], strict=True)) < 0.04
