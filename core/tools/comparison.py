"""Comparing the annotators of one layer, with each other and with the gold set."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from core.documents import GOLD, Document, Kind, Mark
from core.metrics import agreement
from core.metrics.spans import Matches, match
from core.scheme import Layer
from core.text.words import units

NOTHING = ""  # the value of an item that was left unmarked


@dataclass(frozen=True)
class Pair:
    """Against the gold set, gold is `first`, and precision and recall are those of `second`."""

    first: str
    second: str
    texts: int
    matches: Matches
    kappa: float | None
    confusion: Counter[tuple[str, str]]  # of the places that either of them marked


@dataclass(frozen=True)
class Comparison:
    texts: int
    pairs: list[Pair]
    against_gold: list[Pair]
    fleiss_kappa: float | None
    krippendorff_alpha: float | None

    @property
    def f1(self) -> float | None:
        together = _total(pair.matches for pair in self.pairs)
        return together.f1 if together.gold + together.predicted else None


def compare(documents: Iterable[Document], layer: Layer) -> Comparison:
    """Only texts that an annotator has finished count for them."""
    ratings: agreement.Ratings = Counter()
    places: agreement.Ratings = Counter()
    matches: dict[tuple[str, str], list[Matches]] = defaultdict(list)
    texts = 0
    for document in documents:
        names = sorted(document.finishers(layer.name), key=lambda name: (name != GOLD, name))
        marks = document.annotations(layer.name)
        own = {name: [mark for mark in marks if (mark.author or "") == name] for name in names}
        texts += len(own.keys() - {GOLD}) > 1
        for first, second in combinations(names, 2):
            matches[first, second].append(
                match(*({mark.claim for mark in own[name]} for name in (first, second)))
            )
        ratings.update(_items(document.text, layer, own))
        places.update(_places(own, layer))
    pairs = [
        Pair(
            *names,
            len(found),
            _total(found),
            agreement.cohen_kappa(agreement.confusion(ratings, *names)),
            agreement.confusion(places, *names),
        )
        for names, found in sorted(matches.items())
    ]
    for pair in pairs:
        if layer.kind is not Kind.DOCUMENT:  # only a third person marked those
            del pair.confusion[NOTHING, NOTHING]
    people: agreement.Ratings = Counter()
    for said, items in ratings.items():
        people[tuple(each for each in said if each[0] != GOLD)] += items
    return Comparison(
        texts,
        [pair for pair in pairs if pair.first != GOLD],
        [pair for pair in pairs if pair.first == GOLD],
        agreement.fleiss_kappa(people),
        agreement.krippendorff_alpha(people),
    )


_Item = tuple[tuple[str, str], ...]


def _items(text: str, layer: Layer, own: dict[str, list[Mark]]) -> Iterator[_Item]:
    """What chance is corrected for. For spans, that is every word, or kanji or kana."""
    if layer.kind in (Kind.DOCUMENT, Kind.RELATION):
        yield from _places(own, layer)
        return
    on: dict[str, dict[int, set[str]]] = {name: defaultdict(set) for name in own}
    for name, marks in own.items():
        for mark in marks:
            for start, end in mark.pieces:
                for offset in range(
                    start - (start == end), end
                ):  # a point goes with what it follows
                    on[name][offset].add(mark.label or "?")
    for start, end in units(text):
        yield tuple(
            (name, _value(label for at in range(start, end) for label in labels.get(at, ())))
            for name, labels in on.items()
        )


def _places(own: dict[str, list[Mark]], layer: Layer) -> Iterator[_Item]:
    """Each place that anyone marked, with what everyone called it."""
    said: dict[Hashable, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    if layer.kind is Kind.DOCUMENT:
        said[None, None, (), ()] = defaultdict(list)
    for name, marks in own.items():
        for mark in marks:
            said[mark.start, mark.end, mark.fragments, mark.ends][name].append(mark.label or "?")
    for labels in said.values():
        yield tuple((name, _value(labels[name])) for name in own)


def _value(labels: Iterable[str]) -> str:
    return " + ".join(sorted(set(labels)))


def _total(parts: Iterable[Matches]) -> Matches:
    rows = [(each.correct, each.predicted, each.gold) for each in parts]
    return Matches(*map(sum, zip(*rows, strict=True)))
