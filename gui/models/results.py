"""What a comparison found: the scores, and every mistake in its context."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from core.errors import phrase
from core.metrics.mistakes import Verdict
from core.metrics.spans import Matches
from core.tools.catalogue import TOOLS
from core.tools.contest import Mistake, Outcome
from core.tools.syllabus import syllabus_of
from gui.annotating.views.base import card
from gui.context import Context
from gui.language import say, tr, translated
from gui.models import words
from gui.tables import Column, Table
from gui.widgets import STRETCH, Panel, choice, column, holding, label, offer, row, stretching

_Line = tuple[str, list[Matches]]  # a label, and how each model did on it
_SIDES = "AB"
_VERDICTS = {
    Verdict.RIGHT: phrase("Right"),
    Verdict.MISSED: phrase("Missed"),
    Verdict.EXTRA: phrase("Extra"),
    Verdict.WRONG_LABEL: phrase("Wrong label"),
    Verdict.WRONG_EDGES: phrase("Wrong edges"),
}
_WHO = {  # whether A is wrong, and B
    "any": (phrase("Either is wrong"), None),
    "a": (phrase("Only A is wrong"), (True, False)),
    "b": (phrase("Only B is wrong"), (False, True)),
    "both": (phrase("Both are wrong"), (True, True)),
}
_MEASURES = {
    "f1": phrase("Overall (F)"),
    "precision": phrase("Right when it marks"),
    "recall": phrase("Share it finds"),
}
_RIGHT, _MIDDLE = Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter


class Results(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._bench, self._theme = context.bench, context.theme
        self._comparer = context.bench.comparer
        self._shown: Outcome | None = None
        self.totals = [(label(kind="title"), label(wrap=True), label(kind="small")) for _ in _SIDES]
        sides = (column(*each, spacing=0) for each in self.totals)
        summary = holding(column(*sides, STRETCH, spacing=10))
        summary.setFixedWidth(260)
        self.scores: Table[_Line] = Table(tr("Scores"), self._score_columns())
        self.remarks = label(kind="muted", wrap=True)
        self.who = choice(tr("Which model is wrong"), lambda _value: self._filter())
        self.kind = choice(tr("Kind of mistake"), lambda _value: self._filter())
        kinds = {v.value: translated(t) for v, t in _VERDICTS.items() if v is not Verdict.RIGHT}
        offer(self.kind, {"": tr("Every kind")} | kinds)
        self.hint = label(kind="muted")
        self.mistakes: Table[Mistake] = Table(tr("Mistakes"), opened=self._open)
        self.mistakes.setMinimumHeight(180)
        self.mistakes.clicked.connect(self._click)
        bar = row(label(tr("Mistakes"), "heading"), self.who, self.kind, STRETCH, self.hint)
        listed = card("", bar, self.mistakes)
        scored = card("", row(summary, column(self.scores, STRETCH), spacing=18), self.remarks)
        self._found = holding(stretching(column(scored, listed, spacing=10), listed))
        about = tr(
            "See which of two models does better on your own texts, and where each goes wrong."
        )
        invitation = label(about, "muted", wrap=True)
        invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty = Panel("card", column(invitation))
        self.setLayout(column(self._empty, self._found))
        self._comparer.changed.connect(self._refresh)
        self._refresh()

    @property
    def _can_open(self) -> bool:
        return list(self._comparer.paths) == [self._bench.project]

    def _refresh(self) -> None:
        outcome = self._comparer.outcome
        self._empty.setVisible(not outcome)
        self._found.setVisible(bool(outcome))
        is_new, self._shown = outcome is not self._shown, outcome
        if not outcome or not is_new:
            return
        standings, tool = outcome.standings, TOOLS[self._comparer.tool]
        for side, (score, name, speed), each in zip(_SIDES, self.totals, standings, strict=True):
            score.setText(f"{side}  {each.overall.f1:.1%}")
            name.setText(words.title_of(each.entry))
            speed.setText(tr("{count:,.0f} characters a second", count=float(f"{each.speed:.2g}")))
        names = sorted({name for each in standings for name in each.labels})
        lines = [(tr("All"), [each.overall for each in standings])]
        if len(names) > 1 or syllabus_of(tool).has_labels:
            lines += [
                (self._name(name), [each.labels.get(name, Matches()) for each in standings])
                for name in names
            ]
        self.scores.fill(lines)
        self.scores.fit_height(4)
        amount = words.amount_of(tool, outcome.amount)
        self.remarks.setText(f"{amount}\n{' '.join(map(say, outcome.remarks))}".strip())
        counts = {key: sum(map(self._test(key, ""), outcome.mistakes)) for key in _WHO}
        offer(
            self.who, {k: f"{translated(title)} ({counts[k]:,})" for k, (title, _) in _WHO.items()}
        )
        self.mistakes.set_columns(self._mistake_columns())
        self._filter()

    def _name(self, name: str | None) -> str:
        has_labels = syllabus_of(TOOLS[self._comparer.tool]).has_labels
        return (name if has_labels else translated(name)) if name else ""

    def _score_columns(self) -> list[Column[_Line]]:
        def pair(measure: str, line: _Line) -> str:
            shares = (each.report()[measure] for each in line[1])
            return "   ".join(f"{side} {n:.0%}" for side, n in zip(_SIDES, shares, strict=True))

        return [
            Column(tr("Label"), lambda line: line[0]),
            Column(tr("Examples"), lambda line: f"{line[1][0].gold:,}", 76, _RIGHT),
            *(
                Column(translated(title), partial(pair, measure), 140, _MIDDLE)
                for measure, title in _MEASURES.items()
            ),
        ]

    def _mistake_columns(self) -> list[Column[Mistake]]:
        theme = self._theme
        accent, muted = QColor(theme.accent), QColor(theme.muted)

        def said(side: int, mistake: Mistake) -> str:
            reply = mistake.replies[side]
            what = {
                Verdict.WRONG_LABEL: reply.label,
                Verdict.WRONG_EDGES: reply.text,
                Verdict.EXTRA: has_labels and reply.label,
            }.get(reply.verdict)
            return translated(_VERDICTS[reply.verdict]) + (f": {what}" if what else "")

        def colour(side: int, mistake: Mistake) -> QColor:
            is_right = mistake.replies[side].verdict is Verdict.RIGHT
            return QColor(theme.good if is_right else theme.poor)

        has_labels = syllabus_of(TOOLS[self._comparer.tool]).has_labels
        columns: list[Column[Mistake]] = [
            Column(tr("Before"), lambda m: m.left, align=_RIGHT, shows_end=True),
            Column(
                "", lambda m: m.text[:200] or "‸", 130 if has_labels else 90, _MIDDLE, is_bold=True
            ),
            Column(tr("After"), lambda m: m.right),
            Column(tr("Should be"), lambda m: self._name(m.label) or tr("Nothing"), 120),
            *(
                Column(name, partial(said, side), 160, colour=partial(colour, side))
                for side, name in enumerate(_SIDES)
            ),
        ]
        if self._can_open:
            return [*columns, Column("", lambda _: tr("Open"), 60, colour=lambda _: accent)]
        return [*columns, Column(tr("Text no."), lambda m: m.document, 76, colour=lambda _: muted)]

    def _test(self, who: str, kind: str) -> Callable[[Mistake], bool]:
        def holds(mistake: Mistake) -> bool:
            verdicts = [each.verdict for each in mistake.replies]
            wrong = tuple(each is not Verdict.RIGHT for each in verdicts)
            return _WHO[who][1] in (None, wrong) and (not kind or kind in verdicts)

        return holds

    def _filter(self) -> None:
        holds = self._test(self.who.currentData(), self.kind.currentData())
        self.mistakes.fill(list(filter(holds, self._shown.mistakes)) if self._shown else [])
        hint = "" if self._can_open else tr("In a project, these open in Annotate.")
        self.hint.setText(hint if self.mistakes.items else tr("No such mistakes."))

    def _click(self, index: QModelIndex) -> None:
        if index.column() == len(self.mistakes.columns) - 1:
            self._open(self.mistakes.items[index.row()])

    def _open(self, mistake: Mistake) -> None:
        if self._can_open:
            self._bench.pointed.emit(mistake.document, *mistake.span)
