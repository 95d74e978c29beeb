"""Marking and typing by hand, on text that is hard on offsets."""

import random
from itertools import combinations

import pytest
from hypothesis import given
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.documents import Document, Mark, Status
from gui.editor.positions import Positions, as_shown, units
from tests.support.texts import AWKWARD, texts
from tests.support.user import LEFT, NO_KEYS


@given(texts())
def test_offsets_and_qt_positions_convert_both_ways(text):
    positions = Positions(text)
    for offset in range(len(text) + 1):
        if text[max(offset - 1, 0) : offset + 1] != "\r\n":
            assert positions.position(offset) == units(as_shown(text[:offset]))
            assert positions.offset(positions.position(offset)) == offset


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("😀 Bob", 2, 5),
        ("𠮷田さん", 0, 2),
        ("👨🏻‍🚒 a Bob", 7, 10),
        ("a\r\nBob", 3, 6),
        ("a\u00a0b\u2028Bob", 4, 7),
        ("Bob\nSmith", 0, 9),
        ("Bob  Smith", 0, 10),
        ("Hi\nBob", 2, 6),
        ("Hi\nBob", 2, 3),
    ],
)
def test_a_span_made_with_the_mouse_is_stored_painted_and_removed(newcomer, text, start, end):
    newcomer.paste(text)
    newcomer.label(start, end, "Person")
    assert (newcomer.document.text, newcomer.annotations()) == (text, [(start, end, "PER")])
    (mark,) = newcomer.document.marks
    assert newcomer.shape(mark).boxes[0].left() == pytest.approx(newcomer.point(start).x(), abs=2)
    newcomer.click(mark)
    newcomer.press("Remove", newcomer.page.card)
    assert newcomer.document.marks == ()


@pytest.mark.parametrize(("keys", "span"), [(NO_KEYS, (0, 2)), (Qt.AltModifier, (1, 2))])
def test_a_double_click_takes_a_japanese_word_or_with_alt_a_character(newcomer, keys, span):
    newcomer.paste("田中さんが来た")
    QTest.mouseDClick(newcomer.editor.viewport(), LEFT, keys, newcomer.point(1) + QPoint(5, 0))
    assert newcomer.editor.selection() == span


def test_nested_spans_are_both_clickable_and_move_no_text(newcomer):
    newcomer.paste("東京大学へ行く")
    before = [newcomer.point(offset) for offset in range(8)]
    newcomer.label(0, 4, "Organisation")
    newcomer.label(0, 2, "Place")
    assert newcomer.annotations() == [(0, 4, "ORG"), (0, 2, "LOC")]
    for mark in newcomer.document.marks:
        newcomer.click(mark)
    assert not any(a.tag.intersects(b.tag) for a, b in combinations(newcomer.editor.shapes(), 2))
    assert [newcomer.point(offset) for offset in range(8)] == before


def test_right_to_left_text_is_highlighted_where_it_stands(newcomer):
    newcomer.paste("אב גד abc הו")
    newcomer.label(3, 5, "Place")
    assert newcomer.annotations() == [(3, 5, "LOC")]
    (box,) = newcomer.editor.shapes()[0].boxes
    assert box.left() < newcomer.point(4).x() < box.right() < newcomer.point(1).x()


def test_resizing_by_grip_and_by_button_and_undo(newcomer):
    newcomer.paste("Ann Lee😀 came")
    newcomer.label(0, 3, "Person")
    newcomer.click(newcomer.entity("Ann"))
    grip = newcomer.shape(newcomer.entity("Ann")).edge(at_end=True).center().toPoint()
    newcomer.drag(grip, 7)
    newcomer.press("End later")
    assert newcomer.annotations() == [(0, 8, "PER")]
    newcomer.keys("Ctrl+Z", "Ctrl+Z")
    assert newcomer.annotations() == [(0, 3, "PER")]
    newcomer.press("Redo")
    assert newcomer.annotations() == [(0, 7, "PER")]


def test_nothing_is_stored_while_an_input_method_composes(newcomer):
    newcomer.paste("😀と大阪")
    newcomer.label(2, 4, "Place")
    newcomer.editor.select(1, 1)
    for composing in ("と", "とうきょう", "東京"):
        QApplication.sendEvent(newcomer.editor, QInputMethodEvent(composing, []))
        assert (newcomer.document.text, newcomer.annotations()) == ("😀と大阪", [(2, 4, "LOC")])
    commit = QInputMethodEvent()
    commit.setCommitString("東京")
    QApplication.sendEvent(newcomer.editor, commit)
    assert (newcomer.document.text, newcomer.annotations()) == ("😀東京と大阪", [(4, 6, "LOC")])


def test_enter_does_not_submit_a_translation_while_an_input_method_composes(newcomer):
    newcomer.paste("Hello.")
    rows = newcomer.page.translation.list
    rows.edit(0)
    newcomer.type("a")
    QApplication.sendEvent(rows.row_editor, QInputMethodEvent("こん", []))
    QTest.keyClick(rows.row_editor, Qt.Key.Key_Return)
    assert rows.row_editor
    assert newcomer.document.marks == ()


@pytest.mark.parametrize("seed", range(3))
def test_random_typing_keeps_the_screen_and_the_file_alike_and_can_all_be_undone(newcomer, seed):
    rng = random.Random(seed)
    newcomer.paste(original := "Ann\r\nmet 😀 Bob\u00a0in\u2028𠮷田\r\n")
    newcomer.label(11, 14, "Person")
    keys = ["Left", "Left", "Right", "Up", "Shift+Left", "Backspace", "Delete", "Return", "x"]
    for _ in range(80):
        newcomer.keys(rng.choice(keys)) if rng.random() < 0.8 else newcomer.paste(
            rng.choice(AWKWARD)
        )
        assert newcomer.editor.document().toRawText() == as_shown(newcomer.document.text)
    while newcomer.window.session.next_step(undo=True).name == "Edit text":
        newcomer.keys("Ctrl+Z")
    assert (newcomer.editor.text, newcomer.annotations()) == (original, [(11, 14, "PER")])


def test_only_what_is_visible_of_a_million_characters_is_painted(newcomer):
    line = "Ann " + "went along " * 4 + ".\n"
    marks = [
        Mark("entities", at, at + 3, "PER", status=Status.ACCEPTED)
        for at in range(0, 1_000_000, len(line))
    ]
    newcomer.window.session.add_drafts([Document(line * 20_000, marks=tuple(marks))])
    newcomer.settle()
    newcomer.keys("Ctrl+End")
    assert 0 < len(newcomer.editor.shapes()) < 40
    assert newcomer.editor.shapes()[-1].mark == marks[-1]
    assert "up to 100,000 characters" in newcomer.reads()
