"""Commas that are missing, and commas that are one too many."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from core.documents import COMMAS, Document, Mark, TrainedModel
from core.errors import FusenError, message, phrase
from core.metrics.spans import match
from core.runtime.catalogue import ENCODER, TAGGING_DEPTH
from core.runtime.memo import Memo
from core.text.commas import japanese_comma, punctuating_commas, without_commas
from core.text.languages import MAIN_LANGUAGES
from core.text.usages import usage
from core.tools.base import Findings, Method, Passage, Scores, Suggest, Tool, option, sentences_of
from core.tools.choosing import choose
from core.tools.engine import Engine

if TYPE_CHECKING:
    from core.models.training import Run

LEVELS = ("sure", "balanced", "all")
_SURE = 0.75


@dataclass(frozen=True)
class CommaOptions:
    level: str = option("sure", "how likely a change must be to be suggested", LEVELS)
    model: str | None = option(None, "a folder written by `fusen train commas`")


class Commas(Tool[CommaOptions]):
    name = "commas"
    layer = COMMAS
    explanation = phrase("Suggests commas to add and to remove.")
    options = CommaOptions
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
    evaluated_with = {"level": "balanced"}  # noqa: RUF012

    def suggest(
        self, engine: Engine, passages: Sequence[Passage], options: CommaOptions, findings: Findings
    ) -> None:
        from core.models.commas import CommaHead

        choice = choose(engine, self.methods, options.model, findings)
        head, name = choice.load(engine, CommaHead.load), choice.name

        def compute(keys: list[tuple[str, str]]) -> list[list[Mark]]:
            return head.find(engine.units([text for text, _ in keys]), [lang for _, lang in keys])

        placed = list(sentences_of(passages))
        known = [(passage, each) for passage, each in placed if each.lang in MAIN_LANGUAGES]
        if len(known) < len(placed):
            findings.remark(message("Commas are checked only in Japanese and English."))
        least = {"sure": _SURE, "balanced": head.config["balanced"], "all": 0}[options.level]
        found = engine.kept(head, lambda: Memo(compute))([(s.text, s.lang) for _, s in known])
        for (passage, sentence), marks in zip(known, found, strict=True):
            comma = japanese_comma(passage.document.text) if sentence.lang == "ja" else ","
            likely = (
                replace(mark, value=comma, label=usage(sentence.text, mark.span[0], sentence.lang))
                if mark.value
                else replace(mark, label="extra")
                for mark in marks
                if (mark.score or 0) >= least
            )
            findings.add(passage, likely, model=name, at=sentence.start)

    def evaluate(
        self, engine: Engine, gold: Sequence[Document], options: CommaOptions, suggest: Suggest
    ) -> Scores:
        """Against the annotations; if there are none, take every comma out and see what returns."""
        if any(document.annotations(COMMAS) for document in gold):
            wanted = [[mark.span for mark in each.annotations(COMMAS)] for each in gold]
        else:
            stripped = [without_commas(each.text, punctuating_commas(each.text)) for each in gold]
            wanted = [[(gap, gap) for gap in gaps] for _, gaps in stripped]
            gold = [
                replace(each, text=text) for each, (text, _) in zip(gold, stripped, strict=True)
            ]
        if not any(wanted):
            raise FusenError("There are no commas to compare with.")
        return match(
            ((number, span) for number, spans in enumerate(wanted) for span in spans),
            ((number, mark.span) for number, marks in enumerate(suggest(gold)) for mark in marks),
        ).report()

    def train(
        self,
        engine: Engine,
        method: Method,
        corpus: Sequence[Document],
        dev: Sequence[Document],
        run: "Run",
    ) -> TrainedModel:
        from core.models.commas import train

        return train(engine.encoder(TAGGING_DEPTH), corpus, dev, run).save()
