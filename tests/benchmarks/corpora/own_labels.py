"""Corpora in their own labels, none of which the shipped models know."""

import json
import random

from core.documents import CATEGORIES, ENTITIES, Document, Mark, Review, Status
from tests.benchmarks.corpora import entities
from tests.benchmarks.corpora.reading import detokenize, part, read_archive, read_blocks, read_text


def finished(text, lang, layer, found):
    marks = tuple(Mark(layer, *each, status=Status.ACCEPTED) for each in found)
    return Document(text, lang, marks=marks, reviews=(Review(layer),))


def shuffled(documents, seed=0):
    return random.Random(seed).sample(documents, len(documents))


def stockmark(data, split):
    """Split by page, as for the shipped head."""
    records = json.loads(read_text(data / "ja-ner-wikipedia-stockmark/ner.json.gz"))
    found = {r["text"]: [(*each["span"], each["type"]) for each in r["entities"]] for r in records}
    texts = (document.text for document in entities.stockmark(data, split))
    return [finished(text, "ja", ENTITIES, found[text]) for text in texts]


def ncbi(data, split):
    documents = []
    for block in read_blocks(data / f"en-ncbi-disease/{split.replace('dev', 'devel')}.tsv.gz"):
        tokens, tags = zip(*(line.split("\t") for line in block), strict=True)
        text, spans = detokenize(tokens)
        documents.append(finished(text, "en", ENTITIES, entities.tagged_spans(spans, tags)))
    return documents


def livedoor(data, split):
    """Articles by channel, without the lines that hold their address and date."""
    documents = [
        finished(content.decode().split("\n", 2)[2], "ja", CATEGORIES, [(None, None, path[1])])
        for name, content in sorted(read_archive(data / "livedoor-news/livedoor.tar.gz").items())
        if len(path := name.split("/")) == 3 and path[2].startswith(path[1])
    ]
    return part(shuffled(documents), split)
