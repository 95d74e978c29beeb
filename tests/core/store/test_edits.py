import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.documents import ENTITIES, Document, Mark, Status
from core.errors import FusenError
from core.store import corpus, edits
from core.store.project import Project
from core.text.offsets import Splice
from tests.support.texts import spans, splices, texts

TEXT = "Ann met Bob in Paris"
FOUND = [
    Mark(ENTITIES, start, end, label, score=0.9, model="tagger")
    for start, end, label in [(0, 3, "PER"), (8, 11, "ORG"), (15, 20, "LOC")]
]


@pytest.fixture
def suggested(project):
    corpus.add_documents(project, [Document(TEXT)])
    project.suggest(ENTITIES, [(project.document(1), FOUND)])
    return project


def standing(project):
    (document,) = project.documents()
    return {(document.text[slice(*m.span)], m.label, m.status.value) for m in document.marks}


def test_running_a_model_again_changes_no_decision(suggested):
    ann, bob, paris = suggested.suggestions(1)
    edits.accept(suggested, suggested.document(1), [ann])
    edits.correct(suggested, suggested.document(1), bob, label="PER")
    edits.reject(suggested, suggested.document(1), paris)
    decided = {("Ann", "PER", "accepted"), ("Bob", "PER", "accepted"), ("Paris", "LOC", "rejected")}
    assert standing(suggested) == decided
    for again in (FOUND, [replace(mark, label="EVENT") for mark in FOUND], []):
        suggested.suggest(ENTITIES, [(suggested.document(1), again)])
        assert standing(suggested) == decided


def test_a_resized_or_removed_mark_does_not_come_back(suggested):
    ann, _, paris = suggested.suggestions(1)
    edits.correct(suggested, suggested.document(1), paris, start=12)
    edits.accept(suggested, suggested.document(1), [ann])
    accepted = next(m for m in suggested.document(1).marks if m.span == ann.span)
    edits.reject(suggested, suggested.document(1), accepted)
    suggested.suggest(ENTITIES, [(suggested.document(1), FOUND)])
    assert {each for each in standing(suggested) if each[2] != "rejected"} == {
        ("in Paris", "LOC", "accepted"),
        ("Bob", "ORG", "suggested"),
    }


def test_a_correction_remembers_who_when_and_from_what(suggested):
    edits.correct(suggested, suggested.document(1), suggested.suggestions(1)[1], label="PER")
    (mark,) = suggested.document(1).marks
    assert (mark.model, mark.score) == ("tagger", None)
    assert mark.details == {"suggested": {"label": "ORG", "score": 0.9, "text": "Bob"}}
    assert mark.created


def test_undoing_a_decision_brings_the_suggestion_back(suggested):
    before = standing(suggested)
    edits.accept(suggested, suggested.document(1), suggested.suggestions(1))
    suggested.take_step(undo=True)
    assert standing(suggested) == before


def test_marks_of_every_status_move_with_their_text(suggested):
    ann, bob, _ = suggested.suggestions(1)
    edits.accept(suggested, suggested.document(1), [ann])
    edits.reject(suggested, suggested.document(1), bob)
    before = standing(suggested)
    edits.edit_text(suggested, suggested.document(1), Splice(0, 0, "😀 Then "))
    assert standing(suggested) == before
    suggested.take_step(undo=True)
    assert standing(suggested) == before


def test_a_run_of_typing_is_one_step(suggested):
    for number, letter in enumerate("Oh! "):
        edits.edit_text(
            suggested, suggested.document(1), Splice(number, number, letter), join=bool(number)
        )
    suggested.take_step(undo=True)
    assert suggested.document(1).text == TEXT


def test_an_edit_made_for_a_text_that_another_window_changed_is_refused(suggested):
    stale = suggested.document(1)
    with Project(suggested.path) as other:
        edits.edit_text(other, other.document(1), Splice(0, 0, "Then "))
    with pytest.raises(FusenError, match="another window"):
        edits.accept(suggested, stale, FOUND)
    assert suggested.document(1).marks == ()


def test_a_failed_import_adds_nothing(project):
    def documents():
        yield from [Document("one")] * 2500
        raise FusenError("broken")

    with pytest.raises(FusenError):
        corpus.add_documents(project, documents())
    assert list(project.documents()) == []
    assert project.next_step(undo=True) is None


def random_edit(project, data):
    documents = list(project.documents())
    kind = data.draw(st.sampled_from(["mark", "text", "mark", "change", "drop", "add", "remove"]))
    if kind == "add" or not documents:
        return corpus.add_documents(project, [Document(data.draw(texts(1)))])
    document = data.draw(st.sampled_from(documents))
    if kind == "text":
        return edits.edit_text(project, document, data.draw(splices(document.text)))
    if kind == "remove":
        return corpus.remove_document(project, document)
    start, end = data.draw(spans(document.text))
    if kind == "mark" or not document.marks:
        mark = Mark(ENTITIES, start, end, "PER", model=data.draw(st.sampled_from([None, "m"])))
        return edits.add_mark(project, document, mark)
    mark = data.draw(st.sampled_from(document.marks))
    if kind == "drop" or mark.status is Status.REJECTED:
        return edits.reject(project, document, mark)
    return edits.correct(project, document, mark, start=start, end=end, label="ORG")


@settings(max_examples=25)
@given(st.data())
def test_undo_and_redo_pass_through_every_state_even_after_reopening(data):
    with tempfile.TemporaryDirectory() as folder:
        with Project(Path(folder, "p.fusen"), create=True) as project:
            states = [[]]
            for _ in range(12):
                known = [mark for document in states[-1] for mark in document.marks]
                random_edit(project, data)
                assert project.document(1, known) == project.document(1)
                states.append(list(project.documents()))
        with Project(project.path) as project:
            for undo, expected in ((True, states[-2::-1]), (False, states[1:])):
                for state in expected:
                    assert project.take_step(undo=undo)
                    assert list(project.documents()) == state
                assert project.take_step(undo=undo) is None
