"""Each SQL file is a project as a release saved it, beside what that release exported of it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.documents import TrainedModel
from core.formats import jsonl
from core.store.project import Project
from core.tools.search import Query, search

RELEASED = Path(__file__).parent / "released"


@pytest.fixture(params=sorted(RELEASED.glob("*.sql")), ids=lambda path: path.stem)
def old(request, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.fusen")) as connection:
        connection.executescript(request.param.read_text(encoding="utf-8"))
    lines = request.param.with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    with Project(tmp_path / "old.fusen") as project:
        yield project, [json.loads(line) for line in lines]


def exported(project):
    return [json.loads(jsonl.line(jsonl.export_record(each))) for each in project.documents()]


def found(project, text):
    return [hit.document_id for hits in search(project, Query(text)) for hit in hits]


def test_it_opens_whole_with_its_labels_and_can_be_searched(old):
    project, records = old
    assert exported(project) == records
    assert project.trained_model("commas") == TrainedModel({"width": 4}, b"\0\1")
    layers = {each.name: [label.name for label in each.labels] for each in project.scheme().layers}
    assert layers == {"entities": ["LOC", "PER"], "topics": ["Weather"]}
    assert (found(project, "東京"), found(project, "then")) == ([1], [2])


def test_its_history_can_be_undone_and_redone(old):
    project, records = old
    project.take_step(undo=True)
    assert found(project, "deleted") == [3]
    undone = 1
    while project.take_step(undo=True):
        undone += 1
    assert exported(project) == []
    for _ in range(undone):
        project.take_step(undo=False)
    assert exported(project) == records
