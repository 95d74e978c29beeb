"""Japanese phrases (bunsetsu) and their dependencies, by three linear models on Sudachi's words.

One says whether a phrase starts at a word. One weighs every later phrase as a phrase's head, in a
softmax over them all (Kudo and Matsumoto 2005), and heads are then chosen from the sentence's end
backwards, so that no two arcs cross (Sekine, Uchimoto and Isahara 2000). One tells parallel items
from modifiers. All were trained with commas and without.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.models.hashed import (
    SENTENCE,
    Columns,
    Facts,
    Slots,
    Weights,
    chance,
    slots,
    tabulate,
    templates,
    unpack,
)
from core.runtime.catalogue import WEIGHTS
from core.text.japanese import Bunsetsu, asides, bracket_depths, japanese_words, script
from core.text.syntax import PARALLEL, ROOT, Phrase, Tree, Word
from resources import RESOURCES

FOLDER = RESOURCES / "weights/japanese"
SIZES = {"starts": 180_000, "heads": 760_000, "parallel": 60_000}

_STARTS = templates(
    "form, form-1, form+1, form-2, tag, tag-1, tag+1, form-1 form, form form+1, form-2 form-1",
    "tag-1 tag, tag-1 inflection-1 tag, form-1 tag, tag-1 form, tag-2 tag-1 tag, tag-1 tag tag+1",
    "form-2 form-1 tag, tag-2 form-1 tag, form-1 lemma, form-1 lemma form+1, form-2 form-1 lemma",
    "tag-1 tag form+1, tag form+1 form+2, comma-1, comma-1 tag, tail-1 script, tail-1 script tag",
    "tail-1 tail tag-1 tag, tag-2 form-1 form",
)
# d is the dependent, h the head, and n the phrase after the head.
_ARCS = templates(
    "d.role distance, d.role h.role, d.role h.role distance, d.role h.kind, d.ending h.role",
    "d.role h.kind distance, d.role h.ending, d.ending h.ending, d.ending distance d.kind",
    "d.role h.lemma, d.role h.lemma distance, d.lemma d.role h.role, d.lemma d.role distance",
    "d.lemma d.role h.lemma, d.lemma d.role h.kind, d.role h.lemma h.role, d.role h.first",
    "d.tag d.role h.tag, d.tag d.role h.tag distance, d.role h.first_tag distance",
    "d.role h.tag h.role, d.tag d.role h.role, d.role h.role h.left, d.ending h.left distance",
    "d.role predicates, d.role h.role predicates, d.role h.kind predicates, d.role topics h.kind",
    "d.role topics h.role, d.role alike h.kind, d.role alike h.role, d.role clauses h.role",
    "d.role clauses h.left, d.role objects h.kind predicates, d.role subjects h.kind predicates",
    "d.role h.role n.role, d.role h.role n.lemma, d.role h.role n.kind distance",
    "d.role d.next h.role, d.role d.next distance, d.role d.previous distance",
    "d.role h.previous h.kind, d.role d.place h.role, d.role d.place h.left",
    "d.role same_end same_tag, d.role same_end distance, d.role same_start distance",
    "d.depth h.depth, d.depth h.depth d.role, brackets d.closes h.closes, h.closes h.role d.depth",
    "d.comma distance, d.comma d.role distance, d.comma d.role h.role, d.comma h.comma commas",
    "d.comma h.comma d.role h.role, d.comma d.role commas, d.comma d.role predicates h.kind",
    "d.comma d.role h.tag d.tag",
)
_COUNTED = ("predicates", "topics", "clauses", "objects", "subjects", "commas", "brackets")
_DISTANCES = (2, 3, 4, 6, 10)


class Arcs(NamedTuple):
    """Every pair of a phrase and a later one, in order, through many sentences."""

    slots: Slots
    dependents: NDArray[np.int64]
    heads: NDArray[np.int64]


@dataclass(frozen=True)
class Parsed(Tree):
    """With how sure the parser is."""

    starts: Sequence[float]  # for each word, that a phrase starts at it
    adjoins: Sequence[float]  # for each phrase, that it depends on the next


class Parser:
    def __init__(self, weights: dict[str, Weights]) -> None:
        self.weights = weights

    def parse(self, sentences: Sequence[str]) -> list[Parsed]:
        worded = [japanese_words(sentence) for sentence in sentences]
        starts = self.starts(worded)
        chunked = [chunks(each) for each in starts]
        linked = self.link(worded, chunked)
        return [
            Parsed(sentence, "ja", words, phrases, chances, adjoins)
            for sentence, words, chances, (phrases, adjoins) in zip(
                sentences, worded, starts, linked, strict=True
            )
        ]

    def starts(self, sentences: Sequence[Sequence[Word]]) -> list[list[float]]:
        rows, asked = start_slots(sentences)
        chances = np.zeros(len(asked))
        chances[asked] = chance(self.weights["starts"][rows].sum(1))
        edges = np.cumsum([0, *map(len, sentences)])
        return [chances[first:last].tolist() for first, last in pairwise(edges)]

    def link(
        self, sentences: Sequence[Sequence[Word]], chunked: Sequence[Sequence[range]]
    ) -> list[tuple[list[Phrase], list[float]]]:
        arcs = arc_slots(sentences, chunked)
        scores = self.weights["heads"][arcs.slots].sum(1)
        chances = iter(head_chances(scores, arcs.dependents).tolist())
        linked, origin = [], 0
        for ranges in chunked:
            count = len(ranges)
            # Row i holds the chances of phrases i + 1 and on.
            table = [[next(chances) for _ in range(count - 1 - each)] for each in range(count - 1)]
            heads, chosen = _backwards(table), []
            for number, row in enumerate(table):
                chosen.append(origin + heads[number] - number - 1)
                origin += len(row)
            odds = self.weights["parallel"][arcs.slots[chosen] % SIZES["parallel"]].sum(1)
            relations = [PARALLEL if each > 0 else "dep" for each in odds.tolist()] + ["ROOT"]
            phrases = list(map(Phrase, ranges, heads, relations))
            linked.append((phrases, [*(row[0] for row in table), 0.0][:count]))
        return linked


@cache
def parser() -> Parser:
    return Parser(unpack((FOLDER / WEIGHTS).read_bytes()))


def chunks(starts: Sequence[float]) -> list[range]:
    edges = [number for number, each in enumerate(starts) if each > 0.5 or not number]
    return [range(*each) for each in pairwise([*edges, len(starts)])]


def head_chances(scores: Weights, dependents: NDArray[np.int64]) -> NDArray[np.float64]:
    raised = np.exp(scores.astype(np.float64))
    chances: NDArray[np.float64] = raised / np.bincount(dependents, raised)[dependents]
    return chances


def _backwards(table: Sequence[Sequence[float]]) -> list[int]:
    heads = [ROOT] * (len(table) + 1)
    for number in reversed(range(len(table))):
        best = head = number + 1
        while (head := heads[head]) != ROOT:
            if table[number][head - number - 1] > table[number][best - number - 1]:
                best = head
        heads[number] = best
    return heads


def start_slots(sentences: Sequence[Sequence[Word]]) -> tuple[Slots, NDArray[np.bool_]]:
    """And which words they are for: an aside stays with the word before it, as in the treebank."""
    hidden = [asides(words) for words in sentences]
    rows = [
        [word_facts(word) for word, aside in zip(words, each, strict=True) if not aside]
        for words, each in zip(sentences, hidden, strict=True)
    ]
    asked = ~np.array([aside for each in hidden for aside in each], dtype=bool)
    if not any(rows):
        return np.empty((0, len(_STARTS)), np.int32), asked
    return slots(tabulate(rows), _STARTS, SIZES["starts"]), asked


def word_facts(word: Word) -> Facts:
    return {
        "form": word.form,
        "lemma": word.lemma,
        "tag": word.tag,
        "inflection": word.inflection,
        "script": script(word.form[0]),
        "tail": script(word.form[-1]),
        "comma": word.has_comma,
    }


def arc_slots(sentences: Sequence[Sequence[Word]], chunked: Sequence[Sequence[range]]) -> Arcs:
    described = [_phrase_facts(*each) for each in zip(sentences, chunked, strict=True)]
    rows = [row for each in described for row in each]
    if not rows:
        return Arcs(np.empty((0, len(_ARCS)), np.int32), *np.empty((2, 0), np.int64))
    facts = tabulate(described)
    sizes = np.array([len(each) for each in described])
    later = np.repeat(sizes.cumsum(), sizes) - np.arange(len(rows)) - 1
    dependents = np.repeat(np.arange(len(rows)), later)
    distances = np.arange(len(dependents)) - np.repeat(later.cumsum() - later, later) + 1
    heads = dependents + distances

    def between(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
        so_far = flags.cumsum()
        return np.asarray(np.minimum(so_far[heads - 1] - so_far[dependents], 2), np.uint64)

    columns: Columns = {"distance": np.digitize(distances, _DISTANCES).astype(np.uint64)}
    for name in _COUNTED:
        columns[name] = between(np.array([row[name] for row in rows], dtype=bool))
    for name in facts.keys() - {SENTENCE, *_COUNTED}:
        columns[f"d.{name}"], columns[f"h.{name}"] = facts[name][dependents], facts[name][heads]
    for name in ("role", "lemma", "kind"):
        columns[f"n.{name}"] = np.roll(facts[name], -1)[heads] * (later[heads] > 0)
    for name, fact in (("same_end", "end"), ("same_tag", "tag"), ("same_start", "first")):
        columns[name] = (columns[f"d.{fact}"] == columns[f"h.{fact}"]).astype(np.uint64)
    # Whether a phrase in the same role comes first, and so has the first claim on a head.
    twins = np.full(len(rows), len(rows))
    is_twin = columns["d.role"] == columns["h.role"]
    np.minimum.at(twins, dependents[is_twin], heads[is_twin])
    columns["alike"] = (twins[dependents] < heads).astype(np.uint64)
    return Arcs(slots(columns, _ARCS, SIZES["heads"]), dependents, heads)


def _phrase_facts(words: Sequence[Word], ranges: Sequence[range]) -> list[Facts]:
    phrases = [Bunsetsu(words[each.start : each.stop]) for each in ranges]
    roles = [*(each.role for each in phrases), ""]
    depths = [*bracket_depths(words, "「『“", "」』”"), 0]
    rows: list[Facts] = []
    for number, (each, inside) in enumerate(zip(phrases, ranges, strict=True)):
        role, closes = roles[number], any(words[at].form in "」』”" for at in inside)
        rows.append(
            {
                "role": role,
                "ending": each.ending[-4:] + each.last.inflection[:2],
                "lemma": each.content.lemma,
                "end": each.stem[-1],
                "tag": each.content.tag,
                "kind": each.content.tag[:2] + "述" * each.is_predicate,
                "first": each.first.lemma,
                "first_tag": each.first.tag,
                "previous": roles[number - 1],
                "next": roles[number + 1],
                "place": min(number, 2),
                "left": min(len(phrases) - 1 - number, 3),
                "depth": depths[inside[-1]] > 0 and not closes,
                "closes": closes,
                "comma": words[inside[-1]].has_comma,
                "predicates": each.is_predicate,
                "topics": role.endswith("は"),
                "clauses": role.startswith(("節", "連用形")),
                "objects": role == "を",
                "subjects": role == "が",
                "commas": words[inside[-1]].has_comma,
                "brackets": closes,
            }
        )
    return rows
