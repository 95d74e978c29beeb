"""The jobs that the window gives its workers, and the events that come back."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core.documents import Document, Mark
from core.errors import FusenError, Message
from core.runtime import installed
from core.runtime.catalogue import Pretrained
from core.text.languages import detect_language
from core.tools.engine import Engine, NeedsDownload
from core.tools.quality import judge
from core.tools.running import Task, in_passages, read_whole
from core.tools.shelf import own_home
from core.tools.translate import NoTranslator
from core.tools.work import tidy


@dataclass(frozen=True)
class Trouble:
    """Why a tool gave less than all its results, and what would mend it."""

    message: Message
    download: tuple[Pretrained, ...] = ()
    folder_would_do: bool = False


@dataclass(frozen=True)
class Found:
    """One tool's suggestions for the offsets `within`, in the place of any before."""

    task: Task
    within: range
    marks: list[Mark]
    remarks: list[Message]
    troubles: list[Trouble]


def home_of(project: Path | None) -> Path | None:
    """Whose models a text gets. A draft has no project, and gets the user's own."""
    return project or (own_home() if own_home().exists() else None)


def detect(text: str, _engine: Engine) -> Iterator[str]:
    yield detect_language(text)


def analyse(
    document: Document, tasks: Sequence[Task], step: int, project: Path | None, engine: Engine
) -> Iterator[list[Found]]:
    """`step` characters at a time, so that results appear early and a newer job can cut in."""
    whole = read_whole(document)
    for passage in [whole] if tasks[0].tool.reads_whole_text else in_passages(whole, step):
        engine.project = home_of(project)
        found = []
        for task in tasks:
            findings = task.run(engine, [passage])
            troubles = [_trouble(failure) for failure in findings.failures]
            found.append(
                Found(task, passage.within, findings.marks[passage], findings.remarks, troubles)
            )
        yield found


def rescore(
    text: str, translations: Sequence[Mark], project: Path | None, engine: Engine
) -> Iterator[tuple[Mark, Mark]]:
    """Each translation that a person wrote or accepted, with a fresh estimate."""
    for mark in translations:
        engine.project = home_of(project)
        source, value = text[slice(*mark.span)], mark.value or ""
        langs = (detect_language(source), str(mark.details.get("lang") or detect_language(value)))
        yield mark, judge(engine, [(source, value)], [langs])[0][0]


def warm_up(tasks: Sequence[Task], engine: Engine) -> Iterator[None]:
    """Load the models that are installed, before the first text asks for them."""
    samples = [read_whole(Document(text)) for text in ("Good morning.", "雨の朝です。")]
    for task in tasks:
        engine.project = home_of(None)
        with suppress(FusenError):
            task.run(engine, samples)
        yield
    tidy()


def install(choices: Sequence[Pretrained], engine: Engine) -> Iterator[Pretrained]:
    yield installed.install_first(choices, engine.report)


def _trouble(failure: FusenError) -> Trouble:
    download = failure.choices if isinstance(failure, NeedsDownload) else ()
    return Trouble(failure.message, download, isinstance(failure, NoTranslator))
