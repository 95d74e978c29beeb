"""The places where a comma could go, and the MaxEnt model's feature templates for them.

The Japanese ones are those of Murata, Ohno and Matsubara (2010), in their groups, with more of
the words themselves. A place is a bunsetsu boundary, or a boundary between the words of one
bunsetsu, since a list of nouns reads as a single compound once its commas are gone.
"""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.models.bunsetsu import Parsed, parser, word_facts
from core.models.hashed import Facts, Slots, slots, tabulate, templates
from core.text.commas import is_gap
from core.text.english import english_trees
from core.text.japanese import Bunsetsu, asides, bracket_depths
from core.text.syntax import PARALLEL, ROOT, Tree

_SIZES = (2, 3, 4, 6, 9, 14, 22, 35, 55)  # where a length passes into the next class
_CHANCES = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98)
_LENGTHS = len(_SIZES) + 1
# The length since the last comma; and whether there was none, or it opened what closes here.
HISTORIES = 3 * _LENGTHS


@dataclass(frozen=True)
class Places:
    """Of one sentence that has no commas."""

    offsets: list[int]
    fixed: Slots  # [places, templates]
    historic: Slots  # [places, templates]; each the first of HISTORIES slots
    positions: NDArray[np.int64]  # in characters in Japanese, in words in English
    openings: NDArray[np.int64]  # the position where the constituent that closes here began

    def histories(self) -> NDArray[np.int64]:
        """[1 + places, places]: each place's class, had the last comma been nowhere or at each."""
        last = np.concatenate([[0], self.positions])[:, None]
        kind = np.where(last == 0, 1, 2 * (last == self.openings))
        classes: NDArray[np.int64] = np.digitize(self.positions - last, _SIZES) + _LENGTHS * kind
        return classes


@dataclass(frozen=True)
class _Language:
    parse: Callable[[Sequence[str]], Sequence[Any]]
    facts: Callable[[Any], list[Facts]]  # for each word; a place is the gap after one
    fixed: tuple[str, ...]
    historic: tuple[str, ...]


def find_places(sentences: Sequence[str], lang: str, size: int) -> list[Places]:
    language = _LANGUAGES[lang]
    trees = language.parse(sentences)
    wanted = (*language.fixed, *(f"{each} history" for each in language.historic))
    rows = np.empty((0, len(wanted)), np.int32)
    if any(tree.words for tree in trees):
        columns = tabulate([language.facts(tree) for tree in trees])
        columns["history"] = np.zeros_like(columns["form"])
        rows = slots(columns, wanted, size - HISTORIES)
    edges = pairwise([0, *accumulate(len(tree.words) for tree in trees)])
    return [
        _places(tree, rows[first:last], len(language.fixed))
        for tree, (first, last) in zip(trees, edges, strict=True)
    ]


def _places(tree: Tree, rows: Slots, fixed: int) -> Places:
    words, phrases = tree.words, tree.phrases
    after = [n for n, word in enumerate(words[:-1]) if is_gap(tree.text, word.end, tree.lang)]
    ends = [word.end for word in words] if tree.lang == "ja" else range(1, len(words) + 1)
    positions, openings = np.array([0, *ends]), np.zeros(len(words), np.int64)
    for number, phrase in enumerate(phrases):
        first = phrases[tree.reach[tree.closing(number)][0]].words[0]
        openings[phrase.words[-1]] = positions[first]
    rows = rows[after]
    offsets = [words[number].end for number in after]
    return Places(offsets, rows[:, :fixed], rows[:, fixed:], positions[1:][after], openings[after])


def _size(length: int) -> int:
    return bisect(_SIZES, length)


def _echoes(forms: Sequence[str], number: int) -> int:
    """Whether a word comes again close by, as 県 does in a list of prefectures."""
    form = forms[number]
    return (form in forms[number + 2 : number + 6]) + 2 * (
        form in forms[max(number - 5, 0) : number]
    )


_JAPANESE = templates(
    # Morphemes on either side
    "form tag, form+1, form-1 form, form form+1, form-2 form-1 form, form+1 form+2, start+1",
    "tag inflection tag+1, form tag+1, tag form+1, tag-1 form tag+1, tag tag+1 tag+2",
    "tag-1 tag tag+1, form form+1 form+2, form-1 form tag+1, form tag+1 form+2, form-1 tag tag+1",
    "role opener+1, lemma_of role, tag_of role, ending role, lemma_of ending, role stem+1",
    # Between clauses: the type of boundary, and what follows it
    "role next_role+1, ending next_role+1, role next_kind+1, role clause_ahead, role before",
    "role before next_role+1, role next_role+1 next_distance+1, role left, role so_far left",
    # Marking a dependency
    "role distance, role adjoins, ending adjoins, role head_role, role head_role distance",
    "role head_lemma, role past_clause distance, role is_depended distance, role reach distance",
    "role to_head, role group_role+1, role group_size+1 distance, lemma_of role adjoins",
    # Avoiding misreading
    "tail script+1 start+1, tail script+1 role, tail script+1 tag tag+1",
    # After the subject
    "role reach to_head, role rivals distance, role place distance, ending place",
    # After an opening conjunction or adverb
    "place lemma_of role, place tag_of role, place role left",
    # Between parallel items
    "parallel role distance, parallel tag_of next_kind+1, tag tag+1 start+1, form start+1",
    "form+1 start+1, echo tag tag+1, echo+1 tag tag+1, echo form, echo+2 tag tag+1 tag+2",
    "run_end tag tag+1, run_length run_end start+1, run_length tag tag+1, run_cue tag tag+1",
    "tag-2 tag-1 tag tag+1 tag+2",
    # In a quotation or an aside
    "depth role, depth tag tag+1",
)


def _japanese_facts(tree: Parsed) -> list[Facts]:
    words, forms = tree.words, [word.form for word in tree.words]
    hidden, quoted = asides(words), bracket_depths(words, "「『", "」』")
    ending, opening = _bunsetsu_facts(tree)
    no_ending, no_opening = (
        dict.fromkeys(next(iter(each.values()), ()), "") for each in (ending, opening)
    )
    rows: list[Facts] = []
    for run in _noun_runs(tree):
        about_run: Facts = {
            "run_length": min(len(run), 9),
            "run_end": forms[run.stop] if run.stop < len(words) else "",
            "run_cue": forms[run.start - 1] if run.start else "",
        }
        rows += (
            {
                **word_facts(words[number]),
                "start": bisect(_CHANCES, tree.starts[number]),
                "echo": _echoes(forms, number),
                "depth": 2 if hidden[number] else min(quoted[number], 1),
                **about_run,
                **ending.get(number, no_ending),
                **opening.get(number, no_opening),
            }
            for number in run
        )
    return rows


def _noun_runs(tree: Tree) -> Iterator[range]:
    """Nouns that stand together, and every other word on its own."""
    is_noun = [
        word.tag.startswith(("名詞", "接尾辞-名詞", "接頭辞", "記号")) for word in tree.words
    ]
    edges = [n for n, each in enumerate(is_noun) if not (n and each and is_noun[n - 1])]
    return (range(*each) for each in pairwise([*edges, len(is_noun)]))


def _bunsetsu_facts(tree: Parsed) -> tuple[dict[int, Facts], dict[int, Facts]]:
    """By word: of the bunsetsu that ends with it, and of the one that starts with it."""
    phrases = [Bunsetsu(tree.words_of(number)) for number in range(len(tree.phrases))]
    roles, count = [each.role for each in phrases], len(phrases)
    spans = [tree.span(number) for number in range(count)]
    clause_ends = [number for number, each in enumerate(phrases) if each.is_predicate]
    ending: dict[int, Facts] = {}
    opening: dict[int, Facts] = {}
    for number, (each, phrase) in enumerate(zip(phrases, tree.phrases, strict=True)):
        head, (start, end) = number if phrase.head == ROOT else phrase.head, spans[number]
        clause_end = [*clause_ends, count - 1][bisect(clause_ends, number)]
        rivals = [other for other in tree.children[head] if other > number]
        group = tree.opening(number)
        ending[phrase.words[-1]] = {
            "role": roles[number],
            "ending": each.ending[-5:],
            "lemma_of": each.content.lemma,
            "tag_of": each.content.tag,
            "before": roles[number - 1] if number else "",
            "place": min(number, 3),
            "so_far": _size(end),
            "left": _size((len(tree.text) - end) // 2),
            "distance": _size(head - number),
            "adjoins": bisect(_CHANCES, tree.adjoins[number]),
            "to_head": _size(spans[head][0] - end),
            "head_role": "文末" if head == count - 1 else roles[head],
            "head_lemma": phrases[head].content.lemma,
            "past_clause": head > clause_end,
            "clause_ahead": f"{roles[clause_end]}{min(clause_end - number, 3)}",
            "is_depended": bool(tree.children[number]),
            "reach": _size(end - spans[tree.reach[number][0]][0]),
            "rivals": f"{min(len(rivals), 3)}{any(phrases[n].is_predicate for n in rivals)}",
            "parallel": phrase.relation == PARALLEL,
        }
        opening[phrase.words[0]] = {
            "opener": each.first.tag,
            "stem": each.content.lemma,
            "next_role": roles[number],
            "next_kind": each.content.tag,
            "next_distance": min(head - number, 3),
            "group_role": "文末" if group == count - 1 else roles[group],
            "group_size": _size(spans[group][1] - start),
        }
    return ending, opening


_ENGLISH = templates(
    # Words on either side
    "form, form+1, form-1 form, form form+1, form+1 form+2, form-2 form-1 form, suffix tag+1",
    "form+1 form+2 form+3, tag tag+1, form tag+1, tag form+1, tag-1 tag tag+1, tag tag+1 tag+2",
    "tag form+1 tag+2, tag-1 form tag+1, form-1 tag tag+1, form+1 tag+2 tag+3, tag tag+1 form+2",
    "tag-2 tag-1 tag tag+1, tag tag+1 tag+2 tag+3, tag-1 tag tag+1 tag+2, shape shape+1 tag",
    "relation relation+1, relation relation+1 tag tag+1, form relation, form+1 relation+1",
    # The constituents that close and open here
    "closes, opens+1, closes opens+1, closes closed_size, opens+1 opened_size+1, closes tag+1",
    "closes closed_first, opens+1 form+1, opens+1 form+1 opened_size+1, closes form+1",
    "opens+1 tag+1 tag, opens+1 opened_tag+1 tag+1, closes closed_tag opens+1, opens+1 form",
    "opens+1 form+1 has_subject+1, opens+1 form+1 to_head+1, opens+1 closed_first",
    "opens+1 form+1 ends_sentence+1, opens+1 head_form+1, opens+1 to_head+1 opened_tag+1",
    # After opening words
    "closes from_start closed_size, closes from_start closed_first, first place form",
    "first verbs_before relation+1, first verbs_before tag+1 verb_ahead, first_tag place tag+1",
    "first_tag verbs_before opens+1, verbs_before verb_ahead form+1, verbs_before tag+1 verb_ahead",
    "subjects_before opens+1 first_tag, form+1 place left",
    # Between parallel items
    "item+1 form+1, item+1 opened_tag+1 has_subject+1, to_and tag tag+1, to_and opens+1",
    "form+1 tag-1 tag tag+2, form+1 pile, to_and pile tag+1, echo+1 form+1, same_suffix to_and",
    "depth tag+1, depth form+1",
)
_FINITE = ("VBD", "VBP", "VBZ", "MD")


def _english_facts(tree: Tree) -> list[Facts]:
    words, phrases, count = tree.words, tree.phrases, len(tree.words)
    forms = [word.form for word in words]
    verbs = [number for number, word in enumerate(words) if word.tag in _FINITE]
    ands = [number for number, form in enumerate(forms) if form in ("and", "or")]
    subjects = [n for n, each in enumerate(phrases) if each.relation in ("nsubj", "expl")]
    depths = bracket_depths(words, "(", ")")

    def ahead(numbers: list[int], number: int) -> int:
        at = bisect(numbers, number)
        return _size(numbers[at] - number) if at < len(numbers) else -1

    def side(number: int) -> str:
        return phrases[number].relation + "<>"[phrases[number].head > number]

    rows: list[Facts] = []
    pile = 0  # nouns or adjectives in a row
    for number, word in enumerate(words):
        closed, opened = tree.closing(number), tree.opening(number)
        head, first = phrases[opened].head, tree.reach[closed][0]
        items = [n for n in tree.children[head] if phrases[n].relation == PARALLEL]
        pile = pile + 1 if word.tag[:2] in ("NN", "JJ") else 0
        rows.append(
            {
                "form": word.form,
                "tag": word.tag,
                "suffix": word.form[-3:],
                "same_suffix": word.form[-2:] == forms[min(number + 1, count - 1)][-2:],
                "shape": "A" if tree.text[word.start].isupper() else word.form == "0",
                "relation": side(number),
                "closes": side(closed),
                "closed_size": _size(number + 1 - first),
                "closed_first": forms[first],
                "closed_tag": words[closed].tag,
                "from_start": not first,
                "opens": side(opened),
                "opened_size": _size(tree.reach[opened][1] + 1 - number),
                "opened_tag": words[opened].tag,
                "ends_sentence": tree.reach[opened][1] >= count - 2,
                "has_subject": any(each in subjects for each in tree.children[opened]),
                "to_head": _size(abs(head - number)),
                "head_form": forms[head],
                "item": f"{min(len(items), 3)}{opened == items[-1]}" if opened in items else "",
                "first": forms[0],
                "first_tag": words[0].tag,
                "place": _size(number + 1),
                "left": _size(count - number),
                "verbs_before": min(bisect(verbs, number), 2),
                "subjects_before": min(bisect(subjects, number), 2),
                "verb_ahead": ahead(verbs, number),
                "to_and": ahead(ands, number),
                "pile": min(pile, 4),
                "echo": _echoes(forms, number),
                "depth": min(depths[number], 1),
            }
        )
    return rows


_LANGUAGES = {
    "ja": _Language(
        lambda sentences: parser().parse(sentences),
        _japanese_facts,
        _JAPANESE,
        templates("depth, role, role distance, start+1, tag tag+1, role left, form, echo start+1"),
    ),
    "en": _Language(
        english_trees,
        _english_facts,
        _ENGLISH,
        templates("depth, closes, opens+1, form+1, tag+1, tag tag+1, to_and, form, closed_first"),
    ),
}
