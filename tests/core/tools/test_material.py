"""What training is given, and what is held back from it."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.documents import COMMAS, ENTITIES, GOLD, Document, Mark, Review, Status
from core.errors import FusenError
from core.store.corpus import add_documents
from core.tools import material
from core.tools.catalogue import TOOLS
from core.tools.excerpts import Excerpt, fingerprints_of, packed, unpacked
from core.tools.material import gather
from core.tools.syllabus import syllabus_of
from tests.core.tools.lessons import FRUIT_TEXTS, marked
from tests.support.corpus import accepted

NAMES, STYLE = syllabus_of(TOOLS["entities"]), syllabus_of(TOOLS["commas"])
SENTENCES = [f"We sold [plums] on day {number}." for number in range(100)]


def said(found):
    return [
        [(each.text[slice(*mark.span)], mark.label) for mark in each.annotations(ENTITIES)]
        for each in found.documents
    ]


def test_in_an_unfinished_text_nothing_is_taken_for_the_lack_of_a_name():
    text = marked("Pears are ripe. We ate [plums] and figs.", finished=False)
    untouched = Document("She sold apples.", marks=(Mark(ENTITIES, 9, 15, "FRUIT"),), reviews=())
    found = gather(NAMES, [text, untouched])
    assert said(found) == [[("plums", "FRUIT"), ("We ate", None), ("and figs.", None)]]
    assert (found.excerpts[0].at, found.amount.unfinished) == (16, 1)


def test_a_file_s_bare_texts_have_no_names_unless_it_is_work_in_progress():
    corpus = [replace(marked("We ate [plums]."), reviews=None), Document("It rained.")]
    assert gather(NAMES, corpus).amount.texts == 2
    corpus[0] = corpus[0].signed("ann")
    assert gather(NAMES, corpus).amount.texts == 1


@pytest.mark.parametrize(
    ("people", "expected"),
    [
        (["ann", "bob"], [("Ann", "PER"), ("Oslo", None)]),
        (["ann", "bob", GOLD], []),
    ],
)
def test_annotators_give_one_set_of_marks_and_what_they_dispute_is_left_open(people, expected):
    marks = (
        accepted(0, 3, "PER", "ann"),
        accepted(0, 3, "PER", "bob"),
        accepted(8, 12, "X", "bob"),
    )
    reviews = tuple(Review(ENTITIES, name) for name in people)
    assert said(gather(NAMES, [Document("Ann saw Oslo.", marks=marks, reviews=reviews)])) == [
        expected
    ]


def test_copies_of_a_text_count_once_and_the_finished_one_is_taken():
    text = "We ate [plums]."
    found = gather(NAMES, [marked(text, finished=False), marked(text), marked(text)])
    assert said(found) == [[("plums", "FRUIT")]]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ([marked("Nothing here.")], "no annotated entities"),
        ([marked("We ate [plums].")], "too little"),
        ([marked(text, finished=False) for text in FRUIT_TEXTS], "No text is finished"),
    ],
)
def test_unsuitable_material_is_refused(texts, cause):
    with pytest.raises(FusenError, match=cause):
        gather(NAMES, texts).check()


@pytest.mark.parametrize(
    "texts",
    [
        SENTENCES,
        ["\n".join(SENTENCES)],
        [" ".join(SENTENCES)],
        [" ".join(SENTENCES[:90]), *SENTENCES[90:]],
        [f"Our [figs] are best. {each}" for each in SENTENCES[:99]],
    ],
)
def test_a_tenth_is_held_back_however_the_text_comes(texts):
    taught, held = gather(NAMES, map(marked, texts)).hold_back()
    assert 9 <= held.answers() <= 12
    assert not fingerprints_of(taught.excerpts) & fingerprints_of(held.excerpts)
    assert len(fingerprints_of([*taught.excerpts, *held.excerpts])) == 100
    for each in (*taught.excerpts, *held.excerpts):
        assert marked(texts[each.number - 1]).text[each.at :].startswith(each.text)
    assert {word for text in said(taught) + said(held) for word, _ in text} <= {"plums", "figs"}


@given(st.lists(st.lists(st.sampled_from([*SENTENCES[:3], "No.", "Yes."]), min_size=1), min_size=1))
def test_the_two_parts_overlap_only_if_there_is_one_sentence(texts):
    taught, held = gather(NAMES, [marked(" ".join(each)) for each in texts]).hold_back()
    distinct = {sentence for text in texts for sentence in text}
    shared = fingerprints_of(taught.excerpts) & fingerprints_of(held.excerpts)
    assert taught.excerpts
    assert held.excerpts
    assert bool(shared) == (len(distinct) == 1)
    if len(distinct & set(SENTENCES)) > 1:
        assert taught.answers()
        assert held.answers()


def test_a_large_project_is_sampled_the_same_way_each_time(project, monkeypatch):
    monkeypatch.setattr(material, "MOST_CHARACTERS", 500)
    add_documents(project, map(marked, SENTENCES))
    first, second = (material.read(NAMES, [project.path]) for _ in range(2))
    assert first.is_sample
    assert 450 < first.amount.characters <= 500
    assert first.documents == second.documents


def test_what_cannot_be_read_in_a_folder_is_counted(tmp_path):
    (tmp_path / "a.txt").write_text("Yes, we can, and will.")
    (tmp_path / "b.docx").write_bytes(b"\x00\x01 cut")
    amount = material.read(STYLE, [tmp_path]).amount
    assert (amount.texts, amount.answers, amount.unreadable) == (1, 2, 1)


@pytest.mark.parametrize(
    "text", ["😀 Yes, 1,000 came, saw, and left.", "雨が降り、𠮷田は、帰った。"]
)
def test_a_comma_that_was_taken_out_is_found_again_in_the_text(text):
    (document,) = gather(STYLE, [Document(text)]).documents
    question = STYLE.question(document)
    places = [STYLE.place(document, question, mark.span) for mark in question.answers]
    assert [text[slice(*each)] for each in places] in ([","] * 3, ["、"] * 2)
    assert all(text[end] != "0" for _, end in places)


@pytest.mark.parametrize(
    ("reviews", "shown", "answers"),
    [(None, "Yes we can, too.", [(3, 3)]), ((), "Yes we can too.", [(3, 3), (10, 10)])],
)
def test_only_a_proofread_text_is_asked_as_it_was_written(reviews, shown, answers):
    mark = Mark(COMMAS, 3, 3, value=",", status=Status.ACCEPTED)
    text = Document("Yes we can, too.", marks=(mark,), reviews=reviews)
    question = STYLE.question(gather(STYLE, [text]).documents[0])
    assert (question.shown, [each.span for each in question.answers]) == (shown, answers)


def test_a_sentence_is_known_again_in_another_text_whatever_its_commas():
    seen = unpacked(packed(fingerprints_of([Excerpt(Document("Yes, we can. It rained."))])))
    rest = Excerpt(Document("Hello. Yes we can. Good. Bye."), at=5).without(seen)
    assert [(each.at, each.text) for each in rest] == [(5, "Hello."), (24, "Good. Bye.")]
