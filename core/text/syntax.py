"""A sentence as words, phrases and the dependencies between them. Commas are not words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

ROOT = -1
PARALLEL = "conj"


class Word(NamedTuple):
    start: int
    end: int
    form: str  # in lower case and half width, with every number as 0
    lemma: str
    tag: str  # UniDic's categories joined by hyphens, or the Penn Treebank's tag
    inflection: str = ""
    has_comma: bool = False  # after it


class Phrase(NamedTuple):
    """A bunsetsu in Japanese, and one word in English."""

    words: range
    head: int  # the phrase that it depends on
    relation: str  # of Universal Dependencies; in Japanese only PARALLEL is told from the rest


@dataclass(frozen=True)
class Tree:
    text: str
    lang: str
    words: Sequence[Word]
    phrases: Sequence[Phrase]

    def words_of(self, phrase: int) -> Sequence[Word]:
        inside = self.phrases[phrase].words
        return self.words[inside.start : inside.stop]

    def span(self, first: int, last: int | None = None) -> tuple[int, int]:
        """Of one phrase, or from one to another."""
        ending = self.phrases[first if last is None else last]
        return self.words[self.phrases[first].words[0]].start, self.words[ending.words[-1]].end

    def phrase_before(self, offset: int) -> int:
        """The last that starts before this offset, or else the first."""
        starts = (self.span(number)[0] for number in range(len(self.phrases)))
        return max(sum(start < offset for start in starts) - 1, 0)

    def ancestry(self, phrase: int) -> list[int]:
        """The phrase, its head, and so on up to the root."""
        line = [phrase]
        while (head := self.phrases[line[-1]].head) != ROOT:
            line.append(head)
        return line

    @cached_property
    def children(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.phrases]
        for number, each in enumerate(self.phrases):
            if each.head != ROOT:
                found[each.head].append(number)
        return found

    @cached_property
    def reach(self) -> list[tuple[int, int]]:
        """For each phrase, the first and the last of those that depend on it, itself included."""
        reach = [(number, number) for number in range(len(self.phrases))]
        downward = [number for number, each in enumerate(self.phrases) if each.head == ROOT]
        for number in downward:
            downward += self.children[number]
        for number in reversed(downward):
            if (head := self.phrases[number].head) != ROOT:
                reach[head] = min(reach[head] + reach[number]), max(reach[head] + reach[number])
        return reach

    def closing(self, phrase: int) -> int:
        """The head of the largest constituent that ends with this phrase."""
        return self._largest(phrase, 1)

    def opening(self, phrase: int) -> int:
        """The head of the largest constituent that starts with this phrase."""
        return self._largest(phrase, 0)

    def _largest(self, phrase: int, side: int) -> int:
        top = phrase
        while (head := self.phrases[top].head) != ROOT and self.reach[head][side] == phrase:
            top = head
        return top
