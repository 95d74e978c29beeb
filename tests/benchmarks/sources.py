"""How much worse a head is on a kind of text when no text of that kind has trained or tuned it."""

import random
from functools import partial

from core.metrics.spans import match
from core.models import commas, entities
from core.models.edited import edited_sentences, spoil, stripped
from core.models.tagging import sentences_in
from core.runtime.catalogue import TAGGING_DEPTH
from core.tools.engine import Engine
from tests.benchmarks import commas as comma_benchmark
from tests.benchmarks import entities as entity_benchmark
from tests.benchmarks import trials
from tests.benchmarks.measuring import percent

# The documents taken from each source, and the test sets with the sources that are like them.
_TRIALS = (
    (
        "entities",
        {"wikipedia": 3000, "stockmark": 1200, "gsd": 1800},
        {
            "Wikipedia Annotated Corpus": {"wikipedia"},
            "Stockmark, encyclopedia": {"stockmark"},
            "GSD, news and blogs": {"gsd"},
        },
    ),
    (
        "entities",
        {"universal": 1500, "treebank": 1500, "fewrel": 500, "prose": 600, "wnut": 600},
        {
            "Universal NER, web": {"universal", "treebank"},
            "FewRel, encyclopedia": {"fewrel"},
            "WNUT-17, posts": {"wnut"},
        },
    ),
    (
        "commas",
        {"wikinews": 1800, "wikipedia": 1800},
        {"Wikinews": {"wikinews"}, "Wikipedia": {"wikipedia"}},
    ),
)
_TUNING = 80  # documents


def entity_scores(encoder, documents, tests):
    run = trials.run("entities")
    head = entities.train(encoder, documents[_TUNING:], documents[:_TUNING], run)
    for gold in map(sentences_in, tests):
        found = head.find(trials.units(encoder, [each.text for each in gold], run))
        yield entity_benchmark.f1(gold, found)


def comma_scores(lessons, encoder, documents, tests):
    run = trials.run("commas")
    spoiled = [sentence for each in documents[_TUNING:] for sentence in lessons[each.text]]
    head = commas.learn(encoder, spoiled, documents[:_TUNING], run)
    for test in tests:
        gold = [*map(stripped, edited_sentences(test[:300]))]
        texts = trials.units(encoder, [each.text for each in gold], run)
        found = enumerate(head.find(texts, [each.lang for each in gold]))
        yield match(
            ((number, span) for number, each in enumerate(gold) for span in each.changes),
            (
                (n, m.span)
                for n, marks in found
                for m in marks
                if m.score >= head.config["balanced"]
            ),
        ).f1


def measure(data):
    encoder, rng = Engine().encoder(TAGGING_DEPTH), random.Random(0)
    sets = entity_benchmark.test_sets(data) | comma_benchmark.test_sets(data)
    corpora = {tool: trials.prepared(data, tool) for tool in ("entities", "commas")}
    # Spoiled once, so that every trial sees a sentence alike.
    lessons = {d.text: [spoil(s, rng) for s in edited_sentences([d])] for d in corpora["commas"]}
    for tool, sizes, tests in _TRIALS:
        documents = trials.from_sources(corpora[tool], sizes)
        scores = entity_scores if tool == "entities" else partial(comma_scores, lessons)
        with_all = scores(encoder, documents, [sets[name] for name in tests])
        for (name, left_out), before in zip(tests.items(), with_all, strict=True):
            rest = [each for each in documents if each.meta["source"] not in left_out]
            (after,) = scores(encoder, rest, [sets[name]])
            yield {
                "tool": tool,
                "test set": name,
                "with its source": percent(before),
                "without": percent(after),
                "drop": percent(before - after),
            }
