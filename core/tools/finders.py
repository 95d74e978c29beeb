"""The ways of searching: which texts each reads, and what it finds in one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import regex
from sqlalchemy import select

from core.documents import READINGS, Document, Span, Status
from core.errors import FusenError
from core.store import index
from core.store.project import Project
from core.store.schema import annotations
from core.text.folding import Folded, fold
from core.text.grammar import PARTS_OF_SPEECH, Word, analyse, katakana
from core.text.matching import By, compiled, is_whole, matches

_IDS_A_STEP = 2000


class Finder(ABC):
    lookup: index.Lookup | None = None
    reads_marks = False

    @abstractmethod
    def find(self, document: Document) -> Sequence[Span]: ...

    def candidates(self, project: Project) -> Iterable[int] | None:
        """The texts that are worth reading; None for all."""
        with project.reading() as connection:
            return index.candidates(connection, self.lookup) if self.lookup else None

    def after_page(self, project: Project) -> None:
        return


class _Text(Finder):
    def __init__(self, wanted: str) -> None:
        self.lookup, self._wanted = index.for_text(wanted), fold(wanted)
        self._pattern = regex.compile(regex.escape(self._wanted))

    def find(self, document: Document) -> Sequence[Span]:
        if self._wanted not in fold(document.text):
            return ()
        folded = Folded(document.text)
        found = self._pattern.finditer(folded.text)
        return list(dict.fromkeys(folded.original(*each.span()) for each in found))


class _Words(_Text):
    def find(self, document: Document) -> Sequence[Span]:
        return [span for span in super().find(document) if is_whole(document.text, *span)]


class _Regex(Finder):
    def __init__(self, wanted: str) -> None:
        self._pattern = compiled(wanted)

    def find(self, document: Document) -> Sequence[Span]:
        return matches(self._pattern, document.text)


class _Label(Finder):
    reads_marks = True

    def __init__(self, wanted: str) -> None:
        self._wanted = fold(wanted.strip())

    def find(self, document: Document) -> Sequence[Span]:
        marks = (mark for mark in document.marks if mark.status is Status.ACCEPTED)
        return sorted({mark.span for mark in marks if fold(mark.label or "") == self._wanted})

    def candidates(self, project: Project) -> Iterable[int]:
        labels = (label.name for layer in project.scheme().layers for label in layer.labels)
        is_wanted = annotations.c.label.in_([name for name in labels if fold(name) == self._wanted])
        query = select(annotations.c.document_id).where(is_wanted).distinct()
        for after in range(0, project.last_id(), _IDS_A_STEP):
            stretch = annotations.c.document_id.between(after + 1, after + _IDS_A_STEP)
            with project.reading() as connection:
                ids = connection.scalars(query.where(stretch)).all()
            yield from sorted(ids)


class _PartOfSpeech(Finder):
    def __init__(self, wanted: str) -> None:
        named = {name.upper(): tag for tag, (name, _) in PARTS_OF_SPEECH.items()}
        self._wanted = named.get(wanted.strip().upper(), wanted.strip().upper())

    def find(self, document: Document) -> Sequence[Span]:
        return [(w.start, w.end) for w in analyse(document.text) if self._wanted in w.tags]


class _Analysed(Finder):
    """Texts are analysed when a search first needs it, and indexed for the searches to come."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.lookup = index.for_any_term(terms)
        self._terms: dict[int, set[str]] = {}

    def _words(self, document: Document) -> list[Word]:
        words = analyse(document.text)
        forms = (fold(document.text[word.start : word.end]) for word in words)
        self._terms[document.id or 0] = {*forms, *(t for w in words for t in w[2:4] if t)}
        return words

    def after_page(self, project: Project) -> None:
        # A busy or full disk only means analysing them again next time.
        with suppress(FusenError), project.writing() as connection:
            index.add_lemmas(connection, self._terms)
        self._terms = {}


class _Lemma(_Analysed):
    def __init__(self, wanted: str) -> None:
        words = analyse(wanted)
        # Out of context the tagger can misjudge a word, so the word as typed counts too.
        self._wanted = [{word.lemma, fold(wanted[word.start : word.end])} for word in words]
        while len(self._wanted) > 1 and _is_ending(words[len(self._wanted) - 1]):
            self._wanted.pop()
        super().__init__(self._wanted[0])

    def find(self, document: Document) -> Sequence[Span]:
        words, found = self._words(document), []
        forms = [{word.lemma, fold(document.text[word.start : word.end])} for word in words]
        for first in range(len(words) - len(self._wanted) + 1):
            if all(wanted & forms[at] for at, wanted in enumerate(self._wanted, first)):
                after = first + len(self._wanted)
                inflects = words[after - 1].tags[0] in ("VERB", "ADJ")
                while inflects and after < len(words) and _is_ending(words[after]):
                    after += 1
                found.append((words[first].start, words[after - 1].end))
        return found


class _Reading(_Analysed):
    reads_marks = True

    def __init__(self, wanted: str) -> None:
        self._wanted = "".join(katakana(wanted).split())
        super().__init__(self._wanted[:end] for end in range(1, len(self._wanted) + 1))

    def find(self, document: Document) -> Sequence[Span]:
        words = self._words(document)
        ruby = [(katakana(m.value or ""), m.span) for m in document.annotations(READINGS)]
        self._terms[document.id or 0].update(reading for reading, _ in ruby)
        found = {span for reading, span in ruby if reading == self._wanted}
        for first, word in enumerate(words):
            heard = ""
            for last in words[first : first + len(self._wanted)]:
                heard += last.reading or " "
                if heard == self._wanted:
                    found.add((word.start, last.end))
                if not self._wanted.startswith(heard):
                    break
        return sorted(found)


def _is_ending(word: Word) -> bool:
    """What a Japanese verb or adjective is inflected with: the た of 食べた."""
    return "助動詞" in word.tags or ("接続助詞" in word.tags and word.lemma in ("て", "で"))


FINDERS: dict[By, Callable[[str], Finder]] = {
    By.TEXT: _Text,
    By.WORD: _Words,
    By.REGEX: _Regex,
    By.LABEL: _Label,
    By.LEMMA: _Lemma,
    By.READING: _Reading,
    By.POS: _PartOfSpeech,
}
