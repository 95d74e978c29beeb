"""doccano, Prodigy and Label Studio, and telling them from Fusen's own records."""

import json

import pytest

from core.documents import Document, Review, Stage, Status
from core.errors import FusenError
from core.formats import records

TEXT = "Ann met Bob"
FAMILY = "👨🏻‍🚒 saw Bob today"


def entity(start, end, label, **more):
    return {"start_offset": start, "end_offset": end, "label": label, **more}


@pytest.mark.parametrize(
    "extra",
    [
        {"label": "x"},
        {"label": [0, 1]},
        {"labels": ["a"], "data": {"a": 1}},
        {"answer": "Paris", "spans": [[0, 1]], "entities": ["Ann"]},
        {"reviews": [{"stars": 5}], "Comments": "none"},
    ],
)
def test_unknown_fields_do_not_make_another_tools_record(read, extra):
    assert read([{"text": TEXT, **extra}]) == [Document(TEXT, meta=extra)]


def test_an_array_is_read_a_record_at_a_time_and_its_faults_have_lines(read, monkeypatch):
    monkeypatch.setattr(records, "_CHUNK", 7)
    array = json.dumps([{"text": "a]"}, {"text": 3}, {"text": "c"}], indent=1)
    problems = []
    assert [each.text for each in read(array, skip=problems.append)] == ["a]", "c"]
    assert list(map(str, problems)) == ['in, line 5: "text" has the wrong type of value.']
    with pytest.raises(FusenError, match=r"line 11: .*cut off"):
        read(array[:-1], skip=problems.append)


def test_fusen_records_hold_fragments_and_relations(read, shown):
    marks = [
        {"layer": "e", "label": "both", "fragments": [[8, 11], [0, 3]]},
        {"layer": "r", "label": "met", "from": [8, 11], "to": [0, 3]},
        {"layer": "e", "label": "whole", "from": "a friend"},
    ]
    (document,) = read([{"text": TEXT, "annotations": marks}])
    assert shown(document) == [("both", "Ann", "Bob"), ("met", "Bob", "Ann"), ("whole",)]
    assert [mark.details for mark in document.marks] == [{}, {}, {"from": "a friend"}]


@pytest.mark.parametrize(
    "fields",
    [
        {"label": [[8, 11, "PER"], [8, 11, "PER"]]},
        {"labels": [[8, 11, "PER"]], "annotation_approver": None},
        {"entities": [entity(8, 11, "PER", id=4)], "relations": []},
        {"entities": [[8, 11, "PER"]], "cats": []},
    ],
)
def test_doccano_span_shapes_are_recognised_after_an_unmarked_record(read, shown, fields):
    _, document = read([{"text": "Nothing."}, {"id": 9, "text": TEXT, "site": "x", **fields}])
    assert (shown(document), document.meta) == ([("PER", "Bob")], {"id": 9, "site": "x"})


def test_doccano_users_labels_comments_and_relations(read, shown):
    old = [entity(0, 3, 12, user=1), entity(0, 3, 12, user=2), {"label": 5, "user": 1}]
    ends = [entity(0, 3, "A", id=7), entity(8, 11, "B", id=0)]
    first, second, third = read(
        [
            {"text": TEXT, "annotations": old},
            {"text": TEXT, "label": ["good", "short"], "Comments": ["Why?"]},
            {
                "text": TEXT,
                "entities": ends,
                "relations": [{"from_id": 0, "to_id": 7, "type": "r"}],
            },
        ]
    )
    assert [(m.layer, m.label, m.author) for m in first.marks] == [
        ("entities", "12", "1"),
        ("entities", "12", "2"),
        ("categories", "5", "1"),
    ]
    assert shown(second) == [("good",), ("short",), ("Why?",)]
    assert shown(third)[-1] == ("r", "Bob", "Ann")


@pytest.mark.parametrize(
    ("text", "start"),
    [(FAMILY, 9), (FAMILY, 12), (FAMILY, 6), ("Ann met\r\nBob today", 8), ("😀😀 Bob", 5)],
)
def test_doccanos_way_of_counting_is_told_from_where_spans_fall(read, shown, text, start):
    (document,) = read([{"text": text, "label": [[start, start + 3, "PER"]]}])
    assert shown(document) == [("PER", "Bob")]


def test_doccano_counting_that_cannot_be_told_is_asked_for(read, shown):
    doubtful = {"text": "😀😀 a b c", "label": [[5, 6, "X"]]}
    with pytest.raises(FusenError, match=r"line 1: .*code-points, utf-16"):
        read([doubtful])
    assert shown(read([doubtful], offsets="code-points")[0]) == [("X", "b")]
    witness = {"text": "😀 Bob", "label": [[3, 6, "PER"]]}
    assert list(map(shown, read([doubtful, witness]))) == [[("X", "a")], [("PER", "Bob")]]


def test_prodigy_answers(read):
    span = {"start": 0, "end": 3, "label": "PER"}
    found = read(
        [
            {"text": TEXT, "spans": [span], "answer": "accept", "_annotator_id": "ann"},
            {"text": TEXT, "spans": [], "answer": "accept"},
            {"text": TEXT, "spans": [span], "answer": "ignore"},
            {"text": TEXT, "label": "NEWS", "answer": "reject"},
            {"text": TEXT, "spans": [span], "answer": "accept", "_view_id": "ner"},
        ]
    )
    assert [([(m.status, m.author) for m in d.marks], d.reviews) for d in found] == [
        ([(Status.ACCEPTED, "ann")], None),
        ([], (Review("entities"),)),
        ([], (Review("entities", "", Stage.SKIPPED),)),
        ([(Status.REJECTED, None)], None),
        ([(Status.ACCEPTED, None)], ()),
    ]


def test_a_prodigy_choice_is_not_a_verdict_on_the_span_beside_it(read):
    span = {"start": 0, "end": 3, "label": "ORG", "source": "a model"}
    task = {"text": TEXT, "spans": [span], "options": [{"id": "Q1", "html": "<b>"}]}
    (document,) = read([task | {"_view_id": "choice", "accept": ["Q1"], "answer": "accept"}])
    assert [(m.label, m.status) for m in document.marks] == [
        ("ORG", "suggested"),
        ("Q1", "accepted"),
    ]
    assert document.reviewed() == (Review("categories"),)


def test_prodigy_relations_end_on_spans_or_else_on_tokens(read, shown):
    tokens = [{"start": start, "end": start + 3} for start in (0, 4, 8)]
    relation = {"head": 1, "child": 2, "head_span": {"start": 0, "end": 7}, "label": "r"}
    (document,) = read(
        [{"text": TEXT, "tokens": tokens, "relations": [relation], "answer": "accept"}]
    )
    assert shown(document) == [("r", "Ann met", "Bob")]


def region(name, start, end, **value):
    value = {"start": start, "end": end, "labels": ["PER"], **value}
    return {"id": name, "from_name": "label", "to_name": "text", "value": value}


def task(*results, text=TEXT, key="annotations", **work):
    return {"data": {"text": text}, key: [{"result": list(results), **work}]}


def test_label_studio_results(read, shown):
    about = {"id": "a", "from_name": "sex", "value": {"start": 0, "end": 3, "choices": ["f"]}}
    results = [
        {"from_id": "a", "to_id": "b", "type": "relation", "direction": "left", "labels": ["r"]},
        about,
        region("a", "0", "3"),
        region("b", 8, 11, text="Bob") | {"meta": {"text": ["Which Bob?"]}},
        {"from_name": "tone", "value": {"choices": ["dry"]}},
    ]
    (document,) = read(json.dumps([task(*results, completed_by={"id": 1, "email": "a@b.c"})]))
    assert shown(document) == [("PER", "Ann"), ("PER", "Bob"), ("dry",), ("r", "Bob", "Ann")]
    assert [m.layer for m in document.marks] == ["entities", "entities", "tone", "relations"]
    assert [m.details for m in document.marks[:2]] == [
        {"attributes": {"sex": "f"}},
        {"note": "Which Bob?"},
    ]
    assert {m.author for m in document.marks} == {"a@b.c"}


def test_label_studio_predictions_and_empty_or_skipped_work(read):
    guess, empty, skipped = read(
        [
            task(region("a", 0, 3), key="predictions", model_version="v1", score=0.4),
            task(key="completions", completed_by=3),
            task(region("a", 0, 3), completed_by=3, was_cancelled=True),
        ]
    )
    assert [(m.status, m.model, m.score) for m in guess.marks] == [("suggested", "v1", 0.4)]
    assert guess.reviewed() == ()
    assert empty.reviews == (Review("entities", "3"),)
    assert (skipped.marks, skipped.reviews) == ((), (Review("entities", "3", Stage.SKIPPED),))


@pytest.mark.parametrize("start", [2, 3])
def test_label_studio_offsets_are_checked_against_their_quotation(read, shown, start):
    (document,) = read([task(region("a", start, start + 6, text="Bo by"), text="😀 Bo  by it")])
    assert shown(document) == [("PER", "Bo  by")]


def test_json_min_finds_the_field_that_the_offsets_belong_to(read, shown):
    def row(annotator):
        data = {"original": "Well, Ann, met Bob!", "cleaned": TEXT, "id": 5}
        spans = [{"start": 8, "end": 11, "text": "Bob", "labels": ["PER"]}]
        return data | {"who": spans, "tone": "dry", "annotator": annotator, "annotation_id": 1}

    (document,) = read(json.dumps([row(1), row(2)]))
    assert shown(document) == [("PER", "Bob"), ("dry",)] * 2
    assert document.meta == {"original": "Well, Ann, met Bob!"}
    assert document.finishers("who") == {"1", "2"}


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": TEXT, "label": [[8, 12, "PER"]]}, "does not fit"),
        ({"text": TEXT, "label": [[0, 3, "A"], [8]]}, '"label" has the wrong type'),
        ({"text": "a", "label": ["x"], "relations": [{"from_id": 1, "to_id": 2}]}, "refers to 1"),
        ({"text": TEXT, "spans": [{"start": 0}], "answer": "accept"}, 'no "end"'),
        ({"text": TEXT, "_input_hash": 1, "answer": "maybe"}, "accept, reject or ignore"),
        (task(region("a", 0, 3, text="Bob")), 'is not "Bob"'),
        (task(region("a", "/p[1]", "/p[1]", startOffset=0)), "HTML"),
        (task(region("a", 0, 3, text="Ann"), text="/data/upload/1/a.txt"), "only the address"),
        (task({"from_id": "x", "to_id": "y"}), "refers to x"),
    ],
)
def test_a_bad_record_is_named(read, record, cause):
    with pytest.raises(FusenError, match=f"in, line 1: .*{cause}"):
        read([record])


def test_another_field_can_be_the_text(read):
    found = read([{"body": "a", "n": 1}, {"body": "b", "text": "c"}], text_column="body")
    assert found == [Document("a", meta={"n": 1}), Document("b", meta={"text": "c"})]
