"""Write the JSONL files that the shipped heads are trained and tuned on. No test set is read.

python -m tests.benchmarks.training_data DATA OUT entities|commas|quality
"""

import json
import random
import sys
from dataclasses import replace
from pathlib import Path

import regex

from core.documents import Document
from core.formats import write_file
from core.text.sentences import split_sentences
from tests.benchmarks.corpora import entities, prose, silver, translations
from tests.benchmarks.corpora.reading import detokenize, read_text


def sentences_of(documents):
    return [s.text for document in documents for s in split_sentences(document.text, "en")]


def with_capitals(sentences):
    return [text for text in sentences if not text[1:].islower()]


def is_reading(document):
    """The Wikipedia corpus lists the reading of a title on its own, with stray labels."""
    return not regex.search(r"[\p{Han}\p{Katakana}\p{Latin}\d]", document.text)


def english_for_the_teacher(data, rng):
    web = [
        text for text, _ in entities.conllu_sentences(data / "en-ud-ewt/en_ewt-ud-train.conllu.gz")
    ]
    relations = json.loads(read_text(data / "fewrel-nyt-wiki/val_wiki.json.gz"))
    encyclopedia = [detokenize(row["tokens"])[0] for rows in relations.values() for row in rows]
    history = sentences_of(prose.textbooks(data, "train", ["us-history"]))
    economics = sentences_of(prose.textbooks(data, "train", ["economics"]))
    everyday = [english for _, english in prose.tatoeba(data)]
    return [
        # The teacher misses names that have no capital, so it is shown no such sentence.
        *rng.sample(with_capitals(t for t in web if t[0].isupper() and not t.isupper()), 2200),
        *rng.sample(with_capitals(sentences_of(prose.english_news(data, "train"))), 1100),
        *rng.sample(encyclopedia, 1000),
        *rng.sample(history, 400),
        *rng.sample([text for text in economics if any(map(str.isdigit, text))], 250),
        *rng.sample([english for _, english in prose.kyoto(data)], 250),
        *rng.sample([text for text in everyday if any(map(str.isdigit, text))], 600),
        *rng.sample(with_capitals(everyday), 700),
    ]


def entity_data(data, rng):
    readers = (entities.wikipedia_annotated, entities.stockmark, entities.japanese_gsd)
    web = [silver.with_amounts(document) for document in entities.universal(data, "dev")]
    # This corpus comes without its training part, so every fifth run of 40 sentences tunes.
    tuning = [document for number, document in enumerate(web) if number // 40 % 5 == 0]
    web = [document for number, document in enumerate(web) if number // 40 % 5]
    labelled = silver.label_with_teacher(english_for_the_teacher(data, rng))
    posts = rng.sample(entities.wnut(data), 1500)
    english = [silver.with_amounts(document) for document in labelled + posts]
    lowered = [
        replace(document, text=document.text.lower())
        for document in rng.sample(english, 1000) + web
        if document.marks and len(document.text.lower()) == len(document.text)
    ]
    train, dev = [], []
    for read, size in zip(readers, (6500, 4000, 3500), strict=True):
        train += rng.sample([each for each in read(data, "train") if not is_reading(each)], size)
        dev += rng.sample(read(data, "dev"), 300)
    train += map(silver.with_places_decided, english + lowered + web * 4)
    return train, [*dev, *map(silver.with_places_decided, tuning)]


def comma_data(data, rng):
    def japanese(corpus, size):
        return rng.sample(prose.japanese(data, corpus, "train"), size)

    everyday = [pair for pair in prose.tatoeba(data) if len(pair[0]) > 18]
    train = [
        *japanese("wikinews", 22_000),
        *japanese("wikipedia-jaquad", 1800),
        *japanese("wikipedia-kyoto", 600),
        *japanese("ict-white-paper", 600),
        *(Document(text, "ja") for text, _ in rng.sample(everyday, 2000)),
        *rng.sample(prose.textbooks(data, "train"), 1300),
        *rng.sample(prose.english_news(data, "train"), 900),
        *(Document(text, "en") for _, text in rng.sample(everyday, 3000)),
    ]
    dev = rng.sample(prose.japanese(data, "wikinews", "dev"), 900)
    return train, dev + rng.sample(prose.textbooks(data, "dev"), 80)


def quality_data(data, rng):
    train, dev = [], []
    for pair in translations.MLQE_PAIRS:
        judged = translations.mlqe(data, pair, "train")
        train += judged[:-400]
        dev += judged[-400:]
        corrected = rng.sample(translations.mlqe_post_edits(data, pair)[:-400], 600)
        train += translations.with_planted_errors(corrected[:400], pair, rng)
        reverse = [(target, source) for source, target in corrected[400:]]
        train += translations.with_planted_errors(reverse, f"{pair[3:]}-{pair[:2]}", rng)
    for parallel, size in ((prose.tatoeba(data), 700), (prose.kyoto(data), 200)):
        train += translations.with_planted_errors(rng.sample(parallel, size), "ja-en", rng)
        reverse = [(english, japanese) for japanese, english in rng.sample(parallel, size)]
        train += translations.with_planted_errors(reverse, "en-ja", rng)
    return train, dev


def main(data, out, tool):
    make = {"entities": entity_data, "commas": comma_data, "quality": quality_data}[tool]
    Path(out).mkdir(parents=True, exist_ok=True)
    rng = random.Random(0)
    for split, documents in zip(("train", "dev"), make(Path(data), rng), strict=True):
        rng.shuffle(documents)  # so that the start of a file is a fair sample of it
        write_file(Path(out) / f"{tool}-{split}.jsonl", documents)
        print(f"{tool}-{split}: {len(documents):,} documents", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
