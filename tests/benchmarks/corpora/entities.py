"""Entity corpora, in Fusen's labels.

The corpora disagree: some leave dates unmarked, some count a station as a place. So each
document lists the labels it was annotated for, and a mark lists the others that it may be.
"""

import json
import re

from core.documents import ENTITIES, Document, Mark, Status
from tests.benchmarks.corpora.reading import detokenize, locate, part, read_blocks, read_text

NAMES = ["PER", "ORG", "LOC", "FAC"]
THINGS = ["PRODUCT", "EVENT"]
AMOUNTS = ["DATE", "TIME", "MONEY", "PERCENT"]
UNSURE = ()

_STOCKMARK = {
    "人名": ("PER",),
    "法人名": ("ORG",),
    "政治的組織名": ("ORG",),
    "その他の組織名": ("ORG",),
    "地名": ("LOC",),
    "施設名": ("FAC",),
    "製品名": ("PRODUCT",),
    "イベント名": ("EVENT",),
}
_SAME = {label: (label,) for label in NAMES + THINGS + AMOUNTS}
_GSD = _SAME | {
    "PERSON": ("PER",),
    "GPE": ("LOC",),
    "WORK_OF_ART": ("PRODUCT",),
    "LAW": ("PRODUCT",),
    "NORP": UNSURE,
    "PET_NAME": UNSURE,
}
_IREX = _SAME | {
    "PERSON": ("PER",),
    "LOCATION": ("LOC", "FAC"),
    "ORGANIZATION": ("ORG",),
    "ARTIFACT": ("PRODUCT",),
    "OPTIONAL": UNSURE,
}
_UNIVERSAL = {"PER": ("PER",), "ORG": ("ORG",), "LOC": ("LOC", "FAC")}
_WNUT = {
    "person": ("PER",),
    "location": ("LOC", "FAC"),
    "group": ("ORG",),
    "corporation": ("ORG",),
    "product": ("PRODUCT",),
    "creative-work": ("PRODUCT",),
}
_CONLL04 = {"Peop": ("PER",), "Org": ("ORG",), "Loc": ("LOC", "FAC")}
# What the head and the tail of a Wikidata relation must be.
_PERSON, _PLACE = ("PER",), ("LOC", "FAC")
_FEWREL = {
    **dict.fromkeys(("P25", "P26", "P40"), (_PERSON, _PERSON)),
    **dict.fromkeys(("P410", "P412", "P413"), (_PERSON, UNSURE)),
    **dict.fromkeys(("P177", "P206"), (_PLACE, _PLACE)),
    "P463": (UNSURE, ("ORG",)),
}


def entity(start, end, labels):
    details = {"or": list(labels[1:])} if len(labels) > 1 else {}
    label = labels[0] if labels else None
    return Mark(ENTITIES, start, end, label, status=Status.ACCEPTED, details=details)


def document(text, lang, found, mapping, labels):
    marks = (entity(start, end, mapping[name]) for start, end, name in found if name in mapping)
    return Document(text, lang, {"labels": labels}, tuple(marks))


def tagged_spans(spans, tags):
    """(start, end, label) from BIO or BILUO tags."""
    found = []
    for (start, end), tag, before in zip(spans, tags, ["O", *tags], strict=False):
        if tag[0] in "IL" and before[2:] == tag[2:]:
            found[-1] = (found[-1][0], end, tag[2:])
        elif tag != "O":
            found.append((start, end, tag[2:]))
    return found


def conllu_sentences(path):
    for block in read_blocks(path):
        text = next(line[9:] for line in block if line.startswith("# text = "))
        yield text, [line.split("\t") for line in block if not line.startswith("#")]


def stockmark(data, split):
    records = json.loads(read_text(data / "ja-ner-wikipedia-stockmark/ner.json.gz"))
    pages = set(part(list(dict.fromkeys(record["curid"] for record in records)), split))
    return [
        document(
            record["text"],
            "ja",
            [(*found["span"], found["type"]) for found in record["entities"]],
            _STOCKMARK,
            NAMES + THINGS,
        )
        for record in records
        if record["curid"] in pages
    ]


def japanese_gsd(data, split):
    suffix = ".decoded" if split == "train" else ""
    documents = []
    for text, rows in conllu_sentences(
        data / f"ja-ud-gsd-ne/ja_gsd-ud-{split}.ne{suffix}.conllu.gz"
    ):
        tags = [(re.search(r"\bNE=([^|]+)", row[9]) or (None, "O"))[1] for row in rows]
        if spans := locate([row[1] for row in rows], text):
            found = tagged_spans(spans, tags)
            documents.append(document(text, "ja", found, _GSD, NAMES + THINGS + AMOUNTS))
    return documents


def wikipedia_annotated(data, split):
    documents = []
    knp = read_text(data / f"ja-wikipedia-annotated-corpus/{split}.knp.gz")
    for sentence in knp.split("\nEOS\n")[:-1]:
        text, found = "", []
        for phrase in re.split(r"\n(?=\+ -?\d+[DPIA])", sentence)[1:]:
            head, *lines = phrase.split("\n")
            text += "".join(
                line.split(" ")[0] for line in lines if not re.match(r"\* -?\d+[DPIA]", line)
            )
            # A name's tag sits on the phrase in which the name ends.
            for label, name in re.findall(r"<NE:([A-Z]+):([^>]+)>", head):
                if (start := text.rfind(name)) >= 0:
                    found.append((start, start + len(name), label))
        documents.append(document(text, "ja", found, _IREX, [*NAMES, "PRODUCT", *AMOUNTS]))
    return documents


def universal(data, split, corpus="en-uner-ewt"):
    documents = []
    for text, rows in conllu_sentences(next((data / corpus).glob(f"*-{split}.iob2.gz"))):
        tokens = [row[1] for row in rows]
        spans = locate(tokens, text)
        if spans is None:
            text, spans = detokenize(tokens)
        found = tagged_spans(spans, [row[2] for row in rows])
        documents.append(document(text, corpus[:2], found, _UNIVERSAL, NAMES))
    return documents


def _columns(blocks, token_column, tag_column, mapping, labels):
    for block in blocks:
        rows = [line.split("\t") for line in block if "\t" in line]
        text, spans = detokenize([row[token_column] for row in rows])
        found = tagged_spans(spans, [row[tag_column].strip() for row in rows])
        yield document(text, "en", found, mapping, labels)


def wnut(data, split):
    """The development part counts as training."""
    files = {
        "train": ("wnut17train.conll.gz", "emerging.dev.conll"),
        "test": ("emerging.test.annotated",),
    }[split]
    blocks = [block for name in files for block in read_blocks(data / "en-wnut17" / name)]
    return list(_columns(blocks, 0, 1, _WNUT, [*NAMES, "PRODUCT"]))


def proper_nouns(data):
    """The English Web Treebank's training sentences, each with the spans of its proper nouns."""
    for text, rows in conllu_sentences(data / "en-ud-ewt/en_ewt-ud-train.conllu.gz"):
        rows = [row for row in rows if row[0].isdecimal()]
        if spans := locate([row[1] for row in rows], text):
            yield text, [span for span, row in zip(spans, rows, strict=True) if row[3] == "PROPN"]


def fewrel(data, split):
    """Wikipedia sentences. Only names whose relation gives away their kind are known."""
    relations = json.loads(read_text(data / "fewrel-nyt-wiki/val_wiki.json.gz"))
    documents = []
    for relation, rows in relations.items():
        for row in part(rows, split):
            text, spans = detokenize(row["tokens"])
            known = [
                entity(spans[tokens[0]][0], spans[tokens[-1]][1], labels)
                for side, labels in zip("ht", _FEWREL.get(relation, (UNSURE, UNSURE)), strict=True)
                for tokens in row[side][2]
                if labels
            ]
            edges = [0, *sorted(edge for mark in known for edge in mark.span), len(text)]
            rest = [entity(a, b, UNSURE) for a, b in zip(edges[::2], edges[1::2], strict=True)]
            documents.append(Document(text, "en", {"labels": NAMES}, (*known, *rest)))
    return documents


def conll04(data, split):
    """News sentences. For measuring only: the licence allows no shipped weights."""
    text = read_text(data / f"conll04-relations/{split}.txt").replace("\tCOMMA\t", "\t,\t")
    text = text.replace("\t-LRB-\t", "\t(\t").replace("\t-RRB-\t", "\t)\t")
    blocks = [block.splitlines()[1:] for block in text.split("#doc")[1:]]
    return list(_columns(blocks, 1, 2, _CONLL04, NAMES))
