"""A project in the window, from raw files to an agreed data set."""

import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.documents import ENTITIES, GOLD, READINGS, Document, Mark, Status, TrainedModel
from core.scheme import Layer, Scheme
from core.store import corpus
from core.store.project import Project
from gui.tasks import _Waiting
from tests.support.annotator import SCHEME
from tests.support.corpus import accepted, finish, mark


def test_from_a_shift_jis_table_to_labels_of_ones_own(newcomer, tmp_path):
    rows = "番号,本文,評価\n1,田中さんは満足だった。,良い\n2,=1+1,悪い\n"
    (tmp_path / "感想.csv").write_bytes(rows.encode("cp932"))
    newcomer.press("Annotate")
    with newcomer.answering("getOpenFileNames", ([str(tmp_path / "感想.csv")], "")):
        newcomer.press("Start a project from files…")
    dialog = newcomer.dialog
    assert [each.text for each in dialog.table.items] == ["田中さんは満足だった。", "=1+1"]
    newcomer.choose(dialog.label_column, "評価")
    with newcomer.saving(tmp_path / "new"):
        newcomer.confirm()
    assert newcomer.said() == [("", "悪い"), ("", "良い")]
    newcomer.press("New layer…")
    newcomer.dialog.labels.setText("人名、地名")
    newcomer.confirm()
    newcomer.keys("Right", "3")  # the column's two labels have the keys before it
    assert ("田中", "人名") in newcomer.said()
    assert [each.standing for each in newcomer.texts.list.rows.rows] == ["started", "to do"]
    newcomer.quit()
    assert sorted(path.name for path in tmp_path.glob("new*")) == ["new.fusen"]


def test_a_bad_record_imports_nothing_unless_it_may_be_left_out(annotating, tmp_path):
    user = annotating("First")
    (tmp_path / "in.jsonl").write_text('{"text": "a"}\n' * 30 + '{"text": 3}\n')
    user.drop(tmp_path / "in.jsonl")
    user.confirm()
    assert "line 31" in user.reads(user.dialog)
    assert user.desk.project.count() == 1
    user.dialog.skip.setChecked(True)
    user.confirm()
    assert "Records left out: 1" in user.reads(user.dialog)
    user.confirm()
    assert len(user.listed()) == 31
    user.keys("Ctrl+Z")
    assert (user.listed(), user.sheet.text) == ([1], "First")


def test_many_texts_dropped_on_try_start_a_project_and_cancel_leaves_it_empty(
    newcomer, tmp_path, monkeypatch
):
    (tmp_path / "many.jsonl").write_bytes(b'{"text": "a"}\n' * 50_000)
    newcomer.drop(tmp_path / "many.jsonl")
    monkeypatch.setattr("gui.tasks._QUICK", 0)
    monkeypatch.setattr(_Waiting, "refresh", _Waiting.reject)
    with newcomer.saving(tmp_path / "many"):
        newcomer.confirm()
    assert newcomer.desk.project.count() == 0
    assert "no texts yet" in newcomer.reads()


def test_an_export_says_what_the_format_could_not_hold(annotating, tmp_path):
    user = annotating(Document("東京大学へ", marks=(accepted(0, 4, "ORG"), accepted(0, 2, "LOC"))))
    user.keys("Ctrl+E")
    user.choose(user.dialog.format, "conll")
    with user.saving(tmp_path / "out.conll"):
        user.confirm()
    assert "could not hold" in user.reads(user.dialog)
    assert "B-ORG" in (tmp_path / "out.conll").read_text()


def test_labels_are_added_renamed_merged_and_deleted_and_history_goes_back(annotating):
    user = annotating("Ann met Bob", scheme=Scheme())
    user.keys("Ctrl+L")
    user.type("Host, Guest")
    user.keys("Return", "Return")
    user.mark("Ann", "1")
    user.mark("Bob", "2")
    user.command("change host")
    user.dialog.name.setText("Guest")
    user.confirm()
    assert "already in use" in user.reads(user.dialog)
    user.dialog.name.setText("Person")
    user.dialog.key.setText("P")
    user.confirm()
    user.mark("met", "p")
    user.command("change guest")
    user.dialog.merge.menu().actions()[0].trigger()
    user.rest()
    assert user.said() == [("Ann", "Person"), ("Bob", "Person"), ("met", "Person")]
    user.command("change person")
    user.confirm("Delete")
    assert user.said() == []
    user.restart()
    user.press("History")
    history = user.texts.tabs.pages.currentWidget().table
    user.open_row(history, 4)
    assert user.said() == [("Ann", "Host"), ("Bob", "Guest")]
    user.open_row(history, 1)
    assert len(user.said()) == 3


def test_guidelines_are_written_in_markdown_and_kept(annotating):
    user = annotating("Ann")
    user.press("Guidelines")
    user.press("Edit")
    user.type("# Mark *names*")
    user.restart()
    user.press("Guidelines")
    assert user.texts.tabs.pages.currentWidget().reader.toPlainText() == "Mark names"


def test_the_list_is_filtered_and_the_next_text_follows_it(annotating):
    texts = [Document(f"Text {n}", meta={"shop": "abc"[n % 3]}) for n in range(1, 400)]
    user = annotating(*texts)
    user.keys("Right", "1", "Return", "Ctrl+J")
    card = user.texts.list
    for standing, ids in (("finished", [1]), ("skipped", [2])):
        user.choose(card.standing, standing)
        assert (user.listed(), user.desk.document.id) == (ids, ids[0])
    user.choose(card.standing, "to do")
    user.press("More filters")
    user.rest()
    user.choose(card.field, "shop")
    assert user.listed()[:3] == [3, 6, 9]
    for _ in range(120):
        user.keys("Ctrl+Down")
    assert user.desk.document.id == 363
    user.restart()
    user.keys(*["Ctrl+Up"] * 3)
    assert user.desk.document.id == 360


def test_hits_are_sorted_ticked_labelled_opened_and_exported(annotating, tmp_path):
    user = annotating("We saw Paris burn", "=A ＰＡＲＩＳ again", "To Paris")
    user.keys("Ctrl+F")
    user.type("paris")
    user.keys("Return")
    user.rest()
    table = user.view.table
    for column, order in ((3, [3, 2, 1]), (1, [2, 1, 3])):
        table.sortByColumn(column, Qt.SortOrder.AscendingOrder)
        assert [hit.document_id for hit in table.items] == order
    with user.saving(tmp_path / "hits.csv"):
        user.press("Export…", user.view)
    rows = list(csv.reader((tmp_path / "hits.csv").read_text("utf-8-sig").splitlines()))
    assert [row[4] for row in rows] == ["text", "ＰＡＲＩＳ", "Paris", "Paris"]
    assert not rows[1][3].startswith("=")
    user.rest()
    table.setFocus()
    table.selectRow(0)
    QTest.keyClick(table, Qt.Key.Key_Space)
    user.desk.refresh(everything=True)
    user.rest()
    user.press("Label the 1 ticked")
    user.rest()
    assert user.said() == [("ＰＡＲＩＳ", "PER")]
    user.press("Tick none")
    user.view.label.setCurrentIndex(2)
    user.press("Label all")
    user.rest()
    assert [hit.labels for hit in table.items] == [("LOC",)] * 3
    user.keys("Ctrl+Z")
    user.rest()
    assert user.said() == [("ＰＡＲＩＳ", "PER")]
    user.open_row(table, 2)
    assert (user.desk.document.id, user.sheet.selection, user.sheet.hasFocus()) == (3, (3, 8), True)


def test_label_all_reaches_the_hits_that_are_not_shown(annotating, monkeypatch):
    monkeypatch.setattr("gui.annotating.views.search.MOST_SHOWN", 2)
    user = annotating("雨、雨、雨", "また雨")
    user.keys("Right", "Ctrl+F")
    user.rest()
    assert len(user.view.table.items) == 2
    user.press("Label all")
    assert user.said() == [("雨", "PER")] * 4


def test_consistency_leads_to_the_fix_and_progress_counts_it(annotating):
    user = annotating(
        *(Document("Rome", marks=(accepted(0, 4, name),)) for name in ("LOC", "LOC", "PER")), "Oslo"
    )
    user.press("Consistency")
    user.rest()
    assert user.view.table.items == [("Rome", {"LOC": 2, "PER": 1})]
    user.open_row(user.view.table, 0)
    user.press("Label all")
    user.press("Progress")
    user.rest()
    assert [bar[:2] for bar in user.view.labels.items] == [("LOC", 3), ("PER", 0), ("ORG", 0)]
    assert "75% of 4 texts" in user.reads()


def test_split_merge_agree_and_adjudicate(annotating, tmp_path):
    user = annotating("Ann saw Rome", "Bob")
    user.press("Team")
    user.press("Split into shares…")
    user.dialog.names.setText("one, two")
    user.dialog.overlap.setValue(100)
    with user.answering("getExistingDirectory", str(tmp_path)):
        user.confirm()
    user.confirm()
    paths = sorted(map(str, tmp_path.glob("work-*.fusen")))
    for path, label in zip(tmp_path.glob("work-*.fusen"), ("LOC", "ORG"), strict=True):
        with Project(path) as share:
            for number, word, name in ((1, "Ann", "PER"), (1, "Rome", label), (2, "Bob", "PER")):
                mark(share, number, word, name)
                finish(share, number)
    for said in ("one: texts 2, marks 3.", "one: nothing new."):
        with user.answering("getOpenFileNames", (paths, "")):
            user.press("Merge shares…")
        assert said in user.reads(user.dialog)
        user.confirm()
    assert user.view.figures[1].value.text() == "0.67"
    assert sorted(user.view.matrix.items) == ["LOC", "ORG", "PER"]
    user.press("Adjudicate")
    user.rest()
    user.press("Settle the texts without differences (1)")
    user.rest()
    assert len(user.view.pages) == 2
    kept = user.view.table.items[1].mark.label
    user.keys("Down", "Space", "Return")
    assert user.said(GOLD) == [("Ann", "PER"), ("Bob", "PER"), ("Rome", kept)]
    assert "No differences are waiting" in user.reads()
    user.press("Texts")
    assert user.shown(Status.ACCEPTED) == [("Ann", "PER"), ("Rome", kept)]


def test_someone_who_hides_the_others_marks_neither_sees_nor_changes_them(annotating):
    user = annotating(
        Document("Ann saw Rome", marks=(accepted(0, 3, "ORG", "one"), Mark(ENTITIES, 8, 12, "LOC")))
    )
    user.command("who is")
    user.dialog.name.setText("two")
    user.dialog.alone.setChecked(True)
    user.confirm()
    user.restart()
    assert user.shown(Status.ACCEPTED) == user.shown() == []
    user.keys("Right", "1", "Del", "1", "Return")
    assert (user.said("one"), user.said("two")) == ([("Ann", "ORG")], [("Ann", "PER")])
    assert user.desk.document.finishers(ENTITIES) == {"one", "two"}


def test_a_share_without_suggestions_gets_none_and_takes_revised_labels(user, tmp_path):
    user.open(tmp_path / "work.fusen", "Angela Merkel visited Paris.")
    assert user.shown() == [("Angela Merkel", "PER"), ("Paris", "LOC")]
    user.command("split")
    user.dialog.names.setText("one")
    user.dialog.suggestions.setChecked(False)
    with user.answering("getExistingDirectory", str(tmp_path)):
        user.confirm()
    user.confirm()
    user.keys("Ctrl+L")
    user.type("NEW")
    user.keys("Return")
    with user.saving(tmp_path / "revised"):
        user.command("send labels")
    user.drop(tmp_path / "work-one.fusen")
    user.drop(tmp_path / "revised.fusen-labels")
    user.rest()
    assert (user.shown(), user.desk.layer.labels[-1].name) == ([], "NEW")
    user.press("Try")
    user.window.session.show(user.desk.project, 1)
    user.settle()
    assert user.desk.project.marks(1) == []


def test_suggestions_learn_a_new_label_as_texts_are_finished(user, tmp_path):
    fruits = ["apples", "pears", "plums", "figs", "bananas", "cherries", "grapes", "peaches"]
    texts = [f"We bought {fruit} at the market." for fruit in fruits]
    user.open(
        tmp_path / "work.fusen", *texts, scheme=Scheme((Layer(ENTITIES).with_labels(["FRUIT"]),))
    )
    for fruit in fruits[:5]:
        user.mark(fruit, "1")
        user.keys("Return")
    user.rest()
    user.keys("Ctrl+Down")
    assert user.shown() == [("grapes", "FRUIT")]
    user.texts.list.useful.click()
    assert user.listed()[0] == 7
    assert sorted(user.listed()) == [6, 7, 8]


def test_a_long_text_is_premarked_where_it_is_being_read(user, tmp_path):
    user.open(tmp_path / "work.fusen", "We flew to Paris.\n" * 3000)
    for key, offsets in (("Home", range(8000)), ("End", range(46_000, 54_000))):
        before = set(user.desk.project.marks(1))
        user.keys(key)
        user.rest()
        assert all(each.start in offsets for each in set(user.desk.project.marks(1)) - before)
        assert list(user.sheet.shapes())
    assert len(user.desk.project.marks(1)) < 1000


def test_the_learning_curve_says_when_it_has_levelled_off(annotating):
    user = annotating("Ann")
    user.press("Progress")
    for last, advice in ((0.7, "still rising"), (0.6, "levelled off")):
        curve = {"curve": [[8, 0.4], [16, 0.6], [32, last]]}
        user.desk.project.keep_model(ENTITIES, TrainedModel(curve, b""))
        user.window.learner.changed.emit()
        assert user.view.chart.isVisible()
        assert advice in user.reads()


def test_labels_for_a_novel_with_ruby_get_a_layer_of_their_own(newcomer, tmp_path):
    ruby = Mark(READINGS, 0, 1, value="きよ", status=Status.ACCEPTED)
    with Project(tmp_path / "novel.fusen", create=True) as project:
        corpus.add_documents(project, [Document("清が来た", marks=(ruby,))])
    newcomer.drop(tmp_path / "novel.fusen")
    newcomer.keys("Ctrl+L")
    newcomer.type("PER")
    newcomer.keys("Return", "Return")
    newcomer.click_tag("清")
    newcomer.keys("1")
    assert [(m.layer, m.label or m.value) for m in newcomer.desk.project.marks(1)] == [
        (READINGS, "きよ"),
        (ENTITIES, "PER"),
    ]


@pytest.mark.parametrize("switches", [[], ["Dark", "日本語"]])
def test_the_sample_project_shows_in_every_view(newcomer, switches):
    newcomer.press("Annotate")
    for name in switches:
        newcomer.press(name)
    newcomer.window.commands["sample"].trigger()
    assert len(newcomer.listed()) == 12
    assert len(newcomer.shown()) >= 1
    views = set()
    for number in range(1, 8):
        newcomer.keys(f"Ctrl+{number}")
        newcomer.rest()
        views.add(type(newcomer.view))
    assert len(views) == 7
    newcomer.keys("Ctrl+1", "F1")
    assert "Ctrl+Shift+L" in newcomer.reads(QApplication.activeModalWidget())


@pytest.mark.parametrize("command", ["add a label", "new layer"])
def test_guidelines_being_typed_survive_a_change_of_labels(annotating, command):
    user = annotating("Ann")
    user.press("Guidelines")
    user.press("Edit")
    user.type("Be brief")
    user.command(command)
    if user.dialog:
        user.confirm()
    else:
        user.type("NEW")
        user.keys("Return")
    assert user.desk.scheme.layers != SCHEME.layers
    assert user.desk.scheme.guidelines == "Be brief"
