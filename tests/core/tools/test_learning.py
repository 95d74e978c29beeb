"""Learning as people work, with the real encoders, on model-written sentences."""

import subprocess
import sys

import pytest
from sqlalchemy import select

from core.documents import ENTITIES, Document, Kind, Mark
from core.store import edits
from core.store.schema import ranking
from core.text.offsets import Splice
from core.tools import learning
from core.tools.engine import Engine, read_model, shipped_folder
from core.tools.markers import LEARNED, SHIPPED
from tests.core.tools.lessons import FRUIT_TEXTS, FRUITS, SPORT, WEATHER, Work, labelled, marked

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture
def work(project, engine):
    return Work(project, engine)


def test_importing_the_jobs_loads_no_model_library():
    code = "import sys, core.tools.learning; assert not {'numpy', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_few_marks_in_unfinished_texts_give_suggestions_and_no_flood(work):
    work.add(*(marked(text, finished=False) for text in FRUIT_TEXTS[::4]))
    assert work.retrain() == [learning.Learned([], len(FRUIT_TEXTS[::4]))]
    assert "apples" in work.found("He carried apples to the old station on Monday.")
    assert not work.found("The committee will publish its report after the summer holidays.")


def test_unfinished_documents_are_not_negatives(project, engine):
    found = {}
    for finished in (False, True):
        work = Work(project, engine, f"finished {finished}")
        half_done = [f"We bought [{fruit}] and she sold melons." for fruit in FRUITS]
        work.add(*(marked(text, work.layer) for text in ["I like [melons].", *FRUIT_TEXTS]))
        work.add(*(marked(text, work.layer, finished=finished) for text in half_done))
        work.retrain()
        found[finished] = work.found("We bought pears and she sold melons.")
    assert found == {False: ["pears", "melons"], True: ["pears"]}


def test_a_rejection_teaches_it(work):
    work.add(*map(marked, FRUIT_TEXTS))
    work.retrain()
    for number in work.add("We ate noodles today.", "She sold noodles today."):
        edits.reject(work.project, work.project.document(number), *work.pending(number))
    assert work.retrain()[0].examples == len(FRUIT_TEXTS) + 2
    assert work.found("I buy noodles today.") == []
    assert work.found("I buy pears today.") == ["pears"]


def test_running_again_changes_and_brings_back_nothing_that_was_decided(work):
    work.add(*map(marked, FRUIT_TEXTS))
    work.retrain()
    (number,) = work.add("We ate apples today. She sold pears today. I buy figs today.")
    apples, pears, figs = work.pending(number)
    assert (figs.model, figs.label, figs.score > 0.5) == (LEARNED, "FRUIT", True)
    project = work.project
    edits.correct(project, project.document(number), apples, end=apples.end + 6)
    edits.accept(project, project.document(number), [pears])
    edits.reject(project, project.document(number), figs)
    decided = project.document(number).marks
    for _ in range(2):
        assert work.pending(number) == []
        assert project.document(number).marks == decided
        work.retrain()


def test_a_japanese_name_inside_a_token_is_found_exactly(work, engine):
    frames = ("これは[{}]の古い歌だ。", "彼は[{}]の料理が好きだ。", "来年は[{}]へ行く。")
    places = ("中国", "韓国", "タイ", "インド")
    work.add(*(marked(frame.format(place), label="国") for frame in frames for place in places))
    work.retrain()
    text = "それは日本の新しい映画だ。"
    assert text.index("の") not in engine.encoder(6).tokenize(text).spans
    assert work.found(text) == ["日本"]


@pytest.mark.parametrize("finished", [False, True])
def test_the_shipped_head_marks_the_schemes_labels_before_and_after_a_little_work(work, finished):
    text = "Angela Merkel visited Microsoft in Seattle on 3 May 2019."
    work.define("PER", "LOC")
    assert {mark.model for mark in work.pending(*work.add(text))} == {SHIPPED}
    work.add(marked("We met [Ann Lee] there.", label="PER", finished=finished))
    work.retrain()
    assert {mark.model for mark in work.pending(*work.add(text))} == {LEARNED}
    assert work.found(text) == ["Angela Merkel", "Seattle"]


def test_a_bilstm_kept_in_the_project_is_used_and_not_dropped(work):
    work.project.keep_model(ENTITIES, read_model(shipped_folder(ENTITIES)))
    work.define("LOC")
    work.add(*map(marked, FRUIT_TEXTS))
    assert work.retrain() == []
    assert [mark.model for mark in work.pending(*work.add("Ann is in Paris."))] == ["work-entities"]


def test_undoing_the_marks_ends_the_suggestions_but_not_imported_ones(work):
    imported = Mark(ENTITIES, 0, 2, "FRUIT", model="theirs")
    (number,) = work.add(Document("We ate figs today.", marks=(imported,)))
    work.add(*map(marked, FRUIT_TEXTS))
    work.retrain()
    assert [mark.model for mark in work.pending(number)] == ["theirs", LEARNED]
    work.project.take_step(undo=True)
    assert work.retrain() == []
    assert work.project.trained_model(ENTITIES) is None
    assert work.pending(number) == [imported]


def test_a_long_text_is_marked_in_parts_and_an_edit_meanwhile_ends_no_job(work):
    work.add(*map(marked, FRUIT_TEXTS))
    work.retrain()
    long, short = work.add("We ate figs today. " * 200, "I buy pears today.")
    assert len(work.pending(long)) == 200
    job = learning.premark(
        work.project.path, ENTITIES, [(each, 0) for each in (long, 999, short)], work.engine
    )
    assert next(job) == long
    edits.edit_text(work.project, work.project.document(long), Splice(0, 0, "So "))
    assert list(job) == [None, short]


def test_the_curve_is_scored_on_texts_that_were_held_back(work):
    # These labels are arbitrary, so only a model that had seen a text could get it right.
    texts = (f"We ate [{fruit}] on day {day}." for day in range(2) for fruit in FRUITS)
    work.add(*(marked(text, label=f"L{n}") for n, text in enumerate(texts)))
    (learned,) = work.retrain()
    assert learned.curve == [(6, 0), (12, 0)]
    assert work.project.model_config(ENTITIES)["curve"] == [[6, 0], [12, 0]]
    assert work.retrain() == [learned]


def test_a_restart_encodes_nothing_again_and_mends_a_damaged_file(work, cache, models):
    work.engine = Engine()
    work.add(*map(marked, FRUIT_TEXTS))
    learned = work.retrain()
    next((cache / "readings").iterdir()).write_bytes(b"cut")
    work.engine = Engine()
    assert work.job(learning.learn)[-1:] == learned
    work.engine = Engine()
    work.engine.encoder = None
    assert work.job(learning.learn)[-1:] == learned


def test_the_queue_puts_doubt_first_and_a_copy_last(work):
    work.add(*map(marked, FRUIT_TEXTS))
    new = "Farmers pick mangoes, walnuts and wild rice or buy bread and cheese."
    known, doubtful, copy = work.add("We ate figs today.", new, new)
    assert work.job(learning.rank) == []
    work.retrain()
    assert work.job(learning.rank) == [True]
    with work.project.reading() as connection:
        query = select(ranking.c.document_id).order_by(ranking.c.usefulness.desc())
        first, second, third = connection.scalars(query)
    assert (second, {first, third}) == (known, {doubtful, copy})


def test_exclusive_labels_are_learned_without_finishing_a_text(work):
    work.layer = "kind"
    work.add(*(labelled(text, "sport", finished=False) for text in SPORT))
    work.add(*(labelled(text, "weather", finished=False) for text in WEATHER))
    work.retrain()
    assert work.found("投手が三振を奪って試合に勝った。") == ["sport"]
    assert work.found("Heavy snow is expected tonight.") == ["weather"]
    assert work.found(" ") == []


def test_one_label_and_no_negatives_does_not_label_everything(work):
    work.layer = "kind"
    work.define("sport", kind=Kind.DOCUMENT, is_exclusive=False)
    work.add(*(labelled(text, "sport", finished=False) for text in SPORT))
    work.retrain()
    assert work.found(SPORT[0]) == ["sport"]
    assert work.found("The bank raised its interest rate.") == []


def test_a_text_can_have_several_labels_or_none(work):
    work.layer = "kind"
    work.define("sport", "weather", kind=Kind.DOCUMENT, is_exclusive=False)
    for sport, weather in zip(SPORT, WEATHER, strict=True):
        both = labelled(f"{sport} {weather}", "sport", "weather")
        work.add(labelled(sport, "sport"), labelled(weather, "weather"), both)
    work.add(labelled("The bank raised its rate."))
    work.retrain()
    assert set(work.found(f"{SPORT[0]} {WEATHER[2]}")) == {"sport", "weather"}
    assert work.found("The bank cut its rate.") == []
