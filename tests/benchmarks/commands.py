"""Whole commands, with start-up and loading, on a small input and a large one."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from core.formats import write_file
from core.runtime.catalogue import T5_SMALL
from resources import RESOURCES
from tests.benchmarks.corpora import prose


def measure(data):
    japanese = prose.japanese(data, "wikinews", "test")
    english = prose.english_news(data, "test")
    inputs = {
        "1 Japanese sentence": japanese[:1],
        "500 Japanese sentences": japanese[:500],
        "1 English paragraph": english[:1],
        "50 English paragraphs": english[:50],
    }
    one, many, paragraph, paragraphs = inputs
    with tempfile.TemporaryDirectory() as folder:
        for command, names in (
            ("run entities,commas in.jsonl", (one, many)),
            ("run topics in.jsonl", (paragraph, paragraphs)),
            (f"run translate in.jsonl --to de --model {T5_SMALL.name}", (paragraph, paragraphs)),
            ("import p.fusen in.jsonl", (one,)),
        ):
            for name in names:
                write_file(Path(folder, "in.jsonl"), inputs[name])
                start = time.perf_counter()
                line = [sys.executable, RESOURCES.parent / "main.py", *command.split()]
                subprocess.run(line, cwd=folder, stdout=subprocess.DEVNULL, check=True)
                yield {
                    "command": f"`fusen {' '.join(command.split()[: 1 + ('run' in command)])}`",
                    "input": name,
                    "seconds": f"{time.perf_counter() - start:.1f}",
                }
