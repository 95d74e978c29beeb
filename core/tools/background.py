"""What the Annotate workspace has a worker read, since it can take long in a large project."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from core.scheme import Layer
from core.store import counts, listing
from core.store.adjudication import claims, open_layers, shared_texts
from core.store.project import Project, Seat
from core.tools.comparison import Comparison, compare
from core.tools.engine import Engine
from core.tools.search import Hit, Query, search


@dataclass(frozen=True)
class Choices:
    """What the filters can offer."""

    annotators: list[str]
    meta: dict[str, list[str]]


def in_project(
    seat: Seat, work: Callable[..., Iterator[object]], arguments: tuple[Any, ...], _engine: Engine
) -> Iterator[object]:
    with seat.open() as project:
        yield from work(project, *arguments)


def warm_up(_engine: Engine) -> Iterator[None]:
    """Being sent this starts the worker and imports this module, before the first search."""
    yield


def concordance(project: Project, query: Query, limit: int) -> Iterator[list[Hit]]:
    for hits in search(project, query):
        yield hits[:limit]
        if (limit := limit - len(hits)) <= 0:
            return


def choices(project: Project) -> Iterator[Choices]:
    yield Choices(counts.annotators(project), listing.meta_values(project))


def tally(project: Project, layer: str) -> Iterator[counts.Counts]:
    yield counts.count(project, layer)


def agreement(project: Project, layer: Layer) -> Iterator[counts.Counts | Comparison]:
    yield counts.count(project, layer.name)
    yield compare(shared_texts(project, layer.name), layer)


def unsettled(project: Project) -> Iterator[tuple[list[int], int]]:
    """The texts on which annotators differ, and how many others wait on which they agree."""
    agrees = {
        document.id or 0: all(each.is_agreed for each in claims(document))
        for document in shared_texts(project)
        if open_layers(document)
    }
    yield [key for key, is_agreed in agrees.items() if not is_agreed], sum(agrees.values())
