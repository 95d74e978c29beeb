"""Learning as you work: F1 from 200 sentences, actions saved, the queue, and labels of texts."""

import random
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory
from unittest.mock import patch

from core.documents import CATEGORIES, ENTITIES
from core.errors import ignore
from core.metrics.entities import score_entities
from core.scheme import Layer
from core.store.corpus import add_documents
from core.store.project import Project
from core.text.offsets import moved
from core.text.sentences import split_sentences
from core.tools import learning, teaching
from core.tools.engine import Engine
from core.tools.running import evaluate
from tests.benchmarks.corpora.own_labels import livedoor, ncbi, shuffled, stockmark
from tests.benchmarks.measuring import percent, task

_SIZE, _DRAWS = 200, 5
_ROUND, _RUNS, _SCORED_AT = 20, 3, (60, 100, 200)
_TEXTS, _TEXT_DRAWS, _TEST_TEXTS = 100, 3, 300


def without_shipped_head():
    """It was trained on Stockmark's training part, so with it no figure is from 200 sentences."""
    return patch.object(teaching, "NAMED_SHARE", 1)


@contextmanager
def project_of(documents):
    with TemporaryDirectory() as folder:
        with Project(path := Path(folder, "work.fusen"), create=True) as project:
            add_documents(project, documents)
        yield path


def draws(documents, size, count):
    documents = shuffled(documents)
    return [documents[number * size :][:size] for number in range(count)]


def trained_and_scored(engine, tool, layer, train, test):
    """As `fusen train` and then `fusen evaluate --project` do."""
    with project_of(train) as engine.project:
        list(learning.retrain(engine.project, layer, engine))
        return evaluate(engine, task(tool), test)


def row(what, corpus, figure, beside=""):
    return {"what": what, "corpus": corpus, "Fusen": figure, "beside": beside}


def spread(shares):
    return f"{percent(mean(shares))} ± {percent(stdev(shares))}"


def from_200(engine, what, name, train, test):
    parts = draws(train, _SIZE, _DRAWS)
    scores = [trained_and_scored(engine, "entities", ENTITIES, each, test) for each in parts]
    return row(what, name, spread([each["f1"] for each in scores]))


def result(steps):
    return learning.reported(steps, ignore)


def suggest(engine, model, documents):
    found = []
    for document in documents:
        sentences = split_sentences(document.text, "en")
        marks = model.find(teaching.readings_for(engine, model, [s.text for s in sentences]))
        found.append(
            [moved(m, s.start) for s, own in zip(sentences, marks, strict=True) for m in own]
        )
    return found


def actions(document, suggestions):
    """Those that put a text right and finish it, and the suggestions that were right already.

    A new span takes two (select, label); relabelling, rejecting and finishing take one each.
    """
    wanted, offered = ({m.span: m.label for m in marks} for marks in (document.marks, suggestions))
    right = len(wanted.items() & offered.items())
    return 2 * len(wanted.keys() - offered.keys()) + len(offered) - right + 1, right


def annotate(engine, texts, test, *, by_queue, seed):
    """Work through 200 texts, retraining every 20. The F1s on the way, and what it all took."""
    layer = Layer(ENTITIES).with_labels(mark.label for text in texts for mark in text.marks)
    left, done, model, scores = shuffled(texts, seed), [], None, {}
    took = dict.fromkeys(("by hand", "mending", "right"), 0)
    while len(done) < _SIZE:
        if model and by_queue:
            pool = random.Random(seed + len(done) // learning.NEW_POOL_EVERY).sample(
                left, learning.POOL
            )
            glances = [learning.glance(each.text, layer) for each in pool]
            second = result(
                teaching.second_opinion(engine, model, result(teaching.gather(done, layer)))
            )
            usefulness = result(teaching.usefulness(engine, model, glances, second))
            chosen = [pool[n] for n in sorted(range(len(pool)), key=lambda n: -usefulness[n])]
        else:
            chosen = left
        chosen = chosen[:_ROUND]
        offered = suggest(engine, model, chosen) if model else [[]] * _ROUND
        for document, marks in zip(chosen, offered, strict=True):
            for kind, count in zip(
                took, (actions(document, [])[0], *actions(document, marks)), strict=True
            ):
                took[kind] += count
            left.remove(document)
        done += chosen
        examples = result(teaching.gather(done, layer))
        model = result(teaching.fit(*result(teaching.prepare(engine, layer, examples))))
        if len(done) in _SCORED_AT:
            scores[len(done)] = score_entities(test, suggest(engine, model, test))[0].f1
    return scores | took | {"characters": sum(len(each.text) for each in done)}


def simulated(engine, name, train, test):
    texts = shuffled(train)[: _SIZE * _DRAWS]
    runs = [
        [annotate(engine, texts, test, by_queue=by_queue, seed=seed) for seed in range(_RUNS)]
        for by_queue in (True, False)
    ]
    queue, plain = ({key: mean(run[key] for run in own) for key in own[0]} for own in runs)
    by_hand = f"{plain['by hand']:.0f} by hand"
    for what, count in (
        ("actions, accepting one by one", plain["mending"] + plain["right"]),
        ("actions, accepting the rest on finishing", plain["mending"]),
    ):
        yield row(what, name, f"{count:.0f} ({1 - count / plain['by hand']:.0%} saved)", by_hand)
    for size in _SCORED_AT:
        beside = f"{percent(plain[size])} in random order"
        yield row(f"F1 after {size} texts from the queue", name, percent(queue[size]), beside)
    beside = f"{plain['characters']:,.0f} in random order"
    yield row("characters in those 200 texts", name, f"{queue['characters']:,.0f}", beside)


def tf_idf(train, test):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    def pairs(documents):
        return [each.text for each in documents], [each.marks[0].label for each in documents]

    terms = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True)
    return make_pipeline(terms, LinearSVC()).fit(*pairs(train)).score(*pairs(test))


def text_labels(engine, data, split="test"):
    test = livedoor(data, split)[:_TEST_TEXTS]
    parts = draws(livedoor(data, "train"), _TEXTS, _TEXT_DRAWS)
    ours = [trained_and_scored(engine, "labels", CATEGORIES, p, test)["accuracy"] for p in parts]
    beside = f"{spread([tf_idf(each, test) for each in parts])} TF-IDF and a linear SVM"
    return row(f"accuracy from {_TEXTS} texts", "livedoor, 9 labels", spread(ours), beside)


def measure(data):
    engine = Engine()
    corpora = {
        name: (read(data, "train"), read(data, "test"))
        for name, read in (("Stockmark", stockmark), ("NCBI", ncbi))
    }
    with without_shipped_head():
        for name, parts in corpora.items():
            yield from_200(engine, "F1 from 200 sentences", name, *parts)
        for name, parts in corpora.items():
            yield from simulated(engine, name, *parts)
    what = "F1 from 200 sentences and the shipped head, which has seen 4,000"
    yield from_200(engine, what, "Stockmark", *corpora["Stockmark"])
    yield text_labels(engine, data)
