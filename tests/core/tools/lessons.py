"""Model-written texts to learn from."""

import re

from core.documents import ENTITIES, Document, Mark, Review, Status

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


def labelled(text, *labels, finished=True):
    marks = tuple(Mark("kind", label=label, status=Status.ACCEPTED) for label in labels)
    return Document(text, marks=marks, reviews=(Review("kind"),) * finished)
