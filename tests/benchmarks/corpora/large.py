"""Projects of any size, from real sentences with three made-up spans each."""

import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle, islice

import psutil

from core.documents import ENTITIES, Document, Mark, Status
from core.files import cache_folder
from core.formats import write_file
from core.text.sentences import split_sentences
from resources import RESOURCES
from tests.benchmarks.corpora import prose

LABELS = ("PER", "ORG", "LOC")


def sentences(data):
    """Japanese and English in turn."""
    japanese = [each.text for each in prose.japanese(data, "wikinews", "test")]
    paragraphs = prose.english_news(data, "test")
    english = [each.text for whole in paragraphs for each in split_sentences(whole.text, "en")]
    both = (text for pair in zip(cycle(japanese), cycle(english)) for text in pair)
    return (text for text in both if len(text) >= 15)


def span(start, number):
    return Mark(ENTITIES, start, start + 4, LABELS[number % 3], status=Status.ACCEPTED)


def short_documents(data, count):
    for number, text in enumerate(islice(sentences(data), count)):
        yield Document(f"{text} {number}", marks=tuple(span(5 * n, n) for n in range(3)))


def long_document(data, between):
    text = between.join(islice(sentences(data), 30_000))[:1_000_000]
    return Document(text, marks=tuple(span(50 * n, n) for n in range(20_000)))


def command(*arguments):
    """The seconds that a whole `fusen` command takes, and its peak memory in MB."""
    start, peak = time.perf_counter(), 0
    line = [sys.executable, RESOURCES.parent / "main.py", *arguments]
    with psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    assert process.returncode == 0, arguments
    return time.perf_counter() - start, peak / 1e6


def million(data):
    """The project of 1,000,000 texts, made once and kept in the cache."""
    path = cache_folder() / "benchmarks/million.fusen"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(source := path.with_suffix(".jsonl"), short_documents(data, 1_000_000))
        command("import", path, source)
        source.unlink()
    return path
