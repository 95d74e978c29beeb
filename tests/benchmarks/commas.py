"""Commas restored to text that has lost them all, and changes proposed to edited text."""

import random

from core.text.sentences import split_sentences
from core.tools.engine import Engine
from core.tools.running import evaluate
from tests.benchmarks.corpora import prose
from tests.benchmarks.corpora.reading import full_width
from tests.benchmarks.measuring import fusen, percent, task

_MODELS = ("fusen-commas", "fusen-maxent")
_EDITED = 25_000  # characters left as they are


def test_sets(data):
    rng, news = random.Random(0), prose.japanese(data, "wikinews", "test")
    history = prose.textbooks(data, "test", [prose.UNSEEN_TEXTBOOK])
    return {
        "OpenStax, a book never seen": rng.sample(history, 200),
        "OpenStax, the six others": rng.sample(prose.textbooks(data, "test"), 250),
        "BBC news, never seen": rng.sample(prose.bbc(data), 100),
        "Wikinews": rng.sample(news, len(news)),
        "Wikinews with ，． and full-width digits": [*map(full_width, rng.sample(news, 300))],
        "Wikipedia": rng.sample(prose.japanese(data, "wikipedia-jaquad", "test"), 300),
        "livedoor web pages, never seen": rng.sample(prose.japanese_web(data), 400),
    }


def changes_in_ten_sentences(gold, model):
    edited, size = [], 0
    for document in gold:
        if (size := size + len(document.text)) <= _EDITED * (1 if document.lang == "ja" else 2):
            edited.append(document.text)
    changes = sum(map(len, fusen("commas", gold[0].lang, model=model)(edited)))
    return 10 * changes / sum(len(split_sentences(text, gold[0].lang)) for text in edited)


def measure(data):
    for name, gold in test_sets(data).items():
        best, small = (
            evaluate(Engine(), task("commas", level="balanced", model=m), gold) for m in _MODELS
        )
        changes = [changes_in_ten_sentences(gold, model) for model in _MODELS]
        yield {
            "test set": name,
            "commas": f"{best['gold']:,}",
            **{key: percent(best[key]) for key in ("precision", "recall", "f1")},
            "ECE": f"{best['calibration_error']:.3f}",
            "changes": f"{changes[0]:.1f}",
            "MaxEnt's f1": percent(small["f1"]),
            "its ECE": f"{small['calibration_error']:.3f}",
            "its changes": f"{changes[1]:.1f}",
        }
