"""The commas tool, with either model."""

import pytest

from core.documents import Document
from core.models.maxent import MaxEnt
from core.tools.catalogue import TOOLS
from core.tools.choosing import shipped
from core.tools.commas import LEVELS, MAXENT
from core.tools.engine import Engine, write_model
from core.tools.running import Task, evaluate, read_whole
from gui.trying.welcome import sample

TEXT = "\n".join(sample(name).text for name in ("ja-travel", "ja-notice", "en-letter"))


def task(**options):
    return Task(TOOLS["commas"], TOOLS["commas"].options(**options))


def run(engine, text=TEXT, **options):
    passage = read_whole(Document(text))
    findings = task(**options).run(engine, [passage])
    return findings.marks[passage], " ".join(map(str, findings.remarks + findings.failures))


@pytest.mark.parametrize("model", ["encoder", "maxent"])
def test_levels_nest_and_every_change_has_a_reason(engine, model):
    sure, balanced, every = (set(run(engine, level=level, model=model)[0]) for level in LEVELS)
    assert sure < balanced < every
    assert {mark.value for mark in every} == {"、", ",", ""}
    assert all((mark.label == "extra") == (mark.value == "") for mark in every)
    assert all(mark.details["reason"].endswith(".") for mark in every)
    assert sum(mark.label == "other" for mark in every) <= len(every) / 10


def test_without_the_download_the_small_model_stands_in_and_says_so(empty_cache):
    marks, said = run(Engine())
    assert {mark.model for mark in marks} == {"fusen-maxent"}
    assert "The smaller fusen-maxent is used instead." in said


def test_a_model_that_knows_one_language_says_so_of_the_other(tmp_path):

    model = MaxEnt.load(shipped(MAXENT).read())
    del model.weights["en"]
    write_model(tmp_path, model.save())
    marks, said = run(Engine(), model=str(tmp_path))
    assert "、" in {mark.value for mark in marks} <= {"、", ""}
    assert said == "This model has learned no commas in English."


def test_evaluation_tells_honest_scores_from_overconfident_ones():
    engine, sentence = Engine(), "雨が降っていたが{}試合は行われた。"
    (mark,), _ = run(engine, sentence.format(""), model="maxent")
    gold = [Document(sentence.format("、" * (number % 2)), "ja") for number in range(10)]
    scores = evaluate(engine, task(model="maxent"), gold)
    assert (scores["precision"], scores["recall"]) == (0.5, 1)
    assert scores["calibration_error"] == pytest.approx(mark.score - 0.5, abs=1e-3)
