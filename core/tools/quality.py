"""How much of a translation will need correcting, and which words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from core.documents import TRANSLATION, Document, Mark, Span, TrainedModel
from core.errors import FusenError, phrase
from core.runtime.catalogue import ENCODER, PAIR_DEPTH
from core.runtime.memo import Memo
from core.text.languages import detect_language
from core.text.sentences import split_sentences
from core.text.words import words
from core.tools.base import Findings, Method, Passage, Scores, Suggest, Tool, option
from core.tools.choosing import choose
from core.tools.engine import Engine

if TYPE_CHECKING:
    from core.models.quality import Estimate, QualityHead
    from core.models.training import Run

_GRADES = {"good": 0.85, "fair": 0.65, "poor": 0.0}  # the least score of each
_LONGEST_PAIR = 1000  # characters read in one pass
_PAIRS_AT_ONCE = 200


@dataclass(frozen=True)
class QualityOptions:
    to: str | None = option(None, "the language of the translation; detected if not given")
    model: str | None = option(None, "a folder written by `fusen train quality`")


class Quality(Tool[QualityOptions]):
    name = "quality"
    layer = TRANSLATION
    explanation = phrase(
        "Scores a translation that you already have, and marks its doubtful words."
    )
    options = QualityOptions
    reads_whole_text = True
    methods = (
        Method(
            name,
            "encoder",
            phrase("Most accurate"),
            phrase("A small network on top of the downloaded language model."),
            epochs=5,
            needs=(ENCODER,),
            shipped=name,
        ),
    )

    def suggest(
        self,
        engine: Engine,
        passages: Sequence[Passage],
        options: QualityOptions,
        findings: Findings,
    ) -> None:
        paired = [p for p in passages if isinstance(p.document.meta.get("translation"), str)]
        if len(paired) < len(passages):
            findings.failures.append(FusenError('A text has no "translation" field to score.'))
        pairs = [(p.document.text, p.document.meta["translation"]) for p in paired]
        langs = [
            (passage.lang, options.to or detect_language(translation))
            for passage, (_, translation) in zip(paired, pairs, strict=True)
        ]
        marks, name = judge(engine, pairs, langs, options.model)
        for passage, mark in zip(paired, marks, strict=True):
            findings.add(passage, [mark], model=name)

    def evaluate(
        self, engine: Engine, gold: Sequence[Document], options: QualityOptions, suggest: Suggest
    ) -> Scores:
        from core.metrics.quality import score_sentences, score_words
        from core.models.quality import judged_translations, judged_words

        judged = judged_translations(gold)
        if not judged:
            raise FusenError(
                "There are too few translations with a score and their bad words marked."
            )
        head, _ = _head(engine, options.model)
        wrong, flagged, scores = [], [], []
        for start in range(0, len(judged), _PAIRS_AT_ONCE):
            part = judged[start : start + _PAIRS_AT_ONCE]
            estimates = _estimate(
                engine, [(text, mark.value or "") for text, mark in part], options.model
            )
            for (_, mark), estimate in zip(part, estimates, strict=True):
                spans, bad = judged_words(mark)
                wrong += bad
                least = head.least_bad(mark.details["pair"])
                flagged += [risk >= least for risk in estimate.word_risks(spans)]
                scores.append(1 - estimate.hter)
        sentences = score_sentences([mark.score or 0 for _, mark in judged], scores)
        return score_words(wrong, flagged) | sentences | {"pairs": len(judged)}

    def train(
        self,
        engine: Engine,
        method: Method,
        corpus: Sequence[Document],
        dev: Sequence[Document],
        run: "Run",
    ) -> TrainedModel:
        from core.models.quality import train

        return train(engine.encoder(PAIR_DEPTH), corpus, dev, run).save()


def judge(
    engine: Engine,
    pairs: Sequence[tuple[str, str]],
    langs: Sequence[tuple[str, str]],
    model: str | None = None,
) -> tuple[list[Mark], str]:
    """A translation mark for each (source, translation) in its `langs`, and the judge's name."""
    head, name = _head(engine, model)

    def compute(pieces: list[tuple[str, str]]) -> list[tuple[float, list[dict[str, Any]]]]:
        return [
            (estimate.hter, _words(estimate))
            for start in range(0, len(pieces), _PAIRS_AT_ONCE)
            for estimate in _estimate(engine, pieces[start : start + _PAIRS_AT_ONCE], model)
        ]

    cuts = [_cut(*pair) for pair in pairs]
    pieces = [
        (source[slice(*left)], target[slice(*right)])
        for (source, target), cut in zip(pairs, cuts, strict=True)
        for left, right in cut
    ]
    results = iter(engine.kept(head, lambda: Memo(compute, 3000))(pieces))
    marks = []
    for (source, target), lang, cut in zip(pairs, langs, cuts, strict=True):
        edits, found = 0.0, []
        for (left, right), (hter, some) in zip(cut, results, strict=False):
            edits += hter * len(some)
            found += [_shifted(word, right[0], left[0]) for word in some]
        least = head.least_bad("-".join(lang))
        found = [word | {"bad": word["risk"] >= least} for word in found]
        # With nothing on one side, everything on the other has to be written or deleted.
        hter = edits / len(found) if found else float(source.strip() != target.strip())
        marks.append(translation_mark(source, target, lang[1], 1 - hter, found))
    return marks, name


def translation_mark(
    source: str, value: str, lang: str, score: float, found: list[dict[str, Any]]
) -> Mark:
    grade = next(grade for grade, least in _GRADES.items() if score >= least)
    details = {"lang": lang, "grade": grade, "words": found}
    return Mark(TRANSLATION, 0, len(source), value=value, score=round(score, 3), details=details)


def _estimate(
    engine: Engine, pairs: Sequence[tuple[str, str]], model: str | None
) -> list["Estimate"]:
    from core.models.quality import to_pairs

    encoded = engine.encoder(PAIR_DEPTH).encode_pairs(pairs)
    return _head(engine, model)[0].estimate(to_pairs(encoded))


def _head(engine: Engine, wanted: str | None) -> "tuple[QualityHead, str]":
    from core.models.quality import QualityHead

    choice = choose(engine, Quality.methods, wanted)
    return choice.load(engine, QualityHead.load), choice.name


def _cut(source: str, target: str) -> list[tuple[Span, Span]]:
    """A long pair in pieces that each hold the same share of both sides' sentences."""
    if not source.strip() or not target.strip():
        return []
    if len(source) + len(target) <= _LONGEST_PAIR:
        return [((0, len(source)), (0, len(target)))]
    sides = [split_sentences(text, "en") for text in (source, target)]
    count = min(*map(len, sides), 2 * (len(source) + len(target)) // _LONGEST_PAIR)
    left, right = (
        [
            (side[part * len(side) // count].start, side[(part + 1) * len(side) // count - 1].end)
            for part in range(count)
        ]
        for side in sides
    )
    return list(zip(left, right, strict=True))


def _words(estimate: "Estimate") -> list[dict[str, Any]]:
    spans = words(estimate.translation.encoded.text)
    links = estimate.links(spans, words(estimate.source.encoded.text))
    return [
        {
            "start": start,
            "end": end,
            "risk": round(risk, 3),
            "source": linked,
        }
        for (start, end), risk, linked in zip(spans, estimate.word_risks(spans), links, strict=True)
    ]


def _shifted(word: dict[str, Any], by: int, source_by: int) -> dict[str, Any]:
    source = [[start + source_by, end + source_by] for start, end in word["source"]]
    return word | {"start": word["start"] + by, "end": word["end"] + by, "source": source}
