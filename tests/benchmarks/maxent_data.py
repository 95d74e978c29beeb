"""Write the prose that the shipped MaxEnt comma model is trained and tuned on. No test set is read.

python -m tests.benchmarks.maxent_data DATA OUT
"""

import random
import sys
from pathlib import Path

from core.documents import Document
from core.formats import write_file
from tests.benchmarks.corpora import prose


def japanese(data, rng):
    def some(corpus, size, split="train"):
        return rng.sample(prose.japanese(data, corpus, split), size)

    everyday = [Document(text, "ja") for text, _ in prose.tatoeba(data) if len(text) > 18]
    train = [
        *prose.japanese(data, "wikinews", "train"),
        *some("wikipedia-jaquad", 13_000),
        *some("wikipedia-kyoto", 2000),
        *some("ict-white-paper", 1000),
        *rng.sample(everyday, 4000),
    ]
    return train, some("wikinews", 1500, "dev") + some("wikipedia-jaquad", 400, "dev")


def english(data, rng):
    everyday = [Document(text, "en") for _, text in prose.tatoeba(data) if len(text) > 30]
    train = [
        *rng.sample(prose.textbooks(data, "train"), 8000),
        *prose.english_news(data, "train"),
        *rng.sample(everyday, 5000),
    ]
    return train, rng.sample(prose.textbooks(data, "dev"), 300)


def main(data, out):
    rng = random.Random(0)
    parts = zip(japanese(Path(data), rng), english(Path(data), rng), strict=True)
    Path(out).mkdir(parents=True, exist_ok=True)
    for split, (first, second) in zip(("train", "dev"), parts, strict=True):
        write_file(Path(out) / f"maxent-{split}.jsonl", first + second)


if __name__ == "__main__":
    main(*sys.argv[1:])
