"""Training in a project from the command line."""

import json
from pathlib import Path

import pytest

from core.cli import main
from core.documents import Document
from core.store.corpus import add_documents
from tests.core.tools.lessons import FRUIT_TEXTS, SPORT, WEATHER, labelled, marked


@pytest.fixture
def fusen(capsys, project, monkeypatch, cache):
    """Run a command beside work.fusen. Gives the last record printed, or else the failure."""
    monkeypatch.chdir(project.path.parent)

    def fusen(line):
        has_failed, printed = main(line.split()), capsys.readouterr()
        return printed.err if has_failed else json.loads(printed.out.splitlines()[-1])

    return fusen


def write(text, **mark):
    Path("new.jsonl").write_text(json.dumps({"text": text, "annotations": [mark]}))


def test_another_layer_of_spans(fusen, project):
    add_documents(project, [marked(text, "food") for text in FRUIT_TEXTS])
    add_documents(project, [Document("We ate pears today.")])
    assert "Nothing has been learned" in fusen("run entities work.fusen --layer food")
    assert fusen("train entities work.fusen --layer food --seed 3")["labels"] == ["FRUIT"]
    write("She sold peaches today.", layer="food", start=9, end=16, label="FRUIT")
    assert fusen("evaluate entities new.jsonl --project work.fusen --layer food")["f1"] == 1
    fusen("run entities work.fusen --layer food")
    assert [(m.layer, m.span) for m in project.suggestions(project.last_id())] == [
        ("food", (7, 12))
    ]


def test_labels_of_whole_texts(fusen, project):
    add_documents(project, [labelled(text, "sport") for text in SPORT])
    add_documents(project, [labelled(text, "weather") for text in WEATHER])
    add_documents(project, [Document("They won the football match.")])
    assert fusen("train labels work.fusen")["labels"] == ["sport", "weather"]
    write("Snow will fall tonight.", layer="kind", label="weather")
    assert fusen("evaluate labels new.jsonl --project work.fusen")["accuracy"] == 1
    fusen("run labels work.fusen")
    assert [(m.layer, m.label) for m in project.suggestions(9)] == [("kind", "sport")]


def test_with_a_folder_named_it_trains_a_bilstm(fusen, project):
    add_documents(project, map(marked, FRUIT_TEXTS))
    assert fusen("train entities work.fusen --out fruit --epochs 1")["width"] == 256
    assert project.trained_model("entities") is None
    assert "f1" in fusen("evaluate entities work.fusen --model fruit")


def test_a_confidence_weighted_tagger_in_a_project_or_a_folder(fusen, project):
    add_documents(project, map(marked, FRUIT_TEXTS))
    write("She sold peaches today.", layer="entities", start=9, end=16, label="FRUIT")
    for where, which in (("", "--project work.fusen --model cw"), ("--out cw1", "--model cw1")):
        assert fusen(f"train entities work.fusen --model cw {where}")["labels"] == ["FRUIT"]
        (mark,) = fusen(f"run entities new.jsonl {which}")["annotations"]
        assert (mark["start"], mark["end"], 0.5 < mark["score"] <= 1) == (9, 16, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train entities work.fusen", "no annotated entities"),
        ("train entities work.fusen --layer food", 'no layer of spans called "food"'),
        ("train labels work.fusen", "no layer of text labels"),
        ("run labels work.fusen", "no layer of text labels"),
        ("train labels new.jsonl --out m", "in a project"),
        ("run labels new.jsonl", "--project"),
    ],
)
def test_a_failure_is_one_sentence(fusen, project, line, cause):
    add_documents(project, [Document("Good morning.")])
    write("Good morning.", layer="kind", label="greeting")
    (said,) = fusen(line).splitlines()
    assert cause in said
