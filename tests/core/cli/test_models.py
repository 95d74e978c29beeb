"""Training each kind of model, and comparing two."""

import json
import random
from pathlib import Path

import pytest

from core.cli import main
from core.store.corpus import add_documents
from core.tools.catalogue import TOOLS
from tests.core.tools.lessons import FRUIT_TEXTS, marked
from tests.support.house import HOUSE_STYLE, NEW_IN_HOUSE_STYLE


def write(name, records):
    Path(name).write_text("".join(json.dumps(each) + "\n" for each in records))


def test_the_list_of_tools_names_every_model(capsys):
    main(["tools"])
    for tool, line in zip(TOOLS.values(), capsys.readouterr().out.splitlines(), strict=True):
        assert all(method.name in line for method in tool.methods)


def test_a_house_style_from_one_long_file_is_compared_on_what_it_has_not_seen(fusen):
    Path("book.txt").write_text(HOUSE_STYLE)
    (config,) = fusen("train commas book.txt --model maxent --fresh --out style")
    assert (config["method"], config["trained"]["from"]) == ("maxent", None)
    line = "compare commas book.txt --model style --model fusen-commas"
    (unseen,), (everything,) = fusen(line), fusen(f"{line} --seen")
    assert "flatter" in fusen.said
    assert everything["models"][0]["gold"] == HOUSE_STYLE.count(",")
    own, usual = unseen["models"]
    assert own["gold"] + config["trained"]["examples"] == HOUSE_STYLE.count(",")
    assert own["f1"] == 1 > usual["f1"]
    missed = [each for each in unseen["errors"] if each["models"][1]["verdict"] == "missed"]
    assert {HOUSE_STYLE[each["start"] : each["end"]] for each in missed} == {","}

    Path("new.txt").write_text(NEW_IN_HOUSE_STYLE + " Well, it rained.")
    (compared,) = fusen("compare commas new.txt --model style --model encoder")
    (scores,) = fusen("evaluate commas new.txt --model style")
    for key in ("precision", "recall", "f1", "gold"):
        assert compared["models"][0][key] == scores[key]


def test_the_learned_model_is_compared_as_a_copy_that_has_not_seen_the_texts(fusen, project):
    # Only a model that has seen a text can know which of its two words is marked.
    words = [a + b + c for a in "bdgk" for b in "aeiou" for c in ("mp", "lt", "sk", "nd")]
    random.Random(0).shuffle(words)
    pairs = enumerate(zip(words[::2], words[1::2], strict=True))
    texts = [f"[{a}] or {b}." if n % 2 else f"{b} or [{a}]." for n, (a, b) in pairs]
    add_documents(project, map(marked, texts))
    fusen("train entities work.fusen")
    line = "compare entities work.fusen --model learned --model fusen-entities"
    (fair,), (flattered,) = fusen(line), fusen(f"{line} --seen")
    assert 8 <= fair["texts"] <= 12
    assert fair["models"][0]["f1"] < flattered["models"][0]["f1"]
    assert any("a copy" in each for each in fair["remarks"])


@pytest.mark.parametrize("method", ["charner", "cw"])
def test_a_model_trained_into_a_project_is_in_use_and_keeps_its_curve(fusen, project, method):
    add_documents(project, map(marked, FRUIT_TEXTS))
    fusen(f"train entities work.fusen --model {method} --fresh --epochs 2")
    config = project.model_config("entities")
    assert config == project.model_config(f"entities/{method}")
    assert [at for at, _ in config["record"]["curve"]["score"]] == [1, 2]
    (compared,) = fusen("compare entities work.fusen --model in-use --model fusen-charner")
    assert compared["texts"] + config["trained"]["texts"] == len(FRUIT_TEXTS)
    assert [each["model"] for each in compared["models"]] == [method, "fusen-charner"]
    assert {each["models"][1]["verdict"] for each in compared["errors"]} >= {"missed"}


def test_quality_is_compared_on_the_words_judged_bad(fusen):
    def record(number, bad):
        value = f"{number} {'Hunde' if bad else 'Vögel'}"
        words = [{"start": 0, "end": 2, "bad": False}, {"start": 3, "end": 8, "bad": bad}]
        mark = {"layer": "translation", "start": 0, "end": 8, "value": value, "words": words}
        return {"text": f"{number} birds", "annotations": [mark | {"score": 1 - bad / 2}]}

    write("in.jsonl", [record(number, number % 3 == 0) for number in range(10, 40)])
    write("new.jsonl", [record(71, True), record(72, False)])
    fusen("train quality in.jsonl --out judge --epochs 2")
    assert fusen("evaluate quality new.jsonl --model judge")[0]["word_mcc"] == 1
    (compared,) = fusen("compare quality new.jsonl --model judge --model encoder")
    assert [compared["models"][0][key] for key in ("f1", "gold")] == [1, 1]


def test_with_no_network_the_small_models_are_used_and_named(fusen, hub, tmp_path, monkeypatch):
    monkeypatch.setenv("FUSEN_CACHE", str(tmp_path / "nothing"))
    hub.is_offline = True
    Path("in.txt").write_text("When the rain stopped Barack Obama flew to Paris.")
    (record,) = fusen("run entities,commas in.txt --level all")
    assert {mark["model"] for mark in record["annotations"]} == {"fusen-charner", "fusen-maxent"}
    assert "fusen-charner" in fusen.said
    assert "fusen-maxent" in fusen.said
    assert sum("/resolve/" in path for _, path, _ in hub.requests) == 1  # not once for each tool

    Path("book.txt").write_text(HOUSE_STYLE)
    fusen("train commas book.txt --out m", fails=True)
    assert "No download is needed with --model maxent." in fusen.said
    assert not Path("m").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare commas in.txt --model encoder", "two models"),
        ("compare topics in.txt --model a --model b", "no models to compare"),
        ("compare commas in.txt --model encoder --model nowhere", "does not hold a model"),
        ("compare entities in.txt --model encoder --model learned", "No learned model"),
        ("compare entities in.txt --model encoder --model charner", "no annotated entities"),
        ("train commas in.txt --model maxent --out m", "too little"),
        ("train commas in.txt --model svm --out m", "can train these"),
        ("train commas in.txt --seed -1 --out m", "whole number from 0"),
        ("train commas in.txt --seed 99999999999999999999 --out m", "whole number from 0"),
        ("train commas in.txt --epochs 0 --out m", "whole number from 1"),
    ],
)
def test_a_failure_is_one_line(fusen, line, cause):
    Path("in.txt").write_text("Yes, it rained.")
    fusen(line, fails=True)
    (said,) = fusen.said.splitlines()
    assert cause in said
    assert not Path("m").exists()
