"""Which language a text is in."""

from functools import cache
from typing import Any

import regex

from core.errors import Message, message, phrase

LANGUAGES = {
    "ja": phrase("Japanese"),
    "en": phrase("English"),
    "de": phrase("German"),
    "fr": phrase("French"),
    "ro": phrase("Romanian"),
    "es": phrase("Spanish"),
    "it": phrase("Italian"),
    "pt": phrase("Portuguese"),
    "nl": phrase("Dutch"),
    "ru": phrase("Russian"),
    "zh": phrase("Chinese"),
    "ko": phrase("Korean"),
}
MAIN_LANGUAGES = ("ja", "en")
UNDETERMINED = "und"

_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_IDEOGRAPHIC = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_OTHER_LETTER = regex.compile(r"[\p{L}--[\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}ー]]", regex.V1)
_SAMPLE = 4000
# A few words fit many languages; another one must beat English by this log-probability.
_ENGLISH_HEAD_START = 12.0
# Japanese headlines and names go without kana, but not for longer than this.
_LONGEST_WITHOUT_KANA = 20


def language_name(lang: str) -> Message:
    return Message(LANGUAGES[lang]) if lang in LANGUAGES else message("another language")


def detect_language(text: str) -> str:
    """The main language of a text; English when there are no letters to go by."""
    sample = text[:_SAMPLE]
    ideographs, latin, other = _count_scripts(sample)
    if ideographs > max(latin, other):
        return "ja" if _KANA.search(sample) or ideographs <= _LONGEST_WITHOUT_KANA else "zh"
    if not latin and not other:
        return "en"
    scores: dict[str, float] = dict(_identifier().rank(_IDEOGRAPHIC.sub(" ", sample)))
    if latin >= other:
        scores["en"] += _ENGLISH_HEAD_START
        return max(("en", "de", "fr", "ro", "es", "it", "pt", "nl"), key=scores.__getitem__)
    best = max(scores, key=scores.__getitem__)
    return best if best in LANGUAGES else UNDETERMINED


def sentence_language(sentence: str, document_lang: str) -> str:
    """The document's language, unless the sentence's script rules that out."""
    ideographs, latin, other = _count_scripts(sentence)
    if document_lang in ("ja", "zh"):
        return "en" if latin > other and not ideographs else document_lang
    return "ja" if ideographs > latin + other else document_lang


def joined(text: str, sentence: str, lang: str) -> str:
    """Add a sentence to a text, after a space if the language uses them."""
    needs_space = lang not in ("ja", "zh") and text[-1:].strip()
    return f"{text} {sentence}" if needs_space else text + sentence


def _count_scripts(text: str) -> tuple[int, int, int]:
    """Ideographs, Latin words and other letters, each in units of about one word."""
    latin = len(_LATIN_WORD.findall(text))
    return len(_IDEOGRAPHIC.findall(text)), latin, len(_OTHER_LETTER.findall(text)) // 2


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
