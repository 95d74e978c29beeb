"""Jobs for the Try workspace: which models are at work, and the phrases behind a comma."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from core.documents import COMMAS, ENTITIES, Document, Mark
from core.errors import FusenError
from core.text.languages import MAIN_LANGUAGES
from core.text.offsets import moved
from core.text.sentences import split_sentences
from core.text.syntax import Tree
from core.tools import live
from core.tools.commas import COMMA_METHODS, comma_model
from core.tools.engine import Engine
from core.tools.markers import ENTITY_METHODS, entity_marker
from core.tools.running import Task

_SHIPPED = [method for method in (*ENTITY_METHODS, *COMMA_METHODS) if method.shipped]
BEST = {method.tool: method.shipped_name for method in _SHIPPED if method.needs}
SMALL = {method.tool: method.shipped_name for method in _SHIPPED if not method.needs}


@dataclass(frozen=True)
class InUse:
    tool: str
    model: str
    sure: float = 0  # the least score of a sure comma

    @property
    def is_stand_in(self) -> bool:
        """For a better model that has not been downloaded."""
        return self.model == SMALL[self.tool]


@dataclass(frozen=True)
class Diagram:
    phrases: list[str]
    heads: list[int]
    place: tuple[int, int]  # of the comma: in which phrase, and after how many characters


def warm_up(tasks: Sequence[Task], expects_english: bool, engine: Engine) -> Iterator[None]:
    """The English parser takes seconds to load, which the first comma's reason would wait for."""
    yield from live.warm_up(tasks, engine)
    if expects_english:
        from core.text.english import english_trees

        english_trees(["Good morning."])


def analyse(
    document: Document, tasks: Sequence[Task], step: int, project: Path | None, engine: Engine
) -> Iterator[InUse | list[live.Found]]:
    """As `live.analyse`, having said which models will be used, since they may find nothing."""
    for task in tasks:
        engine.project = live.home_of(project)
        with suppress(FusenError):  # The tool is about to meet the same failure, and report it.
            if task.tool.name == ENTITIES:
                yield InUse(ENTITIES, entity_marker(engine).name)
            elif task.tool.name == COMMAS:
                choice, model = comma_model(engine)
                yield InUse(COMMAS, choice.name, model.sure)
    yield from live.analyse(document, tasks, step, project, engine)


def diagram(
    text: str, lang: str, comma: Mark, project: Path | None, engine: Engine
) -> Iterator[Diagram]:
    """From the same parse as the comma's reason."""
    from core.models.explaining import as_changed, trees
    from core.text.english import grouped

    holding = [each for each in split_sentences(text, lang) if each.start <= comma.span[0]][-1:]
    if not holding or holding[0].lang not in MAIN_LANGUAGES or comma.span[1] > holding[0].end:
        raise FusenError("Phrases can be shown only inside a Japanese or English sentence.")
    sentence = holding[0]
    engine.project = live.home_of(project)
    proposed = comma_model(engine)[1].every([(sentence.text, sentence.lang)])[0]
    change = replace(moved(comma, -sentence.start), value=comma.value and comma.value[0])
    changed, offset = as_changed(sentence.text, change, proposed)
    (tree,) = trees([changed], sentence.lang)
    if not tree.phrases:
        raise FusenError("Phrases can be shown only inside a Japanese or English sentence.")
    tree = grouped(tree, offset) if sentence.lang == "en" else tree
    yield _drawn(tree, offset, has_comma=bool(comma.value))


def _drawn(tree: Tree, offset: int, *, has_comma: bool) -> Diagram:
    spans = [tree.span(number) for number in range(len(tree.phrases))]
    phrases = [tree.text[start:end] for start, end in spans]
    number = tree.phrase_before(offset)
    start, end = spans[number]
    before = tree.text[start : min(offset, end)]
    phrases[number] = before + tree.text[max(offset + has_comma, start) : end]
    return Diagram(phrases, [each.head for each in tree.phrases], (number, len(before)))
