"""Small annotated projects."""

from dataclasses import replace

from core.documents import ENTITIES, RELATIONS, Document, Mark, Stage, Status
from core.store import corpus, edits, labels
from core.text.offsets import with_ends


def accepted(start, end, label, author=None):
    return Mark(ENTITIES, start, end, label, status=Status.ACCEPTED, author=author)


def add(project, *texts):
    return corpus.add_documents(project, [Document(text) for text in texts])


def read(project, number=1):
    return next(project.documents([number]))


def where(text, word):
    return text.index(word), text.index(word) + len(word)


def mark(project, number, word, label, layer=ENTITIES, **details):
    document = read(project, number)
    new = Mark(layer, *where(document.text, word), label, details=details)
    edits.add_mark(project, document, new)


def relate(project, number, source, target, label):
    document = read(project, number)
    ends = (where(document.text, word) for word in (source, target))
    edits.add_mark(project, document, with_ends(Mark(RELATIONS, label=label), *ends))


def finish(project, number):
    layers = [layer.name for layer in project.scheme().layers]
    edits.review(project, read(project, number), layers, Stage.FINISHED)


def rename(project, old, new, layer=ENTITIES):
    scheme = project.scheme()
    own = scheme.layer(layer)
    renamed = own.with_label(replace(own.label(old), name=new))
    labels.change_scheme(project, scheme.with_layer(renamed))


def said(project, author=None):
    """Every annotation as its words and label."""
    return sorted(
        (*(document.text[slice(*piece)] for piece in each.pieces), each.label)
        for document in project.documents()
        for each in document.marks
        if each.status is Status.ACCEPTED and author in (None, each.author)
    )
