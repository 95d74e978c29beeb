import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.documents import ENTITIES, READINGS, Document, Mark, Status
from core.errors import FusenError
from core.store import corpus, edits
from core.store.project import Project
from core.text.folding import fold
from core.text.matching import By
from core.text.offsets import Splice
from core.tools.search import Query, inconsistencies, search
from tests.support.corpus import add, mark, read
from tests.support.texts import AWKWARD

TEXTS = (
    "雨の東京都でパンを食べた。京都では食べません。",
    "😀 ﾊﾟﾝとＡＢＣ\0。 The mice ate; a category of cat.",
    'He said "100%" OR NEAR(x)',
)


def found(project, text, by=By.TEXT):
    return [hit.text for hits in search(project, Query(text, by)) for hit in hits]


@pytest.mark.parametrize(
    ("by", "query", "expected"),
    [
        (By.TEXT, "雨", ["雨"]),
        (By.TEXT, "東京", ["東京"]),
        (By.TEXT, "パン", ["パン", "ﾊﾟﾝ"]),
        (By.TEXT, "abc", ["ＡＢＣ"]),
        (By.TEXT, "ンとa", ["ﾝとＡ"]),
        (By.TEXT, "CAT", ["cat", "cat"]),
        (By.TEXT, "%", ["%"]),
        (By.TEXT, '" OR NEAR(', ['" OR NEAR(']),
        (By.TEXT, "大阪", []),
        (By.WORD, "cat", ["cat"]),
        (By.WORD, "京都", ["京都"]),
        (By.REGEX, r"\d+%|食.", ["食べ", "食べ", "100%"]),
        (By.LEMMA, "食べる", ["食べた", "食べません"]),
        (By.LEMMA, "食べました", ["食べた", "食べません"]),
        (By.LEMMA, "eat", ["ate"]),
        (By.LEMMA, "the mouse", ["The mice"]),
        (By.READING, "きょうとでは", ["京都では"]),
        (By.READING, "アメ", ["雨"]),
        (By.POS, "verb", ["食べ", "食べ", "ate", "said"]),
        (By.POS, "地名", ["東京都", "京都"]),
    ],
)
def test_each_way_of_searching_finds_the_same_the_second_time(project, by, query, expected):
    add(project, *TEXTS)
    assert found(project, query, by) == found(project, query, by) == expected


def test_ruby_is_found_by_its_reading(project):
    ruby = Mark(READINGS, 0, 2, value="とも", status=Status.ACCEPTED)
    corpus.add_documents(project, [Document("強敵が来た", marks=(ruby,))])
    assert found(project, "とも", By.READING) == found(project, "とも", By.READING) == ["強敵"]


@pytest.mark.parametrize("by", [By.TEXT, By.LEMMA])
def test_search_follows_edits_and_undo(project, by):
    add(project, "雨が降る")
    edits.edit_text(project, read(project), Splice(0, 1, "雪"))
    for undo, there, gone in ((True, "雪", "雨"), (False, "雨", "雪"), (True, "雪", "雨")):
        assert (found(project, there, by), found(project, gone, by)) == ([there], [])
        project.take_step(undo=undo)
    corpus.remove_document(project, read(project))
    assert found(project, "雨", by) == []


pieces = st.sampled_from([*AWKWARD, "ｶﾞ", "ガ", "Ａ", "ß", "㍿", "\0", '"', "abc"])


@settings(max_examples=25)
@given(st.lists(st.lists(pieces, min_size=1, max_size=12), min_size=1, max_size=4), st.data())
def test_the_index_misses_nothing_and_offsets_cover_the_words(texts, data):
    with (
        tempfile.TemporaryDirectory() as folder,
        Project(Path(folder, "p"), create=True) as project,
    ):
        add(project, *map("".join, texts))
        for text in texts:
            start = data.draw(st.integers(0, len(text) - 1))
            if (query := "".join(text[start : start + data.draw(st.integers(1, 5))])).strip():
                hits = [hit for page in search(project, Query(query)) for hit in page]
                holders = {
                    n for n, each in enumerate(texts, 1) if fold(query) in fold("".join(each))
                }
                assert {hit.document_id for hit in hits} == holders
                assert all(fold(query) in fold(hit.text) for hit in hits)


def test_labels_are_searched_and_mixed_ones_are_listed(project):
    add(project, "Paris and Rome", "PARIS and Rome")
    for number, word, label in [
        (1, "Paris", "LOC"),
        (2, "PARIS", "PER"),
        (1, "Rome", "LOC"),
        (2, "Rome", "LOC"),
    ]:
        mark(project, number, word, label)
    assert found(project, "loc", By.LABEL) == ["Paris", "Rome", "Rome"]
    assert list(inconsistencies(project, ENTITIES))[-1] == [("Paris", {"LOC": 1, "PER": 1})]


@pytest.mark.parametrize(("pattern", "cause"), [("(", "not a regular"), ("(a|aa)+$", "too long")])
def test_a_faulty_or_endless_pattern_is_a_message(project, pattern, cause):
    add(project, "a" * 80 + "b")
    with pytest.raises(FusenError, match=cause):
        found(project, pattern, By.REGEX)
