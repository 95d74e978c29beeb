"""What kind of mistake each wrong or missing mark is, after the MUC scorer (Chinchor 1992)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from core.documents import Mark


class Verdict(StrEnum):
    RIGHT = "right"
    MISSED = "missed"
    EXTRA = "extra"
    WRONG_LABEL = "wrong label"
    WRONG_EDGES = "wrong edges"


class Judged(NamedTuple):
    verdict: Verdict
    answer: Mark | None
    reply: Mark | None


def judge(answers: Sequence[Mark], replies: Sequence[Mark]) -> Iterator[Judged]:
    """Every answer and reply once. Nothing inside an answer that has no label is counted."""
    unknown = [mark.span for mark in answers if not mark.label]
    wanted = {(mark.pieces, mark.label): mark for mark in answers if mark.label}
    alike = {(a.pieces, other): a.label for a in answers for other in a.details.get("or", ())}
    given = {}
    for reply in replies:
        label = alike.get((reply.pieces, reply.label), reply.label)
        is_unknown = any(a <= reply.span[0] and reply.span[1] <= b for a, b in unknown)
        if label and not is_unknown:
            given[reply.pieces, label] = replace(reply, label=label)
    for key in [key for key in wanted if key in given]:
        yield Judged(Verdict.RIGHT, wanted.pop(key), given.pop(key))
    for verdict, is_near in ((Verdict.WRONG_LABEL, _coincide), (Verdict.WRONG_EDGES, _overlap)):
        for key, answer in list(wanted.items()):
            if near := next((k for k, reply in given.items() if is_near(answer, reply)), None):
                yield Judged(verdict, wanted.pop(key), given.pop(near))
    yield from (Judged(Verdict.MISSED, answer, None) for answer in wanted.values())
    yield from (Judged(Verdict.EXTRA, None, reply) for reply in given.values())


def _coincide(one: Mark, other: Mark) -> bool:
    return one.pieces == other.pieces


def _overlap(one: Mark, other: Mark) -> bool:
    return one.span[0] < other.span[1] and other.span[0] < one.span[1]
