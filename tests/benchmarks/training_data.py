"""Write the JSONL files that the shipped heads are trained and tuned on. No test set is read.

python -m tests.benchmarks.training_data DATA OUT entities|commas|quality
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

import regex

from core.documents import Document
from core.formats import write_file
from core.text.sentences import split_sentences
from tests.benchmarks.corpora import entities, prose, silver, translations

_EVENT_ENDING = regex.compile(
    r"[\p{Han}\p{Katakana}ー]{0,6}?(?:戦争|選挙|事件|事変|革命|大会|選手権|オリンピック|五輪|地震|震災"
    r"|博覧会|万博|祭|カップ)(?![\p{Han}])|の(?:戦い|乱|変)(?![\p{Han}])"
)


def sentences_of(documents):
    return [s.text for document in documents for s in split_sentences(document.text, "en")]


def with_capitals(sentences):
    return [text for text in sentences if not text[1:].islower()]


def with_events_open(document):
    """IREX marks the place in 東京オリンピック, where people expect one event."""
    marks = list(document.marks)
    for number, mark in enumerate(marks):
        if event := _EVENT_ENDING.match(document.text, mark.end):
            marks[number] = entities.entity(mark.start, event.end(), entities.UNSURE)
    return replace(document, marks=tuple(marks))


def english_for_the_teacher(data, rng):
    history = sentences_of(prose.textbooks(data, "train", ["us-history"]))
    economics = sentences_of(prose.textbooks(data, "train", ["economics"]))
    everyday = [english for _, english in prose.tatoeba(data)]
    return [
        # The teacher misses names that have no capital, so it is shown no such sentence.
        *rng.sample(with_capitals(sentences_of(prose.english_news(data, "train"))), 1100),
        *rng.sample(history, 400),
        *rng.sample([text for text in economics if any(map(str.isdigit, text))], 250),
        *rng.sample([english for _, english in prose.kyoto(data)], 250),
        *rng.sample([text for text in everyday if any(map(str.isdigit, text))], 600),
        *rng.sample(with_capitals(everyday), 700),
    ]


def encyclopedia_for_the_teacher(data, rng):
    return rng.sample(entities.fewrel(data, "train"), 1600)


def in_lower_case(documents):
    plain = (each for each in documents if each.marks and len(each.text.lower()) == len(each.text))
    return [replace(each, text=each.text.lower()) for each in plain]


def entity_data(data, rng):
    web = entities.universal(data, "dev")
    # This corpus comes without its training part, so every fifth run of 40 sentences tunes.
    tuning = [document for number, document in enumerate(web) if number // 40 % 5 == 0]
    web = [document for number, document in enumerate(web) if number // 40 % 5]
    treebank = list(entities.proper_nouns(data))
    plain = rng.sample([each for each in treebank if not each[1]], 1800)
    treebank = list(silver.label_treebank([each for each in treebank if each[1]] + plain))
    known = encyclopedia_for_the_teacher(data, rng)
    taught = silver.label_with_teacher([document.text for document in known])
    posts = [each for each in entities.wnut(data, "train") if each.marks]
    english = {
        "universal": (web + in_lower_case(web)) * 3,
        "treebank": treebank + in_lower_case(rng.sample(treebank, 900)),
        "fewrel": map(silver.with_known_names, taught, known),
        "prose": silver.label_with_teacher(english_for_the_teacher(data, rng)),
        "wnut": rng.sample(posts, 1300),
    }
    leads = entities.wikipedia_annotated(data, "train")
    sources = {
        "wikipedia": map(with_events_open, leads[:-800]),
        "stockmark": entities.stockmark(data, "train"),
        "gsd": entities.japanese_gsd(data, "train"),
        **{name: map(completed, documents) for name, documents in english.items()},
    }
    tunings = {
        "wikipedia": leads[-800:] + entities.wikipedia_annotated(data, "dev"),
        "stockmark": entities.stockmark(data, "dev")[:200],
        "gsd": entities.japanese_gsd(data, "dev")[:200],
        "universal": map(completed, tuning),
        "fewrel": rng.sample(entities.fewrel(data, "dev"), 200),
    }
    return [*map(with_conventions, by_source(sources))], by_source(tunings)


def completed(english):
    return silver.with_places_decided(silver.with_amounts(english))


def by_source(sources):
    return [
        replace(document, meta=document.meta | {"source": source})
        for source, documents in sources.items()
        for document in documents
    ]


def with_conventions(document):
    """Fusen follows those of two corpora, so every other names its own."""
    source = document.meta["source"]
    own = {} if source in ("wikipedia", "universal") else {"conventions": source}
    return replace(document, meta=document.meta | own)


def comma_data(data, rng):
    def japanese(corpus, size):
        return rng.sample(prose.japanese(data, corpus, "train"), size)

    everyday = [pair for pair in prose.tatoeba(data) if len(pair[0]) > 18]
    encyclopedia = rng.sample(entities.fewrel(data, "train"), 1126)
    train = {
        "wikinews": japanese("wikinews", 23_501),
        "wikipedia": japanese("wikipedia-jaquad", 1800) + japanese("wikipedia-kyoto", 600),
        "white paper": japanese("ict-white-paper", 600),
        "tatoeba": [
            *(Document(text, "ja") for text, _ in rng.sample(everyday, 2000)),
            *(Document(text, "en") for _, text in rng.sample(everyday, 3000)),
        ],
        "openstax": rng.sample(prose.textbooks(data, "train"), 5301),
        "onestop": rng.sample(prose.english_news(data, "train"), 1265),
        "fewrel": [Document(each.text, "en") for each in encyclopedia],
    }
    dev = {
        "wikinews": rng.sample(prose.japanese(data, "wikinews", "dev"), 900),
        "openstax": rng.sample(prose.textbooks(data, "dev"), 200),
    }
    return by_source(train), by_source(dev)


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
