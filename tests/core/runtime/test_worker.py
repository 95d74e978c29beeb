from functools import partial
from queue import SimpleQueue

import pytest

from core.runtime.memo import Memo
from core.runtime.worker import Ended, Worker
from tests.support import jobs


@pytest.fixture
def run():
    """Submit jobs, and give the last one's events."""
    heard = SimpleQueue()
    worker = Worker(jobs.new_state, lambda *delivery: heard.put(delivery))

    def run(*submitted):
        wanted, events = [worker.submit(*each) for each in submitted][-1], []
        while not (events and isinstance(events[-1], Ended)):
            _, ticket, event = heard.get(timeout=60)
            events += [event] if ticket == wanted else []
        return events

    yield run
    worker.stop()


@pytest.mark.parametrize("slot", ["the same", "another"])
def test_a_long_job_keeps_no_newer_one_waiting(run, slot):
    assert run(("the same", jobs.endless), (slot, jobs.answer)) == [42, Ended()]


def test_an_urgent_job_is_not_interrupted_by_others(run):
    _, *counts, _ = run(("slow", jobs.endless, 1), ("urgent", jobs.count_other_steps, 0))
    assert len(counts) == 5
    assert len(set(counts)) == 1


def test_a_job_is_run_again_when_the_worker_dies(run, tmp_path):
    assert run(("slot", partial(jobs.die_once, tmp_path / "died"))) == ["survived", Ended()]


@pytest.mark.parametrize(("job", "said"), [(jobs.die, "keep stopping"), (jobs.bug, "went wrong")])
def test_a_hopeless_job_ends_with_a_message_and_the_next_one_runs(run, job, said):
    assert said in str(run(("slot", job))[0].failure)
    assert run(("slot", jobs.answer)) == [42, Ended()]


def test_a_memo_computes_only_what_it_lacks_and_forgets_the_oldest():
    asked = []
    memo = Memo(lambda keys: asked.extend(keys) or map(str.upper, keys), capacity=2)
    assert memo("aba") == [*"ABA"]
    assert memo("ac") + memo("ab") == [*"ACAB"]
    assert asked == [*"abcb"]
