"""Model-written texts to learn from, and a layer to learn them on."""

import re
from dataclasses import replace
from itertools import product

from core.documents import ENTITIES, Document, Kind, Mark, Review, Status
from core.scheme import Layer, Scheme
from core.store import corpus, labels
from core.store.touched import touched
from core.tools import learning

FRUITS = ["apples", "pears", "plums", "figs", "bananas", "cherries", "grapes"]
FRUIT_TEXTS = [f"{o} [{fruit}] today." for o in ("We ate", "She sold", "I buy") for fruit in FRUITS]
SPORT = [
    "The striker scored twice in the final.",
    "Our team lost the match on penalties.",
    "She won the tennis tournament.",
    "巨人が延長戦で逆転勝ちした。",
]
WEATHER = [
    "Rain will spread from the west tomorrow.",
    "A cold front brings frost and strong wind.",
    "It will stay sunny and warm all week.",
    "台風が近づき、大雨になりそうだ。",
]


def marked(text, layer=ENTITIES, *, label="FRUIT", finished=True):
    """What is in [brackets] is annotated."""
    marks = tuple(
        Mark(layer, found.start() - 2 * n, found.end() - 2 * n - 2, label, status=Status.ACCEPTED)
        for n, found in enumerate(re.finditer(r"\[.*?\]", text))
    )
    return Document(re.sub(r"[][]", "", text), marks=marks, reviews=(Review(layer),) * finished)


def labelled(text, *names, finished=True):
    marks = tuple(Mark("kind", label=label, status=Status.ACCEPTED) for label in names)
    return Document(text, marks=marks, reviews=(Review("kind"),) * finished)


def errands():
    """Tidy work in two labels, in which a mistake stands out."""
    towns = ("Leeds", "Osaka", "Turin", "Quito", "Perth", "Lagos")
    for number, (fruit, town) in enumerate(product(FRUITS, towns)):
        verb = ("ate", "sold", "bought", "picked", "packed")[number % 5]
        document = marked(f"We {verb} [{fruit}] in [{town}] today.")
        yield replace(document, marks=(document.marks[0], replace(document.marks[1], label="TOWN")))


def with_slips():
    """`errands`, with a mistake of another kind in every eighth text."""
    slips = [
        lambda fruit, town: [town],
        lambda fruit, town: [fruit, replace(town, label="FRUIT")],
        lambda fruit, town: [fruit, town.at(town.start, town.end + 6)],
        lambda fruit, town: [fruit, town, fruit.at(0, 2)],
        lambda fruit, town: [fruit.at(fruit.start, town.end)],
    ]
    documents = list(errands())
    for at, slip in zip(range(0, 40, 8), slips, strict=True):
        documents[at] = replace(documents[at], marks=tuple(slip(*documents[at].marks)))
    return documents


class Work:
    """One layer of a project, and the jobs that the window would run on it."""

    def __init__(self, project, engine, layer=ENTITIES):
        self.project, self.engine, self.layer = project, engine, layer
        self.recent = []

    def define(self, *names, **options):
        layer = Layer(self.layer, **options).with_labels(names)
        labels.change_scheme(self.project, Scheme((layer,)))

    def add_label(self, name):
        wider = self.project.scheme().covering([(self.layer, Kind.SPAN, name)])
        labels.change_scheme(self.project, wider)

    def add(self, *documents):
        new = (Document(each) if isinstance(each, str) else each for each in documents)
        return list(corpus.add_documents(self.project, new))

    def job(self, job, *arguments, **options):
        events = job(self.project.path, self.layer, *arguments, self.engine, **options)
        return [event for event in events if event is not None]

    def retrain(self):
        return self.job(learning.retrain)

    def decide(self, edit, document_id, *arguments, **changes):
        edit(self.project, self.project.document(document_id), *arguments, **changes)
        self.recent += touched(self.project, self.project.next_step(undo=True))[self.layer]

    def pending(self, document_id):
        self.job(learning.premark, [(document_id, 0)], recent=self.recent)
        (document,) = self.project.documents([document_id])
        return [mark for mark in document.marks if mark.status is Status.SUGGESTED]

    def found(self, text):
        return [text[slice(*mark.span)] or mark.label for mark in self.pending(*self.add(text))]
