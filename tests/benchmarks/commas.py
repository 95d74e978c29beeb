"""Commas restored to text that has lost them all, and changes proposed to edited text."""

import random

from core.text.sentences import split_sentences
from core.tools.engine import Engine
from core.tools.running import evaluate
from tests.benchmarks.corpora import prose
from tests.benchmarks.measuring import fusen, percent, task


def measure(data):
    rng = random.Random(0)
    history = prose.textbooks(data, "test", [prose.UNSEEN_TEXTBOOK])
    for name, gold, edited_count in (
        ("Wikinews", prose.japanese(data, "wikinews", "test"), 500),
        ("OpenStax U.S. History", rng.sample(history, 200), 80),
    ):
        scores = evaluate(Engine(), task("commas", level="balanced"), gold)
        edited = [document.text for document in rng.sample(gold, edited_count)]
        changes = sum(map(len, fusen("commas", gold[0].lang)(edited)))
        sentences = sum(len(split_sentences(text, gold[0].lang)) for text in edited)
        yield {
            "test set": name,
            "commas": f"{scores['gold']:,}",
            **{key: percent(scores[key]) for key in ("precision", "recall", "f1")},
            "changes per 10 edited sentences": f"{10 * changes / sentences:.1f}",
        }
