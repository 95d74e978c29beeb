"""All that a learner sees of a text: the encoder's states, and clues from its spelling.

A clue is a hashed string, such as "ends in -oma" or "a Sudachi place name starts here".
"""

import unicodedata
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby, pairwise
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_softmax, logit

from core.documents import Mark
from core.models.lattice import by_label, outermost, overlapping, parts_of
from core.runtime.encoder import Floats, Integers
from core.text.words import JAPANESE, morphemes, units

if TYPE_CHECKING:
    from core.models.units import Units

# Of a sentence: spans [units, 2]; states [words, width]; words [units], each one's row of states;
# forms [units], their hashes; clues, and counts [units] of them; and from the shipped head,
# names [units, its tags].
# Of a whole text: states [width], clues, and counts [clues] of each.
Reading = Mapping[str, np.ndarray]
VERSION = 2  # of what a reading holds; kept readings and learned models of another are of no use
UNLIKELY = -6.0  # the log-odds of a tag that nothing speaks for


def read_sentence(text: "Units", names: tuple[Floats, Floats] | None = None) -> Reading:
    """`names` are the shipped entity head's hidden states and log-probabilities."""
    clues, opens_word = _clues(text.encoded.text, text.spans, text.features[:, 3])
    firsts = np.flatnonzero(opens_word)
    afters = np.append(firsts[1:], len(text))
    tokens = text.features[firsts, 0], text.features[afters - 1, :2].sum(1)
    states = _means(text.encoded.states, *tokens)
    if names:
        states = np.hstack([states, _means(names[0], firsts, afters)])
    scores = names[1] if names else None
    return _reading(text.encoded.text, text.spans, clues, opens_word, states, scores)


def read_spelling(sentence: str, names: Iterable[Mark] = (), labels: Sequence[str] = ()) -> Reading:
    """With no encoder. `names` are what a tagger that has these `labels` has found."""
    spans = unit_spans(sentence)
    clues, opens_word = spelling_clues(sentence, spans)
    scores = log_softmax(odds_of(names, spans, labels), axis=1) if labels else None
    return _reading(sentence, spans, clues, opens_word, np.zeros((opens_word.sum(), 1)), scores)


def odds_of(marks: Iterable[Mark], spans: Integers, labels: Sequence[str]) -> Floats:
    """[units, tags]: scores under which a tagger's marks are the likely spans."""
    odds = np.full((len(spans), 1 + 4 * len(labels)), UNLIKELY, dtype=np.float32)
    odds[:, 0] = 0
    for mark, inside in outermost((mark for mark in marks if mark.label in labels), spans):
        at, label = np.arange(inside.start, inside.stop), labels.index(mark.label or "")
        by_label(odds)[at, label, parts_of(len(at))] = logit(np.clip(mark.score or 1, 0.6, 0.98))
    return odds


def unit_spans(sentence: str) -> Integers:
    return np.array(units(sentence) or [(0, len(sentence))], dtype=np.int64)


def spelling_clues(sentence: str, spans: Integers) -> tuple[list[list[str]], np.ndarray]:
    """Each unit's clues, and whether it opens a word. They look further, for lack of states."""
    touches = spans[1:, 0] == spans[:-1, 1]
    places = 4 * np.append(False, touches) + 8 * np.append(touches, False)
    clues, opens_word = _clues(sentence, spans, places)
    words = ["", "", *(_written(sentence[a:b]).lower() for a, b in spans.tolist()), "", ""]
    for at, own in enumerate(clues):
        second_before, before, word, after, second_after = words[at : at + 5]
        own += f"after2 {second_before}", f"before2 {second_after}"
        own += f"pair- {before} {word}", f"pair+ {word} {after}"
    return clues, opens_word


def _clues(sentence: str, spans: Integers, places: Integers) -> tuple[list[list[str]], np.ndarray]:
    clues = _spelling([sentence[start:end] for start, end in spans.tolist()], places)
    opens_word = np.ones(len(spans), dtype=np.bool_)
    if JAPANESE.search(sentence):
        _add_morphemes(sentence, spans, clues, opens_word)
    return clues, opens_word


def _reading(
    sentence: str,
    spans: Integers,
    clues: list[list[str]],
    opens_word: np.ndarray,
    states: np.ndarray,
    names: Floats | None,
) -> Reading:
    extra = {}
    if names is not None:
        extra["names"] = names.astype(np.float16)
        for own, tag in zip(clues, names.argmax(1).tolist(), strict=True):
            own += f"tag {tag}", f"name {(tag - 1) // 4}", f"part {tag and (tag - 1) % 4 + 1}"
    return extra | {
        "spans": spans.astype(np.int32),
        "states": states.astype(np.float16),
        "forms": _hashed(sentence[start:end] for start, end in spans.tolist()),
        "words": (opens_word.cumsum() - 1).astype(np.int32),
        "clues": _hashed(chain.from_iterable(clues)),
        "counts": np.array([len(own) for own in clues], dtype=np.int32),
    }


def read_text(text: str, vector: Floats) -> Reading:
    """Its clues are its units and their pairs: words in English, characters in Japanese."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    terms = [plain[start:end] for start, end in units(plain)] or [plain]
    clues, counts = np.unique(
        _hashed(chain(terms, map(" ".join, pairwise(terms)))), return_counts=True
    )
    return {"states": vector.astype(np.float16), "clues": clues, "counts": counts.astype(np.int32)}


def clue_matrix(known: Integers, clues: Integers, counts: Integers, values: Floats) -> csr_array:
    """[rows, known clues], from each row's count of clues. Those not `known` are left out."""
    columns = known.searchsorted(clues).clip(max=len(known) - 1)
    is_known = known[columns] == clues
    rows = np.append(0, is_known.cumsum())[np.append(0, counts.cumsum())]
    return csr_array((values[is_known], columns[is_known], rows), shape=(len(counts), len(known)))


def joined(readings: Sequence[Reading], part: str) -> np.ndarray:
    return np.concatenate([reading[part] for reading in readings])


def _hashed(clues: Iterable[str]) -> np.ndarray:
    # Python's own hash differs from one process to the next.
    return np.array([zlib.crc32(clue.encode(errors="replace")) >> 1 for clue in clues], np.int32)


def _means(rows: np.ndarray, starts: Integers, ends: Integers) -> Floats:
    number = np.arange(len(rows))
    inside = ((starts[:, None] <= number) & (number < ends[:, None])).astype(np.float32)
    means: Floats = inside @ rows.astype(np.float32) / inside.sum(1, keepdims=True).clip(min=1)
    return means


def _written(unit: str) -> str:
    return unicodedata.normalize("NFKC", unit)


def _spelling(texts: Sequence[str], places: Integers) -> list[list[str]]:
    written = list(map(_written, texts))
    words = ["", *(unit.lower() for unit in written), ""]
    shapes = ["", *map(_shape, written), ""]
    clues = []
    for at, place in enumerate(places.tolist(), 1):
        word, (before, shape, after) = words[at], shapes[at - 1 : at + 2]
        own = ["any", f"place {place}", f"is {word}", f"shape {shape}"]
        own += f"after {words[at - 1]}", f"before {words[at + 1]}"
        own += f"shape- {before}", f"shape+ {after}"
        own += f"shapes- {before} {shape}", f"shapes+ {shape} {after}"
        if len(word) > 1:
            own.append(f"size {shape} {min(len(word), 6)}")
            own += (f"ends {word[-size:]}" for size in (2, 3, 4) if size < len(word))
            own += (f"starts {word[:size]}" for size in (3, 4) if size < len(word))
        if len(word) > 4:
            own += (f"has {word[start : start + 4]}" for start in range(len(word) - 3))
        clues.append(own)
    return clues


def _add_morphemes(
    sentence: str, spans: Integers, clues: list[list[str]], opens_word: np.ndarray
) -> None:
    """Sudachi's words are only clues, so a span may still start or end inside one."""
    found = [each for each in morphemes(sentence) if sentence[each.start : each.end].strip()]
    words = ["", *(sentence[each.start : each.end] for each in found), ""]
    tags = ["", *("-".join(each.part_of_speech[:4]) for each in found), ""]
    for at, morpheme in enumerate(found, 1):
        inside = overlapping(spans, morpheme.start, morpheme.end)
        opens_word[inside][1:] = False
        before, tag, after = tags[at - 1 : at + 2]
        for unit, own in enumerate(clues[inside], inside.start):
            edges = unit == inside.start, unit == inside.stop - 1
            own += f"edges {edges}", f"pos {tag}", f"pos {edges} {tag}", f"word {words[at]}"
            if edges[0]:
                own += f"pos- {before}", f"pos- {before} {tag}", f"word- {words[at - 1]}"
            if edges[1]:
                own += f"pos+ {after}", f"pos+ {tag} {after}", f"word+ {words[at + 1]}"
                own.append(f"word ends {words[at][-1]}")


@lru_cache(maxsize=50_000)
def _shape(unit: str) -> str:
    """Its runs of capitals, small letters, digits and scripts: "Lu Ll" for Paris."""

    def kind(character: str) -> str:
        category = unicodedata.category(character)
        if category in ("Lo", "Lm"):
            return unicodedata.name(character, "")[:3]
        return category if category in ("Lu", "Ll", "Nd") else character

    return " ".join(name for name, _ in groupby(map(kind, unit)))
