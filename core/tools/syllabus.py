"""What in a text teaches a tool, and how the text is put to a model as a question.

A tool that marks a layer and is scored on that layer's annotations needs no entry here.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from core.documents import GOLD, Document, Kind, Mark, Review, Span, Status
from core.errors import phrase
from core.text.commas import corrected, punctuating_commas, without_commas
from core.tools.base import Tool
from core.tools.excerpts import Excerpt


@dataclass(frozen=True)
class Question:
    asked: Document
    shown: str  # the text that the answers and replies point into
    answers: Sequence[Mark]  # one with no label is a stretch about which nothing is known


class Syllabus:
    title = ""
    learns_from = phrase("It learns from the marks in finished texts.")
    counted = phrase("Marks")
    lacking = phrase("There are no annotations to learn from or to compare with.")
    needs_marks = True  # or else any text will do
    has_labels = True  # or else its answers are named here, in words that the window translates

    def __init__(self, tool: Tool[Any]) -> None:
        self.tool, self.layer = tool, tool.layer
        self.title = self.title or tool.name.capitalize()

    def excerpts(self, whole: Excerpt) -> Iterator[Excerpt]:
        """What can be learned from, with one set of marks however many people made them."""
        document = whole.document
        marks = _one_set(document, self.layer)
        is_divisible = not self.tool.reads_whole_text and all(
            mark.kind in (Kind.SPAN, Kind.POINT) for mark in marks
        )
        # Even a sentence of an unfinished text is complete, once what is unknown in it is marked.
        one = replace(document, marks=tuple(marks), reviews=(Review(self.layer),))
        whole = replace(whole, document=one, is_divisible=is_divisible)
        if document.finishers(self.layer):
            yield whole
        elif is_divisible and self.count(one):
            for sentence in whole.cut(whole.sentences()):
                if self.count(sentence.document):
                    opened = _rest_left_open(sentence.document, self.layer)
                    yield replace(sentence, document=opened, is_partial=True)

    def count(self, document: Document) -> int:
        """How many right answers it holds."""
        return sum(bool(mark.label) for mark in document.annotations(self.layer))

    def question(self, document: Document) -> Question:
        answers = document.annotations(self.layer)
        return Question(replace(document, marks=()), document.text, answers)

    def replies(self, question: Question, found: Iterable[Mark]) -> list[Mark]:
        """A model's suggestions, in the terms of the answers."""
        marked = question.asked.meta.get("labels")  # A corpus may say that it marks only some.
        return [m for m in found if not isinstance(marked, list) or m.label in marked]

    def place(self, document: Document, question: Question, span: Span) -> Span:
        """Where a stretch of what is shown lies in the document."""
        return span


class _Entities(Syllabus):
    title = phrase("Names")
    learns_from = phrase(
        "It learns from annotated texts. In one that is not finished, only the marks count."
    )
    counted = phrase("Marked names")
    lacking = phrase("There are no annotated entities in these texts. Mark some first.")


class _Commas(Syllabus):
    title = phrase("Commas, as a house style")
    learns_from = phrase(
        "It learns from well-edited text, such as your own publications. No marks are needed."
    )
    counted = phrase("Commas")
    lacking = phrase("There are no commas in these texts.")
    needs_marks = has_labels = False
    _ADD, _REMOVE = phrase("Comma to add"), phrase("Comma to remove")

    def excerpts(self, whole: Excerpt) -> Iterator[Excerpt]:
        document = whole.document
        marks = {mark.span: mark for mark in document.agreed() if mark.layer == self.layer}
        is_proofread = bool(marks) and (document.reviews is None or document.finishers(self.layer))
        reviews = (Review(self.layer),) if is_proofread else ()
        one = replace(document, marks=tuple(marks.values()), reviews=reviews)
        yield replace(whole, document=one)

    def count(self, document: Document) -> int:
        return len(punctuating_commas(corrected(document.text, document.marks)))

    def question(self, document: Document) -> Question:
        """A proofread text as it was written; any other with its commas taken out."""
        text, spans = document.text, [mark.span for mark in document.marks]
        if not document.reviews:
            text = corrected(text, document.marks)
            text, gaps = without_commas(text, punctuating_commas(text))
            spans = [(gap, gap) for gap in gaps]
        return Question(replace(document, text=text, marks=()), text, self._changes(spans))

    def replies(self, question: Question, found: Iterable[Mark]) -> list[Mark]:
        return self._changes(mark.span for mark in found)

    def place(self, document: Document, question: Question, span: Span) -> Span:
        if question.shown == document.text:
            return span
        # The two differ only in commas, so whatever does not match is one that was taken out.
        text, at = document.text, 0
        for character in question.shown[: span[0]]:
            at = text.find(character, at) + 1 or at
        is_comma = text[at : at + 1] != question.shown[span[0] : span[0] + 1]
        return at, min(at + is_comma, len(text))

    def _changes(self, spans: Iterable[Span]) -> list[Mark]:
        return [Mark(self.layer, a, b, self._ADD if a == b else self._REMOVE) for a, b in spans]


class _Quality(Syllabus):
    title = phrase("Translation quality")
    learns_from = phrase(
        "It learns from translations that people have scored, with their bad words marked."
    )
    counted = phrase("Bad words")
    lacking = phrase("There are too few translations with a score and their bad words marked.")
    has_labels = False
    _BAD = phrase("Bad word")

    def excerpts(self, whole: Excerpt) -> Iterator[Excerpt]:
        if not whole.document.annotations(self.layer):
            return
        from core.models.quality import judged_translations

        one = replace(whole.document, marks=tuple(whole.document.agreed()))
        for source, mark in judged_translations([one]):
            pair = replace(one, text=source, marks=(mark.at(0, len(source)),))
            yield replace(whole, document=pair, at=mark.span[0], is_divisible=False)

    def count(self, document: Document) -> int:
        return len(self.question(document).answers)

    def question(self, document: Document) -> Question:
        (mark,) = document.marks
        value, words = mark.value or "", mark.details["words"]
        asked = replace(document, marks=(), meta={"translation": value, "words": words})
        return Question(asked, value, self._bad(word for word in words if word.get("bad")))

    def replies(self, question: Question, found: Iterable[Mark]) -> list[Mark]:
        """The judge may have cut the words otherwise than the model does."""
        bad = [word for mark in found for word in mark.details["words"] if word["bad"]]
        return self._bad(
            word
            for word in question.asked.meta["words"]
            if any(each["start"] < word["end"] and word["start"] < each["end"] for each in bad)
        )

    def place(self, document: Document, question: Question, span: Span) -> Span:
        return 0, len(document.text)

    def _bad(self, words: Iterable[dict[str, Any]]) -> list[Mark]:
        return [Mark(self.layer, word["start"], word["end"], self._BAD) for word in words]


def syllabus_of(tool: Tool[Any]) -> Syllabus:
    special = {"entities": _Entities, "commas": _Commas, "quality": _Quality}
    return special.get(tool.name, Syllabus)(tool)


def _one_set(document: Document, layer: str) -> list[Mark]:
    """What annotators dispute is left open, as is a span with a gap in it, which tags cannot hold.

    Suggestions that nobody has looked at come along, for a trainer to leave open too.
    """
    agreed = [mark for mark in document.agreed() if mark.layer == layer]
    marks = [replace(m, label=None, fragments=()) if m.fragments else m for m in agreed]
    finishers = document.finishers(layer)
    if len(finishers) > 1 and GOLD not in finishers:
        taken = {offset for mark in agreed for offset in range(*mark.span)}
        disputed = {
            mark.span
            for mark in document.annotations(layer)
            if mark.kind is Kind.SPAN and taken.isdisjoint(range(*mark.span))
        }
        marks += [Mark(layer, *span, status=Status.ACCEPTED) for span in sorted(disputed)]
    return marks + [m for m in document.marks if m.layer == layer and m.status is Status.SUGGESTED]


def _rest_left_open(sentence: Document, layer: str) -> Document:
    marks, reached = sentence.annotations(layer), 0
    for start, end in [*sorted(mark.span for mark in marks), (len(sentence.text),) * 2]:
        between = sentence.text[reached:start]
        if between.strip():
            first = start - len(between.lstrip())
            marks.append(Mark(layer, first, first + len(between.strip()), status=Status.ACCEPTED))
        reached = max(reached, end)
    return replace(sentence, marks=tuple(marks))
