from collections import Counter

import pytest

from core.metrics.agreement import cohen_kappa, confusion, fleiss_kappa, krippendorff_alpha


def ratings(*rows):
    """A row for each annotator and a column for each item; a dot is no rating."""
    items = zip(*rows, strict=True)
    return Counter(tuple((str(n), v) for n, v in enumerate(item) if v != ".") for item in items)


def test_two_annotators_worked_out_by_hand():
    said = ratings("aaaaaabbbb", "aaaabbabbb")
    assert cohen_kappa(confusion(said, "0", "1")) == pytest.approx((0.7 - 0.5) / 0.5)
    expected = 0.55**2 + 0.45**2
    assert fleiss_kappa(said) == pytest.approx((0.7 - expected) / (1 - expected))
    assert krippendorff_alpha(said) == pytest.approx(1 - 19 * 6 / (2 * 11 * 9))


def test_three_annotators_with_a_missing_rating():
    assert fleiss_kappa(ratings("aab", "abb", "abb")) == pytest.approx(
        (7 / 9 - 41 / 81) / (40 / 81)
    )
    # The lone last rating pairs with nothing; the second item has 2 + 2 halves of disagreement.
    assert krippendorff_alpha(ratings("aaba", "abb.", ".bb.")) == pytest.approx(1 - 7 * 2 / 30)


def test_one_value_throughout_has_no_score():
    said = ratings("aa", "aa")
    assert cohen_kappa(confusion(said, "0", "1")) is fleiss_kappa(said) is None
    assert krippendorff_alpha(said) is None
