"""A rule planted in a few dozen pages of real prose, and how well the MaxEnt model picks it up."""

import random
from pathlib import Path

import regex

from core.documents import Document
from core.errors import ignore
from core.metrics.spans import match
from core.models.edited import edited_sentences, stripped
from core.models.maxent import MaxEnt
from core.models.maxent_training import train
from core.models.training import Run
from core.tools.choosing import shipped
from core.tools.commas import MAXENT
from tests.benchmarks.corpora import prose
from tests.benchmarks.measuring import percent

# Each rule: the gap where the house wants no comma. A page is 1,000 characters or 400 words.
STYLES = {
    "no comma after は": ("ja", r"(?<=は)", 30_000),
    "no comma before “and” or “or”": ("en", r"(?= (?:and|or) )", 72_000),
}


def prose_in(data, lang, split):
    if lang == "ja":
        return prose.japanese(data, "wikinews", split)
    return prose.textbooks(data, split, ["sociology"])


def in_style(documents, gap):
    comma = regex.compile(f"{gap}、|,{gap}")
    return [Document(comma.sub("", each.text), each.lang) for each in documents]


def measure(data):
    base = shipped(MAXENT).read()
    for style, (lang, gap, length) in STYLES.items():
        pages = []
        for document in in_style(prose_in(data, lang, "dev"), gap):
            if (length := length - len(document.text)) > 0:
                pages.append(document)
        taught = train(pages, [], Run(Path(), ignore, MAXENT.epochs, base=base))
        test = [*edited_sentences(in_style(prose_in(data, lang, "test"), gap))]
        test = [stripped(each) for each in random.Random(0).sample(test, 600)]
        gold = [(number, span) for number, each in enumerate(test) for span in each.changes]
        for name, model in (("shipped", MaxEnt.load(base)), ("taught", taught)):
            found = model.find([(each.text, lang) for each in test])
            spans = [(number, mark.span) for number, each in enumerate(found) for mark in each.best]
            against = sum(bool(regex.compile(gap).match(test[n].text, at)) for n, (at, _) in spans)
            yield {
                "house style": style,
                "model": name,
                "commas against the rule": against,
                "f1": percent(match(gold, spans).f1),
            }
