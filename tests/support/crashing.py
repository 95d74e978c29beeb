"""Kill a process that is editing and importing, and check what it leaves."""

import multiprocessing
import random
import sqlite3
import time
from contextlib import closing, suppress

from core.documents import ENTITIES, Document, Mark, Status
from core.store import corpus, edits
from core.store.project import Project
from core.text.offsets import Splice

BATCH = 300
WORD = "東京"


def work(path, seed, pipe):
    """Each mark has a label of its own, which is sent once the edit has returned."""
    chance = random.Random(seed)
    with Project(path) as project:
        pipe.send(None)
        for step in range(10**6):
            document = project.document(chance.randint(1, 20))
            action = chance.random()
            if action < 0.15:
                marks = (Mark(ENTITIES, 0, 2, "imported", status=Status.ACCEPTED),)
                corpus.add_documents(project, [Document(f"{WORD} {step}", marks=marks)] * BATCH)
            elif action < 0.35:
                edits.edit_text(project, document, Splice(0, 0, "😀"))
            else:
                at, name = document.text.index(WORD), f"{seed}-{step}"
                edits.add_mark(project, document, Mark("commas", at, at + 2, name))
                pipe.send(name)


def kill_repeatedly(path, times):
    """Counts the marks acknowledged, those lost, and the times that the file was damaged."""
    with Project(path, create=True) as project:
        corpus.add_documents(project, [Document(WORD)] * 20)
    context, acknowledged, lost, damaged = multiprocessing.get_context("forkserver"), set(), 0, 0
    context.set_forkserver_preload([__name__])
    for seed in range(times):
        near, far = context.Pipe(duplex=False)
        process = context.Process(target=work, args=(path, seed, far))
        process.start()
        far.close()
        near.recv()
        time.sleep(random.Random(seed).uniform(0, 0.25))
        process.kill()
        process.join()
        with near, suppress(EOFError):
            while True:
                acknowledged.add(near.recv())
        with Project(path) as project, closing(sqlite3.connect(path)) as connection:
            kept = {
                m.label: d.text[slice(*m.span)]
                for d in project.documents(range(1, 21))
                for m in d.marks
            }
            lost = max(lost, sum(kept.get(name) != WORD for name in acknowledged))
            is_whole = connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            damaged += not is_whole or (project.count() - 20) % BATCH != 0
    return len(acknowledged), lost, damaged
