from dataclasses import replace

import pytest

from core.documents import ENTITIES, RELATIONS, Mark
from core.errors import FusenError
from core.scheme import Attribute, Label, Layer, Scheme
from core.store import bulk, edits, labels
from core.store.project import Project
from core.text.offsets import Splice, with_pieces
from tests.support.corpus import add, finish, mark, read, relate, rename, said


@pytest.fixture
def marked(project):
    add(project, "Ann met Bob in Paris", "Paris again")
    for word, label in [("Ann", "PER"), ("Bob", "NAME"), ("Paris", "LOC"), ("Ann", "NAME")]:
        mark(project, 1, word, label)
    relate(project, 1, "Ann", "Paris", "visits")
    project.suggest(ENTITIES, [(read(project, 2), [Mark(ENTITIES, 0, 5, "LOC")])])
    finish(project, 1)
    return project


def change(project, edit):
    scheme = project.scheme()
    labels.change_scheme(project, scheme.with_layer(edit(scheme.layer(ENTITIES))))


def without(name):
    return lambda layer: replace(layer, labels=tuple(x for x in layer.labels if x.name != name))


def swapped(layer):
    names = {"PER": "LOC", "LOC": "PER"}
    return replace(
        layer, labels=tuple(replace(x, name=names.get(x.name, x.name)) for x in layer.labels)
    )


@pytest.mark.parametrize(
    ("edit", "left"),
    [
        (without("LOC"), "Ann NAME, Ann PER, Bob NAME"),
        (without("NAME"), "Ann PER, Ann Paris visits, Paris LOC"),
        (swapped, "Ann LOC, Ann NAME, Ann Paris visits, Bob NAME, Paris PER"),
        (
            lambda layer: layer.merging(layer.label("NAME"), layer.label("PER")),
            "Ann PER, Ann Paris visits, Bob PER, Paris LOC",
        ),
    ],
)
def test_a_label_in_use_is_changed_and_undo_brings_it_all_back_after_reopening(marked, edit, left):
    before = list(marked.documents()), marked.scheme()
    change(marked, edit)
    with Project(marked.path) as reopened:
        assert ", ".join(map(" ".join, said(reopened))) == left
        reopened.take_step(undo=True)
        assert (list(reopened.documents()), reopened.scheme()) == before


def test_a_renamed_layer_and_label_keep_their_marks_reviews_and_suggestions(marked):
    rename(marked, "LOC", "CITY")
    change(marked, lambda layer: replace(layer, name="names"))
    assert len(read(marked).annotations("names")) == 4
    assert read(marked).finishers("names") == {marked.annotator}
    assert [(m.layer, m.label) for m in read(marked, 2).marks] == [("names", "CITY")]


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        (Layer("x", labels=(Label("A"), Label("A"))), "already in use"),
        (Layer("x", labels=(Label(" "),)), "cannot be empty"),
        (Layer("commas"), "already in use"),
        (Layer("x", labels=(Label("A", patterns=("(",)),)), "not a regular expression"),
    ],
)
def test_a_faulty_scheme_is_refused(project, layer, cause):
    with pytest.raises(FusenError, match=cause):
        labels.change_scheme(project, Scheme((layer,)))
    assert project.scheme() == Scheme()


def test_a_renamed_attribute_keeps_its_values(project):
    add(project, "Ann")
    mark(project, 1, "Ann", "PER", attributes={"role": "host", "age": "old"})
    for names in (("role", "age"), ("part", "age")):
        attributes = tuple(map(Attribute, names))
        change(
            project, lambda y, own=attributes: y.with_label(replace(y.labels[0], attributes=own))
        )
    assert read(project).marks[0].details == {"attributes": {"part": "host", "age": "old"}}


def test_a_relation_follows_its_span_and_goes_with_it(marked):
    def paris():
        return next(m for m in read(marked).marks if m.label == "LOC")

    edits.correct(marked, read(marked), paris(), start=12)
    edits.edit_text(marked, read(marked), Splice(4, 7, "😀 greeted"))
    assert ("Ann", "in Paris", "visits") in said(marked)
    edits.reject(marked, read(marked), paris())
    assert not read(marked).annotations(RELATIONS)


def test_the_fragments_of_a_span_follow_their_text(project):
    add(project, "vitamins A and D")
    edits.add_mark(
        project, read(project), with_pieces(Mark(ENTITIES, label="V"), [(0, 8), (15, 16)])
    )
    for splice in (Splice(9, 10, "B12"), Splice(0, 0, "Take ")):
        edits.edit_text(project, read(project), splice)
        assert said(project) == [("vitamins", "D", "V")]
    edits.edit_text(project, read(project), Splice(17, 23, ""))
    assert said(project) == [("vitamins", "V")]


def test_labelling_many_places_is_one_step_and_never_lands_on_changed_text(marked):
    before = said(marked)
    places = [bulk.Place(1, 15, 20, "Paris"), bulk.Place(2, 0, 5, "Paris")]
    assert bulk.label_places(marked, places, ENTITIES, "PER") == 2
    assert said(marked).count(("Paris", "PER")) == 2
    assert ("Paris", "LOC") not in said(marked)
    assert bulk.label_places(marked, places, ENTITIES, "PER") == 0
    marked.take_step(undo=True)
    assert said(marked) == before
    edits.edit_text(marked, read(marked, 2), Splice(0, 0, "In "))
    with pytest.raises(FusenError, match="Search again"):
        bulk.label_places(marked, places, ENTITIES, "PER")
    assert said(marked) == before
