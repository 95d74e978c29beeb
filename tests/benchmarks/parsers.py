"""Bunsetsu and their heads from raw text, with its commas and without, beside GiNZA."""

import time

from core.metrics.spans import match
from core.models.bunsetsu import parser
from tests.benchmarks.corpora import treebanks
from tests.benchmarks.measuring import percent

SAMPLE = 200  # sentences, since GiNZA is slow


def fusen_phrases(model, texts):
    """For each text, where its phrases start, and their heads."""
    return [
        ([tree.span(n)[0] for n in range(len(tree.phrases))], [each.head for each in tree.phrases])
        for tree in model.parse(texts)
    ]


def ginza_phrases(nlp, texts):
    import ginza

    found = []
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        starts = [doc[span.start].idx for span in ginza.bunsetu_spans(doc)]
        words = treebanks.Gold(text, [each.idx for each in doc], [each.head.i for each in doc])
        found.append((starts, treebanks.regrouped(words, starts).heads))
    return found


def scores(golds, found):
    """An arc is right if the dependent ends, and the head ends, just where they should."""

    def items(parses):
        phrases, arcs = [], []
        for number, (starts, heads) in enumerate(parses):
            ends = [*starts[1:], None]
            phrases += [(number, *span) for span in zip(starts, ends, strict=True)]
            arcs += [(number, ends[n], ends[head]) for n, head in enumerate(heads) if head >= 0]
        return phrases, arcs

    pairs = zip(items((gold.starts, gold.heads) for gold in golds), items(found), strict=True)
    phrases, arcs = (percent(match(*pair).f1) for pair in pairs)
    return {"bunsetsu F": phrases, "dependency F": arcs}


def measure(data):
    import spacy

    peer = spacy.load("ja_ginza", exclude=["ner"])
    systems = (("Fusen", fusen_phrases, parser()), ("GiNZA", ginza_phrases, peer))
    for corpus, read in (("Wikipedia Annotated", treebanks.wikipedia), ("UD GSD", treebanks.gsd)):
        test = list(read(data, "test"))[:SAMPLE]
        for commas, golds in (("kept", test), ("taken out", [gold.stripped() for gold in test])):
            texts = [gold.text for gold in golds]
            for name, parse, model in systems:
                parse(model, ["雨が降る。"])
                start = time.process_time()
                found = parse(model, texts)
                speed = sum(map(len, texts)) / (time.process_time() - start)
                about = {"test set": corpus, "commas": commas, "system": name}
                yield about | scores(golds, found) | {"chars per CPU second": f"{speed:,.0f}"}
