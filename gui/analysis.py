"""Keeps the open text's suggestions up to date, by giving the worker whatever is out of date."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from core.documents import COMMAS, TRANSLATION, Mark
from core.errors import FusenError, Message, Progress, message
from core.runtime.worker import Ended
from core.store.project import Analysis
from core.tools import live, trying
from core.tools.catalogue import TOOLS
from core.tools.commas import SURE
from core.tools.live import Found, Trouble
from core.tools.running import Task
from core.tools.trying import InUse
from gui.jobs import Jobs, Listener
from gui.preferences import Preferences
from gui.session import Session
from gui.sieve import Pool, passing, step_of

LONGEST_ANALYSED = 100_000  # characters
_WAIT_WHILE_TYPING = 300  # milliseconds
_LANGUAGE, _RESCORE, _PHRASES = "language", "rescore", "phrases"
# The tools that run as one job, quickest first, and how many characters they take at a time.
_JOBS = {("entities", "commas"): 1500, ("topics",): 0, ("translate",): 600}
_SLOTS = {tool: tools[0] for tools in _JOBS for tool in tools}


@dataclass
class State:
    """How one tool stands with the open text."""

    is_busy: bool = False
    wait: Message | None = None  # why its first results take unusually long
    remarks: list[Message] = field(default_factory=list)
    troubles: list[Trouble] = field(default_factory=list)


class Analyser(QObject):
    changed = Signal()  # the states or the language; new marks are announced by the session

    def __init__(self, session: Session, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._preferences = session, preferences
        self.jobs = Jobs(self)
        self.states = {tool: State() for tool in _SLOTS}
        self.detected: str | None = None
        self.in_use: dict[str, InUse] = {}  # the models that last read this text
        self._pool = Pool()
        self._subject: tuple[object, ...] = ()
        self._chosen: dict[str, dict[str, Any]] = {}  # the options that this text was last run with
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start)
        session.changed.connect(self._follow_text)

    @property
    def lang(self) -> str:
        return self._session.document.lang or self.detected or "en"

    @property
    def step(self) -> int:
        """Of the comma slider: where it was left for this text, or else for the last one."""
        usual = step_of({key: self._preferences.get(key) for key in ("step", "level")})
        return step_of(self._chosen.get(COMMAS, {}), usual)

    @property
    def target(self) -> str:
        last = self._chosen.get("translate", {})
        if last.get("lang") == self.lang:
            return str(last["to"])
        from_english = "ja" if self._preferences.language == "ja" else "de"
        return self._preferences.get(
            f"target/{self.lang}", from_english if self.lang == "en" else "en"
        )

    @property
    def folder(self) -> str:
        return self._preferences.get(f"translator/{self.lang}-{self.target}")

    @property
    def is_busy(self) -> bool:
        return any(state.is_busy for state in self.states.values()) or self.jobs.is_running(
            _RESCORE
        )

    def set_step(self, step: int) -> None:
        session, document = self._session, self._session.document
        self._preferences.set("step", str(step))
        self._chosen.pop(COMMAS, None)
        if not document.id:
            return
        pool = self._pool if self._pool.subject == self._subject else Pool()
        with session.reported():
            stored = session.home.suggestions(document.id)
            beyond = (m for m in stored if m.layer == COMMAS and m.span[0] >= pool.reach)
            everywhere = range(len(document.text) + 1)
            if session.suggest(COMMAS, everywhere, self._sifted([*pool.marks, *beyond])):
                session.reload()
        if self.states[COMMAS].is_busy:
            self._note(COMMAS, finished=False)
        elif pool.reach > len(document.text):
            self._note(COMMAS, finished=self._is_final(COMMAS))
        else:  # It was read in an earlier sitting, and the less likely ones were not kept.
            self._again(COMMAS)

    def ask_for_phrases(self, comma: Mark, listener: Listener) -> None:
        text = self._session.document.text
        job = partial(trying.diagram, text, self.lang, comma, self._project)
        self.jobs.start(_PHRASES, job, listener)

    def set_target(self, lang: str) -> None:
        self._preferences.set(f"target/{self.lang}", lang)
        self._chosen.pop("translate", None)
        self._again("translate")

    def set_folder(self, folder: str) -> None:
        """An empty name goes back to the catalogue's models."""
        self._preferences.set(f"translator/{self.lang}-{self.target}", folder)
        self._again("translate")

    def warm_up(self) -> None:
        tasks = [self._task(tool) for tool in _SLOTS]
        job = partial(trying.warm_up, tasks, self._preferences.language == "en")
        self.jobs.start("warm up", job, rank=len(_JOBS))

    def retry(self) -> None:
        """Run whatever has not finished, as after a download."""
        self._subject = self._subject[:2]
        self._follow_text()

    def stop(self) -> None:
        self._timer.stop()
        self.jobs.stop()

    def _follow_text(self) -> None:
        session, document = self._session, self._session.document
        subject = (session.home, document.id, document.lang, document.text)
        if subject == self._subject:
            self._rescore(everything=False)
            return
        if subject[:2] != self._subject[:2]:
            kept = session.home.analyses(document.id or 0)
            self._chosen = {tool: dict(analysis.options) for tool, analysis in kept.items()}
            self.in_use = {
                tool: InUse(tool, options["model"], options.get("sure", SURE))
                for tool, options in self._chosen.items()
                if tool in trying.BEST and "model" in options
            }
            self.detected = session.home.detected_language(document.id or 0)
        self._subject = subject
        for slot in (_LANGUAGE, _RESCORE, *_SLOTS.values()):
            self.jobs.cancel(slot)
        self._timer.stop()
        self.states = {tool: State() for tool in _SLOTS}
        if not session.home.has_suggestions:
            switched_off = Trouble(message("Suggestions are switched off in this share."))
            self.states = {tool: State(troubles=[switched_off]) for tool in _SLOTS}
        elif len(document.text) > LONGEST_ANALYSED:
            too_long = message(
                "Suggestions are made here for up to {limit:,} characters. "
                "For a longer text, use the command `fusen run`.",
                limit=LONGEST_ANALYSED,
            )
            self.states = {tool: State(troubles=[Trouble(too_long)]) for tool in _SLOTS}
        elif document.id and (document.text.strip() or document.marks):
            # Troubles are not kept, so until the jobs have run again every tool counts as busy.
            self.states = {tool: State(is_busy=True) for tool in _SLOTS}
            if session.is_typing:
                self._timer.start(_WAIT_WHILE_TYPING)
            else:
                self._start()
        self.changed.emit()

    def _again(self, tool: str) -> None:
        if self._session.document.id:
            self._note(tool, finished=False)
        self.retry()

    def _start(self) -> None:
        document = self._session.document
        kept = self._session.home.analyses(document.id or 0)
        if _LANGUAGE not in kept or not kept[_LANGUAGE].finished:
            self.jobs.start(_LANGUAGE, partial(live.detect, document.text), self._hear_language)
            return
        for tools in _JOBS:
            if all(tool in kept and self._still_holds(tool, kept[tool]) for tool in tools):
                self.states.update({tool: State() for tool in tools})
            else:
                self._run(tools)
        self._rescore(everything=self.states["translate"].is_busy)
        self.changed.emit()

    def _still_holds(self, tool: str, analysis: Analysis) -> bool:
        return analysis.finished and self._settings(tool).items() <= analysis.options.items()

    def _is_final(self, tool: str) -> bool:
        """What a stand-in found is looked at again next time, when a better model may be there."""
        is_stand_in = tool in self.in_use and self.in_use[tool].is_stand_in
        return not (self.states[tool].troubles or is_stand_in)

    def _run(self, tools: tuple[str, ...]) -> None:
        document = replace(self._session.document, lang=self.lang, marks=())
        tasks = [self._task(tool) for tool in tools]
        self.states.update({tool: State(is_busy=True) for tool in tools})
        if COMMAS in tools:
            self._pool = Pool(self._subject)
        job = partial(trying.analyse, document, tasks, _JOBS[tools], self._project)
        self.jobs.start(tools[0], job, partial(self._hear, tools), list(_JOBS).index(tools))

    def _rescore(self, *, everything: bool) -> None:
        document = self._session.document
        due = [
            mark
            for mark in document.annotations(TRANSLATION)
            # A score that came with an imported translation is a person's, and stays.
            if (everything and "grade" in mark.details)
            or (mark.score is None and "words" not in mark.details)
        ]
        if (
            due
            and len(document.text) <= LONGEST_ANALYSED
            and (everything or not self.jobs.is_running(_RESCORE))
        ):
            job = partial(live.rescore, document.text, due, self._project)
            self.jobs.start(_RESCORE, job, self._hear_score)

    def _hear_language(self, event: object) -> None:
        if isinstance(event, str):
            self.detected = event
            if self._note(_LANGUAGE, finished=True):
                self._start()
        elif isinstance(event, Ended) and event.failure:
            self._hear(tuple(_SLOTS), event)

    def _hear(self, tools: tuple[str, ...], event: object) -> None:
        states = [self.states[tool] for tool in tools]
        if isinstance(event, InUse):
            self.in_use[event.tool] = event
        elif isinstance(event, Progress) and not event.total:
            states[0].wait = event.message
        elif isinstance(event, list):
            states[0].wait = None
            if sum(self._keep(found) for found in event):
                self._session.reload()
        elif isinstance(event, Ended):
            for tool, state in zip(tools, states, strict=True):
                state.is_busy, state.wait = False, None
                state.troubles += [Trouble(event.failure)] if event.failure else []
                self._note(tool, finished=self._is_final(tool))
        self.changed.emit()

    def _keep(self, found: Found) -> bool:
        state = self.states[found.task.tool.name]
        state.remarks += [each for each in found.remarks if each not in state.remarks]
        state.troubles += [each for each in found.troubles if each not in state.troubles]
        if found.troubles and not found.marks:  # what was found before is better than nothing
            return False
        layer, marks = found.task.tool.layer, found.marks
        if layer == COMMAS:
            self._pool.add(marks, found.within)
            marks = self._sifted(marks)
        return self._session.suggest(layer, found.within, marks)

    def _sifted(self, commas: list[Mark]) -> list[Mark]:
        return passing(
            commas, self.step, self.in_use[COMMAS].sure if COMMAS in self.in_use else SURE
        )

    def _hear_score(self, event: object) -> None:
        if isinstance(event, tuple):
            self._session.do(lambda project, _document: project.rescore(*event))
        elif isinstance(event, Ended) and not event.failure:
            self._rescore(everything=False)  # one may have been edited meanwhile
        self.changed.emit()

    def _note(self, tool: str, *, finished: bool) -> bool:
        home, document_id = self._session.home, self._session.document.id or 0
        noted = self._settings(tool) | ({"step": self.step} if tool == COMMAS else {})
        if used := self.in_use.get(tool):
            noted |= {"model": used.model, "sure": used.sure}
        self._chosen[tool] = noted
        try:
            if tool == _LANGUAGE and self.detected:
                home.note_language(document_id, self.detected)
            home.note_analysis(document_id, tool, Analysis(self._chosen[tool], finished))
        except FusenError as error:
            self._session.failed.emit(error.message)
            return False
        return True

    def _settings(self, tool: str) -> dict[str, Any]:
        """What the tool's results depend on."""
        return {"lang": self.lang} | ({"to": self.target} if tool == "translate" else {})

    def _task(self, tool: str) -> Task:
        options = {name: value for name, value in self._settings(tool).items() if name != "lang"}
        if tool == COMMAS:
            options["level"] = "all"
        if tool == "translate" and self.folder:
            options["model"] = self.folder
        return Task(TOOLS[tool], TOOLS[tool].options(**options))

    @property
    def _project(self) -> Path | None:
        return None if self._session.is_draft else self._session.home.path
