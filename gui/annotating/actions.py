"""The Annotate workspace's part of the table of actions."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from core.documents import Stage
from core.errors import phrase
from gui import files
from gui.action import Action, Menu, Place
from gui.annotating.dialogs import projects, team
from gui.annotating.dialogs.exporting import ExportDialog
from gui.annotating.texts.marking import Marking
from gui.annotating.texts.view import TextsView
from gui.annotating.workspace import Tab

if TYPE_CHECKING:
    from gui.window import Window


def _has_project(window: "Window") -> bool:
    return window.desk.is_open


def _has_text(window: "Window") -> bool:
    return bool(window.desk.document.id)


def _leads(window: "Window") -> bool:
    return _has_text(window) and not window.desk.project.share


def _project(
    name: str,
    title: str,
    run: Callable[["Window"], object],
    keys: str = "",
    when: Callable[["Window"], bool] = _has_project,
) -> Action:
    return Action(name, title, run, keys, Place.ANNOTATE, when)


def _view(
    name: str, title: str, keys: str, run: Callable[[TextsView], object], place: Place = Place.TEXTS
) -> Action:
    return Action(name, title, lambda window: run(window.annotating.texts), keys, place, _has_text)


def _page(
    name: str, title: str, keys: str, run: Callable[..., object], **options: object
) -> Action:
    return _view(name, title, keys, lambda view: run(view.marking, **options), Place.PAGE)


def _open_tab(tab: Tab, window: "Window") -> None:
    window.annotating.tabs.open(tab)


FILE: Menu = [
    Action(
        "start",
        phrase("Start a project from files…"),
        lambda w: files.ask_to_import(w, is_new=True),
    ),
    _project(
        "sample",
        phrase("Open the sample project"),
        lambda w: projects.open_sample(w.context),
        when=lambda _w: True,
    ),
    _project("import", phrase("Import…"), lambda w: files.ask_to_import(w, is_new=False), "Ctrl+I"),
    _project(
        "import folder", phrase("Import a folder…"), files.ask_for_folder, when=lambda _w: True
    ),
    _project(
        "export project",
        phrase("Export…"),
        lambda w: ExportDialog(w.context, w),
        "Ctrl+E",
        _has_text,
    ),
    Action("restore", phrase("Restore a backup…"), lambda w: projects.BackupsDialog(w.context, w)),
]
EDIT: Menu = [
    _page("copy words", phrase("Copy"), "Ctrl+C", Marking.copy),
    _project(
        "find",
        phrase("Search for the selection"),
        lambda w: w.annotating.look_for_selection(),
        "Ctrl+F",
        _has_text,
    ),
    _view("correct", phrase("Correct the text"), "F2", lambda view: view.text.toggle_correcting()),
    _view("delete text", phrase("Delete this text"), "", TextsView.delete),
    None,
    _view("add label", phrase("Add a label"), "Ctrl+L", TextsView.add_label),
    _view("add layer", phrase("New layer…"), "", lambda view: view.labels.add_layer()),
    _view("next layer", phrase("Work on the next layer"), "Ctrl+Shift+L", TextsView.next_layer),
]
MARKS: Menu = [
    _page("take", phrase("Accept"), "Space", Marking.decide, accept=True),
    _page("drop", phrase("Reject or remove"), "Del Backspace", Marking.decide, accept=False),
    _page("unsure", phrase("Flag as unsure"), "?", Marking.toggle_unsure),
    _view("note", phrase("Write a note"), ";", lambda view: view.details.write_note(), Place.PAGE),
    _page("link", phrase("Link to another mark"), ">", Marking.start_link),
    _page("fragment", phrase("Add the selection to the last mark"), "+", Marking.add_fragment),
    _page("everywhere", phrase("Label these words everywhere"), "*", Marking.label_everywhere),
    None,
    *(
        _page(
            title, title, keys, Marking.move_edge, at_end=at_end, forward=forward, by_character=fine
        )
        for title, keys, at_end, forward, fine in (
            (phrase("End a word later"), "Shift+Right", True, True, False),
            (phrase("End a word earlier"), "Shift+Left", True, False, False),
            (phrase("Start a word earlier"), "[", False, False, False),
            (phrase("Start a word later"), "]", False, True, False),
            (phrase("End a character later"), "Ctrl+Shift+Right", True, True, True),
            (phrase("End a character earlier"), "Ctrl+Shift+Left", True, False, True),
            (phrase("Start a character earlier"), "{", False, False, True),
            (phrase("Start a character later"), "}", False, True, True),
        )
    ),
]
GO: Menu = [
    _view(
        "finish",
        phrase("Finish and go on"),
        "Return Enter",
        lambda view: view.review(Stage.FINISHED),
        Place.PAGE,
    ),
    _view("skip", phrase("Skip and go on"), "Ctrl+J", lambda view: view.review(Stage.SKIPPED)),
    _page("reopen", phrase("Reopen text"), "", Marking.review, stage=None),
    _view("next text", phrase("Next text"), "Ctrl+Down", lambda view: view.turn(forward=True)),
    _view(
        "previous text", phrase("Previous text"), "Ctrl+Up", lambda view: view.turn(forward=False)
    ),
    None,
    *(
        _page(title, title, keys, move, forward=forward)
        for title, keys, move, forward in (
            (phrase("Next mark"), "Tab", Marking.move_to_mark, True),
            (phrase("Previous mark"), "Shift+Tab", Marking.move_to_mark, False),
            (phrase("Next word"), "Right", Marking.move_by_word, True),
            (phrase("Previous word"), "Left", Marking.move_by_word, False),
            (phrase("Next character"), "Ctrl+Right", Marking.move_by_character, True),
            (phrase("Previous character"), "Ctrl+Left", Marking.move_by_character, False),
            (phrase("Next line"), "Down", Marking.move_by_line, True),
            (phrase("Previous line"), "Up", Marking.move_by_line, False),
            (phrase("Start of the text"), "Home", Marking.move_to_edge, False),
            (phrase("End of the text"), "End", Marking.move_to_edge, True),
        )
    ),
    _page("deselect", phrase("Select nothing"), "Esc", Marking.cancel),
    _view("pane", phrase("Next panel"), "F6", TextsView.next_pane),
]
PROJECT: Menu = [
    *(
        _project(
            f"view {tab.name}",
            title,
            partial(_open_tab, tab),
            f"Ctrl+{tab + 1}",
            _leads if tab is Tab.ADJUDICATE else _has_text,
        )
        for tab, title in zip(
            Tab,
            (
                phrase("Texts"),
                phrase("Search"),
                phrase("Consistency"),
                phrase("Progress"),
                phrase("Team"),
                phrase("Adjudicate"),
                phrase("Likely mistakes"),
            ),
            strict=True,
        )
    ),
    None,
    _project(
        "annotator",
        phrase("Who is annotating?"),
        lambda w: projects.AnnotatorDialog(w.context, w),
        when=lambda w: _has_project(w) and not w.desk.project.share,
    ),
    _project(
        "split", phrase("Split into shares…"), lambda w: team.SplitDialog(w.context, w), when=_leads
    ),
    _project(
        "merge", phrase("Merge shares…"), lambda w: team.ask_to_merge(w.context, w), when=_leads
    ),
    _project(
        "save labels",
        phrase("Send labels and guidelines…"),
        lambda w: team.ask_to_save_labels(w.context, w),
    ),
    _project(
        "load labels",
        phrase("Load labels and guidelines…"),
        lambda w: team.ask_to_load_labels(w.context, w),
    ),
]
