"""Train the two English spaCy pipelines, and print their test scores.

python -m tests.benchmarks.english_grammar DATA [words|parser]

Search uses the tagger and lemmatiser alone, so the parser has a deeper encoder of its own.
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
PARSER = RESOURCES / "weights/english/parser"
ROUNDS, PARSER_ROUNDS = 8, 10
_KEPT_SUBTYPES = ("acl:relcl", "nmod:poss")


def treebank(data, split):
    for _, rows in conllu_sentences(data / f"en-ud-ewt/en_ewt-ud-{split}.conllu.gz"):
        yield [row for row in rows if row[0].isdecimal()]


def examples(nlp, data, split):
    for rows in treebank(data, split):
        forms, lemmas, tags = zip(*(row[1:4] for row in rows), strict=True)
        gold = Doc(nlp.vocab, list(forms), lemmas=list(lemmas), tags=list(tags))
        yield Example(Doc(nlp.vocab, list(forms)), gold)


def tree(nlp, rows, *, has_commas):
    """With Penn tags, which tell participles and relative pronouns apart."""
    heads = {row[6] for row in rows} | {row[0] for row in rows if row[6] == "0"}
    rows = [row for row in rows if has_commas or row[1] != "," or row[0] in heads]
    place = {row[0]: number for number, row in enumerate(rows)}
    forms = [row[1] for row in rows]
    relations = [row[7] if row[7] in _KEPT_SUBTYPES else row[7].split(":")[0] for row in rows]
    gold = Doc(
        nlp.vocab,
        forms,
        tags=[row[4] for row in rows],
        heads=[place.get(row[6], number) for number, row in enumerate(rows)],
        deps=["ROOT" if relation == "root" else relation for relation in relations],
    )
    return Example(Doc(nlp.vocab, forms), gold)


def save_strings(nlp):
    """The vocabulary holds every word of the corpus, and only the lemmatiser's edits are needed."""
    trees = nlp.get_pipe("trainable_lemmatizer").label_data["trees"]
    edits = {tree[side] for tree in trees for side in ("orig", "subst") if side in tree}
    (FOLDER / "vocab").mkdir(exist_ok=True)
    (FOLDER / "vocab/strings.json").write_text(json.dumps(sorted(edits)))


def train_words(data):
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


def train_parser(data):
    """Two sentences in three lose their commas, since it must read text that lacks them."""
    fix_random_seed(0)
    config = init_config(lang="en", pipeline=["tagger", "parser"])
    reader = config["components"]["tok2vec"]["model"]
    reader["encode"].update(width=96, depth=4)
    reader["embed"]["rows"] = [4400, 100, 1200, 200]
    config["components"]["parser"]["model"].update(hidden_width=64, maxout_pieces=2)
    nlp = load_model_from_config(config, auto_fill=True)
    train = [
        [tree(nlp, rows, has_commas=has_commas) for has_commas in (True, False, False)]
        for rows in treebank(data, "train")
    ]
    optimizer = nlp.initialize(lambda: [each[0] for each in train])
    for number in range(PARSER_ROUNDS):
        random.shuffle(train)
        batches = list(minibatch(map(random.choice, train), 32))
        for step, batch in enumerate(batches):
            optimizer.learn_rate = 0.003 * (1 - (number + step / len(batches)) / PARSER_ROUNDS)
            nlp.update(batch, drop=0.1, sgd=optimizer)
        print(f"round {number + 1} of {PARSER_ROUNDS}", file=sys.stderr, flush=True)
    nlp.to_disk(PARSER, exclude=["vocab"])
    for has_commas in (True, False):
        print({"commas": has_commas, **parser_scores(data, has_commas=has_commas)})


def parser_scores(data, *, has_commas):
    nlp = spacy.load(PARSER)
    test = [tree(nlp, rows, has_commas=has_commas) for rows in treebank(data, "test")]
    scores = nlp.evaluate(test)
    return {name: round(scores[name], 3) for name in ("tag_acc", "dep_uas", "dep_las")}


def main(data, *parts):
    for part in parts or ("words", "parser"):
        {"words": train_words, "parser": train_parser}[part](Path(data))


if __name__ == "__main__":
    main(*sys.argv[1:])
