"""Suggestions that follow a decision at once, and the likely mistakes, with nothing downloaded."""

from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtTest import QTest

from core.documents import ENTITIES
from core.scheme import Layer, Scheme
from core.tools.engine import Engine
from tests.core.tools.lessons import FRUIT_TEXTS, Work, marked, with_slips
from tests.support.user import LEFT, NO_KEYS

LAYERS = Layer(ENTITIES).with_labels(["FRUIT", "TOWN"]), Layer("other").with_labels(["X"], "12")


@pytest.fixture
def opening(someone, empty_cache, tmp_path):
    return partial(someone.open, tmp_path / "work.fusen", scheme=Scheme(LAYERS))


def test_one_mark_changes_the_open_text_and_the_next_before_any_retraining(opening, monkeypatch):
    user = opening("We ate figs. She sold figs.", "I buy figs.")
    learner, started = user.window.learner, []
    start = user.window.analyser.jobs.start
    monkeypatch.setattr(
        user.window.analyser.jobs,
        "start",
        lambda slot, *rest: (started.append(slot), start(slot, *rest)),
    )
    quiet = learner._timer.interval()
    learner._timer.setInterval(3_600_000)
    user.mark("figs", "1")
    user.wait_until(lambda: user.shown() == [("figs", "FRUIT")] and user.desk.project.marks(2))
    user.keys("Ctrl+Z")
    user.wait_until(lambda: not (user.shown() or user.desk.project.marks(2)))
    learner._timer.setInterval(quiet)
    user.mark("figs", "1")
    user.rest()
    assert user.shown() == [("figs", "FRUIT")]
    assert set(started) == {"premark entities", "train entities"}
    user.keys("Ctrl+Z")  # of something that the retrained model has learned
    user.rest()
    assert (user.shown(), user.desk.project.marks(2)) == ([], [])


def test_try_says_why_it_waits_for_a_model_from_another_version(newcomer, tmp_path):
    user = newcomer.open(tmp_path / "work.fusen", *map(marked, FRUIT_TEXTS), scheme=Scheme(LAYERS))
    project, read = user.desk.project, []
    Work(project, Engine()).retrain()
    model = project.trained_model(ENTITIES)
    project.keep_model(ENTITIES, replace(model, config=model.config | {"edition": "old"}))
    user.press("Try")
    user.window.analyser.changed.connect(lambda: read.append(user.reads()))
    user.window.session.show(project, 1)
    user.settle()
    assert any("Learning your marks again" in each for each in read)
    assert "Learning your marks again" not in user.reads()


def click(user, row, column):
    table = user.view.table
    place = table.visualRect(table.model().index(row, column)).center()
    QTest.mouseClick(table.viewport(), LEFT, NO_KEYS, place)
    return place


def test_likely_mistakes_are_checked_fixed_dismissed_and_opened(opening):
    user = opening(*with_slips())
    user.press("Likely mistakes")
    user.press("Cancel")
    assert "cancelled" in user.reads()
    user.press("Check again")
    user.press("Dark")  # The view is built again while the check runs.
    QTest.qWait(100)
    table = user.view.table
    user.wait_until(lambda: table.items)
    found, before = list(table.items), user.said()
    QTest.mouseDClick(table.viewport(), LEFT, NO_KEYS, click(user, 0, 5))
    assert (table.items, user.said() != before) == (found[1:], True)
    user.keys("Ctrl+Z")
    assert (table.items, user.said()) == (found, before)
    click(user, 1, 6)
    user.keys("Del")
    assert (table.items, user.said()) == ([found[0], *found[3:]], before)
    user.keys("Space")
    assert (table.items, user.said() != before) == ([found[0], found[4]], True)
    click(user, 1, 2)
    assert (user.view, user.desk.document.id) == (user.texts, found[4].document_id)
    assert user.sheet.selection == (found[4].marked or found[4].proposed)[0].span


def test_too_few_marks_to_check_is_a_sentence(opening):
    user = opening("We ate figs.")
    user.press("Likely mistakes")
    user.wait_until(lambda: "too few marks" in user.reads())
    assert user.view.again.isVisible()
