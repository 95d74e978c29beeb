"""Train the English tagger and lemmatiser that search uses, and print their test scores.

python -m tests.benchmarks.english_grammar DATA
"""

import json
import random
import sys
from pathlib import Path

import spacy
from spacy.cli.init_config import init_config
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, load_model_from_config, minibatch

from resources import RESOURCES
from tests.benchmarks.corpora.entities import conllu_sentences

FOLDER = RESOURCES / "weights/english/pipeline"
ROUNDS = 8


def examples(nlp, data, split):
    for _, rows in conllu_sentences(data / f"en-ud-ewt/en_ewt-ud-{split}.conllu.gz"):
        forms, lemmas, tags = zip(*(row[1:4] for row in rows if row[0].isdecimal()), strict=True)
        gold = Doc(nlp.vocab, list(forms), lemmas=list(lemmas), tags=list(tags))
        yield Example(Doc(nlp.vocab, list(forms)), gold)


def save_strings(nlp):
    """The vocabulary holds every word of the corpus, and only the lemmatiser's edits are needed."""
    trees = nlp.get_pipe("trainable_lemmatizer").label_data["trees"]
    edits = {tree[side] for tree in trees for side in ("orig", "subst") if side in tree}
    (FOLDER / "vocab").mkdir(exist_ok=True)
    (FOLDER / "vocab/strings.json").write_text(json.dumps(sorted(edits)))


def main(data):
    fix_random_seed(0)
    config = init_config(lang="en", pipeline=["tagger", "trainable_lemmatizer"])
    reader = config["components"]["tok2vec"]["model"]
    reader["encode"].update(width=64, depth=2)
    reader["embed"]["rows"] = [5000, 200, 1500, 300]
    config["components"]["trainable_lemmatizer"].update(min_tree_freq=1, top_k=3)
    nlp = load_model_from_config(config, auto_fill=True)
    train = list(examples(nlp, data, "train"))
    optimizer = nlp.initialize(lambda: train)
    for number in range(ROUNDS):
        optimizer.learn_rate = 0.004 * (1 - number / ROUNDS)
        random.shuffle(train)
        for batch in minibatch(train, 48):
            nlp.update(batch, drop=0.15, sgd=optimizer)
    nlp.to_disk(FOLDER, exclude=["vocab"])
    save_strings(nlp)
    nlp = spacy.load(FOLDER)
    scores = nlp.evaluate(list(examples(nlp, data, "test")))
    print({name: round(scores[name], 3) for name in ("tag_acc", "lemma_acc")})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
