"""The Annotate workspace on a million texts, and on one text of a million characters."""

import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.documents import Document
from core.store import corpus
from core.store.project import Project
from core.text.matching import By
from gui import files
from gui.annotating.workspace import Tab
from gui.application import open_window
from tests.benchmarks.corpora.large import long_document, million
from tests.benchmarks.window import milliseconds, watch

_QUERIES = ("東京", "雨", "政府関係者", "鸚鵡", "government", "zebra crossing")


def painted(action):
    """Seconds until the action is done and the window shows it."""
    start = time.perf_counter()
    action()
    QApplication.processEvents()
    return time.perf_counter() - start


def row(what, times):
    ordered = sorted(times)
    figures = (statistics.median(times), ordered[len(times) * 95 // 100], ordered[-1])
    names = ("median", "95th percentile", "worst")
    return {"action": what, **dict(zip(names, map(milliseconds, figures), strict=True))}


def on_a_million_texts(window, path):
    def key(sequence):
        QTest.qWait(100)
        return painted(lambda: QTest.keySequence(window.windowHandle(), sequence))

    def first_hits(text):
        view = window.annotating.tabs.open(Tab.SEARCH)
        readers = window.desk.readers
        seconds, _ = watch(
            lambda: view.look_for(text, By.TEXT), lambda: view.table.items or not readers.is_busy
        )
        watch(lambda: None, lambda: not readers.is_busy)
        return seconds

    yield row("open 1,000,000 texts", [painted(lambda: files.open_files(window, [path]))])
    window.desk.show(700_000)
    QTest.qWait(3000)
    yield row("next text", [key("Ctrl+Down") for _ in range(200)])
    marks = [(key("Ctrl+Down"), key("End"), key("Left"), key("1"))[-1] for _ in range(100)]
    assert window.desk.project.next_step(undo=True).name == "Add mark"
    yield row("label a word: saved durably, and shown", marks)
    yield row("undo", [key("Ctrl+Z") for _ in range(50)])
    yield row("first hits, or none, for 6 searches", [first_hits(text) for text in _QUERIES])
    window.annotating.show_texts()


def on_a_long_text(window, name, number):
    page = window.annotating.texts.page
    bar = page.verticalScrollBar()

    def opened():
        window.desk.show(1)
        QTest.qWait(50)
        return painted(lambda: window.desk.show(number))

    yield row(f"open 1,000,000 characters {name}", [opened() for _ in range(5)])
    bar.setValue(bar.maximum() // 2)
    QTest.qWait(50)
    steps = [painted(lambda: bar.setValue(bar.value() + 66)) for _ in range(600)]
    yield row("scroll it by a notch of the wheel", steps)
    leaps = (bar.maximum() * (n * 37 % 100) // 100 for n in range(100))
    yield row("drag its scroll bar far", [painted(lambda at=at: bar.setValue(at)) for at in leaps])
    marks = []
    for _ in range(30):
        QTest.keySequence(window.windowHandle(), "Right")
        QTest.qWait(60)
        marks.append(painted(lambda: QTest.keySequence(window.windowHandle(), "1")))
    yield row("label a word in it", marks)


def measure(data):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FUSEN_DATA"] = str(Path(folder, "data"))
        many, long = shutil.copy(million(data), folder), Path(folder, "long.fusen")
        with Project(long, create=True) as project:
            corpus.add_documents(
                project, [Document("short"), *(long_document(data, x) for x in "\n ")]
            )
        _application, window = QApplication.instance() or QApplication(), open_window()
        window.activateWindow()
        QTest.qWait(200)
        watch(lambda: None, lambda: not window.analyser.jobs.is_running("warm up"))
        yield from on_a_million_texts(window, Path(many))
        files.open_files(window, [long])
        yield from on_a_long_text(window, "with a sentence a line", 2)
        yield from on_a_long_text(window, "on one line", 3)
        window.close()
