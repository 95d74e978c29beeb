"""What every tool is, what it is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from core.documents import Document, Kind, Mark, TrainedModel
from core.errors import FusenError, Message
from core.runtime.catalogue import Pretrained
from core.text.offsets import moved
from core.text.sentences import Sentence
from core.tools.engine import Engine

if TYPE_CHECKING:
    from core.models.training import Run

Options = TypeVar("Options")
Scores = dict[str, Any]
Suggest = Callable[[Iterable[Document]], list[tuple[Mark, ...]]]


def option(default: Any, explanation: str, choices: Iterable[str] = ()) -> Any:
    """A field of a tool's options, from which its command-line flag is made."""
    return field(default=default, metadata={"help": explanation, "choices": tuple(choices)})


@dataclass(frozen=True)
class Method:
    """One kind of model that a tool can train and use."""

    tool: str
    name: str
    title: str
    explanation: str
    epochs: int  # rounds of training
    needs: tuple[Pretrained, ...] = ()
    shipped: str = ""  # its folder among the shipped weights, if it has one
    resumes: bool = True  # or else an interrupted training starts again

    @property
    def shipped_name(self) -> str:
        return f"fusen-{self.shipped}"

    @property
    def kept_name(self) -> str:
        """Under which a project keeps the newest one trained in it."""
        return f"{self.tool}/{self.name}"


@dataclass(frozen=True, eq=False)
class Passage:
    """Some sentences of a document. A document's passages cover every offset in it, once."""

    document: Document
    lang: str
    sentences: Sequence[Sentence]
    within: range


def sentences_of(passages: Iterable[Passage]) -> Iterator[tuple[Passage, Sentence]]:
    return ((passage, sentence) for passage in passages for sentence in passage.sentences)


class Findings:
    """What one tool made of some passages. A failure leaves the marks found so far standing."""

    def __init__(self) -> None:
        self.marks: dict[Passage, list[Mark]] = defaultdict(list)
        self.remarks: list[Message] = []
        self.failures: list[FusenError] = []

    def add(self, passage: Passage, marks: Iterable[Mark], *, model: str, at: int = 0) -> None:
        self.marks[passage] += (replace(moved(mark, at), model=model) for mark in marks)

    def remark(self, remark: Message) -> None:
        if remark not in self.remarks:
            self.remarks.append(remark)


class Tool(ABC, Generic[Options]):
    name: ClassVar[str]
    layer: ClassVar[str]
    explanation: ClassVar[str]
    options: type[Options]
    reads_whole_text: ClassVar[bool] = False
    methods: ClassVar[tuple[Method, ...]] = ()  # best first
    learns: ClassVar[Kind | None] = None  # the kind of layer that it learns from in a project
    evaluated_with: ClassVar[Mapping[str, Any]] = {}  # defaults that differ when measuring

    def layer_for(self, engine: Engine, options: Options) -> str:
        """The layer that it marks with these options."""
        return self.layer

    @abstractmethod
    def suggest(
        self, engine: Engine, passages: Sequence[Passage], options: Options, findings: Findings
    ) -> None:
        """Add marks to `findings`, with offsets into each passage's whole document."""

    @abstractmethod
    def evaluate(
        self, engine: Engine, gold: Sequence[Document], options: Options, suggest: Suggest
    ) -> Scores:
        """Compare this tool's suggestions with the annotations."""

    def train(
        self,
        engine: Engine,
        method: Method,
        corpus: Sequence[Document],
        dev: Sequence[Document],
        run: "Run",
    ) -> TrainedModel:
        """For a tool that has `methods`."""
        raise NotImplementedError
