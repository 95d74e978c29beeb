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
        *rng.sample(with_capitals(t for t in web if t[0].isupper() and not t.isupper()), 3500),
        *rng.sample(with_capitals(sentences_of(prose.english_news(data, "train"))), 2200),
        *rng.sample(encyclopedia, 2200),
        *rng.sample(history, 900),
        *rng.sample([text for text in economics if any(map(str.isdigit, text))], 400),
        *rng.sample([english for _, english in prose.kyoto(data)], 600),
        *rng.sample([text for text in everyday if any(map(str.isdigit, text))], 800),
        *rng.sample(with_capitals(everyday), 1200),
    ]


def entity_data(data, rng):
    readers = (entities.wikipedia_annotated, entities.stockmark, entities.japanese_gsd)
    web = [silver.with_amounts(document) for document in entities.universal(data, "dev")]
    # This corpus comes without its training part, so every fifth run of 40 sentences tunes.
    tuning = [document for number, document in enumerate(web) if number // 40 % 5 == 0]
    web = [document for number, document in enumerate(web) if number // 40 % 5]
    labelled = silver.label_with_teacher(english_for_the_teacher(data, rng))
    english = [silver.with_amounts(document) for document in labelled + entities.wnut(data)]
    lowered = [
        replace(document, text=document.text.lower())
        for document in rng.sample(english, 2000) + web
        if document.marks and len(document.text.lower()) == len(document.text)
    ]
    train = [each for read in readers for each in read(data, "train") if not is_reading(each)]
    dev = [document for read in readers for document in read(data, "dev")]
    return train + english + lowered + web * 4, dev + tuning


def comma_data(data, rng):
    def japanese(corpus, size):
        return rng.sample(prose.japanese(data, corpus, "train"), size)

    everyday = [pair for pair in prose.tatoeba(data) if len(pair[0]) > 18]
    train = [
        *prose.japanese(data, "wikinews", "train"),
        *japanese("wikinews", 12_000),
        *japanese("wikipedia-jaquad", 6000),
        *japanese("wikipedia-kyoto", 2000),
        *japanese("ict-white-paper", 2000),
        *(Document(text, "ja") for text, _ in rng.sample(everyday, 6000)),
        *rng.sample(prose.textbooks(data, "train"), 4000),
        *prose.english_news(data, "train"),
        *(Document(text, "en") for _, text in rng.sample(everyday, 6000)),
        *(Document(text, "en") for _, text in rng.sample(prose.kyoto(data), 1000)),
    ]
    dev = rng.sample(prose.japanese(data, "wikinews", "dev"), 1500)
    return train, dev + rng.sample(prose.textbooks(data, "dev"), 300)


def quality_data(data, rng):
    train, dev = [], []
    for pair in translations.MLQE_PAIRS:
        judged = translations.mlqe(data, pair, "train")
        train += judged[:-500] if pair in ("en-de", "ro-en") else judged[:2000]
        dev += judged[-500:]
    for pair in ("en-de", "ro-en"):
        corrected = rng.sample(translations.mlqe_post_edits(data, pair)[:-500], 1400)
        train += translations.with_planted_errors(corrected[:1000], pair, rng)
        reverse = [(target, source) for source, target in corrected[1000:]]
        train += translations.with_planted_errors(reverse, f"{pair[3:]}-{pair[:2]}", rng)
    for parallel in (prose.tatoeba(data), prose.kyoto(data)):
        train += translations.with_planted_errors(rng.sample(parallel, 1000), "ja-en", rng)
        reverse = [(english, japanese) for japanese, english in rng.sample(parallel, 1000)]
        train += translations.with_planted_errors(reverse, "en-ja", rng)
    return train, dev


def main(data, out, tool):
    make = {"entities": entity_data, "commas": comma_data, "quality": quality_data}[tool]
    Path(out).mkdir(parents=True, exist_ok=True)
    for split, documents in zip(("train", "dev"), make(Path(data), random.Random(0)), strict=True):
        write_file(Path(out) / f"{tool}-{split}.jsonl", documents)
        print(f"{tool}-{split}: {len(documents):,} documents", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
