"""How well annotators agree.

An item is whatever each of them gave one value: a text, a word, or a pair of spans. `Ratings`
counts the items by who said what, so that its size does not grow with the corpus.
"""

from collections import Counter
from collections.abc import Iterator

Ratings = Counter[tuple[tuple[str, str], ...]]  # ((annotator, value), ...) -> items


def confusion(ratings: Ratings, first: str, second: str) -> Counter[tuple[str, str]]:
    """How often the first said one value where the second said another."""
    pairs: Counter[tuple[str, str]] = Counter()
    for said, items in ratings.items():
        if first in (values := dict(said)) and second in values:
            pairs[values[first], values[second]] += items
    return pairs


def cohen_kappa(pairs: Counter[tuple[str, str]]) -> float | None:
    """Cohen (1960). Like the others, it is undefined when only one value was ever given."""
    if len({value for pair in pairs for value in pair}) < 2:
        return None
    from sklearn.metrics import cohen_kappa_score

    first, second = zip(*pairs, strict=True)
    return float(cohen_kappa_score(first, second, sample_weight=list(pairs.values())))


def fleiss_kappa(ratings: Ratings) -> float | None:
    """Fleiss (1971), with each item weighing the same however many rated it."""
    total, observed = 0, 0.0
    shares: dict[str, float] = {}
    for values, raters, items in _items(ratings):
        total += items
        observed += items * sum(n * (n - 1) for n in values.values()) / (raters * (raters - 1))
        for value, n in values.items():
            shares[value] = shares.get(value, 0) + items * n / raters
    if len(shares) < 2:
        return None
    expected = sum((share / total) ** 2 for share in shares.values())
    return (observed / total - expected) / (1 - expected)


def krippendorff_alpha(ratings: Ratings) -> float | None:
    """Krippendorff's α for nominal values, from the matrix of coincidences."""
    disagreeing = 0.0
    totals: Counter[str] = Counter()
    for values, raters, items in _items(ratings):
        disagreeing += items * sum(n * (raters - n) for n in values.values()) / (raters - 1)
        totals.update({value: items * n for value, n in values.items()})
    if len(totals) < 2:
        return None
    pairable = totals.total()
    return 1 - (pairable - 1) * disagreeing / sum(n * (pairable - n) for n in totals.values())


def _items(ratings: Ratings) -> Iterator[tuple[Counter[str], int, int]]:
    for said, items in ratings.items():
        if len(said) > 1:
            yield Counter(value for _, value in said), len(said), items
