import pytest
from hypothesis import given

from core.text.languages import detect_language
from core.text.sentences import LONGEST, split_sentences
from core.text.words import character_at, units, word_at, words
from tests.support.texts import texts


@pytest.mark.parametrize(
    "sentences",
    [
        ["雨が降った。", "試合は中止だ！"],
        ["彼は「行くよ。待ってて。」と言った。", "私は待った。"],
        ["値は３．５である．", "次に進む．"],
        ["Dr. Smith met J. Doe at 3.30 in the U.S. capital.", " It rained."],
        ['She said "Go."', " He went."],
        ["A headline", "\r\nThe story is\nwrapped here."],
    ],
)
def test_where_sentences_end(sentences):
    found = split_sentences("".join(sentences), "ja")
    assert [each.text for each in found] == [each.strip() for each in sentences]


@given(texts(most=60))
def test_sentences_units_and_words_each_cover_all_that_is_not_space(text):
    sentences = [(each.start, each.end) for each in split_sentences(text, "ja")]
    for found in (sentences, units(text), words(text)):
        assert found == sorted(found)
        assert "".join("".join(text[a:b] for a, b in found).split()) == "".join(text.split())


@pytest.mark.parametrize("piece", ["あ", "漢字の列", "word ", "x", "👨🏻‍🚒", "(", "「", "."])
def test_a_long_line_is_cut_into_windows_and_nothing_is_dropped(piece):
    text = piece * (20_000 // len(piece))
    found = split_sentences(text, "ja")
    assert max(len(each.text) for each in found) <= LONGEST
    assert "".join(each.text for each in found).replace(" ", "") == text.replace(" ", "")


def test_words_of_a_line_too_long_for_the_dictionary_to_take_at_once():
    text = "東京へ行く" * 4000
    assert "".join(text[start:end] for start, end in words(text)) == text


def test_the_word_and_the_character_at_an_offset():
    assert word_at("田中さんが来た", 1) == (0, 2)
    assert word_at("I don't know", 3) == (2, 7)
    assert character_at("a👨🏻‍🚒b", 3) == (1, 5)


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("雨が降った。", "ja"),
        ("東京都知事選挙", "ja"),
        ("Google DeepMindはAlphaFoldを発表した。", "ja"),
        ("The word 付箋 means a sticky note.", "en"),
        ("Tokyo", "en"),
        ("", "en"),
        ("12 + 30 😀", "en"),
        ("Die Regierung hat am Montag ein neues Gesetz beschlossen.", "de"),
        ("Le gouvernement a annoncé lundi une nouvelle loi sur les retraites.", "fr"),
        ("我们今天下午在北京大学的图书馆里开会讨论这个问题的解决办法。", "zh"),
        ("오늘은 날씨가 아주 좋습니다.", "ko"),
    ],
)
def test_language_detection(text, lang):
    assert detect_language(text) == lang


def test_each_sentence_of_a_mixed_text_has_its_own_language():
    found = split_sentences("雨が降った。\nIt rained all day.", "ja")
    assert [each.lang for each in found] == ["ja", "en"]
