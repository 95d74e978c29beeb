"""Model-labelled English entities: names from bert-base-NER, amounts from patterns.

No English corpus whose licence lets us ship weights is large, or marks dates and money.
"""

import re
from dataclasses import replace

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from core.documents import Document
from core.runtime.batches import by_length
from tests.benchmarks.corpora.entities import AMOUNTS, NAMES, THINGS, UNSURE, entity

TEACHER = "dslim/bert-base-NER"
_SURE = 0.9

_MONTH = (
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|(?:Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)\b\.?)"
)
_WEEKDAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR = r"(?:1\d|20)\d\d"
_WORD = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:-\w+)?)"
)
_NUMBER = rf"(?:\d+(?:[.,]\d+)*|(?i:{_WORD}))(?: (?:hundred|thousand|[mb]illion|trillion))*"
_PATTERNS = {
    "MONEY": rf"(?:US)?[$£€¥] ?{_NUMBER}(?:m|bn|[kKM])?\b"
    rf"|\b{_NUMBER} (?:dollars?|cents?|euros?|yen|bucks)\b",
    "PERCENT": rf"\b{_NUMBER} ?(?:%|per ?cent\b)",
    "TIME": r"\b\d{1,2}(?::\d\d){0,2} ?(?:[ap]\.m\.|[ap]m\b|[AP]M\b|o['’]clock)"
    r"|\b\d{1,2}(?::\d\d){1,2}\b|\b(?:noon|midnight)\b",
    "DATE": rf"\b(?:{_WEEKDAY},? )?(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? {_YEAR})?\b"
    rf"|\b{_MONTH}(?:,| of)? {_YEAR}\b|(?<=[a-z] ){_MONTH}(?!\w)|\b{_WEEKDAY}\b"
    rf"|\b\d{{1,2}}/\d{{1,2}}/\d{{2,4}}\b|\b{_YEAR}-\d\d-\d\d\b|\b\d+ (?:BCE?|CE|AD)\b"
    rf"|(?<![\d.,/#-])\b{_YEAR}s?\b(?![.,/-]\d)|\b\w+(?:th|21st|-first)[ -]century\b"
    r"|\b(?i:yesterday|tomorrow|(?:last|next) (?:week|month|year))\b",
}
# Corpora differ on whether these are dates.
_VAGUE = re.compile(r"\b(?i:today|tonight|this (?:week|month|year|morning))\b")
_FACILITY = re.compile(
    r"\b(Airport|Station|Museum|Bridge|Tower|Temple|Shrine|Castle|Palace|Hall|Stadium|Hotel"
    r"|Cathedral|Theat(re|er)|Library|Building|Cent(re|er)|Park|Gallery|Dam|Canal|Arena"
    r"|Church|Mall|Hospital|Inn|Square|Street|Avenue|Road|Zoo)$",
    re.IGNORECASE,
)
_EVENT = re.compile(
    r"\b(War( I+)?|Revolution|Cup|Olympics|Games|Festival|Championships?|Open|Battle of .*"
    r"|Rebellion|Conference|Convention|Summit|Depression|Prix|Bowl|Massacre|Tournament)$"
)
_NATIONALITY = re.compile(r"(\w+[ -])?\w+(ans?|ese|ish|ic|is?|ch|ists?|eks?|ims?|ss|abs?)")


def label_with_teacher(sentences):
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    teacher = AutoModelForTokenClassification.from_pretrained(TEACHER)
    documents = [None] * len(sentences)
    for batch in by_length([len(sentence) for sentence in sentences], 4000):
        texts = [sentences[index] for index in batch]
        tokens = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            scores, tags = teacher(**tokens).logits.softmax(-1).max(-1)
        for row, index in enumerate(batch):
            names = [teacher.config.id2label[tag] for tag in tags[row].tolist()]
            found = _teacher_spans(tokens.encodings[row], names, scores[row].tolist())
            marks = [
                entity(start, end, labels)
                for start, end, label, score in found
                if (labels := _labels(texts[row][start:end], label, score)) is not None
            ]
            documents[index] = Document(texts[row], "en", {"labels": NAMES + THINGS}, tuple(marks))
    return documents


def label_treebank(sentences):
    """Web text with people's parts of speech, which mend its capitals and check the teacher."""
    named = [(text, nouns) for text, nouns in sentences if nouns]
    taught = label_with_teacher([_recased(text, nouns) for text, nouns in named])
    for (text, nouns), document in zip(named, taught, strict=True):
        marks = [m for m in document.marks if any(_overlap(m.span, noun) for noun in nouns)]
        marks += [
            entity(*noun, UNSURE)
            for noun in nouns
            if not any(_overlap(mark.span, noun) for mark in marks)
            if not re.fullmatch(f"{_MONTH}|{_WEEKDAY}", text[slice(*noun)])
        ]
        yield replace(document, text=text, marks=tuple(marks))
    for text, nouns in sentences:
        if not nouns:
            yield Document(text, "en", {"labels": NAMES + THINGS})


def _recased(text, nouns):
    letters = list(text.lower() if text.isupper() and text.isascii() else text)
    for start in (0, *(start for start, _ in nouns)):
        letters[start] = letters[start].upper()[0]
    return "".join(letters)


def _overlap(one, other):
    return one[0] < other[1] and other[0] < one[1]


def with_known_names(document, known):
    """The teacher's marks give way to those that people vouch for."""
    known = [mark for mark in known.marks if mark.label]
    rest = [m for m in document.marks if not any(_overlap(m.span, k.span) for k in known)]
    return replace(document, marks=(*rest, *known))


def _teacher_spans(encoding, tags, scores):
    """Each word takes the tag of its first token; a doubtful word counts even when outside."""
    found, previous = [], "O"
    for word in sorted(set(encoding.word_ids) - {None}):
        token = encoding.word_to_tokens(word)[0]
        (start, end), tag, score = encoding.word_to_chars(word), tags[token], scores[token]
        if tag[0] == "I" and previous[2:] == tag[2:]:
            found[-1] = (found[-1][0], end, tag[2:], min(found[-1][3], score))
        elif tag != "O" or score < _SURE:
            found.append((start, end, tag[2:], score))
        previous = tag
    return found


def _labels(name, label, score):
    if label == "MISC" and _EVENT.search(name):
        return ("EVENT",)
    if score < _SURE:
        return UNSURE
    if label == "MISC":
        return None if _NATIONALITY.fullmatch(name) else (None, *THINGS)
    if label == "LOC":
        return ("LOC", "FAC")
    return (label,)


def with_places_decided(document):
    """No English corpus tells places from facilities; left open, every city is learned as one."""

    def decided(mark):
        is_facility = _FACILITY.search(document.text[mark.start : mark.end])
        return entity(*mark.span, ("FAC" if is_facility else "LOC",))

    marks = (decided(mark) if mark.label in ("LOC", "FAC") else mark for mark in document.marks)
    return replace(document, marks=tuple(marks))


def with_amounts(document):
    """Add dates, times, money and percentages wherever no name stands."""
    marks = list(document.marks)
    patterns = [*(((label,), p) for label, p in _PATTERNS.items()), (UNSURE, _VAGUE)]
    for labels, pattern in patterns:
        for found in re.finditer(pattern, document.text):
            if not any(_overlap(found.span(), mark.span) for mark in marks):
                marks.append(entity(*found.span(), labels))
    meta = {"labels": document.meta["labels"] + AMOUNTS}
    return replace(document, meta=meta, marks=tuple(marks))
