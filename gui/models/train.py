"""Training: what to teach and from what, the curves as it runs, and what came of it."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox, QWidget

from core.tools import shelf
from core.tools.base import Method, Tool
from core.tools.catalogue import TOOLS
from core.tools.choosing import method_named
from core.tools.contest import Outcome
from core.tools.shelf import Origin, Shelf
from core.tools.syllabus import syllabus_of
from core.tools.workshop import Order, name_of
from gui.annotating.views.base import card
from gui.context import Context
from gui.dialog import form
from gui.language import say, tr, translated
from gui.models import words
from gui.models.parts import Curves, Going, Needs, Source, narrow
from gui.widgets import (
    STRETCH,
    Panel,
    button,
    choice,
    column,
    holding,
    label,
    offer,
    row,
    scrolling,
    set_kind,
    show_text,
    tick,
)

_FORM_WIDTH = 380
_FEW = 30  # answers in the held-back text, under which a score is mostly chance
_ALIKE = 0.01  # of F


class TrainView(QWidget):
    """Each half scrolls by itself, so that long results leave Start in sight."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.form, self.course = TrainForm(context), Course(context)
        self.form.setFixedWidth(_FORM_WIDTH)
        self.setLayout(row(self.form, scrolling(self.course), spacing=10))


class TrainForm(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__("card")
        self._bench, self._trainer = context.bench, context.bench.trainer
        self.tools = narrow(choice(tr("What to teach"), lambda _name: self._change_tool()))
        self.methods = narrow(choice(tr("Kind of model"), lambda _name: self._change_method()))
        offer(self.tools, {tool.name: words.tool_title(tool) for tool in shelf.trainable()})
        order = self._trainer.order
        if order:
            self.tools.setCurrentIndex(self.tools.findData(order.tool_name))
        self._learns, self._kind = label("", "muted", wrap=True), label("", "muted", wrap=True)
        self.needs, self.source = Needs(context), Source(context, self.tool, "train")
        self.rounds, self.seed = QSpinBox(minimum=1, maximum=999), QSpinBox(maximum=999_999)
        self.fresh = tick(tr("Start from nothing, not from the built-in model"))
        numbers = form({tr("Rounds"): self.rounds, tr("Seed"): self.seed})
        details = holding(column(numbers, self.fresh))
        more = button(tr("Details"), kind="link")
        more.setCheckable(True)
        more.toggled.connect(details.setVisible)
        self.start = button(tr("Start training"), self._start, "primary")
        groups = (
            (tr("What to teach"), self.tools, self._learns),
            (tr("Kind of model"), self.methods, self._kind, self.needs),
            (tr("Texts to learn from"), self.source),
        )
        steps = (column(label(title, "heading"), *parts, spacing=6) for title, *parts in groups)
        page = scrolling(holding(column(*steps, details, STRETCH, spacing=18)))
        self.setLayout(column(page, row(more, STRETCH, self.start), margins=(18, 14, 18, 14)))
        details.hide()
        for signal in (self.source.changed, context.downloads.changed, self._trainer.changed):
            signal.connect(self._refresh)
        self._change_tool(order.method_name if order else "")

    @property
    def tool(self) -> Tool[Any]:
        return TOOLS[self.tools.currentData()]

    @property
    def method(self) -> Method:
        return method_named(self.tool, self.methods.currentData())

    def _change_tool(self, method: str = "") -> None:
        """To its best kind of model that needs no further download."""
        tool, usual = self.tool, shelf.default(self.tool)
        offer(self.methods, {each.name: translated(each.title) for each in tool.methods})
        method = method or (usual.method.name if usual and usual.method else "")
        self.methods.setCurrentIndex(max(self.methods.findData(method), 0))
        self._learns.setText(translated(syllabus_of(tool).learns_from))
        self._change_method()
        self.source.set_tool(tool)

    def _change_method(self) -> None:
        self._kind.setText(translated(self.method.explanation))
        self.rounds.setValue(self.method.epochs)
        self.fresh.setVisible(bool(self.method.shipped))
        self._refresh()

    def _refresh(self) -> None:
        survey = self.source.survey
        self.needs.show_for(self.method.needs)
        if survey and survey.too_little:
            show_text(self.source.trouble, say(survey.too_little))
        is_ready = bool(survey and not survey.too_little and not self.needs.missing)
        self.start.setEnabled(is_ready and not self._trainer.is_running)

    def _start(self) -> None:
        paths, home = list(map(str, self.source.paths)), str(self._bench.home)
        options = self.rounds.value(), self.seed.value(), self.fresh.isChecked()
        self._trainer.start(Order(self.tool.name, self.method.name, paths, home, *options))


class _Score(QWidget):
    def __init__(self, role: str) -> None:
        super().__init__()
        self.value, self.model = label(kind="title"), label(kind="small", wrap=True)
        self.setLayout(column(label(role, "muted"), self.value, self.model, STRETCH, spacing=0))


class Course(QWidget):
    """How the last training is going, or went."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._bench = context, context.bench
        trainer = self._trainer = context.bench.trainer
        self.title, self.subject = label(kind="title", wrap=True), label("", "muted", wrap=True)
        self.going, self.curves = Going(trainer), Curves(context.theme)
        self.note, self.trouble = label(wrap=True), label(kind="trouble", wrap=True)
        self.remarks = label(kind="muted", wrap=True)
        self.scores = [_Score(tr("The new model")), _Score(tr("The model in use before"))]
        self._scores = holding(row(*self.scores, spacing=30))
        self.resume = button(tr("Continue"), trainer.resume, "primary")
        self.again = button(tr("Start again"), trainer.resume)
        self._paused = holding(
            row(self.resume, self.again, button(tr("Discard"), trainer.forget), STRETCH)
        )
        self.use = button(tr("Use this one"), self._use, "primary")
        self.drafts = tick(tr("Also for drafts in Try"), True)
        self._taking = holding(row(self.use, self.drafts, STRETCH, spacing=14))
        self._course = card(
            "",
            column(self.title, self.subject, spacing=0),
            *(self.going, self._scores, self.note, self.remarks, self.trouble),
            *(self._paused, self._taking),
        )
        self._curves = card("", self.curves)
        self._welcome = _welcome()
        layout = column(self._welcome, self._course, self._curves, spacing=10)
        layout.addStretch(0)
        for each in (self._welcome, self._curves):
            layout.setStretchFactor(each, 1)
        self.setLayout(layout)
        trainer.progressed.connect(self._draw)
        for signal in (trainer.changed, self._bench.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _draw(self) -> None:
        trainer, order = self._trainer, self._trainer.order
        self.curves.draw(trainer.curve, order.epochs if order and not trainer.finished else None)
        self._curves.setVisible(not self.curves.isHidden())

    def _refresh(self) -> None:
        trainer, order = self._trainer, self._trainer.order
        finished = None if trainer.is_running else trainer.finished
        self._welcome.setVisible(not order)
        self._course.setVisible(bool(order))
        self.going.refresh()
        self._draw()
        if not order:
            return
        source = name_of([Path(each) for each in order.paths])
        parts = (words.tool_title(order.tool), translated(order.method.title), source)
        self.subject.setText(words.BETWEEN.join(parts))
        show_text(self.trouble, say(trainer.failure) if trainer.failure else "")
        show_text(self.remarks, " ".join(map(say, finished.remarks)) if finished else "")
        self._paused.setVisible(trainer.is_paused)
        self.resume.setVisible(order.method.resumes)
        self.again.setVisible(not order.method.resumes)
        self._taking.setVisible(bool(finished))
        self._scores.setVisible(bool(finished and finished.outcome))
        if trainer.is_running:
            title, note = tr("Training"), tr("You can go on working in Try and Annotate meanwhile.")
        elif finished:
            title = tr("The new model is ready")
            set_kind(self.use, "primary")
            note = self._show_scores(finished.outcome) if finished.outcome else ""
            self._show_use(order)
        else:
            title = tr("Training has stopped")
            note = tr("It continues from its last finished round, unless the texts have changed.")
            note = (
                note
                if order.method.resumes
                else tr("This kind of model starts from the beginning.")
            )
        self.title.setText(title)
        show_text(self.note, "" if trainer.failure else note)

    def _show_scores(self, outcome: Outcome) -> str:
        """Returns what they mean."""
        new, *others = (each.overall for each in outcome.standings)
        self.scores[1].setVisible(bool(others))
        for score, standing in zip(self.scores, outcome.standings, strict=False):
            score.value.setText(f"{standing.overall.f1:.0%}")
            score.model.setText(words.title_of(standing.entry))
        lead = new.f1 - others[0].f1 if others else None
        if lead is None:
            verdict = tr("The score is on text that was held back from training.")
        elif abs(lead) < _ALIKE:
            verdict = tr("On text that was held back from training, the two do about as well.")
        elif lead > 0:
            verdict = tr("On text that was held back from training, the new model does better.")
        else:
            verdict = tr("On text that was held back from training, the new model does worse.")
            set_kind(self.use, "")
        if new.gold < _FEW:
            verdict += " " + tr(
                "With so few examples held back ({count}), the scores are rough.", count=new.gold
            )
        return verdict

    def _show_use(self, order: Order) -> None:
        finished, home = self._trainer.finished, Path(order.home)
        with self._context.session.reported():
            there = Shelf(order.tool, home)
            chosen = there.chosen
            is_used = bool(finished and chosen and chosen.identity == finished.entry.identity)
            self.use.setText(tr("In use") if is_used else tr("Use this one"))
            self.use.setEnabled(not is_used)
            self.drafts.setVisible(home != shelf.own_home() and not is_used)
            said = [self.remarks.text()]
            if home != self._bench.home:
                said.append(
                    tr("It is for drafts in Try, and not for the open project.")
                    if home == shelf.own_home()
                    else tr("It is for the project “{name}”, which is not open.", name=home.stem)
                )
            if chosen and chosen.origin is Origin.LEARNED:
                said.append(
                    tr("If you use the new model, suggestions stop learning as you annotate.")
                )
            show_text(self.remarks, " ".join(said).strip())

    def _use(self) -> None:
        order, finished = self._trainer.order, self._trainer.finished
        if order and finished:
            homes = [Path(order.home), *[shelf.own_home()] * self.drafts.isChecked()]
            for home in dict.fromkeys(homes):
                self._bench.use(order.tool, finished.entry, home)


def _welcome() -> Panel:
    about = tr(
        "A tenth of your text is held back. At the end the new model and the one in use are both "
        "scored on it, and you choose between them. Nothing changes until you do."
    )
    lines = (label(tr("Teach a model your own way"), "title"), label(about, "muted", wrap=True))
    for line in lines:
        line.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return Panel("card", column(STRETCH, *lines, STRETCH, STRETCH, margins=(90, 20, 90, 20)))
