"""What Fusen says to people when something needs their attention."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Message:
    """An English template and its values, kept apart so that the window can translate it."""

    template: str
    values: Mapping[str, object] = field(default_factory=dict)

    def render(self, translate: Callable[[str], str] = str) -> str:
        values = {
            name: value.render(translate) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return translate(self.template).format(**values)

    def __str__(self) -> str:
        return self.render()


def message(template: str, **values: object) -> Message:
    return Message(template, values)


def phrase(text: str) -> str:
    """Mark a constant as text that the window translates when it shows it."""
    return text


class FusenError(Exception):
    """A failure that is not a bug: one sentence that names the cause and the remedy."""

    def __init__(self, template: str, **values: object) -> None:
        self.message = Message(template, values)
        super().__init__(template)

    def __str__(self) -> str:
        return str(self.message)


def unwritable(file: object, error: Exception) -> FusenError:
    cause = getattr(error, "strerror", None) or str(error)
    return FusenError("{file} cannot be written: {cause}", file=file, cause=cause)


@dataclass(frozen=True)
class Progress:
    """How far a long job is. With no total it is a remark, worth keeping on screen."""

    message: Message
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class Trained(Progress):
    """Progress that is also a point on a training curve."""

    rounds: float = 0  # finished so far
    loss: float | None = None
    score: float | None = None  # on the texts held back, from 0 to 1


Report = Callable[[Progress], None]


def ignore(_progress: Progress) -> None:
    """The report for callers that show no progress."""
