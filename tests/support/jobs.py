"""Jobs for a worker process, which must be able to import them."""

import os
import time
from pathlib import Path


def new_state(_report):
    return []


def count_other_steps(state):
    for _ in range(6):
        time.sleep(0.01)
        yield len(state)


def endless(state):
    while True:
        state.append("step")
        time.sleep(0.01)
        yield "still here"


def answer(_state):
    yield 42


def die(_state):
    yield os._exit(1)


def die_once(witness, _state):
    if not Path(witness).exists():
        Path(witness).touch()
        os._exit(1)
    yield "survived"


def bug(_state):
    yield 1 / 0
