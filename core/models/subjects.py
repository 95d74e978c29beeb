"""The inventory of subjects, and the words in a text that point to them."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from core.text.words import words
from resources import RESOURCES

_LONGEST_CUE = 4  # words


@dataclass(frozen=True)
class Subject:
    names: dict[str, str]
    cues: dict[str, list[str]]
    lineage: tuple[int, ...]  # its ancestors' numbers from the top down, and its own


@cache
def inventory() -> list[Subject]:
    """Each line is `English | Japanese | English cues | Japanese cues`, indented by its depth."""
    subjects: list[Subject] = []
    for path in sorted((RESOURCES / "topics").glob("*.txt")):
        for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
            depth = (len(line) - len(line.lstrip())) // 2
            english, japanese, *cues = (field.strip() for field in line.split("|"))
            ancestors = subjects[-1].lineage[:depth] if depth else ()
            subjects.append(
                Subject(
                    {"en": english, "ja": japanese},
                    {lang: each.split(", ") for lang, each in zip(("en", "ja"), cues, strict=True)},
                    (*ancestors, len(subjects)),
                )
            )
    return subjects


def find_cues(sentence: str) -> dict[int, Counter[str]]:
    """For each subject that has a cue in the sentence, those words as they stand there."""
    found: dict[int, Counter[str]] = defaultdict(Counter)
    for phrase in _runs_of_words(sentence):
        for cue, subject in _cues().get(_key(phrase), ()):
            # "WHO" and "Marvel" are cues; "who" and "marvel" are not.
            plain = unicodedata.normalize("NFKC", phrase)
            if not (cue.isupper() and cue not in plain) and not (cue.istitle() and plain.islower()):
                found[subject][phrase] += 1
    return found


def _runs_of_words(sentence: str) -> Iterator[str]:
    spans = words(sentence)
    for first, (start, _) in enumerate(spans):
        for _, end in spans[first : first + _LONGEST_CUE]:
            yield sentence[start:end]


@cache
def _cues() -> dict[str, list[tuple[str, int]]]:
    cues: dict[str, dict[int, str]] = defaultdict(dict)
    for number, subject in enumerate(inventory()):
        for lang, name in subject.names.items():
            for cue in (name.lower(), *subject.cues[lang]):
                cues[_key(cue)][number] = cue
    return {key: [(cue, number) for number, cue in each.items()] for key, each in cues.items()}


def _key(phrase: str) -> str:
    plain = unicodedata.normalize("NFKC", phrase).casefold().replace("-", " ")
    return plain.removesuffix("s") if len(plain) > 4 else plain
