import json
import subprocess
import sys
from pathlib import Path

import pytest

from core.formats import READERS, WRITERS
from core.store.project import Project
from resources import RESOURCES
from tests.support.corpus import finish, mark

TEXT = "😀 田中さんは東京でパンを食べた。"
SPANS = [{"layer": "entities", "start": 2, "end": 4, "label": "PER"}]


@pytest.fixture
def imported(fusen):
    Path("in.jsonl").write_text(
        json.dumps({"text": TEXT, "annotations": SPANS}) + '\n{"text": "Ann"}'
    )
    fusen("import p.fusen in.jsonl")
    return fusen


def spans(record):
    return [(each["start"], each["end"], each["label"]) for each in record["annotations"]]


@pytest.mark.parametrize("name", sorted(WRITERS.keys() & READERS.keys() - {"csv", "xlsx"}))
def test_an_export_is_recognised_and_gives_the_same_marks(imported, name):
    out = f"out{WRITERS[name].suffix}"
    imported(f"export p.fusen {out} --format {name}")
    imported(f"import again.fusen {out}")
    first, second = imported("export again.fusen -")
    assert (first["text"], spans(first), second["text"]) == (TEXT, [(2, 4, "PER")], "Ann")


def test_a_bad_record_stops_the_import_unless_it_is_skipped(imported):
    Path("bad.jsonl").write_text('{"text": "a"}\n{"text": 3}\n')
    imported("import p.fusen bad.jsonl", fails=True)
    assert len(imported("export p.fusen -")) == 2
    imported("import p.fusen bad.jsonl --skip-bad")
    assert "line 2" in imported.said
    assert len(imported("export p.fusen -")) == 3


def test_search_prints_a_line_for_every_occurrence(imported):
    (hit,) = imported("search p.fusen 田中")
    assert hit == {
        "document": 1,
        "start": 2,
        "end": 4,
        "left": "😀 ",
        "text": "田中",
        "right": TEXT[4:],
        "labels": ["PER"],
    }
    assert [each["text"] for each in imported("search p.fusen 食べる --by lemma")] == ["食べた"]
    assert imported("search p.fusen 大阪") == []


def test_split_merge_agreement_and_one_persons_export(imported):
    imported("agreement p.fusen", fails=True)
    for share, label in zip(imported("split p.fusen one two --overlap 100"), "AB", strict=True):
        with Project(Path(share["file"])) as project:
            mark(project, 2, "Ann", label)
            finish(project, 2)
    assert [each["marks"] for each in imported("merge p.fusen p-one.fusen p-two.fusen")] == [1, 1]
    (layer,) = imported("agreement p.fusen")
    assert (layer["texts"], layer["f1"], layer["pairs"][0]["confusion"]) == (1, 0, [["A", "B", 1]])
    assert list(map(spans, imported("export p.fusen - --annotator two"))) == [[(0, 3, "B")]]
    imported("import p.fusen in.jsonl")
    assert [len(imported(f"export p.fusen - {flag}")) for flag in ("", "--finished")] == [4, 3]
    imported("export p.fusen - --annotator three", fails=True)
    assert "one, two" in imported.said


@pytest.mark.parametrize(
    "line", ["import p.fusen in.jsonl", "export p.fusen -", "search p.fusen 東京"]
)
def test_no_model_library_is_loaded(imported, line):
    command = [sys.executable, "-X", "importtime", RESOURCES.parent / "main.py", *line.split()]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {each.rpartition("|")[2].strip() for each in report.splitlines()}
    assert "sqlalchemy" in loaded
    assert not loaded & {"torch", "spacy", "numpy", "sudachipy", "ctranslate2", "PySide6"}
