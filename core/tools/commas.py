"""Commas that are missing, and commas that are one too many."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from core.documents import COMMAS, Document, Mark, TrainedModel
from core.errors import FusenError, message, phrase
from core.metrics.calibration import calibration_error
from core.metrics.spans import match
from core.runtime.catalogue import ENCODER, TAGGING_DEPTH
from core.runtime.memo import Memo
from core.text.commas import japanese_comma, punctuating_commas, without_commas
from core.text.languages import MAIN_LANGUAGES, language_name
from core.tools.base import Findings, Method, Passage, Scores, Suggest, Tool, option, sentences_of
from core.tools.choosing import Choice, choose
from core.tools.engine import Engine

if TYPE_CHECKING:
    from core.models.training import Run

Key = tuple[str, str]  # a sentence and its language
Find = Callable[[Sequence[Key]], list[list[Mark]]]

LEVELS = ("sure", "balanced", "all")
SURE = 0.75  # for a head whose config does not say
COMMA_HEAD = Method(
    COMMAS,
    "encoder",
    phrase("Most accurate"),
    phrase("A small network on top of the downloaded language model."),
    epochs=5,
    needs=(ENCODER,),
    shipped=COMMAS,
)
MAXENT = Method(
    COMMAS,
    "maxent",
    phrase("Small and quick"),
    phrase(
        "Judges by the phrases of a sentence, learns a house style fast, and needs no download."
    ),
    epochs=5,
    shipped="maxent",
    resumes=False,
)
COMMA_METHODS = (COMMA_HEAD, MAXENT)


class CommaModel:
    """Either kind, with its results remembered by sentence."""

    def __init__(self, engine: Engine, choice: Choice) -> None:
        self.langs: Collection[str] = MAIN_LANGUAGES
        self.every: Find
        self._balanced: Find
        if choice.method is MAXENT:
            from core.models.maxent import MaxEnt

            model = MaxEnt.load(choice.read())
            config, self.langs = model.config, model.weights.keys()
            find = Memo(model.find)
            self.every = lambda keys: [each.every for each in find(keys)]
            self._balanced = lambda keys: [each.best for each in find(keys)]
        else:
            from core.models.commas import CommaHead

            head = CommaHead.load(choice.read())
            config = head.config
            self.every = Memo[Key, list[Mark]](
                lambda keys: head.find(engine.units([t for t, _ in keys]), [n for _, n in keys])
            )
            self._balanced = partial(self._at_least, config["balanced"])
        self.sure = float(config.get("sure", SURE))
        self.suggest = {level: Memo(partial(self._explained, level)) for level in LEVELS}

    def _at_least(self, least: float, keys: Sequence[Key]) -> list[list[Mark]]:
        return [[m for m in marks if (m.score or 0) >= least] for marks in self.every(keys)]

    def _explained(self, level: str, keys: Sequence[Key]) -> list[list[Mark]]:
        from core.models.explaining import explained

        if level == "balanced":
            chosen = self._balanced(keys)
        else:
            chosen = self._at_least(self.sure if level == "sure" else 0, keys)
        return explained(keys, chosen, self.every(keys))


def comma_model(
    engine: Engine, wanted: str | None = None, findings: Findings | None = None
) -> tuple[Choice, CommaModel]:
    choice = choose(engine, COMMA_METHODS, wanted, findings)
    return choice, engine.kept((CommaModel, choice.key), lambda: CommaModel(engine, choice))


@dataclass(frozen=True)
class CommaOptions:
    level: str = option("sure", "how likely a change must be to be suggested", LEVELS)
    model: str | None = option(None, "encoder, maxent, or a folder written by `fusen train commas`")


class Commas(Tool[CommaOptions]):
    name = "commas"
    layer = COMMAS
    explanation = phrase("Suggests commas to add and to remove, and says why.")
    options = CommaOptions
    methods = COMMA_METHODS
    evaluated_with = {"level": "balanced"}  # noqa: RUF012

    def suggest(
        self, engine: Engine, passages: Sequence[Passage], options: CommaOptions, findings: Findings
    ) -> None:
        choice, model = comma_model(engine, options.model, findings)
        placed = list(sentences_of(passages))
        for lang in sorted({each.lang for _, each in placed}.difference(model.langs)):
            findings.remark(
                message("This model has learned no commas in {lang}.", lang=language_name(lang))
                if lang in MAIN_LANGUAGES
                else message("Commas are checked only in Japanese and English.")
            )
        known = [(passage, each) for passage, each in placed if each.lang in model.langs]
        found = model.suggest[options.level]([(each.text, each.lang) for _, each in known])
        for (passage, sentence), marks in zip(known, found, strict=True):
            comma = japanese_comma(passage.document.text) if sentence.lang == "ja" else ","
            spelled = (replace(mark, value=mark.value and comma) for mark in marks)
            findings.add(passage, spelled, model=choice.name, at=sentence.start)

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
        right = {(number, span) for number, spans in enumerate(wanted) for span in spans}
        found = {
            (number, mark.span): mark.score or 0
            for number, marks in enumerate(suggest(gold))
            for mark in marks
        }
        error = calibration_error((score, key in right) for key, score in found.items())
        return match(right, found).report() | {"calibration_error": round(error, 4)}

    def train(
        self,
        engine: Engine,
        method: Method,
        corpus: Sequence[Document],
        dev: Sequence[Document],
        run: "Run",
    ) -> TrainedModel:
        if method is MAXENT:
            from core.models import maxent_training

            return maxent_training.train(corpus, dev, run).save()
        from core.models.commas import train

        return train(engine.encoder(TAGGING_DEPTH), corpus, dev, run).save()
