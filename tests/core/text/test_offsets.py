import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.documents import Mark
from core.text.offsets import Splice, difference, follow
from tests.support.texts import spans, splices, texts


@given(texts(), texts())
def test_the_difference_turns_one_text_into_the_other_and_is_minimal(old, new):
    splice = difference(old, new)
    removed = old[splice.start : splice.end]
    assert splice.apply(old) == new
    assert not (removed and splice.text) or removed[0] != splice.text[0]
    assert not (removed and splice.text) or removed[-1] != splice.text[-1]


@given(texts(1), st.data())
def test_a_mark_stays_inside_the_text_and_keeps_what_an_edit_did_not_touch(text, data):
    (start, end), splice = data.draw(spans(text)), data.draw(splices(text))
    after, edited = follow(Mark("entities", start, end), splice), splice.apply(text)
    if end <= splice.start or splice.end <= start:
        assert edited[slice(*after.span)] == text[start:end]
    elif after:
        assert 0 <= after.start < after.end <= len(edited)
    else:
        assert splice.start <= start <= end <= splice.end


@pytest.mark.parametrize(
    ("splice", "marked"),
    [
        (Splice(0, 0, "😀"), "New York"),
        (Splice(3, 3, "old "), "New York"),
        (Splice(11, 11, "er"), "New York"),
        (Splice(7, 7, "big "), "New big York"),
        (Splice(0, 7, ""), "York"),
        (Splice(6, 15, "!"), "New"),
    ],
)
def test_what_a_span_holds_after_an_edit(splice, marked):
    after = follow(Mark("entities", 3, 11), splice)
    assert splice.apply("in New York now")[slice(*after.span)] == marked
