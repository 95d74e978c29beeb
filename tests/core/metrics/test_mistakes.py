from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from core.documents import Document
from core.metrics.entities import score_entities
from core.metrics.mistakes import Verdict, judge
from tests.support.corpus import accepted


def marks(labels):
    mark = st.builds(
        lambda start, length, label: accepted(start, start + length, label),
        st.integers(0, 8),
        st.integers(1, 3),
        st.sampled_from(labels),
    )
    return st.lists(mark, max_size=6)


def test_each_kind_of_mistake_is_told_apart():
    answers = [accepted(n, n + 2, "PER") for n in (0, 4, 8, 12)]
    replies = [answers[0], accepted(4, 6, "ORG"), accepted(9, 11, "PER"), accepted(20, 22, "LOC")]
    assert {
        (answer or reply).start: verdict for verdict, answer, reply in judge(answers, replies)
    } == {
        0: Verdict.RIGHT,
        4: Verdict.WRONG_LABEL,
        8: Verdict.WRONG_EDGES,
        12: Verdict.MISSED,
        20: Verdict.EXTRA,
    }


@given(marks(["PER", "LOC", None]), marks(["PER", "LOC"]))
def test_the_verdicts_add_up_to_the_entity_scores(answers, replies):
    judged = list(judge(answers, replies))
    overall, _ = score_entities([Document("x" * 12, marks=tuple(answers))], [replies])
    assert Counter(each.verdict for each in judged)[Verdict.RIGHT] == overall.correct
    assert sum(bool(each.reply) for each in judged) == overall.predicted
    assert sum(bool(each.answer) for each in judged) == overall.gold
