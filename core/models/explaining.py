"""The reason for each comma change, whichever model proposed it, and the phrases behind it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from core.documents import Mark
from core.models.bunsetsu import parser
from core.text.commas import corrected
from core.text.english import english_trees
from core.text.syntax import Tree
from core.text.usages import reason_for

_LIKELY = 0.5
_CROWDED = 12  # changes in a sentence; more are parsed all together, or time would grow as a cube


def as_changed(text: str, change: Mark, proposed: Sequence[Mark]) -> tuple[str, int]:
    """The sentence with this change and the likely ones, as it parses best, and the place."""
    least = _LIKELY if len(proposed) <= _CROWDED else 0
    others = [m for m in proposed if (m.score or 0) >= least and m.span != change.span]
    growth = sum(1 if mark.value else -1 for mark in others if mark.span < change.span)
    return corrected(text, [change, *others]), change.span[0] + growth


def trees(texts: Sequence[str], lang: str) -> Sequence[Tree]:
    return parser().parse(texts) if lang == "ja" else english_trees(texts)


def explained(
    sentences: Sequence[tuple[str, str]],
    chosen: Sequence[Sequence[Mark]],
    proposed: Sequence[Sequence[Mark]],
) -> list[list[Mark]]:
    """For each (text, language), the `chosen` of the changes `proposed`, with their reasons."""
    changed = [
        [(lang, *as_changed(text, mark, every)) for mark in marks]
        for (text, lang), marks, every in zip(sentences, chosen, proposed, strict=True)
    ]
    wanted: dict[str, set[str]] = defaultdict(set)
    for lang, text, _ in chain.from_iterable(changed):
        wanted[lang].add(text)
    parsed = {
        (lang, tree.text): tree
        for lang, texts in wanted.items()
        for tree in trees(sorted(texts), lang)
    }

    def with_reason(mark: Mark, place: tuple[str, str, int]) -> Mark:
        reason = reason_for(parsed[place[:2]], place[2], is_wanted=bool(mark.value))
        return replace(mark, label=reason.usage, details=mark.details | reason.details)

    return [list(map(with_reason, *each)) for each in zip(chosen, changed, strict=True)]
