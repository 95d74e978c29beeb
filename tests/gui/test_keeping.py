"""The open project's file: other windows and processes, copies and backups."""

import json
import subprocess
import sys

import pytest

from core.documents import Document
from core.errors import FusenError
from core.store.backups import backups
from gui.keeper import Keeper
from resources import RESOURCES
from tests.support.corpus import accepted


def exported(path):
    """Its one text, as another process reads it."""
    command = [sys.executable, RESOURCES.parent / "main.py", "export", path, "-"]
    return json.loads(subprocess.check_output(command) or "{}")


@pytest.mark.parametrize("keys", [["Right"], ["Right", "F2"], [";", "x"]])
def test_nothing_carries_over_to_the_same_text_number_in_another_project(
    annotating, tmp_path, keys
):
    user = annotating("Ann")
    user.keys(*keys)
    user.open(tmp_path / "other.fusen", "Bob")
    assert (user.sheet.selection, user.sheet.isVisible(), user.texts.details.note.text()) == (
        (0, 0),
        True,
        "",
    )
    assert user.desk.project.marks(1) == []


def test_a_second_window_is_refused_until_the_first_has_closed(annotating, tmp_path, qapp):
    user = annotating("Ann")
    with pytest.raises(FusenError, match="open in another Fusen window"):
        Keeper(tmp_path / "work.fusen", qapp, create=False)
    user.quit()
    Keeper(tmp_path / "work.fusen", qapp, create=False).close()


def test_a_file_copied_while_it_is_open_has_the_marks_after_a_moment(annotating, tmp_path):
    user = annotating("Ann")
    user.keys("Right", "1")

    def copied():
        (tmp_path / "copy.fusen").write_bytes((tmp_path / "work.fusen").read_bytes())
        return exported(tmp_path / "copy.fusen")["annotations"]

    user.wait_until(copied)


@pytest.mark.parametrize("name", ["work.fusen", "data/drafts.fusen"])
def test_looking_into_the_files_as_a_dialog_does_lets_no_process_remove_the_log(
    annotating, tmp_path, name
):
    user = annotating("Ann")
    for path in tmp_path.glob(f"{name}*"):
        path.read_bytes()
    exported(tmp_path / name)
    user.keys("Right", "1")
    user.window.session.add_drafts([Document("Bob", marks=(accepted(0, 3, "PER"),))])
    assert exported(tmp_path / name)["annotations"]


def test_a_backup_is_restored_from_the_menu(annotating, tmp_path):
    user = annotating("Ann")
    user.keys("Right", "1")
    user.quit()
    made_on_closing = backups()[0]  # A slow computer has made an earlier one too.
    user.start()
    user.keys("Tab", "Del")
    user.command("restore")
    user.dialog.table.selectRow(user.dialog.table.items.index(made_on_closing))
    with user.saving(tmp_path / "restored"):
        user.confirm()
    assert (user.desk.project.path.name, user.said()) == ("restored.fusen", [("Ann", "PER")])
