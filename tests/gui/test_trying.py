"""The main job, from paste to SQLite, on the real models."""

import os
import signal
import sqlite3
from contextlib import closing

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.documents import Status
from tests.support.marian import PAIRS
from tests.support.user import LEFT, NO_KEYS

JAPANESE = (
    "😀山田太郎さんは大阪に住んでいる。\r\n雨が降っていたがサッカーの試合は予定どおり行われた。"
)
ENGLISH = "The house is small. However Angela Merkel bought it in Paris."


def test_paste_correct_save_restart_and_find_it_in_sqlite(user, tmp_path):
    path = tmp_path / "study.fusen"
    user.paste(JAPANESE)
    user.settle()
    assert user.page.text.language.currentText() == "Japanese (detected)"
    user.click(user.entity("山田太郎"))
    assert "% sure" in user.reads(user.page.card)
    user.press("Accept", user.page.card)
    user.click(user.entity("大阪"))
    user.press("Organisation", user.page.card)
    user.click(next(m for m in user.marks("commas") if JAPANESE[: m.start].endswith("いたが")))
    user.press("Accept", user.page.card)
    user.press("Sport", user.page.topics)
    assert "サッカー" in user.reads(user.page.card)
    user.press("Accept", user.page.card)
    user.press("Copy corrected text")
    assert QApplication.clipboard().text() == JAPANESE.replace("いたが", "いたが、")
    user.save(path)
    japanese = user.document

    user.press("New text")
    user.paste(ENGLISH)
    user.settle()
    user.click(user.entity("Paris"))
    user.press("Reject", user.page.card)
    QTest.mouseClick(user.page.text.accept_all["commas"], LEFT)
    rows = user.page.translation.list
    before = rows.rows[0].mark
    assert before.value == "Das Haus ist klein."
    lit = []
    rows.pointed.connect(lit.append)
    QTest.mouseMove(rows.viewport(), user.word(0, "Haus"))
    assert [ENGLISH[start:end] for start, end in lit[-1]] == ["house"]
    QTest.mouseClick(rows.viewport(), LEFT, NO_KEYS, user.word(0, "klein"))
    user.type("Gurke Gurke singen")
    user.keys("Return")
    user.settle()
    assert rows.rows[0].mark.score < before.score
    user.save(path)
    user.settle()
    english = user.document

    user.restart()
    assert user.document == english
    user.restart(path)
    assert (user.window.is_annotating, user.sheet.text) == (True, JAPANESE)
    user.press("Try")
    user.page.header.texts.menu().aboutToShow.emit()
    next(
        each for each in user.page.header.texts.menu().actions() if "山田" in each.text()
    ).trigger()
    assert user.document == japanese
    assert user.editor.text == JAPANESE
    user.quit()
    with closing(sqlite3.connect(path)) as database:
        query = "SELECT text, layer, start, end, label, value FROM {} JOIN documents d"
        accepted, rejected = (
            {
                (layer, value or label, text[start:end] if start is not None else None)
                for text, layer, start, end, label, value in database.execute(
                    query.format(table) + " ON d.id = document_id"
                )
            }
            for table in ("annotations", "rejections")
        )
    assert accepted == {
        ("entities", "PER", "山田太郎"),
        ("entities", "ORG", "大阪"),
        ("commas", "、", ""),
        ("topics", "Sport", None),
        ("commas", ",", ""),
        ("translation", "Das Haus ist Gurke Gurke singen.", "The house is small."),
    }
    assert rejected == {("entities", "LOC", "Paris")}


def test_results_follow_typing_a_change_of_language_and_a_killed_worker(user):
    user.paste(ENGLISH)
    user.settle()
    user.keys("Ctrl+Home", "F8", "F8", "Ctrl+Return", "Ctrl+R", "Escape")
    assert user.annotations() == [(28, 41, "PER")]
    user.keys("Ctrl+Home")
    user.type("We love London. ")
    os.kill(user.window.analyser.jobs.worker.pid, signal.SIGKILL)
    user.settle()
    assert user.annotations() == [(44, 57, "PER")]
    assert user.marks("entities") == [user.entity("London")]
    assert len(user.marks("translation")) == 3

    user.choose(user.page.translation.target, "fr")
    user.settle()
    assert "maison" in user.page.translation.list.rows[1].value
    user.choose(user.page.text.language, "it")
    user.settle()
    assert "Commas are checked only in Japanese and English." in user.reads()
    user.keys("Ctrl+A", "Delete")
    user.settle()
    assert user.document.marks == ()
    assert "Paste a text" in user.reads()


def test_a_pair_with_no_model_says_so_and_takes_a_folder(user, marian):
    user.paste("".join(PAIRS))
    user.settle()
    assert user.entity("東京").label == "LOC"
    user.press("Download 300 MB")
    user.wait_until(lambda: "error 403" in user.reads(user.page.translation))
    assert "Japanese into English needs a model, but none" in user.reads(user.page.translation)
    with user.answering("getExistingDirectory", str(marian)):
        user.press("Choose a model folder…")
    user.settle()
    assert [mark.value for mark in user.marks("translation")] == [*PAIRS.values()]
    assert all(mark.details["words"] for mark in user.marks("translation"))
    assert f"Translated by {marian.name}" in user.reads()
    user.page.translation.list.setFocus()
    user.keys("Down", "Space")
    assert len(user.marks("translation", Status.ACCEPTED)) == 1


def test_a_download_shows_progress_and_then_its_results(user, hub, marian):
    hub.folders["Helsinki-NLP/opus-mt-ja-en"] = marian
    user.paste("猫が好きです。")
    user.settle()
    assert hub.requests == []
    user.press("Download 300 MB")
    assert user.window.banner.bar.isVisible()
    user.wait_until(lambda: user.marks("translation"))
    assert user.marks("translation")[0].value == "I like cats."
    assert not user.window.banner.isVisible()


def test_the_first_run_asks_before_downloading_and_survives_no_network(newcomer, hub):
    assert "Names and commas work already" in newcomer.reads()
    assert "and checks on translations (1,130 MB) · Topics (485 MB)" in newcomer.reads()
    assert hub.requests == []
    hub.is_offline = True
    newcomer.press("Download 1,615 MB")
    newcomer.paste("Ann came.")
    newcomer.wait_until(lambda: "The download did not finish" in newcomer.reads())
    assert "Check the internet connection" in newcomer.reads()
    newcomer.label(0, 3, "Person")
    newcomer.restart()
    assert (newcomer.editor.text, newcomer.annotations()) == ("Ann came.", [(0, 3, "PER")])
