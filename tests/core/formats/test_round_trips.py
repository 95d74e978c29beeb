"""Export, then import without naming the format."""

import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.documents import GOLD, Document, Mark, Review, Stage, Status
from core.formats import READERS, WRITERS, Options, read_file, write_file
from core.formats.losses import Loss
from core.formats.marks import category_mark, note_mark, relation_mark, span_mark
from core.text.offsets import with_pieces
from tests.support.texts import spans, texts

READABLE = [name for name in WRITERS if name != "html"]
LOSSLESS = ("fusen", "csv", "xlsx")
FLAT = ("conll", "conll-iob1", "conll-bilou", "conllu")
LABELS = st.sampled_from(["PER", "地名", "=1+1", "a_b"])
TEXT = "😀 Bob met\r\nAnn in 東京大学.  It rained.\n"


def through(name, documents):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"out{WRITERS[name].suffix}")
        losses = write_file(path, iter(documents), name)
        counts = {Loss(each.template): each.values["count"] for each in losses}
        return list(read_file(path)), counts


def claims(document):
    return Counter(mark.claim for mark in document.marks)


@st.composite
def annotated(draw, is_tidy):
    """Tidy spans are those that any format can hold: apart, and with no space at an edge."""
    text = draw(texts(1).filter(str.strip))
    if is_tidy:
        edges = sorted(draw(st.lists(st.integers(0, len(text)), max_size=8)))
        found = zip(edges[::2], edges[1::2], strict=False)
        places = [(s, e) for s, e in found if text[s:e] == text[s:e].strip() != ""]
    else:
        places = [(s, e) for s, e in draw(st.lists(spans(text), max_size=4, unique=True)) if s < e]
    return Document(text, marks=tuple(span_mark(place, draw(LABELS)) for place in places))


@pytest.mark.parametrize("name", READABLE)
@settings(max_examples=40)
@given(st.lists(annotated(is_tidy=True), min_size=1, max_size=3))
def test_texts_and_spans_come_back_exactly(name, originals):
    found, losses = through(name, originals)
    assert [each.text for each in found] == [each.text for each in originals]
    assert list(map(claims, found)) == list(map(claims, originals))
    assert set(losses) <= {Loss.REVIEWS}


@pytest.mark.parametrize("name", READABLE)
@settings(max_examples=30)
@given(annotated(is_tidy=False))
def test_no_span_changes_without_being_counted(name, original):
    (found,), losses = through(name, [original])
    changed = (claims(original) - claims(found)).total()
    counted = sum(losses.get(loss, 0) for loss in (Loss.OVERLAPS, Loss.BLANK, Loss.TRIMMED))
    assert found.text == original.text
    assert changed <= counted <= 2 * len(original.marks)
    if name in (*LOSSLESS, "doccano", "prodigy", "label-studio"):
        assert counted == 0


def rich():
    bob, ann, tokyo = (2, 5), (11, 14), (18, 20)
    details = {"attributes": {"mood": "glad"}, "note": "two\nlines", "unsure": True}
    marks = (
        span_mark(bob, "PER", details=details),
        span_mark(ann, "PER"),
        span_mark((18, 22), "ORG"),
        span_mark(tokyo, "LOC"),
        with_pieces(span_mark(bob, "EVENT"), [(6, 9), (28, 34)]),
        relation_mark(ann, bob, "knows"),
        category_mark("news"),
        note_mark("Check this."),
        span_mark(tokyo, None, "readings", value="とうきょう"),
        span_mark((9, 9), "pause"),
        Mark("entities", 25, 27, "THING", score=0.5, model="m"),
        Mark("entities", 15, 17, "LOC", status=Status.REJECTED),
    )
    return Document(TEXT, "en", {"rating": 4, "text": "=A1", "id": "007", "empty": ""}, marks)


@pytest.mark.parametrize("name", LOSSLESS)
def test_some_formats_hold_everything(name):
    reviews = (Review("entities", "ann", Stage.SKIPPED), Review("relations"))
    originals = [rich(), replace(rich(), reviews=reviews), Document(""), Document("a", reviews=())]
    originals.append(
        replace(rich(), text=TEXT + "\x01_x0041_😀" * 9000, meta={"long": "é" * 40_000})
    )
    found, losses = through(name, originals)
    assert losses == {}
    assert [replace(d, reviews=d.reviewed()) for d in found] == [
        replace(d, reviews=d.reviewed()) for d in originals
    ]


ALWAYS = "VALUES POINTS REJECTED"
TOKENS = f"{ALWAYS} SUGGESTED FRAGMENTS RELATIONS CATEGORIES NOTES OVERLAPS DETAILS"


@pytest.mark.parametrize(
    ("name", "lost", "kept"),
    [
        ("doccano", f"{ALWAYS} SUGGESTED FRAGMENTS DETAILS", 9),
        ("prodigy", f"{ALWAYS} SUGGESTED FRAGMENTS DETAILS NOTES", 8),
        ("label-studio", f"{ALWAYS} FRAGMENTS", 10),
        ("brat", f"{ALWAYS} SUGGESTED CATEGORIES NOTES META LANGUAGE", 6),
        ("conll", f"{TOKENS} META LANGUAGE", 5),
        ("conllu", TOKENS, 5),
        ("webanno", f"{ALWAYS} SUGGESTED FRAGMENTS CATEGORIES NOTES DETAILS META LANGUAGE", 7),
        ("spacy", f"{ALWAYS} SUGGESTED FRAGMENTS RELATIONS NOTES DETAILS SPANCAT_ONLY", 7),
    ],
)
def test_an_export_says_exactly_what_it_could_not_hold(name, lost, kept):
    (found, _), losses = through(name, [rich(), rich()])
    assert losses == {Loss[each]: 2 for each in lost.split()}
    assert len(found.marks) == kept
    whole = [mark for mark in found.marks if mark.label != "EVENT" or "FRAGMENTS" not in lost]
    assert {(m.claim, m.status) for m in whole} <= {(m.claim, m.status) for m in rich().marks}
    assert "META" in lost or (found.meta, found.lang) == (rich().meta, "en")
    assert "DETAILS" in lost or found.marks[0].details == rich().marks[0].details


def disputed(*reviews):
    opinions = [("ann", "PER"), ("bo@example.org", "PER"), ("7", "ORG"), (GOLD, "LOC")]
    marks = tuple(span_mark((2, 5), label, author=author) for author, label in opinions)
    return Document(TEXT, marks=marks, reviews=reviews or None)


@pytest.mark.parametrize("name", ["doccano", "brat", "conll", "conllu", "webanno", "spacy"])
def test_a_format_without_annotators_gets_the_agreed_marks(name):
    (found,), losses = through(name, [disputed()])
    assert [mark.label for mark in found.marks] == ["LOC"]
    assert losses == {Loss.OTHERS: 3, Loss.AUTHORS: 1}


@pytest.mark.parametrize("name", ["prodigy", "label-studio"])
def test_a_format_with_annotators_keeps_each_ones_work(name):
    others = Review("entities", "nothing found"), Review("entities", "cy", Stage.SKIPPED)
    original = disputed(*disputed().reviewed(), *others)
    found, losses = through(name, [original, original])
    assert losses == {}
    assert [(set(d.marks), set(d.reviewed())) for d in found] == 2 * [
        (set(original.marks), set(original.reviewed()))
    ]


@pytest.mark.parametrize("name", READABLE)
def test_marks_are_exported_from_an_unfinished_text(name):
    (found,), losses = through(name, [Document(TEXT, marks=rich().marks[1:2], reviews=())])
    assert [mark.label for mark in found.annotations("entities")] == ["PER"]
    assert bool(found.reviewed()) == (Loss.REVIEWS in losses)


@pytest.mark.parametrize("name", ["label-studio", "webanno", "spacy"])
def test_layers_keep_their_names(name):
    original = Document(TEXT, marks=(span_mark((2, 5), "A", "ner"), span_mark((2, 9), "B", "節")))
    (found,), losses = through(name, [original])
    assert (claims(found), losses) == (claims(original), {})


@pytest.mark.parametrize("name", FLAT)
def test_token_formats_count_blank_texts_and_respelled_labels(name):
    marks = (span_mark((2, 5), "a person"), span_mark((11, 14), "a person", "people"))
    (found,), losses = through(name, [Document(" \n"), Document(TEXT, marks=marks)])
    assert [mark.label for mark in found.marks] == ["a_person"] * 2
    assert losses == {Loss.EMPTY: 1, Loss.RENAMED: 1, Loss.LAYERS: 1}


@pytest.mark.parametrize("name", sorted(READERS.keys() & WRITERS.keys() - {"brat"}))
def test_an_empty_project_can_be_exported(name, tmp_path):
    assert write_file(tmp_path / "out", [], name) == []
    assert list(read_file(tmp_path / "out", Options(name))) == []
