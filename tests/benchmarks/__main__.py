"""Measure Fusen beside its peers, and print the tables of docs/benchmarks.md.

python -m tests.benchmarks DATA [PART...]
"""

import sys
from importlib import import_module
from pathlib import Path

from core.errors import ignore
from core.runtime import installed
from core.runtime.catalogue import EMBEDDER, ENCODER, T5_SMALL

PARTS = (
    *("entities", "sources", "depths", "charner", "commas", "house_style", "parsers"),
    *("quality", "translation", "window", "commands"),
    *("projects", "annotating", "learning", "retraining", "confidence"),
)


def main(data, *parts):
    for model in (ENCODER, EMBEDDER, T5_SMALL):
        installed.install_first([model], ignore)
    for part in parts or PARTS:
        print(f"\n## {part}\n")
        for number, row in enumerate(import_module(f"tests.benchmarks.{part}").measure(Path(data))):
            if not number:
                print("|", " | ".join(row), "|\n|" + " --- |" * len(row))
            print("|", " | ".join(map(str, row.values())), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
