"""Labels in plain words, and their colours."""

import zlib

from PySide6.QtGui import QColor

from core.documents import Mark, Status
from core.errors import phrase
from core.runtime.catalogue import ENCODER, TRANSLATORS, Kind, Pretrained
from core.text.languages import LANGUAGES
from core.text.usages.reasons import reason_of
from core.tools.markers import LEARNED
from core.tools.trying import BEST, SMALL
from gui.editor.shapes import tag_text
from gui.language import say, tr
from gui.theme import Theme

ENTITY_LABELS = {  # name, hue
    "PER": (phrase("Person"), 215),
    "ORG": (phrase("Organisation"), 22),
    "LOC": (phrase("Place"), 150),
    "FAC": (phrase("Facility"), 188),
    "PRODUCT": (phrase("Product or work"), 275),
    "EVENT": (phrase("Event"), 335),
    "DATE": (phrase("Date"), 46),
    "TIME": (phrase("Time"), 62),
    "MONEY": (phrase("Money"), 100),
    "PERCENT": (phrase("Percentage"), 305),
}
# For a comma that has only its usage, as one from an older project or another tool's file has.
_COMMA_USAGES = {
    "clause": phrase("One clause ends here and another begins."),
    "subject": phrase("It shows where the subject or topic ends."),
    "opening": phrase("It sets off the words that open the sentence."),
    "time": phrase("It sets off the time."),
    "parallel": phrase("It separates the items of a list."),
    "aside": phrase("It sets off added information."),
    "other": phrase("Edited text usually pauses here."),
    "extra": phrase("Edited text rarely pauses here."),
}


def entity_name(label: str) -> str:
    return tr(ENTITY_LABELS[label][0]) if label in ENTITY_LABELS else label


def entity_colour(label: str, theme: Theme) -> QColor:
    return theme.hue(
        ENTITY_LABELS[label][1] if label in ENTITY_LABELS else zlib.crc32(label.encode()) % 360
    )


def entity_look(theme: Theme, mark: Mark) -> tuple[str, QColor]:
    name = tag_text(entity_name(mark.label or "?"))
    is_accepted = mark.status is Status.ACCEPTED
    return f"✓ {name}" if is_accepted else name, entity_colour(mark.label or "", theme)


def comma_reason(mark: Mark) -> str:
    if reason := reason_of(mark):
        return say(reason.message)
    return tr(_COMMA_USAGES[mark.label]) if mark.label in _COMMA_USAGES else ""


def model_title(name: str) -> str:
    """Of a model for names or commas."""
    if name in BEST.values():
        return tr("Most accurate model")
    if name in SMALL.values():
        return tr("Small built-in model")
    if name == LEARNED:
        return tr("Learned from your marks")
    return tr("Your chosen model") if name else ""


def how_sure(suggestion: Mark) -> str:
    if suggestion.score is None:
        return tr("Suggested")
    return tr("Suggested, {percent}% sure", percent=min(round(100 * suggestion.score), 99))


def topic_name(mark: Mark, lang: str) -> str:
    return in_language(mark.details.get("names"), lang) or mark.label or ""


def in_language(names: object, lang: str) -> str:
    """An imported file can hold anything where a subject's names should be."""
    return str(names.get(lang, "")) if isinstance(names, dict) else ""


def support(mark: Mark) -> list[str]:
    words = mark.details.get("support")
    return [str(word) for word in words if word] if isinstance(words, list) else []


def model_purpose(model: Pretrained) -> str:
    if model.kind is Kind.ENCODER:
        return tr("Names, commas and translation quality") if model == ENCODER else tr("Topics")
    pairs = [pair for pair, models in TRANSLATORS.items() if model in models]
    source, target = (
        " / ".join(dict.fromkeys(tr(LANGUAGES[lang]) for lang in side))
        for side in zip(*pairs, strict=True)
    )
    return tr("Translation from {source} into {target}", source=source, target=target)
