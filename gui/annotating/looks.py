"""How a project's labels look."""

from PySide6.QtGui import QColor

from core.documents import GOLD, Kind, Mark
from core.errors import phrase
from core.scheme import Scheme
from gui.editor.shapes import tag_text
from gui.language import tr
from gui.theme import Theme

KINDS = {
    Kind.SPAN: phrase("Words and phrases"),
    Kind.DOCUMENT: phrase("Whole texts"),
    Kind.RELATION: phrase("Links between marks"),
    Kind.POINT: phrase("Places between characters"),
}
_SIGNS = {"attributes": "•", "note": "✎", "unsure": "?"}


class Looks:
    def __init__(self, scheme: Scheme, theme: Theme) -> None:
        self._theme = theme
        self._hues = {(y.name, x.name): x.hue for y in scheme.layers for x in y.labels}

    def __call__(self, mark: Mark) -> tuple[str, QColor]:
        signs = [sign for name, sign in _SIGNS.items() if mark.details.get(name)]
        return " ".join([tag_text(mark.label or mark.value or "–"), *signs]), self.colour(mark)

    def colour(self, mark: Mark) -> QColor:
        hue = self._hues.get((mark.layer, mark.label or ""))
        return QColor(self._theme.muted) if hue is None else self._theme.hue(hue)


def wording(text: str, mark: Mark) -> str:
    """The words that a mark stands on."""
    if mark.kind is Kind.DOCUMENT:
        return tr("The whole text")
    if mark.kind is Kind.POINT:
        at = mark.span[0]
        return f"{text[max(at - 8, 0) : at]}‸{text[at : at + 8]}"
    return (" → " if mark.ends else " … ").join(text[start:end][:200] for start, end in mark.pieces)


def person(name: str) -> str:
    return tr("Agreed (gold)") if name == GOLD else name or tr("Imported")
