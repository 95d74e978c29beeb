"""A project's own labels for whole texts."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.documents import CATEGORIES, Document, Kind
from core.errors import FusenError, phrase
from core.metrics.spans import match
from core.tools.base import Findings, Passage, Scores, Suggest, Tool, option
from core.tools.engine import Engine
from core.tools.markers import chosen_layer, project_marker, project_path


@dataclass(frozen=True)
class LabelOptions:
    layer: str | None = option(None, "the project's layer of text labels; by default its first")


class Labels(Tool[LabelOptions]):
    name = "labels"
    layer = CATEGORIES
    explanation = phrase("Gives a whole text the labels that it has learned in your project.")
    options = LabelOptions
    reads_whole_text = True
    learns = Kind.DOCUMENT

    def layer_for(self, engine: Engine, options: LabelOptions) -> str:
        from core.store.project import Project

        with Project(project_path(engine)) as project:
            return chosen_layer(project.scheme(), Kind.DOCUMENT, options.layer).name

    def suggest(
        self, engine: Engine, passages: Sequence[Passage], options: LabelOptions, findings: Findings
    ) -> None:
        from core.models.examples import opening

        marker = project_marker(engine, Kind.DOCUMENT, options.layer)
        worded = [passage for passage in passages if passage.sentences]
        found = marker.find([opening(passage.document.text) for passage in worded])
        for passage, marks in zip(worded, found, strict=True):
            findings.add(passage, marks, model=marker.name)

    def evaluate(
        self, engine: Engine, gold: Sequence[Document], options: LabelOptions, suggest: Suggest
    ) -> Scores:
        layer = self.layer_for(engine, options)
        judged = [each for each in gold if each.finishers(layer) or each.annotations(layer)]
        if not judged:
            raise FusenError(
                'There are no labels on the layer "{layer}" to compare with.', layer=layer
            )
        wanted = [{mark.label for mark in each.agreed() if mark.layer == layer} for each in judged]
        found = [{mark.label for mark in marks} for marks in suggest(judged)]
        pairs = (
            [(n, label) for n, own in enumerate(side) for label in own] for side in (wanted, found)
        )
        right = sum(one == other for one, other in zip(wanted, found, strict=True))
        return match(*pairs).report() | {"accuracy": round(right / len(judged), 4)}
