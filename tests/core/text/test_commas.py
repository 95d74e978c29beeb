import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.documents import COMMAS, Mark
from core.models.commas import spoil
from core.text.commas import corrected, is_gap, japanese_comma, punctuating_commas, without_commas
from core.text.sentences import Sentence
from tests.support.texts import texts


@pytest.mark.parametrize("text", ["It cost 1,000 yen", "二、三日かかる", "１，０００円", "see a,b"])
def test_a_comma_inside_a_number_or_a_code_is_not_punctuation(text):
    assert punctuating_commas(text) == []


@pytest.mark.parametrize(
    ("text", "comma"),
    [
        ("雨が降った。", "、"),
        ("今日は，雨だ。", "，"),
        ("雨が降った．", "，"),
        ("Hello, world と、書く。", "、"),
    ],
)
def test_the_text_decides_which_comma_is_used(text, comma):
    assert japanese_comma(text) == comma


@pytest.mark.parametrize(
    ("text", "offset", "lang"),
    [("雨だ。", 2, "ja"), ("雨、だ", 2, "ja"), ("約１２円", 2, "ja"), ("a cat", 3, "en")],
)
def test_places_where_no_comma_can_go(text, offset, lang):
    assert not is_gap(text, offset, lang)


def test_a_comma_that_was_accepted_and_then_typed_is_not_doubled():
    assert corrected("Yes, we can", [Mark(COMMAS, 3, 3, value=",")]) == "Yes, we can"


@given(texts())
def test_taking_commas_out_leaves_gaps_where_they_stood(text):
    offsets = punctuating_commas(text)
    stripped, gaps = without_commas(text, offsets)
    for gap, offset in reversed([*zip(gaps, offsets, strict=True)]):
        stripped = stripped[:gap] + text[offset] + stripped[gap:]
    assert stripped == text


@given(st.integers(0, 10_000))
def test_the_changes_of_a_spoiled_sentence_put_it_right(seed):
    text = "However, when it rains, we pay 1,000 yen and take the bus."
    spoiled = spoil(Sentence(0, text, "en"), random.Random(seed))
    marks = [Mark(COMMAS, a, b, value="," if a == b else "") for a, b in spoiled.changes]
    assert corrected(spoiled.text, marks) == text
