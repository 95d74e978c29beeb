"""Which of a text's marks an annotator is shown."""

from collections.abc import Hashable, Iterable, Sequence

from core.documents import GOLD, NOTES, Document, Kind, Mark, Status
from core.scheme import Layer
from core.store.decisions import is_finished, seen
from core.store.marks import without_settled
from core.store.project import Project
from core.text.matching import RULES


def to_show(
    project: Project, document: Document, layers: Sequence[Layer], marks: Iterable[Mark]
) -> list[Mark]:
    """Each annotation once, whoever made it, and the suggestions that could still be taken.

    A suggestion gives way to an annotation that it overlaps, and a model's to a word list's.
    """
    by_name = {layer.name: layer for layer in layers}
    own = [mark for mark in marks if mark.layer in by_name or mark.layer == NOTES]
    standing = without_settled(seen(project, document, own))
    once: dict[Hashable, Mark] = {}
    for mark in sorted(standing, key=lambda each: each.author not in (project.annotator, GOLD)):
        if mark.status is Status.ACCEPTED:
            once.setdefault(mark.claim, mark)
    shown = list(once.values())
    for layer in layers:
        waiting = [m for m in standing if m.layer == layer.name and m.status is Status.SUGGESTED]
        if waiting and not is_finished(project, document, layer.name):
            shown += _fitting(layer, [m for m in shown if m.layer == layer.name], waiting)
    return shown


def _fitting(layer: Layer, annotations: list[Mark], waiting: list[Mark]) -> list[Mark]:
    names = {label.name for label in layer.labels}
    waiting = list({mark.claim: mark for mark in waiting if mark.label in names}.values())
    if layer.kind is Kind.DOCUMENT and layer.is_exclusive:
        # One that is less likely than a guess is no help.
        waiting = [
            m for m in waiting if m.score is None or m.score * len(names) >= 1 or len(names) == 1
        ]
        return [] if annotations else sorted(waiting, key=lambda mark: -(mark.score or 0))[:1]
    if layer.kind is not Kind.SPAN:
        return waiting
    taken = {offset for mark in annotations for span in mark.pieces for offset in range(*span)}
    fitting = []
    for is_listed in (True, False):
        group = [m for m in waiting if (m.model == RULES) is is_listed]
        group = [m for m in group if taken.isdisjoint(range(*m.span))]
        taken.update(offset for mark in group for offset in range(*mark.span))
        fitting += group
    return fitting
