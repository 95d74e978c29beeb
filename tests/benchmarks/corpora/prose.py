"""Edited prose, whose commas are the standard, and parallel text."""

from core.documents import Document
from core.text.sentences import split_sentences
from tests.benchmarks.corpora.own_labels import livedoor
from tests.benchmarks.corpora.reading import part, read_archive, read_blocks, read_lines

TEXTBOOKS = ["anatomy", "astronomy", "biology-concepts", "economics", "psychology", "sociology"]
UNSEEN_TEXTBOOK = "us-history"


def japanese(data, corpus, split):
    """One document for each sentence."""
    articles = part(read_blocks(data / f"ja-prose-{corpus}/sentences.txt.gz"), split)
    return [Document(sentence, "ja") for article in articles for sentence in article]


def textbooks(data, split, books=TEXTBOOKS):
    """One document for each paragraph, with each book split by its sections."""
    return [
        Document(paragraph, "en")
        for book in books
        for section in part(read_blocks(data / f"en-prose-openstax/{book}.txt.gz"), split)
        for paragraph in section
    ]


def english_news(data, split):
    """OneStopEnglish at its advanced level, one document for each paragraph."""
    files = read_archive(data / "onestop-english/onestop.tar.gz")
    articles = part([files[name] for name in sorted(files) if name.endswith("-adv.txt")], split)
    return [
        Document(paragraph.strip(), "en")
        for article in articles
        for paragraph in article.decode("utf-8-sig").splitlines()
        if len(paragraph) > 40
    ]


def japanese_web(data):
    """Sentences of livedoor's web articles. For measuring only."""
    lines = (line.strip() for each in livedoor(data, "test") for line in each.text.splitlines())
    sentences = (each.text for line in lines for each in split_sentences(line, "ja"))
    return [Document(text, "ja") for text in sentences if text.endswith("。") and len(text) >= 10]


def bbc(data):
    """Paragraphs of news. For measuring only."""
    files = read_archive(data / "bbc-news/bbc.tar.gz")
    articles = (files[name] for name in sorted(files) if name[-7:-4].isdecimal())
    paragraphs = (line for each in articles for line in each.decode().splitlines()[1:])
    return [Document(text.strip(), "en") for text in dict.fromkeys(paragraphs) if len(text) > 40]


def tatoeba(data):
    """(Japanese, English) everyday sentences, from the training part."""
    return [
        tuple(line.split("\t")[1:3]) for line in read_lines(data / "tatoeba-ja-en/train.tsv.gz")
    ]


def kyoto(data):
    """(Japanese, English) encyclopedia sentences, from the training part."""
    lines = read_lines(data / "kyoto-wiki-ja-en/train-1.tsv.gz")
    return [tuple(line.split("\t")[2:4]) for line in lines]
