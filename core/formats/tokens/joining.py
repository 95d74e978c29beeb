"""From tokens back to text, and the notes on spacing that make that exact."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from core.documents import ENTITIES, Document, Mark, Review, Span
from core.errors import FusenError
from core.formats.marks import document_of, language_code, span_mark
from core.formats.records import parsed
from core.formats.source import LONGEST_DOCUMENT
from core.formats.tokens.tags import spans_of

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_ESCAPED = re.compile(r"\\u(?![dD][89a-fA-F])[0-9A-Fa-f]{4}|\\[strnp\\]")
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_UNSPACED = re.compile(r"[\u0e00-\u0e7f、-ヿ\u3400-\u9fff！-ﾟ\U00020000-\U0003ffff]")
_LATIN = re.compile(r"[A-Za-zÀ-ɏ]")


@dataclass(slots=True)
class Token:
    form: str
    tags: Sequence[str]  # one for each level of nesting
    notes: Mapping[str, str]  # as in CoNLL-U's last column


@dataclass(slots=True)
class Sentence:
    tokens: list[Token]
    gaps: list[str]  # what follows each token, where its notes do not say
    comments: dict[str, str]
    is_annotated: bool = True


def notes_of(cell: str) -> dict[str, str]:
    return {} if cell == "_" else dict(note.partition("=")[::2] for note in cell.split("|"))


def comment_of(line: str) -> tuple[str, str]:
    name, _, value = line[1:].partition("=")
    return name.strip(), value.strip()


def usual_gaps(forms: Sequence[str]) -> list[str]:
    """For tokens that say nothing of spacing. Japanese has spaces only between Latin words."""
    unspaced = sum(bool(_UNSPACED.search(form)) for form in forms)
    has_spaces = not unspaced or unspaced < sum(bool(_LATIN.match(form)) for form in forms) / 2

    def gap(left: str, right: str) -> str:
        if left.isspace() or right.isspace():
            return ""
        are_words = len(left + right) > 2 and _LATIN.match(left[-1]) and _LATIN.match(right)
        return " " if has_spaces or are_words else ""

    return [*(gap(*pair) for pair in pairwise(forms)), "\n"]


def spacing_notes(text: str, tokens: Sequence[Span], usual: Sequence[str]) -> list[list[str]]:
    """For each token of a document, the notes that tell how its spacing is not the usual."""
    follows = [start for start, _ in tokens[1:]] + [len(text)]
    notes: list[list[str]] = []
    for (_, end), following, expected in zip(tokens, follows, [*usual[:-1], ""], strict=True):
        gap = text[end:following]
        note = f"SpacesAfter={_escaped(gap)}" if gap else "SpaceAfter=No"
        notes.append([] if gap == expected else [note])
    if tokens[0][0]:
        notes[0].append(f"SpacesBefore={_escaped(text[: tokens[0][0]])}")
    return notes


def _escaped(space: str) -> str:
    return "".join(_ESCAPES.get(each) or f"\\u{ord(each):04X}" for each in space)


def _unescaped(space: str) -> str:
    return _ESCAPED.sub(lambda found: _UNESCAPES.get(found[0]) or chr(int(found[0][2:], 16)), space)


def _stated_gap(notes: Mapping[str, str]) -> str | None:
    if "SpacesAfter" in notes:
        return _unescaped(notes["SpacesAfter"])
    return "" if notes.get("SpaceAfter") == "No" else None


def _gaps_in(text: str, tokens: list[Token]) -> list[str] | None:
    """What stands between the tokens in their sentence's own text, if they can be found there."""
    gaps, position = [], 0
    for token in tokens:
        start = text.find(token.form, position)
        if start < 0 or text[position:start].strip():
            return None
        gaps.append(text[position:start])
        position = start + len(token.form)
    return None if text[position:].strip() else gaps[1:]


@dataclass
class _Draft:
    comments: dict[str, str]
    parts: list[str] = field(default_factory=list)
    length: int = 0
    marks: list[Mark] = field(default_factory=list)
    between: str = ""  # comes before the next sentence, if there is one
    is_annotated: bool = False

    def add(self, sentence: Sentence) -> None:
        tokens = sentence.tokens
        if self.between and not {"newpar", "newpar id"}.isdisjoint(sentence.comments):
            self.between = "\n"
        parts = [self.between, _unescaped(tokens[0].notes.get("SpacesBefore", ""))]
        gaps = _gaps_in(sentence.comments.get("text", ""), tokens) or sentence.gaps[:-1]
        position, places = self.length + len(parts[0]) + len(parts[1]), []
        for token, usual in zip(tokens, [*gaps, ""], strict=True):
            stated = _stated_gap(token.notes) if token.notes else None
            parts += token.form, usual if stated is None else stated
            places.append((position, position + len(token.form)))
            position += len(token.form) + len(parts[-1])
        self.between = sentence.gaps[-1] if _stated_gap(tokens[-1].notes) is None else ""
        self.parts.append("".join(parts))
        self.length = position
        self.is_annotated |= sentence.is_annotated
        for tags in zip(*(token.tags for token in tokens), strict=True):
            self.marks += (span_mark(span, label) for span, label in spans_of(places, tags))

    def document(self) -> Document:
        meta, lang = _described(self.comments)
        reviews = [Review(ENTITIES)] if self.is_annotated else None
        return document_of("".join(self.parts), self.marks, meta, reviews, lang)


def joined(sentences: Iterable[Sentence]) -> Iterator[Document]:
    """A sentence is a document, until the file begins to say where its documents start."""
    draft, has_documents = None, False
    for sentence in sentences:
        is_start = not {"newdoc", "newdoc id"}.isdisjoint(sentence.comments)
        has_documents |= is_start
        # Some files open with one -DOCSTART- and never have another.
        length = sum(len(token.form) + 1 for token in sentence.tokens)
        if draft and (is_start or not has_documents or draft.length + length > LONGEST_DOCUMENT):
            if draft.parts:
                yield draft.document()
            draft = None
        draft = draft or _Draft(sentence.comments)
        if sentence.tokens:
            draft.add(sentence)
    if draft and draft.parts:
        yield draft.document()


def _described(comments: Mapping[str, str]) -> tuple[dict[str, Any], str | None]:
    meta: dict[str, Any] = {}
    if name := comments.get("newdoc id", comments.get("newdoc", comments.get("sent_id"))):
        meta["id"] = name
    if "meta" in comments:
        with suppress(FusenError):  # someone else's comment
            meta |= parsed(comments["meta"])
    return meta, language_code(comments.get("lang"))
