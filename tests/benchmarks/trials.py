"""Small heads, trained as the shipped ones are on a sample of their data, to compare choices."""

import random
from pathlib import Path

from core.cli.inputs import opened
from core.errors import ignore
from core.models.states import encode_corpus
from core.models.training import Run
from core.models.units import to_units
from tests.benchmarks import training_data

BUILD = Path("build")  # What `make weights` has prepared and encoded there is used again.


def prepared(data, tool, split="train"):
    path = BUILD / "data" / f"{tool}-{split}.jsonl"
    if not path.exists():
        training_data.main(data, path.parent, tool)
    with opened(str(path), None) as (documents, _):
        return list(documents)


def from_sources(documents, sizes):
    """So many of each, mixed."""
    rng, chosen = random.Random(0), []
    for source, size in sizes.items():
        own = {each.text: each for each in documents if each.meta["source"] == source}
        chosen += rng.sample([*own.values()], min(size, len(own)))
    return rng.sample(chosen, len(chosen))


def run(name):
    return Run(BUILD / "work" / name, ignore, epochs=2)


def units(encoder, texts, trial):
    return [*map(to_units, encode_corpus(encoder, texts, trial))]
