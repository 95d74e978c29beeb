"""A process that runs jobs, so that its owner never waits for a model.

A job is a generator that takes the process's state. At each yield the job of the lowest rank goes
on, and equals take turns. Each has a slot: a newer job in a slot cancels the one it replaces.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any

from core.errors import FusenError, Message, Report, message

Job = Callable[[Any], Iterator[object]]
MakeState = Callable[[Report], object]
_Ranked = tuple[int, Job]
_Request = tuple[str, int, _Ranked | None]  # slot, ticket, and no job to cancel
_ATTEMPTS = 3  # a job that kills the process this often is given up


@dataclass(frozen=True)
class Ended:
    """The last event of every job that was not cancelled."""

    failure: Message | None = None


class Worker:
    def __init__(self, make_state: MakeState, deliver: Callable[[str, int, object], None]) -> None:
        """`deliver` gets each event with its job's slot and ticket, on a thread of the worker's."""
        self._make_state = make_state
        self._deliver = deliver
        self._tickets = count(1)
        self._lock = threading.Lock()
        self._open: dict[str, tuple[int, _Ranked, int]] = {}  # ticket, job, attempts
        self._process: BaseProcess | None = None
        self._outbox: SimpleQueue[_Request | None] = SimpleQueue()
        self._reader: threading.Thread | None = None

    @property
    def pid(self) -> int | None:
        process = self._process
        return process.pid if process else None

    def submit(self, slot: str, job: Job, rank: int = 0) -> int:
        with self._lock:
            ticket = next(self._tickets)
            self._send(slot, ticket, (rank, job), attempts=1)
        return ticket

    def cancel(self, slot: str) -> None:
        with self._lock:
            if self._open.pop(slot, None):
                self._outbox.put((slot, 0, None))

    def stop(self, *, wait: bool = True) -> None:
        """End the process and all its jobs. The next job starts another."""
        with self._lock:
            self._open.clear()
            process, self._process, reader = self._process, None, self._reader
            if process:
                process.kill()
        if reader and wait:
            reader.join()

    def _send(self, slot: str, ticket: int, job: _Ranked, attempts: int) -> None:
        if self._process is None:
            self._start()
        self._open[slot] = (ticket, job, attempts)
        self._outbox.put((slot, ticket, job))

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        near, far = context.Pipe()
        self._process = context.Process(target=_serve, args=(far, self._make_state), daemon=True)
        self._process.start()
        far.close()
        self._outbox = SimpleQueue()
        arguments = (self._process, near, self._outbox)
        self._reader = threading.Thread(target=self._read, args=arguments, daemon=True)
        self._reader.start()

    def _read(self, process: BaseProcess, pipe: Connection, outbox: SimpleQueue[Any]) -> None:
        # A pipe that is full blocks the sender, so sending has a thread too.
        sender = threading.Thread(target=_drain, args=(outbox, pipe), daemon=True)
        sender.start()
        with suppress(EOFError, OSError):
            while True:
                slot, ticket, event = pipe.recv()
                with self._lock:
                    if isinstance(event, Ended) and self._open.get(slot, (0,))[0] == ticket:
                        del self._open[slot]
                self._deliver(slot, ticket, event)
        outbox.put(None)
        sender.join()
        pipe.close()
        process.join()
        self._recover(process)

    def _recover(self, dead: BaseProcess) -> None:
        with self._lock:
            if self._process is not dead:  # it was stopped on purpose
                return
            self._process, lost, self._open = None, self._open, {}
            for slot, (ticket, job, attempts) in lost.items():
                if attempts < _ATTEMPTS:
                    self._send(slot, ticket, job, attempts + 1)
        stopped = message("The models keep stopping. The computer may be short of memory.")
        for slot, (ticket, _, attempts) in lost.items():
            if attempts >= _ATTEMPTS:
                self._deliver(slot, ticket, Ended(stopped))


def _drain(outbox: SimpleQueue[Any], pipe: Connection) -> None:
    with suppress(OSError):
        for request in iter(outbox.get, None):
            pipe.send(request)


def _serve(pipe: Connection, make_state: MakeState) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the owner's to act on
    if hasattr(os, "nice"):
        os.nice(10)  # The models use every core, and the owner must still get one at once.
    threading.Thread(target=_end_with_owner, daemon=True).start()
    jobs: dict[str, tuple[int, int, Iterator[object]]] = {}  # rank, ticket, steps
    slot, ticket = "", 0

    def send(event: object) -> None:
        pipe.send((slot, ticket, event))

    state = make_state(send)
    with suppress(EOFError, ConnectionError):
        while True:
            while not jobs or pipe.poll():
                slot, ticket, ranked = pipe.recv()
                jobs.pop(slot, None)
                if ranked:
                    rank, job = ranked
                    jobs[slot] = (rank, ticket, job(state))
            slot = min(jobs, key=lambda waiting: jobs[waiting][0])
            rank, ticket, steps = jobs.pop(slot)
            event = _step(steps)
            if not isinstance(event, Ended):
                jobs[slot] = (rank, ticket, steps)
            send(event)


def _step(steps: Iterator[object]) -> object:
    try:
        return next(steps, Ended())
    except FusenError as error:
        return Ended(error.message)
    except Exception as error:  # One job's bug must leave the other jobs running.
        traceback.print_exc()
        return Ended(
            message("Something went wrong inside Fusen ({kind}).", kind=type(error).__name__)
        )


def _end_with_owner() -> None:
    if owner := multiprocessing.parent_process():
        owner.join()
        os._exit(0)
