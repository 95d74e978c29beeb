"""The names of people, places and organisations, and dates and amounts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from core.documents import ENTITIES, Document, Kind, Status, TrainedModel
from core.errors import FusenError, message, phrase
from core.metrics.calibration import calibration_error
from core.metrics.entities import judge_entities, score_entities
from core.runtime.catalogue import TAGGING_DEPTH
from core.text.languages import MAIN_LANGUAGES, language_name
from core.tools.base import Findings, Method, Passage, Scores, Suggest, Tool, option, sentences_of
from core.tools.engine import Engine
from core.tools.markers import (
    CHARNER,
    CONFIDENT,
    ENTITY_METHODS,
    entity_marker,
    head_marker,
    project_marker,
)

if TYPE_CHECKING:
    from core.models.training import Run


@dataclass(frozen=True)
class EntityOptions:
    model: str | None = option(None, "encoder, charner, cw, or a folder written by `fusen train`")
    layer: str | None = option(None, "another of the project's layers of spans")


class Entities(Tool[EntityOptions]):
    name = "entities"
    layer = ENTITIES
    explanation = phrase(
        "Finds people, organisations, places, products, events, dates and amounts."
    )
    options = EntityOptions
    methods = ENTITY_METHODS
    learns = Kind.SPAN

    def layer_for(self, engine: Engine, options: EntityOptions) -> str:
        return options.layer or self.layer

    def suggest(
        self,
        engine: Engine,
        passages: Sequence[Passage],
        options: EntityOptions,
        findings: Findings,
    ) -> None:
        layer = self.layer_for(engine, options)
        if options.model:
            marker = head_marker(engine, options.model)
        elif layer == ENTITIES:
            marker = entity_marker(engine, findings)
        else:
            marker = project_marker(engine, Kind.SPAN, layer)
        placed = list(sentences_of(passages))
        for (passage, sentence), marks in zip(
            placed, marker.find([s.text for _, s in placed]), strict=True
        ):
            own = marks if layer == ENTITIES else [replace(mark, layer=layer) for mark in marks]
            findings.add(passage, own, model=marker.name, at=sentence.start)
        for lang in sorted({sentence.lang for _, sentence in placed} - set(MAIN_LANGUAGES)):
            findings.remark(
                message(
                    "Names are found less reliably in {language} than in Japanese or English.",
                    language=language_name(lang),
                )
            )

    def evaluate(
        self, engine: Engine, gold: Sequence[Document], options: EntityOptions, suggest: Suggest
    ) -> Scores:
        layer = self.layer_for(engine, options)
        gold = [_as_entities(document, layer) for document in gold]
        if not any(document.marks for document in gold):
            raise FusenError("There are no annotated entities to compare with.")
        found = suggest(gold)
        overall, by_label = score_entities(gold, found)
        return overall.report() | {
            "calibration_error": round(calibration_error(judge_entities(gold, found)), 4),
            "labels": {label: each.report() for label, each in by_label.items()},
        }

    def train(
        self,
        engine: Engine,
        method: Method,
        corpus: Sequence[Document],
        dev: Sequence[Document],
        run: "Run",
    ) -> TrainedModel:
        corpus, dev = ([_leave_open(document) for document in part] for part in (corpus, dev))
        if method is CONFIDENT:
            from core.models import confident

            return confident.train(corpus, dev, run).save()
        from core.models import charner, entities

        if method is CHARNER:
            return charner.train(corpus, dev, run).save()
        return entities.train(engine.encoder(TAGGING_DEPTH), corpus, dev, run).save()


def _as_entities(document: Document, layer: str) -> Document:
    marks = (replace(mark, layer=ENTITIES) for mark in document.agreed() if mark.layer == layer)
    return replace(document, marks=tuple(marks))


def _leave_open(document: Document) -> Document:
    """A suggestion that nobody has looked at is neither an entity nor the lack of one."""
    annotated = [mark.span for mark in document.annotations(ENTITIES)]
    unreviewed = tuple(
        replace(mark, label=None, status=Status.ACCEPTED)
        for mark in document.marks
        if mark.layer == ENTITIES and mark.status is Status.SUGGESTED
        if not any(start < mark.span[1] and mark.span[0] < end for start, end in annotated)
    )
    return replace(document, marks=document.marks + unreviewed)
