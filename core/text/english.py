"""English dependencies, from the shipped spaCy parser."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from core.text.japanese import plain_form
from core.text.syntax import ROOT, Phrase, Tree, Word
from resources import RESOURCES

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")  # as the treebank writes them
# What joins its head to make a phrase such as "in the old town" or "has not been sold".
_JOINING = {"det", "amod", "compound", "nummod", "case", "aux", "cop", "flat", "fixed"}
_JOINING |= {"nmod:poss", "goeswith"}


def english_trees(sentences: Sequence[str]) -> list[Tree]:
    from spacy.tokens import Doc

    nlp = _parser()
    tokenized = [
        [token for token in nlp.tokenizer(sentence.translate(_STRAIGHT)) if not token.is_space]
        for sentence in sentences
    ]
    docs = (Doc(nlp.vocab, [token.text for token in tokens]) for tokens in tokenized)
    parsed = nlp.pipe(docs, batch_size=64)
    return [_tree(*each) for each in zip(sentences, tokenized, parsed, strict=True)]


def _tree(sentence: str, tokens: Sequence[Any], doc: Any) -> Tree:
    kept = [token for token in doc if token.text != ","]
    numbers = {token.i: number for number, token in enumerate(kept)}
    words, phrases = [], []
    for number, token in enumerate(kept):
        start, form = tokens[token.i].idx, plain_form(token.text)
        has_comma = token.i + 1 < len(doc) and token.i + 1 not in numbers
        words.append(Word(start, start + len(token), form, form, token.tag_, "", has_comma))
        head = next((numbers[each.i] for each in token.ancestors if each.i in numbers), ROOT)
        phrases.append(Phrase(range(number, number + 1), head, token.dep_))
    return Tree(sentence, "en", words, phrases)


def grouped(tree: Tree, apart_at: int) -> Tree:
    """With words joined into phrases, though never across a comma or this offset."""
    if not tree.words:
        return tree
    cores = [
        next(each for each in tree.ancestry(number) if not _joins(tree.phrases[each]))
        for number in range(len(tree.words))
    ]
    groups = [[0]]
    for number, word in enumerate(tree.words[1:], 1):
        before = tree.words[number - 1]
        is_joined = (
            before.end == word.start
            or cores[number] == cores[number - 1]
            or (tree.phrases[number].relation == "punct" and not word.form.strip("-–—/:;"))
            or tree.phrases[number - 1].relation in ("cc", "mark")
        )
        if is_joined and not before.has_comma and not before.end <= apart_at <= word.start:
            groups[-1].append(number)
        else:
            groups.append([number])
    owners = [number for number, group in enumerate(groups) for _ in group]
    phrases = []
    for group in groups:
        top = tree.phrases[min(group, key=lambda number: len(tree.ancestry(number)))]
        head = ROOT if top.head == ROOT else owners[top.head]
        phrases.append(Phrase(range(group[0], group[-1] + 1), head, top.relation))
    return Tree(tree.text, tree.lang, tree.words, phrases)


def _joins(phrase: Phrase) -> bool:
    return phrase.head != ROOT and phrase.relation in _JOINING


@cache
def _parser() -> Any:
    import spacy

    nlp = spacy.load(RESOURCES / "weights/english/parser")
    # It is shipped without its vocabulary, and the names of its labels would have been there.
    for labels in nlp.pipe_labels.values():
        for name in labels:
            nlp.vocab.strings.add(name)
    return nlp
