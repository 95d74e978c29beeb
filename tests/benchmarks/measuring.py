"""Running a system and timing it."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

from core.documents import Document
from core.tools.catalogue import TOOLS
from core.tools.engine import Engine
from core.tools.running import Task, run_tasks


def task(tool, **options):
    return Task(TOOLS[tool], TOOLS[tool].options(**options))


def fusen(tool, lang, **options):
    """A function from texts to their marks, by the path that `fusen run` takes."""
    engine, tasks = Engine(), [task(tool, **options)]

    def stop(_task, failure):
        raise failure

    def run(texts):
        batches = run_tasks(engine, tasks, [Document(text, lang) for text in texts], stop)
        return [result.marks[tool] for batch in batches for result in batch]

    return run


def timed(load, warm_up, texts):
    """Each text's result, and the seconds that all took once the models were loaded.

    Every system has a process of its own, since one library's idle threads slow another's.
    A repeated text is given once, so that Fusen's memory of sentences is no advantage.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_time, load, warm_up, list(dict.fromkeys(texts))).result()


def _time(load, warm_up, texts):
    run = load()
    run(warm_up)
    start = time.perf_counter()
    results = run(texts)
    return dict(zip(texts, results, strict=True)), time.perf_counter() - start


def in_sorted_batches(run, texts, size=16):
    """The way to get the most out of a transformers model on a processor."""
    ordered = sorted(texts, key=len)
    batches = (ordered[start : start + size] for start in range(0, len(ordered), size))
    results = dict(zip(ordered, (each for batch in batches for each in run(batch)), strict=True))
    return [results[text] for text in texts]


def percent(share):
    return f"{100 * share:.1f}"
