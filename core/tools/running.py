"""Running tools over documents of any number and length, a bounded amount at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from core.documents import Document, Mark, in_reading_order
from core.errors import FusenError, Message, Progress, message
from core.text.languages import detect_language
from core.text.sentences import Sentence, split_sentences
from core.tools.base import Findings, Passage, Scores, Tool
from core.tools.engine import Engine

# Characters. Small enough for the engine to remember a batch from one tool to the next.
_BATCH = 20_000


@dataclass(frozen=True)
class Task:
    """A tool and the options that it is to run with."""

    tool: Tool[Any]
    options: Any

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self.options)

    def run(self, engine: Engine, passages: Sequence[Passage]) -> Findings:
        findings = Findings()
        try:
            self.tool.suggest(engine, passages, self.options, findings)
        except FusenError as error:
            findings.failures.append(error)
        return findings


@dataclass(frozen=True)
class Result:
    document: Document
    lang: str
    marks: dict[str, list[Mark]]  # by the name of the tool


def read_whole(document: Document) -> Passage:
    lang = document.lang or detect_language(document.text)
    sentences = split_sentences(document.text, lang)
    return Passage(document, lang, sentences, range(len(document.text) + 1))


def in_passages(whole: Passage, size: int) -> Iterator[Passage]:
    start = 0
    sentences: list[Sentence] = []
    for sentence in whole.sentences:
        if sentences and sentence.end - start > size:
            yield Passage(whole.document, whole.lang, sentences, range(start, sentence.start))
            start, sentences = sentence.start, []
        sentences.append(sentence)
    yield Passage(whole.document, whole.lang, sentences, range(start, whole.within.stop))


def run_tasks(
    engine: Engine,
    tasks: Sequence[Task],
    documents: Iterable[Document],
    on_failure: Callable[[Task, FusenError], None],
) -> Iterator[list[Result]]:
    """The results in batches, in the documents' order."""
    said: list[Message] = []

    def run(task: Task, passages: Sequence[Passage], owners: dict[Passage, Result]) -> None:
        findings = task.run(engine, passages)
        for passage in passages:
            owners[passage].marks[task.tool.name] += in_reading_order(findings.marks[passage])
        for failure in findings.failures:
            on_failure(task, failure)
        for remark in findings.remarks:
            if remark not in said:
                said.append(remark)
                engine.report(Progress(remark))

    for wholes in _batches(map(read_whole, documents)):
        results = {
            whole: Result(whole.document, whole.lang, {task.tool.name: [] for task in tasks})
            for whole in wholes
        }
        parts = {
            part: results[whole] for whole in wholes for part in in_passages(whole, _BATCH // 4)
        }
        for passages in _batches(parts):
            for task in tasks:
                if not task.tool.reads_whole_text:
                    run(task, passages, parts)
        for task in tasks:
            if task.tool.reads_whole_text:
                run(task, wholes, results)
        yield list(results.values())


def evaluate(engine: Engine, task: Task, gold: Sequence[Document]) -> Scores:
    def stop(_task: Task, failure: FusenError) -> None:
        raise failure

    def suggest(documents: Iterable[Document]) -> list[tuple[Mark, ...]]:
        marks = []
        for results in run_tasks(engine, [task], documents, stop):
            marks += [tuple(result.marks[task.tool.name]) for result in results]
            engine.report(Progress(message("Reading the texts"), len(marks), len(gold)))
        return marks

    return task.tool.evaluate(engine, gold, task.options, suggest)


def _batches(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    batch, size = [], 0
    for passage in passages:
        batch.append(passage)
        size += len(passage.within)
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
