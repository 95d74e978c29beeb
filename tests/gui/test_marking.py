"""Marking a text in Annotate, by mouse and by keyboard."""

import json
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel

from core.documents import ENTITIES, NOTES, Document, Mark, Status
from core.scheme import Attribute, Label, Layer, Scheme
from core.store import labels
from tests.support.corpus import read
from tests.support.user import LEFT, NO_KEYS

TEXT = "Ann met Bob Lee in New York."
SUGGESTED = tuple(
    Mark(ENTITIES, start, end, label, score=0.8, model="tagger")
    for start, end, label in [(0, 3, "PER"), (4, 7, "ORG"), (8, 11, "LOC"), (19, 27, "LOC")]
)


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("😀 Bob", (2, 5)),
        ("𠮷田さん", (0, 2)),
        ("👨🏻‍🚒 a Bob", (7, 10)),
        ("a\r\nBob\u00a0\u2028x", (3, 6)),
        ("one\ntwo  three", (0, 7)),
        ("one\ntwo  three", (4, 14)),
        ("one\ntwo", (3, 7)),
        ("one\r\ntwo", (3, 5)),
    ],
)
def test_what_the_mouse_selects_is_stored_painted_exported_and_removable(
    annotating, tmp_path, text, span
):
    user = annotating(text)
    user.sweep(*span)
    user.keys("1")
    with user.answering("getSaveFileName", (str(tmp_path / "out.jsonl"), "")):
        user.keys("Ctrl+E")
        user.confirm()
    record = json.loads((tmp_path / "out.jsonl").read_bytes())
    assert record["text"] == text
    assert [(each["start"], each["end"]) for each in record["annotations"]] == [span]
    shape, corner = next(user.sheet.shapes())
    assert abs((shape.boxes[0].left() + corner.x()) - user.spot(span[0]).x()) <= 1
    assert all(box.width() >= 4 for shape, _ in user.sheet.shapes() for box in shape.boxes)
    user.keys("Esc")
    user.click_tag(text[slice(*span)])
    user.keys("Del")
    assert user.said() == []


def test_a_double_click_takes_a_japanese_word_and_with_alt_a_character(annotating):
    user = annotating("田中さんが来た")
    for keys, span in ((NO_KEYS, (0, 2)), (Qt.KeyboardModifier.AltModifier, (1, 2))):
        QTest.mouseDClick(user.sheet.viewport(), LEFT, keys, user.spot(1) + QPoint(5, 0))
        assert user.sheet.selection == span


def test_a_sweep_takes_whole_english_words_unless_alt_is_held(annotating):
    user = annotating(TEXT)
    user.sweep(9, 13)
    user.press("PER", user.texts.text.chooser)
    user.sweep(20, 22, Qt.KeyboardModifier.AltModifier)
    user.keys("3")
    assert user.said() == [("Bob Lee", "PER"), ("ew", "LOC")]


def test_nested_spans_are_both_clickable_and_labels_move_no_text(annotating):
    user = annotating("東京大学に行く。" * 30)
    places = [user.spot(at) for at in range(0, 240, 7)]
    user.mark("東京大学", "2")
    user.mark("東京", "3")
    assert [user.spot(at) for at in range(0, 240, 7)] == places
    for word, label in (("東京大学", "ORG"), ("東京", "LOC")):
        user.click_tag(word)
        assert user.sheet.active.label == label


def test_a_word_in_mixed_directions_is_highlighted_where_it_stands(annotating):
    user = annotating("אב גד abc הו")
    user.keys("Right", "Right", "1")
    assert user.said() == [("גד", "PER")]
    first, second, latin = (user.sheet.boxes(*span)[0] for span in ((0, 2), (3, 5), (6, 9)))
    assert latin.right() <= second.left() < second.right() <= first.left()
    assert user.sheet.mark_at(second.center()).span == (3, 5)


def test_everything_can_be_done_by_keyboard(annotating):
    user = annotating(TEXT, "The next one.")
    user.keys("Right", "1", "Right", "Right", "Shift+Right", "1")
    user.keys("Right", "Shift+Right", "Shift+Right", "3", "]")
    assert user.said() == [("Ann", "PER"), ("Bob Lee", "PER"), ("New York", "LOC")]
    user.keys("Ctrl+Shift+Left", "}", "{", "Shift+Left", "Home", "Tab", ">", "1", "?", ";")
    user.type("check this")
    user.keys("Return", "Esc", "2", "Return")
    assert user.desk.document.text == "The next one."
    assert user.said() == [
        ("", "sad"),
        ("Ann", "Bob Lee", "met"),
        ("Ann", "PER"),
        ("Bob Lee", "PER"),
        ("New", "LOC"),
    ]
    assert read(user.desk.project).annotations("relations")[0].details == {
        "unsure": True,
        "note": "check this",
    }
    assert read(user.desk.project).finishers(ENTITIES)


def test_fragments_points_and_moving_by_line(annotating):
    user = annotating("vitamins A and D\nsecond line")
    user.keys("Right", "2", "Right", "Right", "Right", "+", "Home", "Down")
    assert user.sheet.text[slice(*user.sheet.selection)] == "second"
    user.command("work on the next layer")
    user.keys("Ctrl+Shift+L", "Ctrl+Shift+L", "Ctrl+Left", "Ctrl+Right", "1")
    assert user.said() == [("", "short"), ("vitamins", "D", "ORG")]
    assert read(user.desk.project).annotations("pauses")[0].span == (18, 18)


@pytest.mark.parametrize("gap", [" ", "\n\n", " and so on" * 30 + " "])
def test_dragging_from_a_tag_draws_an_arc_that_can_be_clicked(annotating, gap):
    user = annotating(f"Ann{gap}Bob")
    user.mark("Ann", "1")
    user.mark("Bob", "1")
    user.sweep(user.tag("Bob"), user.tag("Ann"))
    user.press("met", user.texts.text.chooser)
    assert ("Bob", "Ann", "met") in user.said()
    arcs = [arc for paragraph, _ in user.sheet.in_view() for arc in paragraph.arcs]
    halves = [(False, True), (True, False)]
    assert sorted(arc.stands for arc in arcs) == ([(True, True)] if gap == " " else halves)
    user.keys("Esc")
    user.click_tag(user.sheet.text, "met")
    user.keys("Backspace")
    assert len(user.said()) == 2


def test_a_grip_resizes_a_span(annotating):
    user = annotating(TEXT)
    user.mark("Bob", "1")
    user.sweep(user.spot(11) + QPoint(0, 11), 15)
    assert user.said() == [("Bob Lee", "PER")]


def test_suggestions_are_accepted_rejected_corrected_and_taken_by_finishing(annotating):
    user = annotating(Document(TEXT, marks=SUGGESTED), "Next")
    user.keys("Space", "Del", "1")
    assert user.shown() == [("New York", "LOC")]
    user.keys("Return")
    assert user.said() == [("Ann", "PER"), ("Bob", "PER"), ("New York", "LOC")]
    user.keys("Ctrl+Z")
    assert (user.sheet.text, user.shown()) == (TEXT, [("New York", "LOC")])


def test_finishing_takes_no_suggestion_that_was_never_on_the_screen(annotating):
    text = TEXT + "\n" * 200 + "Rome"
    far = Mark(ENTITIES, len(text) - 4, len(text), "LOC")
    user = annotating(Document(text, marks=(SUGGESTED[0], far)))
    user.keys("Return")
    assert (user.said(), user.shown()) == ([("Ann", "PER")], [])


def test_finishing_takes_a_suggested_label_but_not_at_the_moment_it_arrives(
    annotating, monkeypatch
):
    user = annotating(TEXT)
    user.desk.project.suggest(
        "mood", [(user.desk.document, [Mark("mood", label="sad", score=0.7)])]
    )
    user.desk.refresh()
    for patience, said in ((1000, []), (0, [("", "sad")])):
        monkeypatch.setattr("gui.annotating.texts.marking._TIME_TO_SEE", patience)
        user.keys("Return")
        assert (user.said(), bool(user.desk.document.reviews)) == (said, bool(said))


def test_keys_go_to_an_input_method_that_is_composing(annotating):
    user = annotating(TEXT, "Next")
    assert not user.sheet.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    user.keys("Right")
    for opening in (";", "Ctrl+L", "F2"):
        user.sheet.setFocus()
        user.keys(opening)
        assert QApplication.focusWidget() is not user.sheet
        QApplication.sendEvent(QApplication.focusWidget(), QInputMethodEvent("とう", []))
        user.keys("1", "Space", "Return")
        assert not read(user.desk.project).annotations(ENTITIES)
        assert (user.desk.document.id, user.desk.document.reviews) == (1, ())


def test_correcting_a_long_text_moves_its_marks_and_undo_restores_both(annotating):
    text = "😀 filler\r\n" * 900 + TEXT
    user = annotating(
        Document(text, marks=(Mark(ENTITIES, 9008, 9015, "PER", status=Status.ACCEPTED),))
    )
    user.keys("Tab", "F2", "Left")
    user.type("Mr ")
    user.keys("Right", "Right", "Right")
    user.type("by")
    user.keys("Esc")
    assert user.sheet.text == text.replace("Bob", "Mr Bobby")
    assert user.said() == [("Bobby Lee", "PER")]
    user.keys("Ctrl+Z")
    assert (user.sheet.text, user.said()) == (text, [("Bob Lee", "PER")])


@pytest.mark.parametrize(
    ("keys", "typed", "words"),
    [
        ([], "Al Kim", "Al Kim"),
        (["Right", "Backspace"], "a, sadly", "Bob Lea"),
        (["Left", "Del"], "Sn", "Snob Lee"),
        (["Right"], "s", "Bob Lee"),
    ],
)
def test_a_mark_survives_the_retyping_of_its_words(annotating, keys, typed, words):
    user = annotating(TEXT)
    user.mark("Bob Lee", "1")
    user.keys("?", "F2", *keys)
    user.type(typed)
    assert user.said() == [(words, "PER")]
    assert read(user.desk.project).marks[0].details == {"unsure": True}


def test_only_the_models_own_span_is_recorded_as_rejected(annotating):
    user = annotating(Document(TEXT, marks=SUGGESTED[2:3]))
    user.keys("[", "Shift+Right", "}")
    assert [m.span for m in read(user.desk.project).marks if m.status is Status.REJECTED] == [
        (8, 11)
    ]


def test_only_what_is_in_view_is_read_and_laid_out(annotating):
    text = "東京に行った。" * 30_000
    marks = tuple(
        Mark(ENTITIES, at, at + 2, "LOC", status=Status.ACCEPTED) for at in range(0, len(text), 49)
    )
    user = annotating(Document(text, marks=marks))
    bar, seen = user.sheet.verticalScrollBar(), []
    for value in (0, bar.maximum() // 2, bar.maximum() // 2 - 300, bar.maximum()):
        bar.setValue(value)
        seen.append(user.sheet.visible())
        assert 0 < len(list(user.sheet.shapes())) < 100
    assert (seen[0][0], seen[3][1]) == (0, len(text))
    assert seen[2][0] < seen[1][0] < seen[2][1]
    user.keys("End", "Shift+Tab", "2")
    assert read(user.desk.project).marks[-1].span == marks[-1].span
    assert user.sheet.tag_of(user.sheet.active)


def test_attributes_and_notes_are_kept_even_if_still_being_typed(annotating):
    own = Label("PER", key="1", attributes=(Attribute("role", ("host", "guest")),))
    user = annotating(TEXT, "Next", scheme=Scheme((Layer(ENTITIES, labels=(own,)),)))
    user.mark("Ann", "1")
    user.rest()
    user.choose(user.texts.details.widget().findChild(QComboBox), "guest")
    user.keys(";")
    user.type("on the mark")
    user.keys("Ctrl+Down", ";")
    user.type("on the text")
    user.restart()
    first, second = user.desk.project.documents()
    assert first.marks[0].details == {"attributes": {"role": "guest"}, "note": "on the mark"}
    assert [(m.layer, m.value) for m in second.marks] == [(NOTES, "on the text")]
    assert user.window.is_annotating
    assert user.desk.document.id == 2


def test_word_lists_suggest_and_a_rejected_word_stays_away(annotating):
    own = Label("LOC", key="1", words=("new york",), patterns=(r"\bL\w+",))
    user = annotating(TEXT, scheme=Scheme((Layer(ENTITIES, labels=(own,)),)))
    assert user.shown() == [("Lee", "LOC"), ("New York", "LOC")]
    user.keys("Del", "Space")
    user.restart()
    assert (user.shown(), user.said()) == ([], [("New York", "LOC")])


def test_one_key_labels_the_same_words_everywhere_that_is_free(annotating):
    taken = Mark(ENTITIES, 0, 8, "ORG", status=Status.ACCEPTED)
    user = annotating("Bob and Bobby", Document("Bob Corp hired Bob", marks=(taken,)))
    user.keys("Right", "1", "*")
    assert user.said() == [("Bob", "PER"), ("Bob", "PER"), ("Bob Corp", "ORG")]
    user.keys("Ctrl+Z")
    assert len(user.said()) == 2


def test_markup_stays_text_in_labels_tips_and_guidelines(annotating):
    markup = "<img src=x>"
    layer = Layer(markup, labels=(Label(markup, key="1", description=markup),))
    user = annotating(
        Document(markup, meta={markup: markup}),
        scheme=Scheme((layer,), f"**Bold** {markup} ![](/etc/hostname)"),
    )
    user.keys("Right", "1")
    user.rest()
    showing = [each for each in user.window.findChildren(QLabel) if markup in each.text()]
    assert {each.textFormat() for each in showing} == {Qt.TextFormat.PlainText}
    assert "&lt;img" in user.texts.labels.list.item(1).toolTip()
    user.press("Guidelines")
    assert user.texts.tabs.pages.currentWidget().reader.toPlainText().startswith(f"Bold {markup}")


def test_one_label_of_a_text_replaces_another_unless_several_are_allowed(annotating):
    user = annotating(TEXT)
    for is_exclusive, left in ((True, ["sad"]), (False, ["glad", "sad"])):
        scheme = user.desk.scheme
        labels.change_scheme(
            user.desk.project,
            scheme.with_layer(replace(scheme.layer("mood"), is_exclusive=is_exclusive)),
        )
        user.desk.refresh()
        QTest.qWait(20)
        for name in ("glad", "sad")[: 1 + is_exclusive]:
            user.press(name, user.texts.text)
        assert [label for _, label in user.said()] == left
