"""The shipped models, on sentences written for these tests."""

import subprocess
import sys

import numpy as np
import pytest

from core.documents import Document, in_reading_order
from core.models.subjects import inventory
from core.models.topics import SUBJECT_VECTORS, describe
from core.runtime.catalogue import EMBEDDER, T5_SMALL
from core.runtime.encoder import Encoder
from core.text.commas import corrected
from core.tools.catalogue import TOOLS
from core.tools.running import Task, read_whole
from gui.trying.welcome import sample
from tests.support.marian import PAIRS


@pytest.fixture
def findings(engine):
    def findings(tool, text, *, lang=None, meta=None, **options):
        passage = read_whole(Document(text, lang, meta or {}))
        found = Task(TOOLS[tool], TOOLS[tool].options(**options)).run(engine, [passage])
        said = " ".join(map(str, found.failures + found.remarks))
        return in_reading_order(found.marks[passage]), said

    return findings


@pytest.fixture
def run(findings):
    def run(*arguments, **options):
        marks, said = findings(*arguments, **options)
        assert said == ""
        return marks

    return run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "😀 Angela Merkel visited Microsoft in Seattle on 3 May 2019 and paid $40.",
            {"Angela Merkel PER", "Microsoft ORG", "Seattle LOC", "3 May 2019 DATE", "$40 MONEY"},
        ),
        (
            "𠮷野家の話。\r\n山田太郎さんは2019年5月3日に大阪でトヨタ自動車の社長と会った。",
            {"山田太郎 PER", "2019年5月3日 DATE", "大阪 LOC", "トヨタ自動車 ORG"},
        ),
        (
            "山田太郎さんが来た。\u2028She flew from London to Paris.",
            {"山田太郎 PER", "London LOC", "Paris LOC"},
        ),
    ],
)
def test_entities(run, text, expected):
    marks = run("entities", text)
    assert {f"{text[slice(*mark.span)]} {mark.label}" for mark in marks} >= expected
    assert all(0 < mark.score <= 1 for mark in marks)


@pytest.mark.parametrize("emoji", ["😀", "✨", "❤️", "👨🏻‍🚒", "🇯🇵"])
def test_an_emoji_is_no_part_of_the_name_beside_it(run, emoji):
    text = f"{emoji}山田太郎さんは今も大阪{emoji}に住んでいる。"
    names = [text[slice(*mark.span)] for mark in run("entities", text)]
    assert names[0] == "山田太郎"
    assert not set(emoji) & set("".join(names))


def test_a_name_that_ends_inside_an_encoder_token_is_found_exactly(run, engine):
    text = "これは日本の古い歌だ。"
    assert text.index("の") not in engine.encoder(6).tokenize(text).spans
    assert [text[slice(*mark.span)] for mark in run("entities", text)] == ["日本"]


def test_a_very_long_line_is_analysed_to_its_end(run):
    text = "きのうは雨で外に出られず家で本を読んでいて、" * 900 + "その後で大阪へ行った"
    assert len(text) > 19_800
    assert text[slice(*run("entities", text)[-1].span)] == "大阪"


@pytest.mark.parametrize(
    ("text", "edited"),
    [
        (
            "雨が降っていたが試合は予定どおり行われた。",
            "雨が降っていたが、試合は予定どおり行われた。",
        ),
        (
            "雨が降っていたが試合は予定どおり行われた．",
            "雨が降っていたが，試合は予定どおり行われた．",
        ),
        ("東京の、大学で新しい研究が始まった。", "東京の大学で新しい研究が始まった。"),
        ("However the results were not clear.", "However, the results were not clear."),
        ("We sell apples, pears plums, and figs.", "We sell apples, pears, plums, and figs."),
        ("The results of, the study were clear.", "The results of the study were clear."),
        ("If it rains, we will pay 1,000 yen.", "If it rains, we will pay 1,000 yen."),
    ],
)
def test_commas_in_text_with_none_some_or_all(run, text, edited):
    assert corrected(text, run("commas", text, level="balanced")) == edited


def test_each_comma_level_holds_the_one_before(run):
    text = sample("ja-travel").text + sample("ja-news").text
    sure, balanced, every = (set(run("commas", text, level=n)) for n in ("sure", "balanced", "all"))
    assert sure < balanced < every


@pytest.mark.parametrize(("to", "word"), [("de", "Haus"), ("fr", "maison"), ("ro", "Casa")])
def test_t5_translates_each_sentence_and_every_word_has_a_risk(run, to, word):
    text = "The house is small. We like it."
    first, second = run("translate", text, to=to, model=T5_SMALL.name)
    assert (first.span, second.span, first.model) == ((0, 19), (20, 31), T5_SMALL.name)
    by_text = {first.value[each["start"] : each["end"]]: each for each in first.details["words"]}
    assert "".join(by_text) == first.value.replace(" ", "")
    assert all(0 <= each["risk"] <= 1 for each in by_text.values())
    assert "house" in [text[start:end] for start, end in by_text[word]["source"]]


def test_marian_translates_japanese_and_leaves_english_as_it_is(run, marian, cache):
    marks = run("translate", "".join(PAIRS) + "\nHello there.", model=str(marian))
    assert [mark.value for mark in marks] == [*PAIRS.values(), "Hello there."]
    assert [mark.model for mark in marks] == [marian.name] * 3 + ["unchanged"]


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        (
            "The old bridge was closed in 1998.",
            "Die alte Brücke wurde 1998 geschlossen.",
            "Die alte Gurke wurde 1998 gesungen gesungen.",
        ),
        ("私は毎朝コーヒーを飲みます。", "I drink coffee every morning.", "He sold the red car."),
    ],
)
def test_quality_prefers_the_right_translation(run, source, right, wrong):
    (good,), (bad,) = (run("quality", source, meta={"translation": t}) for t in (right, wrong))
    assert good.score > bad.score + 0.1
    flagged = [sum(word["bad"] for word in mark.details["words"]) for mark in (good, bad)]
    assert flagged[0] < flagged[1]


def test_words_are_flagged_from_the_risk_tuned_for_their_languages(run):
    pair = {"translation": "Die Regierung hat den Haushalt nach langem Streit knapp gebilligt."}
    flagged = [
        sum(word["bad"] for word in mark.details["words"])
        for lang, to in (("en", "de"), ("ro", "en"))
        for mark in run("quality", "After a row, ministers passed it.", meta=pair, lang=lang, to=to)
    ]
    assert flagged[0] > flagged[1]


def test_an_empty_translation_scores_nothing(run):
    assert [mark.score for mark in run("quality", "Hello.", meta={"translation": " "})] == [0]


@pytest.mark.parametrize(
    "text",
    [
        "The striker scored twice as the home team won the football match after a late penalty.",
        "サッカーの試合でエースが2得点を挙げ、チームはリーグ戦の首位に立った。",
    ],
)
def test_topics_are_named_in_both_languages_with_their_support(run, text):
    marks = run("topics", text)
    assert marks[0].details["names"] == {"en": "Sport", "ja": "スポーツ"}
    assert {mark.details["kind"] for mark in marks} == {"subject", "phrase"}
    assert all(mark.details["support"] for mark in marks)
    assert all(word in text for mark in marks for word in mark.details["support"])


def test_the_inventory_is_large_and_its_shipped_vectors_are_current(engine):
    subjects, shipped = inventory(), np.load(SUBJECT_VECTORS)
    assert len({subject.names["en"] for subject in subjects}) == len(shipped) >= 1500
    fresh = describe(engine.encoder(None, EMBEDDER), subjects[::40])
    assert np.abs(fresh - shipped[::40].astype(int)).mean(axis=1).max() < 4


@pytest.mark.parametrize("tool", ["entities", "commas", "topics"])
@pytest.mark.parametrize("text", ["", " \n\u00a0", "\0", "😀", "…", "\u200b"])
def test_text_with_no_words_gives_no_marks(run, tool, text):
    assert run(tool, text) == []


def test_a_language_that_a_tool_lacks_is_said(findings):
    german = "Die Regierung in Berlin hat am Montag ein neues Gesetz beschlossen."
    assert "less reliably in German" in findings("entities", german)[1]
    assert findings("commas", german) == ([], "Commas are checked only in Japanese and English.")
    assert (
        "no model that translates German into Korean" in findings("translate", german, to="ko")[1]
    )


def test_after_an_edit_only_the_changed_sentence_is_encoded(run, monkeypatch):
    for tool in ("entities", "commas"):
        run(tool, "Ann lives in Rome. Bob lives in Oslo.")
    asked, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, t: asked.extend(t) or encode(self, t))
    for tool in ("entities", "commas"):
        run(tool, "Ann now lives in Rome. Bob lives in Oslo.")
    assert asked == ["Ann now lives in Rome."]


def test_the_window_and_the_list_of_tools_import_no_model_library():
    code = "import sys, core.cli, gui.application; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "core.tools.entities" in loaded
    assert not {"torch", "spacy", "transformers", "ctranslate2"} & set(loaded)
