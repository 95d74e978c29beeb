"""Annotation mistakes made on purpose, and noun phrases as spans."""

import random
from dataclasses import replace

from core.documents import ENTITIES, Mark, Status
from core.text.words import words
from tests.benchmarks.corpora.entities import conllu_sentences
from tests.benchmarks.corpora.own_labels import finished
from tests.benchmarks.corpora.reading import locate

_NOMINAL = {"NOUN", "PROPN", "PRON"}
_MODIFYING = {"det", "amod", "compound", "nummod", "nmod:poss", "det:predet", "flat"}


def with_mistakes(documents, count, seed=0):
    """The documents, with a mistake in so many, and the stretch of each by its document's place.

    Missed spans, spans too many, wrong edges and, if there are several labels, wrong ones, in turn.
    """
    rng, documents, planted = random.Random(seed), list(documents), {}
    labels = sorted({mark.label for each in documents for mark in each.marks})
    kinds = [_missed, _extra, _edge, *[_label] * (len(labels) > 1)]
    for number in rng.sample(range(len(documents)), len(documents)):
        document = documents[number]
        if document.marks and len(planted) < count:
            mark = rng.choice(document.marks)
            free = [w for w in words(document.text) if _is_free(document, w)]
            if change := kinds[len(planted) % len(kinds)](mark, free, labels, rng):
                others = tuple(each for each in document.marks if each is not mark)
                documents[number] = replace(document, marks=(*others, *change[0]))
                planted[number] = change[1]
    return documents, planted


def _is_free(document, word):
    is_marked = any(m.start < word[1] and word[0] < m.end for m in document.marks)
    return not is_marked and document.text[slice(*word)].isalnum()


def _missed(mark, _free, _labels, _rng):
    return [], mark.span


def _extra(mark, free, labels, rng):
    if not free:
        return None
    word = rng.choice(free)
    return [mark, Mark(ENTITIES, *word, rng.choice(labels), status=Status.ACCEPTED)], word


def _edge(mark, free, _labels, rng):
    beside = [w for w in free if 0 <= w[0] - mark.end <= 1 or 0 <= mark.start - w[1] <= 1]
    if not beside:
        return None
    start, end = rng.choice(beside)
    return [mark.at(min(start, mark.start), max(end, mark.end))], mark.span


def _label(mark, _free, labels, rng):
    return [replace(mark, label=rng.choice([x for x in labels if x != mark.label]))], mark.span


def noun_phrases(data, split):
    """Base noun phrases: a nominal that modifies no other, with its determiners and modifiers."""
    documents = []
    for text, rows in conllu_sentences(data / f"en-ud-ewt/en_ewt-ud-{split}.conllu.gz"):
        rows = [row for row in rows if row[0].isdecimal()]
        if spans := locate([row[1] for row in rows], text):
            found = [(spans[a][0], spans[b][1], "NP") for a, b in _chunks(rows)]
            documents.append(finished(text, "en", ENTITIES, found))
    return documents


def _chunks(rows):
    members = {}
    for at in range(len(rows)):
        head = at
        while rows[head][7] in _MODIFYING:
            head = int(rows[head][6]) - 1
        if rows[head][3] in _NOMINAL:
            members.setdefault(head, []).append(at)
    end = -1
    for first, last in sorted((own[0], own[-1]) for own in members.values()):
        if first > end:
            yield first, (end := last)
