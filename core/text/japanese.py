"""Japanese morphemes for the parser, and what can be read off the words of one bunsetsu."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import regex

from core.text.commas import punctuating_commas
from core.text.syntax import Word
from core.text.words import sudachi

_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")
_FUNCTIONAL = ("助詞", "助動詞", "補助記号")
_PREDICATES = ("動詞", "形容詞", "助動詞", "接尾辞-動詞的", "接尾辞-形容詞的")
_SCRIPT = regex.compile(
    r"(?P<kanji>\p{Han})|(?P<hiragana>\p{Hiragana})|(?P<katakana>[\p{Katakana}ー])"
    r"|(?P<digit>\d)|(?P<letter>\p{L})|(?P<sign>.)",
    regex.DOTALL,
)
_TIME = regex.compile(
    r"(?:(?:0|[〇一二三四五六七八九十元同翌])(?:年度?|月|日|時|分|秒|世紀|年代)|時代|曜日?"
    r"|^(?:[今昨先来本毎前翌当後][日年月週夜朝晩]|現在|当時|最近|近年|今後|今回|当初|将来|以前)"
    r"|午前|午後|正午|未明|夕方|深夜|早朝|[朝昼夜晩春夏秋冬]$)"
    r"(?:ごろ|頃|[過す]ぎ|前|後|半|末|初め|初頭|[上中下]旬|[前中後末初]期|[前後]半|現在|以[降来後前])*$"
)


def japanese_words(sentence: str) -> list[Word]:
    commas = set(punctuating_commas(sentence))
    words: list[Word] = []
    for each in sudachi().tokenize(sentence):
        start, end = each.begin(), each.end()
        if start in commas and end == start + 1:
            if words:
                words[-1] = words[-1]._replace(has_comma=True)
        elif form := plain_form(sentence[start:end]):
            tag, inflection = _categories(each.part_of_speech())
            lemma = "0" if tag == "名詞-数詞" else each.normalized_form()
            form = "。" if tag == "補助記号-句点" else form
            words.append(Word(start, end, form, lemma, tag, inflection))
    return words


@lru_cache(maxsize=50_000)
def plain_form(word: str) -> str:
    return _NUMBER.sub("0", unicodedata.normalize("NFKC", word).lower().strip())


@lru_cache(maxsize=2000)
def _categories(categories: tuple[str, ...]) -> tuple[str, str]:
    return "-".join(name for name in categories[:4] if name != "*"), categories[5].strip("*")


@lru_cache(maxsize=10_000)
def script(character: str) -> str:
    found = _SCRIPT.match(character)
    return (found.lastgroup if found else None) or ""


def bracket_depths(words: Sequence[Word], opening: str, closing: str) -> list[int]:
    """How many pairs of these brackets hold each word, or are the word. An odd one is ignored."""
    depths, opened = [0] * len(words), []
    for number, word in enumerate(words):
        if word.form in opening:
            opened.append(number)
        elif word.form in closing and opened:
            for inside in range(opened.pop(), number + 1):
                depths[inside] += 1
    return depths


def asides(words: Sequence[Word]) -> list[bool]:
    """Which words stand in round brackets, unless all do."""
    inside = [depth > 0 for depth in bracket_depths(words, "(", ")")]
    return [False] * len(words) if all(inside) else inside


class Bunsetsu:
    """A content word with what is joined to it, less any aside in brackets."""

    __slots__ = ("content", "ending", "first", "is_predicate", "last", "stem")

    def __init__(self, words: Sequence[Word]) -> None:
        if any(word.form == "(" for word in words):
            words = [word for word, aside in zip(words, asides(words), strict=True) if not aside]
        spoken = [word for word in words if not word.tag.startswith("補助記号")] or list(words)
        # The いる of 走っている is a verb by its tag, and an ending by its job.
        cut = 1
        for number, word in enumerate(spoken[1:], 1):
            is_helper = "非自立可能" in word.tag and not spoken[number - 1].tag.startswith(
                "助詞-格"
            )
            if not (word.tag.startswith(_FUNCTIONAL) or is_helper):
                cut = number + 1
        self.first, self.content, self.last = spoken[0], spoken[cut - 1], spoken[-1]
        self.stem = "".join(word.form for word in spoken[:cut])
        self.ending = "".join(word.form for word in spoken[cut:])
        self.is_predicate = any(word.tag.startswith(_PREDICATES) for word in spoken)

    @property
    def is_time(self) -> bool:
        return not self.is_predicate and bool(_TIME.search(self.stem))

    @property
    def role(self) -> str:
        """How it joins its head: its particle or its inflection. For a clause, that is its type."""
        last = self.last
        if last.tag.startswith("助詞"):
            return f"{'節' * self.is_predicate}{last.form}"
        if last.inflection:
            return last.inflection.partition("-")[0] + (last.form if last.lemma == "だ" else "")
        return "時" if self.is_time else last.tag.partition("-")[0] + "副詞" * ("副詞" in last.tag)
