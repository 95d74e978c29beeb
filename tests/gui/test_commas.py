"""Commas in Try: reasons, phrases, the slider, and the first run with no download."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.documents import Status
from gui.phrase_tree import lanes
from gui.sieve import STEPS, step_of
from gui.trying.welcome import sample
from tests.support.user import LEFT

RAIN = "山田太郎さんは大阪に住んでいる。雨が降っていたが試合は予定どおり行われた。"
LONG = sample("ja-travel").text + sample("ja-news").text


def models_named(user):
    return {label.text() for label in user.page.text.models.values()}


def slide(user, key):
    user.page.text.slider.setFocus()
    QTest.keyClick(user.page.text.slider, key)
    return {mark.span for mark in user.marks("commas")}


def test_a_first_run_needs_no_download_and_does_better_after_one(
    newcomer, hub, models, empty_cache
):
    user, hub.is_offline = newcomer, True
    user.paste(RAIN)
    user.settle()
    first = user.document.id
    assert user.entity("大阪").model == "fusen-charner"
    assert [mark.model for mark in user.marks("commas")] == ["fusen-maxent"]
    assert "not been downloaded" not in user.reads(user.page.text)
    user.press("New text")
    user.paste("はい。")
    user.settle()
    assert user.marks("commas") == []
    assert models_named(user) == {"Small built-in model"}
    assert hub.requests == []

    (empty_cache / "models").mkdir(parents=True, exist_ok=True)
    (empty_cache / "models" / models[0].name).symlink_to(models[0])
    user.window.downloads.installed.emit()
    user.settle()
    assert models_named(user) == {"Most accurate model"}
    user.window.session.show(user.window.session.drafts, first)
    user.settle()
    marks = user.marks("entities") + user.marks("commas")
    assert {mark.model for mark in marks} == {"fusen-entities", "fusen-commas"}
    assert user.window.session.drafts.analyses(first)["commas"].finished


def test_the_card_says_why_and_shows_the_phrases(newcomer):
    user = newcomer
    user.paste(RAIN + "東京の、大学で研究が始まった。")
    user.settle()
    adding, removing = user.marks("commas")
    user.click(adding)
    assert "“雨が降っていたが” is a clause that ends here." in user.reads(user.page.card)
    user.press("Show phrases")
    tree = user.page.card.phrases.tree
    user.wait_until(tree.isVisible)
    assert "".join(tree.phrases) == RAIN[RAIN.index("雨") :]
    assert tree.pause == (1, len("降っていたが"), "、", True)
    assert "“降っていたが” goes with “行われた。”" in tree.accessibleDescription()
    assert user.page.rect().contains(user.page.card.geometry())
    assert tree.visibleRegion().boundingRect().height() == tree.minimumHeight()

    user.keys("Escape")
    user.click(removing)
    assert "“東京の” leads straight into “大学で”" in user.reads(user.page.card)
    tree = user.page.card.phrases.tree
    user.wait_until(tree.isVisible)
    assert tree.pause == (0, 3, "、", False)


def test_the_slider_needs_no_model_and_what_it_hides_goes_nowhere(newcomer, tmp_path):
    user = newcomer
    user.paste(LONG)
    user.settle()
    sure = {mark.span for mark in user.marks("commas")}
    slide(user, Qt.Key.Key_PageUp)
    likely, every = slide(user, Qt.Key.Key_PageUp), slide(user, Qt.Key.Key_End)
    assert set() < sure < likely < every
    assert not user.window.analyser.is_busy
    heard = QAccessible.queryAccessibleInterface(user.page.text.slider)
    assert heard.text(QAccessible.Text.Name) == "Which commas to suggest"
    assert heard.text(QAccessible.Text.Description).endswith(str(len(every)))

    assert slide(user, Qt.Key.Key_Home) == sure
    with user.answering("getSaveFileName", (str(out := tmp_path / "out.jsonl"), "")):
        user.window.commands["export"].trigger()
    user.wait_until(out.exists)
    record = json.loads(out.read_text(encoding="utf-8"))
    written = [*record["annotations"], *record.get("suggestions", ())]
    assert {(m["start"], m["end"]) for m in written if m["layer"] == "commas"} == sure
    QTest.mouseClick(user.page.text.accept_all["commas"], LEFT)
    assert {mark.span for mark in user.marks("commas", Status.ACCEPTED)} == sure
    user.press("Copy corrected text")
    assert QApplication.clipboard().text().count("、") == len(sure)
    assert slide(user, Qt.Key.Key_End) == every - sure

    user.restart()
    user.settle()
    assert user.page.text.slider.value() == STEPS
    assert {mark.span for mark in user.marks("commas")} == every - sure


def test_the_slider_works_on_a_text_that_was_read_in_an_earlier_sitting(user):
    user.paste(LONG)
    user.settle()
    sure = {mark.span for mark in user.marks("commas")}
    user.restart()
    user.settle()
    assert models_named(user) == {"Most accurate model"}
    slide(user, Qt.Key.Key_End)
    user.settle()
    assert sure < {mark.span for mark in user.marks("commas")}
    assert slide(user, Qt.Key.Key_Home) == sure


@pytest.mark.parametrize(
    ("options", "step"),
    [({"level": "all"}, STEPS), ({"level": "all", "step": 2}, 2), ({"step": "x"}, 0), ({}, 0)],
)
def test_a_level_from_an_older_project_is_a_place_on_the_slider(options, step):
    assert step_of(options) == step


def test_arrows_to_one_head_share_a_lane_outside_those_that_they_pass():
    assert lanes([1, 5, 3, 5, 5, -1]) == {0: 1, 2: 1, 1: 2, 3: 2, 4: 2}
