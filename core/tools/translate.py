"""A translation of each sentence, with its quality estimated."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from core.documents import TRANSLATION, Document, Mark
from core.errors import FusenError, message, phrase
from core.runtime import installed
from core.runtime.catalogue import TRANSLATORS, Pretrained
from core.runtime.memo import Memo
from core.text.languages import LANGUAGES, joined, language_name
from core.text.sentences import Sentence
from core.tools.base import Findings, Passage, Scores, Suggest, Tool, option, sentences_of
from core.tools.engine import Engine, NeedsDownload
from core.tools.quality import judge, translation_mark

if TYPE_CHECKING:
    from core.runtime.translator import Translator

UNCHANGED = "unchanged"  # stands for the model of a sentence that needed no translating
_LOADED_AT_ONCE = 2


class NoTranslator(FusenError):
    """No model for this pair can be had, so a local folder is the way out."""


@dataclass(frozen=True)
class TranslateOptions:
    to: str | None = option(
        None, "the target language; by default ja for English, else en", LANGUAGES
    )
    model: str | None = option(
        None, "a model from the catalogue, or a folder with a Marian or T5 model"
    )


class Translate(Tool[TranslateOptions]):
    name = "translate"
    layer = TRANSLATION
    explanation = phrase("Translates sentence by sentence, and marks the doubtful words.")
    options = TranslateOptions

    def suggest(
        self,
        engine: Engine,
        passages: Sequence[Passage],
        options: TranslateOptions,
        findings: Findings,
    ) -> None:
        groups: dict[tuple[str, str, str | None], list[tuple[Passage, Sentence]]] = defaultdict(
            list
        )
        for passage, sentence in sentences_of(passages):
            to = options.to or ("ja" if passage.lang == "en" else "en")
            if sentence.lang == to or not any(map(str.isalpha, sentence.text)):
                mark = translation_mark(sentence.text, sentence.text, to, 1, [])
                findings.add(passage, [mark], model=UNCHANGED, at=sentence.start)
                if passage.lang == to:
                    findings.remark(
                        message("The text is already in {language}.", language=language_name(to))
                    )
            else:
                # A chosen model is for the text's main language, not for a quotation in another.
                chosen = options.model if sentence.lang == passage.lang else None
                groups[sentence.lang, to, chosen].append((passage, sentence))

        for (source, to, chosen), placed in groups.items():
            try:
                model = _obtain(engine, source, to, chosen)
                texts = [sentence.text for _, sentence in placed]
                outputs = _translations(engine, model, source, to)(texts)
                pairs = list(zip(texts, outputs, strict=True))
                marks, _ = judge(engine, pairs, [(source, to)] * len(pairs))
            except FusenError as error:
                findings.failures.append(error)
                continue
            for (passage, sentence), mark in zip(placed, marks, strict=True):
                findings.add(passage, [mark], model=model.title, at=sentence.start)

    def evaluate(
        self, engine: Engine, gold: Sequence[Document], options: TranslateOptions, suggest: Suggest
    ) -> Scores:
        from sacrebleu import BLEU, CHRF

        paired = [document for document in gold if _reference(document)]
        if not paired:
            raise FusenError(
                'There is no "translation" field or accepted translation to compare with.'
            )
        found = suggest(paired)
        outputs, references = (
            [whole_translation(marks) for marks in found],
            [[_reference(d) for d in paired]],
        )
        unspaced = any(mark.details["lang"] in ("ja", "zh") for marks in found for mark in marks)
        bleu = BLEU(tokenize="char" if unspaced else "13a")
        return {
            "chrf": round(CHRF().corpus_score(outputs, references).score, 2),
            "bleu": round(bleu.corpus_score(outputs, references).score, 2),
            "texts": len(paired),
        }


def whole_translation(marks: Sequence[Mark], text: str = "") -> str:
    """The sentences' translations as one text, with the line breaks of `text` if it is given."""
    whole, position = "", 0
    for mark in sorted(marks, key=lambda mark: mark.span):
        breaks = "\n" * text.count("\n", position, mark.span[0]) if whole else ""
        whole = joined(whole + breaks, mark.value or "", mark.details.get("lang", ""))
        position = mark.span[1]
    return whole


def _reference(document: Document) -> str:
    given = document.meta.get("translation")
    return given if isinstance(given, str) else whole_translation(document.annotations(TRANSLATION))


def _obtain(engine: Engine, source: str, to: str, chosen: str | None) -> Pretrained:
    choices = TRANSLATORS.get((source, to), ())
    pair = {"source": language_name(source), "target": language_name(to)}
    if chosen:
        choices = tuple(model for model in choices if model.name == chosen)
        if not choices and not Path(chosen).is_dir():
            raise NoTranslator(
                "{model} is neither a folder nor a known model from {source} to {target}.",
                model=chosen,
                **pair,
            )
        choices = choices or (installed.local_translator(Path(chosen)),)
    if not choices:
        raise NoTranslator("Fusen knows no model that translates {source} into {target}.", **pair)
    try:
        return engine.obtain(choices)
    except NeedsDownload:
        raise
    except FusenError as error:
        raise NoTranslator(
            "No model that translates {source} into {target} could be had. {cause}",
            cause=error.message,
            **pair,
        ) from error


def _translations(engine: Engine, model: Pretrained, source: str, to: str) -> Memo[str, str]:
    def load(models: list[Pretrained]) -> list["Translator"]:
        from core.runtime.translator import Translator

        return [Translator(each, installed.folder_of(each)) for each in models]

    def translate(texts: list[str]) -> list[str]:
        (translator,) = engine.kept("translators", lambda: Memo(load, _LOADED_AT_ONCE))([model])
        return translator.translate(texts, LANGUAGES.get(source, source), LANGUAGES[to])

    return engine.kept((model, source, to), lambda: Memo(translate))
