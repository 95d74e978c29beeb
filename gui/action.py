"""One thing that a menu, a key and the command palette all offer."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

if TYPE_CHECKING:
    from gui.window import Window


class Place(Enum):
    ANYWHERE = auto()
    TRY = auto()
    ANNOTATE = auto()
    TEXTS = auto()  # Annotate's Texts view
    PAGE = auto()  # the same, and its keys are plain ones, which work only in the text itself


@dataclass(frozen=True)
class Action:
    name: str
    title: str
    run: Callable[["Window"], object]
    keys: str | QKeySequence.StandardKey = ""  # several with a space between
    place: Place = Place.ANYWHERE
    is_enabled: Callable[["Window"], bool] = lambda _window: True

    @property
    def shortcuts(self) -> list[QKeySequence]:
        if isinstance(self.keys, str):
            return [QKeySequence(each) for each in self.keys.split()]
        return QKeySequence.keyBindings(self.keys)


Menu = list[Action | None]  # None draws a line
