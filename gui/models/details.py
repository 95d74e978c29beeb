"""What is behind a model's Details button: a built-in one's card, or a trained one's record."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from core.tools.engine import shipped_folder
from core.tools.shelf import RECORD, Entry, Origin
from gui.dialog import Dialog, form
from gui.language import tr
from gui.models import words
from gui.models.parts import Curves
from gui.theme import Theme
from gui.widgets import STRETCH, Panel, button, column, label, row

CARD = "README.md"


def show_card(parent: QWidget, folder: Path) -> None:
    dialog = QDialog(parent.window())
    dialog.setWindowTitle(tr("Details"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    card, path = QTextBrowser(openExternalLinks=True), folder / CARD
    card.setMarkdown(path.read_text(encoding="utf-8") if path.is_file() else "")
    dialog.setLayout(
        column(card, row(STRETCH, button(tr("Close"), dialog.accept)), margins=(18, 18, 18, 18))
    )
    dialog.resize(760, 600)
    dialog.open()


def show_details(parent: QWidget, theme: Theme, entry: Entry) -> None:
    if entry.origin is Origin.BUILT_IN and entry.method:
        show_card(parent, shipped_folder(entry.method.shipped))
        return
    facts = [(name, label(text, wrap=True)) for name, text in _facts(entry).items() if text]
    half = (len(facts) + 1) // 2
    halves = row(form(dict(facts[:half])), form(dict(facts[half:])), spacing=24)
    curves, drawn = Curves(theme), entry.config.get(RECORD, {}).get("curve")
    Dialog(parent, words.title_of(entry), width=820).present(
        halves, Panel("card", column(curves, margins=(12, 12, 12, 12))) if drawn else STRETCH
    )
    curves.draw(drawn or {})


def _facts(entry: Entry) -> dict[str, str]:
    config, history = entry.config, words.history(entry)

    def number(value: object) -> str:
        return f"{value:,}" if isinstance(value, int) else ""

    facts = {
        tr("Kind of model"): entry.name if entry.method else words.about(entry),
        tr("Kept in"): entry.path.name if entry.path else "",
        tr("Trained"): words.date_of(entry),
        tr("Material"): str(history.get("source", "")),
        tr("Texts"): number(history.get("texts")),
        tr("Characters"): number(history.get("characters")),
        tr("Examples"): number(history.get("examples", config.get("examples"))),
        tr("Labels"): ", ".join(map(str, config.get("labels", ()))),
        tr("Rounds"): number(history.get("epochs")),
        tr("Seed"): str(history.get("seed", "")),
    }
    if "from" in history:
        facts[tr("Started from")] = str(history["from"] or tr("Nothing"))
    if words.held_back_score(entry) is not None:
        facts[tr("Score on held-back text")] = tr(
            "F {f1:.1%}, precision {precision:.1%}, recall {recall:.1%}",
            **{name: history["scores"].get(name, 0) for name in ("f1", "precision", "recall")},
        )
    elif entry.method is None and config.get("curve"):
        facts[tr("Score on held-back text")] = f"F {config['curve'][-1][1]:.1%}"
    return facts
