"""The very strings that people have marked or rejected, which one example is enough to learn."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from hashlib import blake2b

import numpy as np

from core.models.lattice import Candidate, outermost, overlapping
from core.models.learned import Lesson
from core.models.readings import Reading

_LONGEST = 20  # units


class Phrasebook:
    """Entries, [entries, 5]: hash, first unit, length, label, and times right in 1,000."""

    def __init__(self, entries: np.ndarray) -> None:
        self.entries = entries
        self._lengths: dict[int, set[int]] = defaultdict(set)
        self._labels: dict[int, tuple[float, int]] = {}
        self._refused: set[tuple[int, int]] = set()
        for key, opening, length, label, right in entries.tolist():
            if right:
                self._lengths[opening].add(length)
                self._labels[key] = max(self._labels.get(key, (0, 0)), (right / 1000, label))
            else:
                self._refused.add((key, label))

    @classmethod
    def of(cls, lessons: Sequence[Lesson], labels: Sequence[str]) -> "Phrasebook":
        accepted: Counter[tuple[int, int, int, int]] = Counter()
        rejected: Counter[tuple[int, int, int, int]] = Counter()
        for example, reading in lessons:
            for marks, counts in ((example.accepted, accepted), (example.rejected, rejected)):
                for mark in marks:
                    forms = reading["forms"][overlapping(reading["spans"], *mark.span)]
                    if mark.label in labels and 0 < len(forms) <= _LONGEST:
                        counts[
                            _key(forms), int(forms[0]), len(forms), labels.index(mark.label)
                        ] += 1
        # A string is doubted each time that a finished text leaves it outside every mark.
        draft, passed_over = cls(_table([(*entry, 1) for entry in accepted])), Counter[int]()
        for example, reading in (lesson for lesson in lessons if lesson[0].is_finished):
            is_marked = np.zeros(len(reading["spans"]), dtype=np.bool_)
            for _, units in outermost(example.accepted, reading["spans"]):
                is_marked[units] = True
            for span in draft.occurrences(reading):
                if not is_marked[span.first : span.last + 1].all():
                    passed_over[_key(reading["forms"][span.first : span.last + 1])] += 1
        entries = [(*entry, 0) for entry in rejected if entry not in accepted]
        for entry, count in accepted.items():
            if count > (against := rejected[entry] + passed_over[entry[0]]):
                entries.append((*entry, 1000 * (count + 1) // (count + against + 2)))
        return cls(_table(entries))

    def occurrences(self, reading: Reading) -> Iterator[Candidate]:
        """Of marked strings, as whole words."""
        forms, is_edge = reading["forms"], np.diff(reading["words"], prepend=-1, append=-1) != 0
        for first, form in enumerate(forms.tolist()):
            for length in self._lengths.get(form, ()):
                after = first + length
                is_whole = after <= len(forms) and is_edge[first] and is_edge[after]
                if is_whole and (known := self._labels.get(_key(forms[first:after]))):
                    yield Candidate(known[0], first, after - 1, known[1])

    def amend(self, reading: Reading, found: Sequence[Candidate]) -> list[Candidate]:
        """A model's spans without the refused ones, and with the marked strings that it missed."""
        spans = [
            span
            for span in found
            if (_key(reading["forms"][span.first : span.last + 1]), span.label) not in self._refused
        ]
        for known in sorted(self.occurrences(reading), key=lambda span: span.first - span.last):
            met = [span for span in spans if span.first <= known.last and known.first <= span.last]
            is_found = any(span[1:] == known[1:] for span in met)
            if not is_found and all(known.first <= s.first and s.last <= known.last for s in met):
                spans = [*(span for span in spans if span not in met), known]
        return sorted(spans, key=lambda span: span.first)


def _key(forms: np.ndarray) -> int:
    return int.from_bytes(blake2b(forms.tobytes(), digest_size=7).digest())


def _table(entries: Sequence[tuple[int, ...]]) -> np.ndarray:
    return np.array(entries, dtype=np.int64).reshape(-1, 5)
