"""Training and comparing through the window, on the models that need no download."""

import multiprocessing
from dataclasses import replace
from pathlib import Path

import docx
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QStyleOptionComboBox, QWidget

from core.documents import ENTITIES
from core.errors import Progress, message
from core.scheme import Layer, Scheme
from core.tools.commas import MAXENT
from core.tools.shelf import Entry, Origin
from gui.models.parts import narrow
from gui.models.runs import Pace
from gui.models.words import title_of
from gui.widgets import choice, offer
from tests.core.tools.lessons import FRUIT_TEXTS, marked
from tests.support.house import HOUSE_STYLE, NEW_IN_HOUSE_STYLE

FRUIT = Scheme((Layer(ENTITIES).with_labels(["FRUIT"]),))


def go_to(user, tab):
    user.press("Models")
    user.press(tab, user.window.models.tabs)
    return user.window.models.tabs.pages.currentWidget()


def prepare(user, tool, method, folder=None):
    view = go_to(user, "Train")
    user.choose(view.form.tools, tool)
    user.choose(view.form.methods, method)
    if folder:
        with user.answering("getExistingDirectory", str(folder)):
            user.press("Choose a folder…")
    user.wait_until(lambda: not user.window.bench.surveys.is_busy)
    return view


def finish(user, run):
    user.wait_until(lambda: not run.is_running)
    assert not run.failure


def line(user, title):
    found = user.window.models.findChildren(QWidget)
    return next(each for each in found if title in each.accessibleName() and each.isVisible())


def commas(user):
    user.press("Try")
    user.settle()
    return [(mark.start, mark.model) for mark in user.marks("commas")]


def test_a_house_style_is_taught_from_word_files_with_no_project(newcomer, tmp_path):
    (books := tmp_path / "books").mkdir()
    user = newcomer
    book = docx.Document()
    for paragraph in HOUSE_STYLE.splitlines():
        book.add_paragraph(paragraph)
    book.save(books / "book.docx")
    user.paste(NEW_IN_HOUSE_STYLE.replace(",", ""))
    assert commas(user) == []

    view = prepare(user, "commas", "encoder", books)
    assert "Commas: 40" in user.reads(view)
    assert view.form.needs.isVisible()
    assert not view.form.start.isEnabled()
    user.choose(view.form.methods, "maxent")
    user.press("Details", view)
    view.form.fresh.click()
    user.press("Start training")
    finish(user, user.window.bench.trainer)
    assert [each.value.text() for each in view.course.scores] == ["100%", "0%"]
    assert "the new model does better" in user.reads(view)
    assert view.course.curves.charts["score"].points
    assert commas(user) == []

    go_to(user, "Train")
    user.press("Use this one")
    assert commas(user) == [(6, "my-maxent")]
    user.restart()
    user.window.session.new_text()
    user.paste("They saw some goats there.")
    assert commas(user) == [(8, "my-maxent")]

    go_to(user, "Installed")
    assert "Drafts in Try use: Small and quick (trained on books)" in user.reads()
    user.press("Details", line(user, "trained on books"))
    assert "F 100.0%" in user.reads(user.dialog)
    user.confirm()
    with user.answering("getExistingDirectory", str(tmp_path)):
        user.press("Save to a folder…")
    user.press("Go back to the built-in one")
    assert commas(user) == []

    go_to(user, "Installed")
    user.press("Remove", line(user, "trained on books"))
    user.confirm()
    assert "trained on books" not in user.reads()

    view = go_to(user, "Compare")
    user.choose(view.tools, "commas")
    with user.answering("getExistingDirectory", str(tmp_path / "commas-maxent")):
        user.choose(view.models[0], "folder")
    with user.answering("getExistingDirectory", str(books)):
        user.press("Choose a folder…")
    user.wait_until(view.start.isEnabled)
    user.press("Compare the two models")
    finish(user, user.window.bench.comparer)
    assert "neither model has learned from" in user.reads(view)
    assert view.results.totals[0][0].text() == "A  100.0%"


def test_training_is_stopped_resumed_after_a_restart_and_then_compared(newcomer, tmp_path):
    user = newcomer.open(tmp_path / "work.fusen", *map(marked, FRUIT_TEXTS), scheme=FRUIT)
    view = prepare(user, "entities", "charner")
    assert f"Marked names: {len(FRUIT_TEXTS)}" in user.reads(view)
    view.form.rounds.setValue(4)
    view.form.fresh.setChecked(True)
    user.press("Start training")
    trainer = user.window.bench.trainer
    user.wait_until(lambda: trainer.curve.get("score"))
    user.press("Stop")
    assert "Training has stopped" in user.reads(view)
    assert not trainer.jobs.worker.pid
    first = trainer.curve["score"][0]
    user.press("Continue")
    user.quit()
    assert not multiprocessing.active_children()

    user.start()
    view, trainer, seen = go_to(user, "Train"), user.window.bench.trainer, []
    trainer.progressed.connect(lambda: seen.append(trainer.progress.message.values.get("round")))
    user.press("Continue")
    user.press("Dark")  # which builds every widget anew
    finish(user, trainer)
    view = go_to(user, "Train")
    assert min(filter(None, seen)) > 1
    assert view.course.curves.charts["score"].points[0] == first
    assert not list(Path(tmp_path, "cache", "training").iterdir())
    assert user.desk.project.model_config(ENTITIES).get("method") != "charner"
    view.course.drafts.setChecked(False)
    user.press("Use this one")
    assert user.desk.project.model_config(ENTITIES)["labels"] == ["FRUIT"]
    go_to(user, "Installed")
    assert "“work” uses: Small and quick (trained on work.fusen)" in user.reads()
    assert "Drafts in Try use: Small and quick (built in)" in user.reads()

    view = go_to(user, "Compare")
    results, small = view.results, view.models[1].findText("Small and quick (built in)")
    user.choose(view.models[1], view.models[1].itemData(small))
    assert "trained on work" in view.models[0].currentText()
    view.seen.click()
    user.wait_until(view.start.isEnabled)
    user.press("Compare the two models")
    finish(user, user.window.bench.comparer)
    counts = {}
    for who in ("any", "a", "both", "b"):
        user.choose(results.who, who)
        counts[who] = len(results.mistakes.items)
    assert counts["any"] == counts["a"] + counts["b"] + counts["both"] >= len(FRUIT_TEXTS)
    table = results.mistakes
    mistake, link = table.items[3], table.model().index(3, len(table.columns) - 1)
    QTest.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(link).center()
    )
    assert user.window.is_annotating
    assert user.desk.document.id == mistake.document
    assert f"[{user.sheet.text[slice(*user.sheet.selection)]}]" in FRUIT_TEXTS[mistake.document - 1]


def test_too_little_material_is_refused_before_starting(newcomer, tmp_path):
    user = newcomer.open(tmp_path / "work.fusen", marked(FRUIT_TEXTS[0]), scheme=FRUIT)
    for tool, method, cause in (
        ("entities", "charner", "too little to learn from"),
        ("commas", "maxent", "no commas"),
        ("quality", "encoder", "too few translations"),
    ):
        view = prepare(user, tool, method)
        assert cause in user.reads(view)
        assert not view.form.start.isEnabled()
    assert "Download 1,130 MB" in [each.text() for each in view.findChildren(QPushButton)]


def test_a_failed_quick_training_says_how_much_it_takes_and_keeps_its_files(newcomer, tmp_path):
    (books := tmp_path / "books").mkdir()
    (books / "book.txt").write_text("".join(f"Well, it rained {n} times.\n" for n in range(9)))
    user = newcomer.open(tmp_path / "work.fusen", "No commas here.")
    prepare(user, "commas", "maxent", books)
    user.press("Start training")
    user.wait_until(lambda: user.window.bench.trainer.failure)
    user.press("Dark")  # which builds every widget anew
    view = go_to(user, "Train")
    assert view.form.source.paths == [books]
    assert "it takes 20" in user.reads(view)
    assert (view.course.resume.isVisible(), view.course.again.isVisible()) == (False, True)


def test_a_worse_model_is_not_urged_and_says_whose_it_is(newcomer, tmp_path):
    user = newcomer.open(tmp_path / "work.fusen", *map(marked, FRUIT_TEXTS), scheme=FRUIT)
    view, trainer = prepare(user, "entities", "cw"), user.window.bench.trainer
    user.press("Start training")
    finish(user, trainer)
    assert view.course.use.property("kind") == "primary"
    assert [each.name for each in go_to(user, "Compare").chosen] == ["cw", "fusen-charner"]
    outcome = trainer.finished.outcome
    turned = replace(outcome, standings=outcome.standings[::-1])
    trainer.finished = replace(trainer.finished, outcome=turned)
    user.open(tmp_path / "other.fusen", "Another text.")
    user.window.resize(1280, 640)
    view = go_to(user, "Train")
    assert "does worse" in user.reads(view)
    assert view.course.use.property("kind") != "primary"
    assert "for the project “work”, which is not open" in user.reads(view)
    assert view.form.start.visibleRegion().boundingRect() == view.form.start.rect()


def test_a_long_name_ends_in_an_ellipsis(qtbot):
    config = {"trained": {"source": "Our back issues " * 9}}
    title = title_of(Entry(Origin.TRAINED, MAXENT, config=config))
    assert title.endswith("…)")
    qtbot.addWidget(box := narrow(choice("Model", print)))
    offer(box, {"key": title})
    for width in (200, 900):
        box.resize(width, 30)
        box.initStyleOption(drawn := QStyleOptionComboBox())
        assert drawn.currentText.endswith("…") == (width == 200)


def test_the_time_left_follows_the_rate_of_the_present_step():
    pace, left = Pace(), []
    for step, done, now in (("a", 0, 0), ("a", 50, 5), ("b", 40, 6), ("b", 50, 26)):
        pace.note(Progress(message(step), done, 100), now)
        left.append(pace.seconds_left)
    assert left == [None, pytest.approx(5), None, pytest.approx(100)]
