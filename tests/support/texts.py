"""Texts and edits that are hard on offsets."""

from hypothesis import strategies as st

from core.text.offsets import Splice

AWKWARD = [*"aB 。、,.東京の\n\r\t\u00a0\u2028אב", "\r\n", "😀", "𠮷", "👨🏻‍🚒", "e\u0301", "<b>"]


def texts(least=0, most=30):
    return st.lists(st.sampled_from(AWKWARD), min_size=least, max_size=most).map("".join)


def spans(text):
    return st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted).map(tuple)


def splices(text):
    return st.builds(lambda span, new: Splice(*span, new), spans(text), texts(most=4))
