"""Train the Japanese chunker and dependency parser, and print their scores on the tuning sets.

python -m tests.benchmarks.japanese_grammar DATA
"""

import sys
from pathlib import Path

import numpy as np

from core.models.bunsetsu import FOLDER, SIZES, Parser, arc_slots, chunks, head_chances, start_slots
from core.models.hashed import AdaGrad, batches, pack, unpack
from core.runtime.catalogue import WEIGHTS
from core.text.japanese import japanese_words
from tests.benchmarks.corpora import treebanks
from tests.benchmarks.parsers import fusen_phrases, scores

ROUNDS = 4
_BATCH = 8  # sentences


def both_ways(golds):
    return [each for gold in golds for each in (gold, gold.stripped())]


def logistic(size, rows, answers, rng):
    learner = AdaGrad(np.zeros(size, np.float32), 0.1)
    for _ in range(ROUNDS):
        for batch in batches(len(rows), 128, rng):
            learner.learn(rows[batch], answers[batch])
    return learner.weights


def train_starts(golds, worded, rng):
    rows, asked = start_slots(worded)
    answers = [w.start in g.starts for g, words in zip(golds, worded, strict=True) for w in words]
    return logistic(SIZES["starts"], rows, np.array(answers)[asked], rng)


def lesson(examples):
    """The arcs of these (gold, words, ranges), which of them are right, and which parallel."""
    _, worded, chunked = zip(*examples, strict=True)
    arcs = arc_slots(worded, chunked)
    heads, parallel = [], []
    for gold, words, ranges in examples:
        starts = [0, *(words[each.start].start for each in ranges[1:])]
        own = treebanks.regrouped(gold, starts).heads
        heads += [head + len(heads) if head >= 0 else -1 for head in own]
        is_known = gold.parallel and starts == gold.starts
        parallel += gold.parallel if is_known else [-1] * len(ranges)
    heads = np.array(heads)[arcs.dependents]
    known = heads >= 0
    dependents = arcs.dependents[known]
    return (
        arcs.slots[known],
        dependents,
        (heads == arcs.heads)[known],
        np.array(parallel)[dependents],
    )


def train_heads(examples, rng):
    lessons = [lesson([examples[n] for n in each]) for each in batches(len(examples), _BATCH, rng)]
    learner = AdaGrad(np.zeros(SIZES["heads"], np.float32), 0.05)
    for number in range(ROUNDS):
        learner.rate = 0.05 * (1 - number / ROUNDS)
        for index in rng.permutation(len(lessons)):
            rows, dependents, right, _ = lessons[index]
            learner.step(rows, head_chances(learner.weights[rows].sum(1), dependents) - right)
    rows = np.concatenate([rows[right & (kinds >= 0)] for rows, _, right, kinds in lessons])
    kinds = np.concatenate([kinds[right & (kinds >= 0)] for _, _, right, kinds in lessons])
    size = SIZES["parallel"]
    return {"heads": learner.weights, "parallel": logistic(size, rows % size, kinds > 0, rng)}


def main(data):
    """GSD adds news and blogs. Its training part has no bunsetsu, so the chunker supplies them."""
    rng = np.random.default_rng(0)
    golds = both_ways(treebanks.wikipedia(data, "train"))
    worded = [japanese_words(gold.text) for gold in golds]
    parser = Parser({"starts": train_starts(golds, worded, rng)})
    examples = [
        (gold, words, chunks([word.start in gold.starts for word in words]))
        for gold, words in zip(golds, worded, strict=True)
    ]
    golds = both_ways(gold for gold, _ in treebanks.gsd_words(data, "train"))
    worded = [japanese_words(gold.text) for gold in golds]
    examples += zip(golds, worded, map(chunks, parser.starts(worded)), strict=True)
    packed = pack(parser.weights | train_heads(examples, rng))
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / WEIGHTS).write_bytes(packed)
    parser = Parser(unpack(packed))
    for read in (treebanks.wikipedia, treebanks.gsd):
        dev = list(read(data, "dev"))
        for golds in (dev, [gold.stripped() for gold in dev]):
            print(read.__name__, scores(golds, fusen_phrases(parser, [g.text for g in golds])))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
