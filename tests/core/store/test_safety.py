import os

import pytest

from core.documents import Document
from core.errors import FusenError
from core.store import backups, corpus
from core.store.project import Project
from tests.support.corpus import add, mark, said
from tests.support.crashing import kill_repeatedly


def test_a_killed_process_loses_no_acknowledged_mark(tmp_path):
    acknowledged, lost, damaged = kill_repeatedly(tmp_path / "p.fusen", 12)
    assert acknowledged
    assert (lost, damaged) == (0, 0)


def test_a_full_disk_is_a_message_and_work_goes_on_afterwards(project):
    def allow(pages):
        with project.reading() as connection:
            connection.exec_driver_sql(f"PRAGMA max_page_count = {pages}")

    add(project, "Ann met Bob")
    mark(project, 1, "Ann", "PER")
    allow(1)  # SQLite then fails as it does on a full disk
    with pytest.raises(FusenError, match="disk is full"):
        corpus.add_documents(project, [Document("word " * 1000)] * 100)
    allow(10**6)
    mark(project, 1, "Bob", "PER")
    assert (project.count(), said(project)) == (1, [("Ann", "PER"), ("Bob", "PER")])


def test_a_read_only_folder_is_a_message_and_the_file_is_left_alone(project, monkeypatch):
    project.close()
    before = project.path.read_bytes()
    # Permissions do not bind the superuser, who may be running this.
    monkeypatch.setattr(os, "access", lambda path, _mode: path != project.path.parent)
    with pytest.raises(FusenError, match="read-only"):
        Project(project.path)
    assert project.path.read_bytes() == before


def test_a_read_only_file_can_be_read_and_an_edit_is_a_message(project):
    add(project, "Ann")
    with project.reading() as connection:
        connection.exec_driver_sql("PRAGMA query_only = ON")  # SQLite then fails in the same way
    with pytest.raises(FusenError, match="read-only"):
        mark(project, 1, "Ann", "PER")
    assert (project.count(), said(project)) == (1, [])


def test_a_damaged_file_is_a_message(project):
    add(project, *["some words"] * 3000)
    project.close()
    project.path.write_bytes(project.path.read_bytes()[:120_000])
    with pytest.raises(FusenError, match="damaged"), Project(project.path) as damaged:
        list(damaged.documents())


def test_backups_rotate_and_are_restored_beside_the_project(project, tmp_path):
    for number in range(backups.KEPT + 2):
        add(project, f"text {number}")
        assert backups.back_up(project)
        assert backups.back_up(project) is None
    kept = backups.backups()
    assert [each.name for each in kept] == ["work"] * backups.KEPT
    with pytest.raises(FusenError, match="exists already"):
        backups.restore(kept[1], project.path)
    backups.restore(kept[1], tmp_path / "restored.fusen")
    with Project(tmp_path / "restored.fusen") as restored:
        assert restored.count() == project.count() - 1
