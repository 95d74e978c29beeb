"""Likely mistakes, planted in tidy work."""

import json
from dataclasses import replace

import pytest

from core.cli import main
from core.documents import ENTITIES, GOLD, Mark, Review, Status
from core.errors import FusenError
from core.metrics.mistakes import Verdict
from core.store import corpus, edits
from core.store.decisions import Protected
from core.store.project import Seat
from core.text.offsets import Splice
from core.tools import mistakes
from core.tools.engine import Engine
from tests.core.tools.lessons import errands, marked, with_slips

pytestmark = pytest.mark.usefixtures("empty_cache")


def check(project):
    *_, checked = mistakes.check(Seat.at(project), None, Engine())
    return list(mistakes.standing(project, checked.mistakes))


def test_a_list_is_doubted_when_it_disputes_half_the_marks(project):
    corpus.add_documents(project, with_slips())
    *_, tidy = mistakes.check(Seat.at(project), None, Engine())
    assert not tidy.doubt
    assert "false alarms" in str(replace(tidy, marks=2 * len(tidy.mistakes)).doubt)


def claims(documents):
    return [{mark.claim for mark in each.agreed()} for each in documents]


def test_each_kind_is_found_and_fixed_in_one_step_that_undo_takes_back(project):
    corpus.add_documents(project, with_slips())
    found = check(project)
    assert {each.document_id: each.kind for each in found} == {
        1: Verdict.MISSED,
        9: Verdict.WRONG_LABEL,
        17: Verdict.WRONG_EDGES,
        25: Verdict.EXTRA,
        33: Verdict.WRONG_EDGES,
    }
    assert [each.strength for each in found] == sorted((e.strength for e in found), reverse=True)
    for mistake in found:
        mistakes.fix(project, mistake)
    assert claims(project.documents()) == claims(errands())
    assert list(mistakes.standing(project, found)) == []
    for _ in found:
        project.take_step(undo=True)
    assert list(mistakes.standing(project, found)) == found


def test_a_dismissal_is_remembered_and_a_changed_place_is_not_touched(project):
    corpus.add_documents(project, with_slips())
    first, second, *rest = check(project)
    mistakes.dismiss(project, first)
    assert check(project) == [second, *rest]
    edits.edit_text(project, project.document(second.document_id), Splice(0, 0, "So "))
    with pytest.raises(FusenError, match="changed since"):
        mistakes.fix(project, second)


def test_what_people_left_open_refused_or_nested_is_not_disputed(project):
    unfinished, refused, nested, *rest = errands()
    fruit, town = refused.marks
    inner = Mark(ENTITIES, nested.marks[0].start, nested.marks[1].end, "TOWN", status=fruit.status)
    documents = [
        replace(unfinished, marks=unfinished.marks[:1], reviews=()),
        replace(refused, marks=(fruit, replace(town, status=Status.REJECTED))),
        replace(nested, marks=(*nested.marks, inner)),
    ]
    corpus.add_documents(project, [*documents, *rest])
    assert check(project) == []


def test_a_mistake_late_in_a_long_text_is_placed_in_it(project):
    lines = [
        f"We ate [{each.text[slice(*each.marks[0].span)]}] on day {n}."
        for n, each in enumerate(errands())
    ]
    corpus.add_documents(project, [marked("😀\r\n".join([*lines, "We ate figs on day 7."]))])
    (mistake,) = check(project)
    assert project.document(1).text[slice(*mistake.span)] == mistake.words(mistake.span) == "figs"
    assert mistake.context == ("We ate ", " on day 7.")


def signed(document, *names):
    marks = tuple(replace(mark, author=name) for name in names for mark in document.marks)
    return replace(document, marks=marks, reviews=tuple(Review(ENTITIES, n) for n in names))


def test_another_annotators_marks_are_never_changed_nor_shown_to_one_who_works_alone(project):
    corpus.add_documents(project, [signed(each, "ann") for each in with_slips()])
    project.annotator = "bob"
    before = project.document(9).marks
    mistakes.fix(project, next(each for each in check(project) if each.document_id == 9))
    after = project.document(9)
    assert tuple(mark for mark in after.marks if mark.author == "ann") == before
    assert {(m.label, m.author) for m in after.agreed()} == {("FRUIT", GOLD), ("TOWN", GOLD)}
    project.sees_everyone = False
    with pytest.raises(FusenError, match="too few marks"):
        check(project)


def test_what_several_annotators_have_finished_must_be_adjudicated(project):
    corpus.add_documents(project, [signed(each, "ann", "bob") for each in with_slips()])
    project.annotator = "ann"
    found = check(project)
    assert len(found) == 5
    for mistake in found:
        with pytest.raises(Protected, match="Adjudicate"):
            mistakes.fix(project, mistake)


def test_the_command_prints_them_or_one_sentence(project, capsys, hub):
    for line, cause in (([], "layers that mark words"), (["--layer", "x"], 'called "x"')):
        assert main(["mistakes", str(project.path), *line])
        assert cause in capsys.readouterr().err
    corpus.add_documents(project, with_slips())
    assert not main(["mistakes", str(project.path), "--layer", ENTITIES])
    printed = capsys.readouterr()
    records = {each["document"]: each for each in map(json.loads, printed.out.splitlines())}
    assert records[1]["proposed"] == [{"start": 7, "end": 13, "label": "FRUIT", "text": "apples"}]
    assert "Only spelling is learned from" in printed.err
