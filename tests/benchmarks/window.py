"""The real window: how soon it opens and answers, its longest stall, and its memory."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.application import open_window
from tests.benchmarks.corpora import prose

_LAUNCH = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from gui.application import open_window
application = QApplication()
window = open_window()
QTimer.singleShot(0, lambda: (window.repaint(), print(flush=True), window.close()))
application.exec()
"""
_REPEATS = 7


def launch():
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", _LAUNCH], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        return time.perf_counter() - start


def watch(action, *conditions):
    """Act, and give the seconds until each condition holds, and the longest stall."""
    loop, beat = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    beats, reached = [time.perf_counter()], []

    def check():
        beats.append(time.perf_counter())
        while len(reached) < len(conditions) and conditions[len(reached)]():
            reached.append(beats[-1] - beats[0])
        if len(reached) == len(conditions):
            QTimer.singleShot(30, loop.quit)  # the last result has still to be painted

    beat.timeout.connect(check)
    QTimer.singleShot(0, lambda: (action(), beat.start()))
    loop.exec()
    beat.stop()
    return *reached, max(after - before for before, after in pairwise(beats))


def scenes(window, texts):
    """What is done, and for each time that it is done: marks, all results, longest stall."""
    analyser = window.analyser

    def has_marks():
        return not (analyser.states["commas"].is_busy or window.trying.editor.is_loading)

    def act(action):
        return watch(action, has_marks, lambda: not analyser.is_busy)

    def paste(lang, size, *, on_one_line=False):
        text, texts[lang] = texts[lang][:size], texts[lang][size:]
        window.session.new_text()
        QApplication.clipboard().setText(text.replace("\n", "") if on_one_line else text)
        return act(window.trying.editor.paste)

    def type_a_word():
        window.trying.editor.select(0, 0)
        return [act(lambda k=key: QTest.keyClick(window.trying.editor, k)) for key in "abc"]

    yield "paste 500 Japanese characters", [paste("ja", 500) for _ in range(_REPEATS)]
    yield "paste 500 English characters", [paste("en", 500) for _ in range(_REPEATS)]
    yield "paste 5,000 English characters", [paste("en", 5000)]
    yield "type a letter in them", type_a_word()
    yield "accept all names", [act(window.trying.text.accept_all["entities"].click)]
    yield "undo", [act(window.commands["undo"].trigger)]
    yield "paste 20,000 Japanese characters on one line", [paste("ja", 20_000, on_one_line=True)]
    yield "type a letter in them", type_a_word()


def measure(data):
    def row(what, marks, everything, stall):
        return {"action": what, "names, commas": marks, "all": everything, "longest stall": stall}

    texts = {
        "ja": "\n".join(each.text for each in prose.japanese(data, "wikinews", "test")),
        "en": "\n".join(each.text for each in prose.english_news(data, "test")),
    }
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FUSEN_DATA"] = str(Path(folder, "data"))
        first, *later = (launch() for _ in range(_REPEATS))
        yield row("first launch", "", milliseconds(first), "")
        yield row("later launches", "", milliseconds(statistics.median(later)), "")
        _application, window = QApplication.instance() or QApplication(), open_window()
        QTest.qWait(200)
        loaded, stall = watch(lambda: None, lambda: not window.analyser.jobs.is_running("warm up"))
        yield row("load the models", "", milliseconds(loaded), milliseconds(stall))
        for what, results in scenes(window, texts):
            marks, everything, stalls = zip(*results, strict=True)
            figures = (statistics.median(marks), statistics.median(everything), max(stalls))
            yield row(what, *map(milliseconds, figures))
        processes = [psutil.Process(), *psutil.Process().children()]
        memory = sum(each.memory_info().rss for each in processes)
        yield row("memory of window and worker after all this", "", f"{memory / 1e9:.2f} GB", "")
        window.close()


def milliseconds(seconds):
    return f"{1000 * seconds:,.0f} ms"
