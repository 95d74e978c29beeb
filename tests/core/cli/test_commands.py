import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from core.runtime.catalogue import T5_SMALL
from resources import RESOURCES

ENGLISH = "However Angela Merkel visited Paris."


def write(name, records):
    Path(name).write_text("".join(json.dumps(each) + "\n" for each in records))


def layers(record):
    return {mark["layer"] for mark in record["annotations"]}


def test_main_py_lists_the_tools():
    listed = subprocess.check_output([sys.executable, RESOURCES.parent / "main.py", "tools"])
    names = [line.split()[0] for line in listed.decode().splitlines()]
    assert names == ["entities", "commas", "translate", "quality", "topics", "labels"]


def test_several_tools_share_one_record_for_each_document_and_no_text_goes_out(fusen, hub):
    write("in.jsonl", [{"text": ENGLISH, "id": 7}, {"text": ""}])
    first, empty = fusen("run entities,commas,translate,topics in.jsonl --to de")
    assert (first["text"], first["lang"], first["meta"]) == (ENGLISH, "en", {"id": 7})
    assert layers(first) == {"entities", "commas", "translation", "topics"}
    assert empty["annotations"] == []
    assert f"Using {T5_SMALL.name} instead" in fusen.said
    assert hub.requests
    assert "Merkel" not in repr(hub.requests)


def test_a_tool_with_no_model_fails_clearly_and_the_others_still_answer(fusen, monkeypatch):
    stdin = io.TextIOWrapper(io.BytesIO("山田太郎さんは大阪へ行った。".encode("cp932")))
    monkeypatch.setattr(sys, "stdin", stdin)
    (record,) = fusen("run entities,translate -", fails=True)
    assert layers(record) == {"entities"}
    assert fusen.said.startswith("fusen: No model that translates Japanese into English")


def test_quality_scores_a_given_translation(fusen):
    write("in.jsonl", [{"text": "Good morning.", "translation": "Guten Morgen."}])
    (mark,) = fusen("run quality in.jsonl --to de")[0]["annotations"]
    assert (mark["lang"], mark["value"], len(mark["words"])) == ("de", "Guten Morgen.", 3)


def test_import_run_export_and_import_again(fusen):
    own = {"layer": "entities", "start": 8, "end": 21, "label": "LEADER"}
    write("in.jsonl", [{"text": ENGLISH, "annotations": [own]}, {"text": "a\r\n😀"}])
    fusen("import p.fusen in.jsonl")
    fusen("run entities p.fusen")
    first, second = exported = fusen("export p.fusen -")
    assert first["annotations"] == [own]
    assert [(mark["start"], mark["label"]) for mark in first["suggestions"]] == [(30, "LOC")]
    assert second["text"] == "a\r\n😀"
    fusen("export p.fusen out.jsonl")
    fusen("import again.fusen out.jsonl")
    assert fusen("export again.fusen -") == exported


def test_entities_trained_in_a_project_are_used_with_it(fusen):
    def record(opening, fruit):
        mark = {"layer": "entities", "start": len(opening), "end": len(opening + fruit)}
        return {"text": f"{opening}{fruit} today.", "annotations": [mark | {"label": "FRUIT"}]}

    fruits = ["apples", "pears", "plums", "figs", "bananas", "cherries", "grapes"]
    write("in.jsonl", [record(o, f) for o in ("We ate ", "She sold ", "I buy ") for f in fruits])
    write("new.jsonl", [record("They picked ", "peaches")])
    fusen("import p.fusen in.jsonl")
    assert fusen("train entities p.fusen --epochs 2")[0]["labels"] == ["FRUIT"]
    assert fusen("evaluate entities new.jsonl --project p.fusen")[0]["f1"] == 1
    assert fusen("evaluate entities new.jsonl")[0]["f1"] == 0


def test_commas_learn_a_house_style_from_plain_text(fusen):
    write("in.jsonl", [{"text": f"We saw, {n} birds."} for n in range(2, 42)])
    write("new.jsonl", [{"text": "We saw, 77 birds."}])
    fusen("train commas in.jsonl --out style --epochs 2")
    assert fusen("evaluate commas new.jsonl --model style")[0]["f1"] == 1
    assert fusen("evaluate commas new.jsonl")[0]["f1"] == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run spelling in.jsonl", "no tool called"),
        ("run commas missing.txt", "cannot be read"),
        ("run commas in.jsonl --level most", "must be one of"),
        ("run commas in.jsonl --to de", "takes --to"),
        ("run commas in.jsonl --project missing.fusen", "no project at"),
        ("run commas in.jsonl --model broken", "damaged"),
        ("run quality in.jsonl", 'no "translation"'),
        ("train entities in.jsonl", "--out"),
        ("train entities in.jsonl --out m", "no annotated entities"),
        ("train topics in.jsonl --out m", "nothing to train"),
        ("evaluate entities in.jsonl", "no annotated entities"),
        ("import p.fusen in.jsonl missing.txt", "cannot be read"),
        ("export in.jsonl -", "not a Fusen project"),
        ("run", "required"),
    ],
)
def test_a_failure_is_one_sentence(fusen, line, cause):
    write("in.jsonl", [{"text": ENGLISH}])
    shutil.copytree(RESOURCES / "weights/commas", "broken")
    Path("broken/model.safetensors").write_bytes(b"cut")
    fusen(line, fails=True)
    assert cause in fusen.said
    assert len(fusen.said.splitlines()) == 1
    assert not Path("p.fusen").exists()
