import shutil
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.documents import ENTITIES, GOLD, Document, Mark, Stage, Status
from core.errors import FusenError
from core.formats import write_file
from core.scheme import Layer, Scheme
from core.store import adjudication, bulk, corpus, edits, labels, listing
from core.store.decisions import Protected
from core.store.listing import Filter, Standing
from core.store.merging import merge
from core.store.project import Project
from core.store.shares import Split, deal, split
from core.text.offsets import Splice
from core.tools.comparison import compare
from tests.support.corpus import add, finish, mark, read, rename, said

TEXTS = ("Ann met Bob in Paris", "Rome was calm")


@pytest.fixture
def hand_out(project, tmp_path):
    add(project, *TEXTS)
    labels.change_scheme(project, Scheme((Layer(ENTITIES).with_labels(["PER", "LOC"]),)))
    with ExitStack() as opened:

        def hand_out(**plan):
            paths = split(project, tmp_path, Split(["one", "two"], overlap=1, **plan))
            return [opened.enter_context(Project(path)) for path in paths]

        yield hand_out


@pytest.fixture
def merged(project, hand_out):
    one, two = hand_out()
    for share, label in ((one, "PER"), (two, "LOC")):
        mark(share, 1, "Ann", "PER")
        mark(share, 1, "Paris", label)
        mark(share, 2, "Rome", "LOC")
        finish(share, 1)
        finish(share, 2)
    merge(project, [one.path, two.path])
    return project


@given(st.integers(0, 60), st.integers(1, 6), st.floats(0, 1), st.integers(2, 6))
def test_dealing_is_even_and_has_the_overlap_asked_for(count, people, overlap, readers):
    hands = deal(range(count), Split(list("abcdef"[:people]), overlap, readers))
    copies = Counter(each for hand in hands.values() for each in hand)
    shared = round(overlap * count)
    assert sorted(copies.values()) == [1] * (count - shared) + [min(readers, people)] * shared
    assert max(map(len, hands.values())) - min(map(len, hands.values())) <= 1


@pytest.mark.parametrize("has_suggestions", [True, False])
def test_a_share_holds_no_trace_of_other_peoples_marks(project, hand_out, has_suggestions):
    found = [Mark(ENTITIES, 0, 3, "PER"), Mark(ENTITIES, 8, 11, "PER")]
    project.suggest(ENTITIES, [(read(project, number), found) for number in (1, 2)])
    edits.reject(project, read(project), found[0])
    mark(project, 1, "Paris", "LOC", note="the-secret")
    one, _ = hand_out(has_suggestions=has_suggestions)
    assert [list(each.marks) for each in one.documents()] == [[], found * has_suggestions]
    assert (one.annotator, one.share.has_suggestions) == ("one", has_suggestions)
    assert b"the-secret" not in one.path.read_bytes()
    assert one.next_step(undo=True) is None


def test_merging_twice_adds_nothing_and_keeps_what_was_corrected_since(merged, tmp_path):
    merged.annotator, merged.sees_everyone = "one", False
    edits.reject(merged, read(merged, 2), read(merged, 2).marks[0])
    before, step = list(merged.documents()), merged.next_step(undo=True)
    add(merged, "undone")
    undone = merged.take_step(undo=True)
    again = merge(merged, sorted(tmp_path.glob("work-*.fusen")))
    assert [each.texts for each in again] == [0, 0]
    assert (list(merged.documents()), merged.next_step(undo=True)) == (before, step)
    assert merged.next_step(undo=False).id == undone.id


def test_a_later_copy_replaces_the_earlier_work_and_an_older_one_is_refused(
    project, hand_out, tmp_path
):
    one, _ = hand_out()
    mark(one, 1, "Ann", "LOC")
    one.close()
    older = shutil.copy(one.path, tmp_path / "older.fusen")
    merge(project, [older])
    with Project(one.path) as one:
        edits.correct(one, read(one), read(one).marks[0], label="PER")
    merge(project, [one.path])
    with pytest.raises(FusenError, match="older"):
        merge(project, [older])
    assert said(project, "one") == [("Ann", "PER")]
    project.take_step(undo=True)
    assert said(project) == [("Ann", "LOC")]


def test_a_merge_maps_renamed_labels_and_reports_edited_and_added_texts(project, hand_out):
    one, _ = hand_out()
    rename(project, "PER", "NAME")
    rename(project, "LOC", "PER")
    edits.edit_text(one, read(one), Splice(0, 0, "😀 So "))
    imported = Mark(ENTITIES, 0, 4, "CITY", status=Status.ACCEPTED)
    corpus.add_documents(one, [Document("Oslo is new", marks=(imported,))])
    for number, word, label in [
        (1, "😀", "PER"),
        (1, "Bob", "PER"),
        (2, "Rome", "LOC"),
    ]:
        mark(one, number, word, label)
    for expected in (1, 0):
        (result,) = merge(project, [one.path])
        assert said(project) == [("Bob", "NAME"), ("Oslo", "CITY"), ("Rome", "PER")]
        assert (len(result.edited), result.unplaced, result.added) == (expected,) * 3
        assert result.renamed == ({"PER": "NAME", "LOC": "PER"} if expected else {})
        assert result.new_labels == ["CITY"] * expected


def test_revised_labels_reach_a_share_and_lose_none_of_its_marks(project, hand_out, tmp_path):
    one, _ = hand_out()
    mark(one, 1, "Ann", "PER")
    mark(one, 1, "Paris", "LOC")
    rename(project, "PER", "NAME")
    layer = project.scheme().layers[0]
    revised = replace(layer, labels=layer.labels[:1]).with_labels(["ORG"])
    labels.change_scheme(project, Scheme((revised,), "# Be brief"))
    labels.save_scheme(tmp_path / "labels", project.scheme())
    labels.load_scheme(one, tmp_path / "labels")
    assert said(one) == [("Ann", "NAME"), ("Paris", "LOC")]
    assert [each.name for each in one.scheme().layers[0].labels] == ["NAME", "ORG", "LOC"]
    assert one.scheme().guidelines == "# Be brief"
    with pytest.raises(FusenError, match="not a file of Fusen labels"):
        labels.load_scheme(one, project.path)


def test_a_split_overwrites_nothing_and_a_stranger_is_not_merged(project, hand_out, tmp_path):
    one, two = hand_out()
    with pytest.raises(FusenError, match="exists already"):
        hand_out()
    for other in (project, two):
        with pytest.raises(FusenError, match="not a share of this project"):
            merge(one, [other.path])


def test_adjudication_takes_the_agreed_marks_and_the_chosen_ones(merged):
    assert adjudication.settle_agreed(merged) == 1
    waiting = Filter(ENTITIES, Standing.UNSETTLED)
    assert [e.id for page in listing.entries(merged, waiting, 0, forward=True) for e in page] == [1]
    disputed = [each for each in adjudication.claims(read(merged)) if not each.is_agreed]
    assert [(each.mark.label, each.makers) for each in disputed] == [
        ("PER", ("one",)),
        ("LOC", ("two",)),
    ]
    adjudication.settle(merged, read(merged), disputed[1:])
    assert said(merged, GOLD) == [("Ann", "PER"), ("Paris", "LOC"), ("Rome", "LOC")]
    mark(merged, 1, "Bob", "PER")
    assert [each.label for each in read(merged).agreed()] == ["PER", "LOC", "PER"]
    assert len(said(merged, "one")) == 3


def test_finishing_or_reopening_leaves_the_annotators_reviews_as_they_are(merged):
    for stage in (Stage.FINISHED, Stage.SKIPPED, None):
        edits.review(merged, read(merged), [ENTITIES, "later"], stage)
        assert read(merged).finishers(ENTITIES) == {"one", "two"}
        assert bool(read(merged).finishers("later")) == bool(stage)


CHANGES = [
    lambda project, text, rome: edits.correct(project, text, rome, label="PER"),
    lambda project, text, rome: edits.reject(project, text, rome),
    lambda project, text, rome: edits.describe(project, text, rome, note="why?"),
    lambda project, _text, _rome: bulk.label_places(
        project, [bulk.Place(2, 0, 4, "Rome")], ENTITIES, "PER"
    ),
]


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("finishers", [0, 1, 2])
def test_no_edit_changes_what_another_annotator_did(project, hand_out, change, finishers):
    shares = hand_out()
    for share in shares[: finishers or 1]:
        mark(share, 2, "Rome", "LOC")
        if finishers:
            finish(share, 2)
    merge(project, [share.path for share in shares])
    before = read(project, 2)
    with suppress(Protected):
        change(project, before, before.marks[0])
    after = read(project, 2)
    assert tuple(each for each in after.marks if each.author != GOLD) == before.marks
    assert (GOLD in after.finishers(ENTITIES)) == (finishers == 1)
    kept = [(each.label, each.details) for each in after.agreed()] == [("LOC", {})]
    assert kept == (finishers != 1)


def test_a_dispute_gives_the_majority_until_exactly_one_label_is_chosen(project, tmp_path):
    votes = {"a": "glad", "b": "glad", "c": "sad"}
    marks = [Mark("mood", label=v, status=Status.ACCEPTED, author=k) for k, v in votes.items()]
    marks += [Mark(ENTITIES, 0, 3, x, status=Status.ACCEPTED, author=x) for x in "de"]
    corpus.add_documents(project, [Document("Ann", marks=tuple(marks))])
    assert [each.label for each in read(project).agreed()] == ["glad"]
    losses = write_file(tmp_path / "out", project.documents(), "doccano")
    assert "Marks left out because annotators differ and have not adjudicated: 3" in map(
        str, losses
    )
    found = adjudication.claims(read(project))
    assert [each.mark.label for each in found if each.has_majority] == ["glad"]
    for chosen in (found, []):
        with pytest.raises(FusenError, match="exactly one"):
            adjudication.settle(project, read(project), chosen)


def test_agreement_and_scores_against_gold(merged):
    adjudication.settle(merged, read(merged), [adjudication.claims(read(merged))[2]])
    found = compare(adjudication.shared_texts(merged, ENTITIES), merged.scheme().layers[0])
    (pair,) = found.pairs
    assert (found.texts, found.f1) == (2, pytest.approx(2 / 3))
    assert pair.confusion == {("PER", "PER"): 1, ("PER", "LOC"): 1, ("LOC", "LOC"): 1}
    # Of eight words they agree on seven, and by chance would on 25 + 2 + 2 of 64 pairs.
    assert pair.kappa == pytest.approx((7 / 8 - 29 / 64) / (1 - 29 / 64))
    assert [(each.second, each.matches.f1) for each in found.against_gold] == [
        ("one", 0.5),
        ("two", 1),
    ]


def test_a_second_split_deals_only_the_new_texts(project, hand_out, tmp_path):
    hand_out()
    with pytest.raises(FusenError, match="in a share already"):
        split(project, tmp_path, Split(["three"]))
    add(project, "New")
    assert list(split(project, tmp_path, Split(["three"])).values()) == [1]
    assert list(split(project, tmp_path, Split(["four"], is_again=True)).values()) == [3]


def test_gold_texts_go_to_everyone_unmarked(project, tmp_path):
    gold = Mark(ENTITIES, 0, 4, "LOC", status=Status.ACCEPTED, author=GOLD)
    corpus.add_documents(project, [Document("Rome", marks=(gold,)), Document("a"), Document("b")])
    for path in split(project, tmp_path, Split(["one", "two"], overlap=0)):
        with Project(path) as share:
            assert (share.count(), read(share).text, said(share)) == (2, "Rome", [])


def test_a_second_persons_file_can_be_matched_to_the_same_texts(project):
    def work(author):
        marks = (Mark(ENTITIES, 0, 3, "PER", status=Status.ACCEPTED, author=author),)
        return [Document(text, marks=marks) for text in ("Ann", "Ann", f"Bob {author}")]

    for author in ("one", "two", "two"):
        corpus.add_documents(project, work(author), matching=True)
    assert [len(each.finishers(ENTITIES)) for each in project.documents()] == [2, 2, 1, 1]
    assert len(said(project)) == 6


@pytest.mark.parametrize(
    ("wanted", "ids"),
    [
        ({"standing": Standing.TO_DO}, [2, 3]),
        ({"standing": Standing.STARTED}, [2]),
        ({"standing": Standing.FINISHED}, [1]),
        ({"standing": Standing.UNSURE}, [2]),
        ({"standing": Standing.TO_DO, "eyes": "two"}, [1, 2, 3]),
        ({"label": (ENTITIES, "PER")}, [1]),
        ({"annotator": "two"}, [2]),
        ({"meta": ('a"b', "4")}, [3]),
        ({"meta": ("ok", "true")}, [3]),
    ],
)
def test_filters(project, wanted, ids):
    add(project, *TEXTS)
    corpus.add_documents(project, [Document("c", meta={'a"b': 4, "ok": True})])
    mark(project, 1, "Ann", "PER")
    finish(project, 1)
    project.annotator = "two"
    mark(project, 2, "Rome", "LOC", unsure=True)
    for after, forward in ((0, True), (4, False)):
        pages = listing.entries(project, Filter(ENTITIES, **wanted), after, forward=forward)
        assert [each.id for page in pages for each in page] == ids[:: 1 if forward else -1]
