"""Learning between retrainings, with no download, and from a model that has gone stale."""

from dataclasses import replace

import pytest
import safetensors.numpy

from core.documents import ENTITIES, Document, Mark, Stage, Status, TrainedModel
from core.errors import FusenError
from core.store import edits
from core.store.project import Project
from core.store.touched import Place, touched
from core.text.offsets import Splice
from core.tools import instant, teaching
from core.tools.engine import Engine
from core.tools.markers import CHARNER, LEARNED, entity_marker
from tests.core.tools.lessons import FRUIT_TEXTS, Work, marked


@pytest.fixture
def work(project, empty_cache):
    return Work(project, Engine())


@pytest.fixture
def trained(work):
    work.add(*map(marked, FRUIT_TEXTS))
    work.retrain()
    return work


def test_with_nothing_downloaded_it_learns_from_spelling(trained):
    assert trained.project.model_config(ENTITIES)["reader"] == "spelling"
    assert trained.found("She sold quinces today.") == ["quinces"]


def test_with_nothing_downloaded_names_are_found_before_and_after_a_little_work(work):
    work.define("PER", "LOC")
    text = "I heard that John Smith flew to London."
    (number,) = work.add(text)
    first, second = work.pending(number)
    assert (first.model, work.found(text)) == (CHARNER.shipped_name, ["John Smith", "London"])
    work.decide(edits.reject, number, second)
    assert work.found(text) == ["John Smith"]
    assert work.pending(number)[0].score == first.score
    work.recent.clear()
    work.retrain()
    assert work.project.model_config(ENTITIES)["reader"] == "letters"
    assert [(m.model, m.span) for m in work.pending(*work.add(text))] == [(LEARNED, first.span)]


@pytest.mark.parametrize("is_trained", [False, True])
def test_one_mark_of_a_new_label_reaches_words_like_it_and_undo_takes_it_back(work, is_trained):
    work.add(*map(marked, FRUIT_TEXTS * is_trained))
    work.retrain()
    work.add_label("TUMOUR")
    (number,) = work.add("A nurse found a retinoblastoma last week.")
    later = "The nurse found a neuroblastoma last week, and went home."
    assert work.found(later) == []
    work.decide(edits.add_mark, number, Mark(ENTITIES, 16, 30, "TUMOUR"))
    assert work.found(later) == ["neuroblastoma"]
    assert work.found("The bank raised its rate last week.") == []
    assert work.found(FRUIT_TEXTS[0].replace("[apples]", "figs")) == ["figs"] * is_trained
    while work.project.document(number).marks:
        work.project.take_step(undo=True)
    assert work.found(later) == []


def test_a_rejection_reaches_the_rest_of_the_text_and_undo_shows_that_suggestion_again(trained):
    (number,) = trained.add("We ate noodles today. She sold noodles today. I buy figs today.")
    first, _, figs = trained.pending(number)
    trained.decide(edits.reject, number, first)
    assert [mark.claim for mark in trained.pending(number)] == [figs.claim]
    trained.project.take_step(undo=True)
    assert first in next(trained.project.documents([number])).marks
    assert len(trained.pending(number)) == 3


def test_a_corrected_label_and_edge_are_followed(trained):
    (number,) = trained.add("We ate noodles today. She sold noodles today.")
    first, _ = trained.pending(number)
    trained.add_label("DISH")
    trained.decide(edits.correct, number, first, label="DISH", end=first.end + 6)
    assert [(m.span, m.label) for m in trained.pending(number)] == [((31, 44), "DISH")]


def test_only_the_last_few_sentences_are_read_however_much_was_decided(work):
    (number,) = work.add(marked("We ate [figs] today. " * 300, finished=False))
    places = [Place(number, *mark.span) for mark in work.project.document(number).marks]
    layer = work.project.scheme().layer(ENTITIES)
    examples = instant.recent_examples(
        work.project, layer, [Place(999, 0, 5), *places, *places[-3:]]
    )
    assert [[m.span for m in e.accepted] for e in examples] == [[(7, 11)]] * instant.MOST_SENTENCES


def test_a_step_says_which_layers_it_touched(work):
    project, (number,) = work.project, work.add(marked("We ate [figs] today.", finished=False))
    document = project.document(number)

    def after(edit, *arguments):
        edit(project, document, *arguments)
        step = project.next_step(undo=True)
        project.take_step(undo=True)
        undone = touched(project, step)
        project.take_step(undo=False)
        assert touched(project, step) == undone
        return undone

    assert after(edits.withdraw, document.marks[0]) == {ENTITIES: [Place(number, 7, 11)]}
    assert set(after(edits.review, ["a", "b"], Stage.FINISHED)) == {"a", "b"}
    assert set(after(edits.write_note, "Hm")) == {"notes"}
    assert after(edits.edit_text, Splice(0, 0, "So ")) is None


def test_a_layer_is_fitted_again_only_when_its_examples_have_changed(trained, monkeypatch):
    fitted, fit = [], teaching.fit
    monkeypatch.setattr(teaching, "fit", lambda *given: fitted.append(1) or fit(*given))
    trained.add(marked("We ate [figs] today.", "other"))
    assert trained.retrain()[0].examples == len(FRUIT_TEXTS)
    assert not fitted
    trained.add(marked("We like [figs]."))
    trained.retrain()
    assert fitted


def rewrite(project, **config):
    model = project.trained_model(ENTITIES)
    project.keep_model(ENTITIES, replace(model, config=model.config | config))


@pytest.mark.parametrize("stale", [{"edition": "old"}, {"reader": "gone"}])
@pytest.mark.parametrize("is_read_only", [False, True])
def test_a_stale_model_is_learned_again_once(trained, monkeypatch, stale, is_read_only):
    def refuse(*_arguments):
        raise FusenError("It is read-only.")

    project, engine = trained.project, Engine()
    rewrite(project, **stale)
    if is_read_only:
        monkeypatch.setattr(Project, "keep_model", refuse)
    engine.project = project.path
    for _ in range(2):
        marker = entity_marker(engine)
        assert (marker.name, marker.find(["I buy kiwis today."])[0][0].span) == (LEARNED, (6, 11))
        monkeypatch.setattr(teaching, "fit", None)
    assert teaching.is_stale(project.model_config(ENTITIES)) == is_read_only


def test_a_model_from_before_clues_were_counted_takes_corrections(trained):
    model = trained.project.trained_model(ENTITIES)
    arrays = safetensors.numpy.load(model.weights)
    del arrays["clue_counts"]
    old = TrainedModel(model.config | {"stamp": 0}, safetensors.numpy.save(arrays))
    trained.project.keep_model(ENTITIES, old)
    (number,) = trained.add(
        Document("We ate noodles today. I buy noodles today. I buy figs today.")
    )
    trained.decide(edits.reject, number, trained.pending(number)[0])
    assert [(m.span, m.status) for m in trained.pending(number)] == [((49, 53), Status.SUGGESTED)]
