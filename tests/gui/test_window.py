"""Files, drafts, themes and languages."""

import json
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QTextBrowser

from core.documents import Document, Mark
from core.store.project import Project
from core.tools.engine import shipped_folder
from gui.theme import DARK
from gui.trying.welcome import SAMPLES, sample


def test_a_dropped_shift_jis_file_is_read_and_exported_unchanged(newcomer, tmp_path):
    text = "田中さんが来た。\r\n東京は雨だ。"
    (tmp_path / "メモ.TXT").write_bytes(text.encode("cp932"))
    newcomer.drop(tmp_path / "メモ.TXT")
    newcomer.label(0, 2, "Person")
    with newcomer.answering("getSaveFileName", (str(tmp_path / "out.jsonl"), "")):
        newcomer.keys("Ctrl+E")
    record = json.loads((tmp_path / "out.jsonl").read_bytes())
    assert (record["text"], record["annotations"][0]["label"]) == (text, "PER")


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("empty.txt", b"", "holds no text"),
        ("paper.pdf", b"%PDF", "damaged"),
        ("broken.fusen", b"x" * 500, "not a Fusen project"),
    ],
    ids=range(3),
)
def test_a_file_that_cannot_be_opened_is_a_message(newcomer, tmp_path, name, content, said):
    newcomer.paste("Keep me.")
    (tmp_path / name).write_bytes(content)
    newcomer.drop(tmp_path / name)
    assert said in newcomer.reads(newcomer.window.toast)
    assert newcomer.editor.text == "Keep me."


def test_every_sample_opens_and_earlier_texts_stay_in_my_texts(newcomer):
    for name in SAMPLES:
        newcomer.press("New text")
        newcomer.window.findChild(QPushButton, name).click()
        assert newcomer.editor.text == sample(name).text
    menu = newcomer.page.header.texts.menu()
    menu.aboutToShow.emit()
    menu.actions()[1].trigger()
    assert newcomer.editor.text == sample(next(iter(SAMPLES))).text


@pytest.mark.parametrize("is_saved", [True, False])
@pytest.mark.parametrize(
    "keys", [["Ctrl+V"], ["Backspace"], ["Backspace", "x"], ["Shift+A"], ["x"]]
)
def test_replacing_a_whole_text_keeps_it_and_undo_returns_to_it(newcomer, tmp_path, is_saved, keys):
    newcomer.paste("Ann came home.")
    newcomer.label(0, 3, "Person")
    if is_saved:
        newcomer.save(tmp_path / "p")
    home, before = newcomer.window.session.home, newcomer.document
    QApplication.clipboard().setText("Something else.")
    newcomer.keys("Ctrl+A", *keys)
    assert "came" not in newcomer.editor.text
    assert newcomer.document.marks == ()
    assert home.document(before.id) == before
    newcomer.keys("Ctrl+Z")
    assert (newcomer.window.session.home, newcomer.document) == (home, before)


def test_after_a_save_no_undo_loses_the_text_or_doubles_it(newcomer, tmp_path):
    newcomer.paste("Ann came.")
    newcomer.label(0, 3, "Person")
    newcomer.save(tmp_path / "p")
    newcomer.restart()
    assert "Saved in p.fusen" in newcomer.reads()
    newcomer.keys("Ctrl+Z", "Ctrl+N", "Ctrl+Z", "Ctrl+Z")
    assert list(newcomer.window.session.drafts.documents()) == []
    with Project(tmp_path / "p.fusen") as project:
        assert [len(each.marks) for each in project.documents()] == [1]


def test_a_persons_translation_says_when_its_original_has_changed(newcomer):
    newcomer.paste("He will pay.")
    rows = newcomer.page.translation.list
    rows.edit(0)
    newcomer.type("Er wird zahlen.")
    newcomer.keys("Return")
    newcomer.editor.setFocus()
    newcomer.editor.select(8, 8)
    for keys, is_outdated in ((["n", "o"], True), (["Backspace"] * 2, False), (["x"], True)):
        newcomer.keys(*keys)
        assert rows.rows[0].is_outdated is is_outdated
    assert newcomer.document.marks[0].details["source"] == "He will pay."
    newcomer.window.commands["copy translation"].trigger()
    assert "out of date: 1" in newcomer.reads(newcomer.window.toast)
    rows.decided.emit(rows.rows[0], False)
    assert newcomer.document.marks == ()


def test_labelling_by_keyboard_leaves_out_the_space_after_a_word(newcomer):
    newcomer.paste("Ann came.")
    newcomer.keys("Ctrl+Home", "Ctrl+Shift+Right", "Ctrl+L", "Return")
    assert (newcomer.editor.text, newcomer.annotations()) == ("Ann came.", [(0, 3, "PER")])
    assert newcomer.editor.hasFocus()


@pytest.mark.parametrize("offset", [2, 7, 8])
def test_a_comma_marked_by_hand_goes_after_an_english_word(newcomer, offset):
    newcomer.paste("However it rained.")
    newcomer.editor.customContextMenuRequested.emit(newcomer.point(offset))
    QApplication.activePopupWidget().actions()[-1].trigger()
    QApplication.activePopupWidget().close()
    newcomer.press("Copy corrected text")
    assert QApplication.clipboard().text() == "However, it rained."


def test_a_save_that_fails_loses_nothing(newcomer, tmp_path):
    newcomer.paste("Ann came.")
    newcomer.save(tmp_path / "no such folder" / "p.fusen")
    assert "cannot be used" in newcomer.reads(newcomer.window.toast)
    newcomer.restart()
    assert newcomer.editor.text == "Ann came."


def test_markup_in_a_text_or_a_label_stays_text(newcomer):
    markup = "<img src=x>&b"
    marks = (Mark("entities", 0, len(markup), markup), Mark("topics", label=markup))
    newcomer.window.session.add_drafts([Document(markup, marks=marks)])
    newcomer.click(newcomer.entity(markup))
    showing = [each for each in newcomer.window.findChildren(QLabel) if markup in each.text()]
    assert {each.textFormat() for each in showing} == {Qt.TextFormat.PlainText}
    assert newcomer.editor.toPlainText() == markup
    assert [chip.text() for chip in newcomer.page.topics.chips.values()] == ["<img src=x>&&b"]


def test_the_window_opens_no_taller_than_the_screen(someone, empty_cache, monkeypatch):
    screen = SimpleNamespace(availableSize=lambda: QSize(1280, 720))
    monkeypatch.setattr("gui.window.Window.screen", lambda _window: screen)
    assert someone.start().window.height() == 720


def test_a_topic_can_be_added_by_name(newcomer):
    newcomer.paste("Ann came.")
    newcomer.press("Add a topic")
    newcomer.type("zzz")
    newcomer.keys("Escape")
    newcomer.press("Add a topic")
    newcomer.page.topics.entry.setText("スポーツ")
    newcomer.keys("Return")
    assert [mark.label for mark in newcomer.document.annotations("topics")] == ["Sport"]


def test_theme_and_language_change_at_once_and_are_remembered(newcomer):
    newcomer.paste("Ann came.")
    newcomer.label(0, 3, "Person")
    newcomer.press("Dark")
    newcomer.press("日本語")
    for _ in range(2):
        assert newcomer.page.header.new.text() == "新しい文章"
        assert newcomer.window.grab().toImage().pixelColor(2, 400).name() == DARK.window
        assert newcomer.editor.text == "Ann came."
        newcomer.click(newcomer.entity("Ann"))
        newcomer.restart()


def test_every_built_in_model_has_a_card_with_its_licence(newcomer):
    newcomer.press("Models")
    for button in newcomer.window.models.findChildren(QPushButton):
        if button.text() == "Details":
            button.click()
    cards = [each.toPlainText() for each in newcomer.window.findChildren(QTextBrowser)]
    assert len(cards) == len([each for each in shipped_folder("").iterdir() if each.is_dir()])
    assert all("Licence" in card for card in cards)
