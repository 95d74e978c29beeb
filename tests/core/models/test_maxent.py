"""The MaxEnt comma model: its dynamic programs, its training, and the shipped weights."""

import itertools
import random
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings

from core.documents import Document
from core.errors import FusenError, Trained, ignore
from core.models.edited import stripped
from core.models.maxent import Chain, MaxEnt
from core.models.maxent_training import train
from core.text.commas import corrected, is_gap, punctuating_commas
from core.text.sentences import Sentence
from core.tools.choosing import shipped
from core.tools.commas import MAXENT
from tests.support.texts import texts


@pytest.fixture(scope="module")
def model():
    return MaxEnt.load(shipped(MAXENT).read())


def run(report=ignore, *, fresh=False):
    base = None if fresh else shipped(MAXENT).read()
    return SimpleNamespace(report=report, epochs=MAXENT.epochs, seed=0, base=base)


def edit(model, text, lang):
    return corrected(text, model.find([(text, lang)])[0].best)


@pytest.mark.parametrize("count", [0, 1, 2, 6])
def test_marginals_and_the_best_sequence_match_brute_force(count):
    rng = np.random.default_rng(count)
    odds, evidence = rng.normal(0, 2, (count + 1, count)), rng.normal(0, 1, count)
    chances = {}
    for sequence in itertools.product([False, True], repeat=count):
        chance, last = 1.0, 0
        for place, has_comma in enumerate(sequence):
            comma = 1 / (1 + np.exp(-odds[last, place]))
            chance *= comma * np.exp(evidence[place]) if has_comma else 1 - comma
            last = place + 1 if has_comma else last
        chances[sequence] = chance
    marginals = sum(np.array(s) * chance for s, chance in chances.items()) / sum(chances.values())
    assert Chain(odds).marginals(evidence) == pytest.approx(marginals)
    assert tuple(Chain(odds).best(evidence)) == max(chances, key=chances.get)


@pytest.mark.parametrize(
    ("text", "edited"),
    [
        ("雨が降っていたが試合は行われた。", "雨が降っていたが、試合は行われた。"),
        ("青森県岩手県秋田県で雪が降った。", "青森県、岩手県、秋田県で雪が降った。"),
        ("東京の、大学で研究が始まった。", "東京の大学で研究が始まった。"),
        ("However the results were not clear.", "However, the results were not clear."),
        ("The results of, the study were clear.", "The results of the study were clear."),
        ("If it rains, we will pay 1,000 yen.", "If it rains, we will pay 1,000 yen."),
    ],
)
def test_the_shipped_model_adds_and_removes(model, text, edited):
    assert edit(model, text, "en" if text.isascii() else "ja") == edited


def test_a_comma_that_is_there_makes_one_beside_it_less_likely(model):
    def chance_after_subject(text):
        (reading,) = model.read([text], "ja")
        alone = reading.chain.marginals(np.where(reading.is_written, 9.0, 0))
        return alone[reading.spans.index((3, 3))]

    assert chance_after_subject("政府は今後、新しい制度の導入を検討する。") < 0.9 * (
        chance_after_subject("政府は今後新しい制度の導入を検討する。")
    )


@settings(max_examples=40)
@given(texts())
def test_any_text_gets_changes_that_can_be_made(model, text):
    for lang, found in zip(("ja", "en"), model.find([(text, "ja"), (text, "en")]), strict=True):
        for mark in found.every:
            assert 0.15 <= mark.score <= 1
            is_there = mark.start in punctuating_commas(text)
            assert is_gap(text, mark.start, lang) if mark.value else is_there


def japanese_style(rng, *, pauses):
    """A house that puts a comma after every topic, or after none."""
    who = rng.choice(["市の", "現地の", "事故を調べている", "昨年新たに設けられた"]) + rng.choice(
        ["委員会", "警察", "研究チーム", "担当者", "学校", "協会", "企業", "病院"]
    )
    what = rng.choice(["住民の意見", "新しい計画", "詳しい原因", "今後の対応", "古い資料"])
    done = rng.choice(["調べた", "検討した", "公表した", "まとめた"])
    then = rng.choice(["結論は出なかった", "反対の声も多い", "課題が残った"])
    return f"{who}は{'、' * pauses}{what}を専門家とともに{done}が、{then}。"


def english_style(rng, *, pauses):
    """A house with the serial comma, or without."""
    nouns = ["rice", "wheat", "oil", "coal", "timber", "cotton", "sugar", "iron", "fish", "salt"]
    a, b, c = rng.sample(nouns, 3)
    who = rng.choice(["The region", "This country", "Our firm", "The port", "Each village"])
    return f"{who} {rng.choice(['sells', 'needs', 'imports'])} {a}, {b}{',' * pauses} and {c}."


@pytest.mark.parametrize(
    ("lang", "style", "usual", "house", "unchanged"),
    [
        (
            "ja",
            japanese_style,
            "大会を主催した日本水泳連盟は、選手への説明が足りなかったとして謝罪する文書を送った。",
            "大会を主催した日本水泳連盟は選手への説明が足りなかったとして謝罪する文書を送った。",
            "しかし、電車が遅れたため、会議には間に合わなかった。",
        ),
        (
            "en",
            english_style,
            "Students learn about cells, tissues, and organs.",
            "Students learn about cells, tissues and organs.",
            "However, when the rain stopped, the game went on.",
        ),
    ],
)
def test_a_house_style_is_learned_from_plain_text_and_the_rest_is_kept(
    model, lang, style, usual, house, unchanged
):
    rng = random.Random(0)
    manuscript = [Document("\n".join(style(rng, pauses=False) for _ in range(200)), lang)]
    taught = train(manuscript, manuscript, run())
    bare = stripped(Sentence(0, usual, lang)).text
    assert edit(model, bare, lang) == usual
    assert edit(taught, bare, lang) == house
    assert edit(taught, stripped(Sentence(0, unchanged, lang)).text, lang) == unchanged
    other = "en" if lang == "ja" else "ja"
    assert np.array_equal(taught.weights[other], model.weights[other])


def test_training_from_nothing_draws_a_curve_and_learns_only_its_language():
    rng, events = random.Random(0), []
    corpus = [Document(japanese_style(rng, pauses=True), "ja") for _ in range(80)]
    taught = train(corpus, [], run(events.append, fresh=True))
    points = [each for each in events if isinstance(each, Trained)]
    losses = [each.loss for each in points if each.loss is not None]
    assert losses[-1] < losses[0] / 5
    assert [each.rounds for each in points] == sorted(each.rounds for each in points)
    assert points[-1].rounds == MAXENT.epochs
    assert points[-1].score > 0.95
    assert list(MaxEnt.load(taught.save()).weights) == ["ja"]


def test_training_can_be_cancelled_and_refuses_text_without_commas():
    def cancel(event):
        if isinstance(event, Trained):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train([Document("雨だが、行く。" * 40, "ja")], [], run(cancel))
    with pytest.raises(FusenError, match="too few commas"):
        train([Document("雨が降る。" * 40, "ja")], [], run())


@pytest.mark.parametrize("damage", [{"weights": b"x"}, {"config": {}}, {"config": {"sure": "x"}}])
def test_a_damaged_model_is_refused_in_a_sentence(damage):
    with pytest.raises(FusenError, match="damaged"):
        MaxEnt.load(replace(shipped(MAXENT).read(), **damage))


def test_japanese_commas_and_their_reasons_need_neither_torch_nor_spacy():
    script = (
        "import sys\n"
        "from tests.benchmarks.measuring import fusen\n"
        "(marks,) = fusen('commas', 'ja', model='maxent')(['雨が降っていたが試合は行われた。'])\n"
        "print(marks[0].label, {'torch', 'spacy'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "clause set()\n", done.stderr
