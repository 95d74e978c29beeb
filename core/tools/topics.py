"""What a text is about: subjects from the inventory, and its own key phrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.documents import TOPICS, Document
from core.errors import FusenError, phrase
from core.runtime.catalogue import EMBEDDER
from core.tools.base import Findings, Passage, Scores, Suggest, Tool
from core.tools.engine import Engine

if TYPE_CHECKING:
    from core.models.topics import TopicLabeller


@dataclass(frozen=True)
class TopicOptions:
    pass


class Topics(Tool[TopicOptions]):
    name = "topics"
    layer = TOPICS
    explanation = phrase("Says what a text is about, and which words show it.")
    options = TopicOptions
    reads_whole_text = True

    def suggest(
        self, engine: Engine, passages: Sequence[Passage], options: TopicOptions, findings: Findings
    ) -> None:
        def load() -> "TopicLabeller":
            embedder = engine.encoder(None, EMBEDDER)
            from core.models.topics import TopicLabeller

            return TopicLabeller(embedder)

        if worded := [passage for passage in passages if passage.sentences]:
            labels = engine.kept(self.name, load).label([passage.sentences for passage in worded])
            for passage, marks in zip(worded, labels, strict=True):
                findings.add(passage, marks, model="fusen-topics")

    def evaluate(
        self, engine: Engine, gold: Sequence[Document], options: TopicOptions, suggest: Suggest
    ) -> Scores:
        labelled = [document for document in gold if document.annotations(TOPICS)]
        if not labelled:
            raise FusenError("There are no annotated topics to compare with.")
        first = anywhere = 0
        for document, marks in zip(labelled, suggest(labelled), strict=True):
            wanted = {(mark.label or "").casefold() for mark in document.annotations(TOPICS)}
            names = ([mark.label or "", *mark.details.get("names", {}).values()] for mark in marks)
            hits = [any(name.casefold() in wanted for name in each) for each in names]
            first += any(hits[:1])
            anywhere += any(hits)
        return {
            "first_is_right": round(first / len(labelled), 4),
            "any_is_right": round(anywhere / len(labelled), 4),
            "texts": len(labelled),
        }
