"""Which model is in use, the curve of a training, and its work folder."""

import os
import time
import zlib

import numpy as np
import pytest
from safetensors.numpy import save

from core.documents import TrainedModel
from core.errors import FusenError, Trained, message
from core.tools import shelf, work
from core.tools.catalogue import TOOLS
from core.tools.shelf import Origin, Shelf
from core.tools.training import Recorder
from core.tools.workshop import thinned

TOOL = TOOLS["entities"]
METHOD = TOOL.methods[0]
LEARNED = TrainedModel({"reader": "words", "layer": "entities"}, b"learned")


def model(stamp):
    return TrainedModel(
        {"method": METHOD.name, "stamp": stamp, "record": {"seen": ""}}, b"%d" % stamp
    )


@pytest.fixture
def now(project):
    return lambda: Shelf(TOOL, project.path)


def test_the_learned_model_is_put_aside_and_comes_back(project, now):
    project.keep_model("entities", LEARNED)
    entry = now().keep(METHOD, model(1))
    assert now().in_use.origin is Origin.LEARNED
    now().use(entry)
    assert project.trained_model("entities") == model(1)
    assert now().named("learned").read() == LEARNED
    now().remove(entry)
    assert project.model_configs("entities") == {"entities": LEARNED.config}


@pytest.mark.parametrize("first", [model(1), TrainedModel({"width": 256}, b"of an older Fusen")])
def test_no_change_of_model_loses_one(project, now, first):
    project.keep_model("entities", first)
    now().use(now().keep(METHOD, model(2)))
    now().use(shelf.built_in(TOOL)[0])
    assert now().in_use.name == "fusen-entities"
    now().go_back()
    assert now().chosen is None
    assert {each.read().weights for each in now().entries} == {first.weights, b"2"}


def test_a_saved_model_comes_back_whole_but_not_to_another_tool(now, tmp_path):
    saved = TrainedModel(model(1).config | {"tool": "entities", "stamp": zlib.crc32(b"1")}, b"1")
    shelf.save(saved, tmp_path / "out")
    now().add(shelf.in_folder(TOOL, tmp_path / "out"))
    assert [each.read() for each in now().entries] == [saved]
    with pytest.raises(FusenError, match="another tool"):
        shelf.in_folder(TOOLS["commas"], tmp_path / "out")


@pytest.mark.parametrize(
    ("config", "weights"),
    [
        ({"stamp": zlib.crc32(b"whole")}, b"who"),
        ({"stamp": zlib.crc32(b"whole"), "labels": 5}, b"whole"),
        ({"width": 256}, b"of an older Fusen, cut short"),
    ],
)
def test_a_damaged_folder_is_refused(tmp_path, config, weights):
    shelf.save(TrainedModel(config, weights), tmp_path)
    with pytest.raises(FusenError, match="damaged"):
        shelf.in_folder(TOOL, tmp_path)


def test_a_folder_with_no_stamp_is_taken(tmp_path):
    weights = save({"bias": np.zeros(2, np.float16)})
    shelf.save(TrainedModel({"width": 256}, weights), tmp_path)
    assert shelf.in_folder(TOOL, tmp_path).read().weights == weights


def steps(first, last):
    for step in range(first + 1, last + 1):
        yield Trained(message("Training"), step, 3000, step / 1000, loss=step % 2)
        if not step % 1000:
            yield Trained(message("Scored"), rounds=step / 1000, score=step / 10000)


def test_a_curve_is_thinned_and_survives_an_interruption(tmp_path):
    heard = []
    for run in (steps(0, 1500), steps(1000, 3000)):
        recorder = Recorder(thinned(heard.append), 3, tmp_path / "curve.json")
        for event in run:
            recorder(event)
    assert recorder.curve["score"] == [[1, 0.1], [2, 0.2], [3, 0.3]]
    rounds, losses = zip(*recorder.curve["loss"], strict=True)
    assert list(rounds) == sorted(set(rounds))
    assert len(rounds) == 60
    assert losses == pytest.approx([0.5] * 60, abs=0.02)
    assert len(heard) < 200


def test_abandoned_work_is_tidied_away_but_not_what_is_recent_or_in_use(empty_cache):
    def age(folder, days):
        folder.mkdir(exist_ok=True)
        os.utime(folder, (time.time() - days * 86400,) * 2)

    with work.work_folder("busy") as busy:
        age(busy, 99)
        for days in (1, 2, 3, 4, 30):
            age(busy.with_name(str(days)), days)
        work.tidy()
        assert sorted(each.name for each in busy.parent.iterdir()) == ["1", "2", "3", "busy"]
    age(busy.with_name("3"), 15)
    work.tidy()
    assert sorted(each.name for each in busy.parent.iterdir()) == ["1", "2"]
