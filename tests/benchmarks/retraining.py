"""How long the retraining job takes, from reading the project to keeping the model."""

import time
from statistics import median

from core.documents import ENTITIES
from core.tools import learning
from core.tools.engine import Engine
from tests.benchmarks.corpora.own_labels import ncbi, shuffled, stockmark
from tests.benchmarks.learning import project_of


def seconds(path, engine):
    start = time.perf_counter()
    list(learning.learn(path, ENTITIES, engine))
    return time.perf_counter() - start


def measure(data):
    for name, read in (("Stockmark", stockmark), ("NCBI", ncbi)):
        documents = shuffled(read(data, "train"))
        for size in (200, 2000):
            engine = Engine()
            with project_of(documents[:size]) as path:
                seconds(path, engine)  # encodes whatever the cache lacks
            with project_of(documents[:size]) as path:
                times = {
                    "with a new curve": seconds(path, engine),
                    "retraining": median(seconds(path, engine) for _ in range(3)),
                    "after a restart": seconds(path, Engine()),
                }
            yield {"corpus": name, "sentences": size} | {k: f"{t:.1f} s" for k, t in times.items()}
