"""Changing one label or one layer."""

import re
from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import QRegularExpression, QSize
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QButtonGroup, QMenu, QPlainTextEdit, QWidget

from core.documents import CATEGORIES, ENTITIES, RELATIONS, Kind
from core.scheme import HUES, Attribute, Label, Layer, Scheme
from core.store import labels
from gui.annotating.looks import KINDS
from gui.context import Context
from gui.dialog import Dialog, form
from gui.language import tr
from gui.theme import dot
from gui.widgets import STRETCH, button, choice, entry, holding, label, literal, offer, row, tick

_NAMES = {
    Kind.SPAN: ENTITIES,
    Kind.DOCUMENT: CATEGORIES,
    Kind.RELATION: RELATIONS,
    Kind.POINT: "points",
}
_MOST_OFFERED = 200


def split_names(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, re.split("[,、，\n]", text)))))


class _SchemeDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent, title, verb, 520)
        self._context, self._desk = context, context.desk
        self._desk.leaving.emit()  # Guidelines being typed are part of the scheme.

    def _change(self, scheme: Scheme, about: str) -> None:
        self._desk.attempt(lambda project, _: labels.change_scheme(project, scheme, about))

    def _remove(self, scheme: Scheme, about: str, said: str) -> None:
        self.reject()
        self._desk.work(lambda project, _: labels.change_scheme(project, scheme, about))
        if self._desk.scheme == scheme:
            self._context.notices.posted.emit(said)


class LabelDialog(_SchemeDialog):
    def __init__(self, context: Context, parent: QWidget, layer: Layer, own: Label) -> None:
        super().__init__(context, parent, tr("Change the label"), tr("Save"))
        self._layer, self._label = layer, own
        self.name, self.key, self.description = (
            entry("", text) for text in (own.name, own.key, own.description)
        )
        self.key.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9A-Za-z]?")))
        self.key.setFixedWidth(48)
        self._hues = QButtonGroup(self)
        for number, hue in enumerate(sorted({*HUES, own.hue}), 1):
            swatch = button(
                "",
                None,
                "swatch",
                icon=dot(context.theme.hue(hue)),
                tip=tr("Colour {number}", number=number),
            )
            swatch.setIconSize(QSize(22, 22))
            swatch.setCheckable(True)
            swatch.setAutoDefault(False)
            swatch.setChecked(hue == own.hue)
            self._hues.addButton(swatch, hue)
        written = (
            f"{a.name}: {', '.join(a.choices)}" if a.choices else a.name for a in own.attributes
        )
        self.attributes = _lines(list(written), tr("One a line, such as\ncertainty: high, low"))
        self.words = _lines(list(own.words), tr("Words to suggest this label for, one a line"))
        self.patterns = _lines(list(own.patterns), tr("Regular expressions, one a line"))
        fields: dict[str, QWidget] = {
            tr("Name"): self.name,
            tr("Key"): self.key,
            tr("Colour"): holding(row(*self._hues.buttons(), STRETCH, spacing=0)),
            tr("Description"): self.description,
            tr("Attributes"): self.attributes,
        }
        if layer.kind is Kind.SPAN:
            fields |= {tr("Word list"): self.words, tr("Patterns"): self.patterns}
        self.merge = button(tr("Merge into"))
        self.merge.setProperty("menu", True)
        self.merge.setMenu(QMenu(self.merge))
        for other in (each for each in layer.labels[:_MOST_OFFERED] if each is not own):
            self.merge.menu().addAction(literal(other.name), partial(self._merge, other))
        self.merge.setEnabled(len(layer.labels) > 1)
        self.present(form(fields), aside=(button(tr("Delete"), self._delete), self.merge))

    def act(self) -> None:
        parted = (re.split("[:：]", line, maxsplit=1) for line in _read(self.attributes))
        changed = replace(
            self._label,
            name=self.name.text().strip(),
            key=self.key.text().lower(),
            hue=self._hues.checkedId(),
            description=self.description.text().strip(),
            attributes=tuple(
                Attribute(name.strip(), tuple(split_names("".join(rest)))) for name, *rest in parted
            ),
            words=_read(self.words),
            patterns=_read(self.patterns),
        )
        self._change(self._desk.scheme.with_layer(self._layer.with_label(changed)), changed.name)

    def _merge(self, other: Label) -> None:
        scheme = self._desk.scheme.with_layer(self._layer.merging(self._label, other))
        self._remove(
            scheme, f"{self._label.name} → {other.name}", tr("Merged. Undo parts them again.")
        )

    def _delete(self) -> None:
        left = tuple(each for each in self._layer.labels if each is not self._label)
        marks = labels.uses(self._desk.project, self._layer.name, self._label.name)
        self._remove(
            self._desk.scheme.with_layer(replace(self._layer, labels=left)),
            f"− {self._label.name}",
            _deleted(marks),
        )


class LayerDialog(_SchemeDialog):
    def __init__(self, context: Context, parent: QWidget, layer: Layer | None) -> None:
        title, verb = (
            (tr("Change the layer"), tr("Save")) if layer else (tr("New layer"), tr("Add"))
        )
        super().__init__(context, parent, title, verb)
        self._layer = layer
        self.kind = choice("", self._show_kind)
        offer(self.kind, {kind.value: tr(name) for kind, name in KINDS.items()})
        self.kind.setCurrentIndex(self.kind.findData(layer.kind.value) if layer else 0)
        self.kind.setEnabled(not layer)
        self.name = entry("", layer.name if layer else "")
        self.labels = entry("", hint=tr("With commas between them"))
        self.several = tick(
            tr("A text may have several of these labels"), bool(layer and not layer.is_exclusive)
        )
        self.shown = tick(
            tr("Show this layer while annotating"), not layer or layer.uid not in self._desk.hidden
        )
        about = label(
            tr("A layer is one set of labels, for one kind of thing."), "muted", wrap=True
        )
        fields = {tr("It marks"): self.kind, tr("Name"): self.name, tr("Add labels"): self.labels}
        aside = (button(tr("Delete"), self._delete),) if layer else ()
        self.present(about, form(fields), self.several, self.shown, aside=aside)
        self.shown.setVisible(bool(layer) and len(self._desk.scheme.layers) > 1)
        self._show_kind()

    def act(self) -> None:
        desk, name = self._desk, self.name.text().strip() or self.name.placeholderText()
        layer = replace(
            self._layer or Layer(name, Kind(self.kind.currentData())),
            name=name,
            is_exclusive=not self.several.isChecked(),
        )
        self._change(desk.scheme.with_labels(layer, split_names(self.labels.text())), name)
        desk.hide_layer(layer, not self.shown.isChecked())
        if not self._layer:
            desk.choose_layer(layer)

    def _show_kind(self, _kind: object = None) -> None:
        kind = Kind(self.kind.currentData())
        self.several.setVisible(kind is Kind.DOCUMENT)
        names = (f"{_NAMES[kind]} {number}" if number > 1 else _NAMES[kind] for number in count(1))
        self.name.setPlaceholderText(
            next(name for name in names if not self._desk.scheme.layer(name))
        )
        self.adjustSize()

    def _delete(self) -> None:
        assert self._layer
        scheme, name = self._desk.scheme, self._layer.name
        left = tuple(each for each in scheme.layers if each.name != name)
        self._remove(
            replace(scheme, layers=left),
            f"− {name}",
            _deleted(labels.uses(self._desk.project, name)),
        )


def _deleted(marks: int) -> str:
    return tr("Deleted, with its marks ({count:,}). Undo brings them back.", count=marks)


def _lines(lines: list[str], hint: str) -> QPlainTextEdit:
    made = QPlainTextEdit("\n".join(lines), placeholderText=hint, tabChangesFocus=True)
    made.setProperty("kind", "field")
    made.setFixedHeight(66)
    return made


def _read(field: QPlainTextEdit) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, field.toPlainText().splitlines()))))
