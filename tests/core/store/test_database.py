import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine

from core.documents import Document
from core.errors import FusenError
from core.store import corpus, schema
from core.store.database import Database, migrate
from core.store.project import Project


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def is_no_index(name, *_):
    return not (name or "").startswith(tuple(schema.INDEXES))


def test_the_migrations_build_what_a_new_project_has(project):
    new = Database(project.path, create=False)
    with (
        closing(new),
        new.reading() as created,
        create_engine("sqlite://", poolclass=NullPool).begin() as migrated,
    ):
        migrate(migrated)
        contexts = [
            MigrationContext.configure(each, opts={"include_name": is_no_index})
            for each in (created, migrated)
        ]
        assert contexts[0].get_current_revision() == contexts[1].get_current_revision()
        assert [compare_metadata(each, schema.metadata) for each in contexts] == [[], []]


@pytest.mark.parametrize("create", [True, False])
@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_text("a shopping list\n" * 40),
        lambda path: run_sql(path, "CREATE TABLE other (x)"),
    ],
)
def test_another_kind_of_file_is_refused_and_left_alone(tmp_path, make, create):
    make(path := tmp_path / "other.fusen")
    before = path.read_bytes()
    with pytest.raises(FusenError, match="not a Fusen project"):
        Project(path, create=create)
    assert path.read_bytes() == before


def test_a_project_from_a_newer_fusen_is_refused(project):
    run_sql(project.path, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(FusenError, match="newer Fusen"):
        Project(project.path)


def test_a_locked_project_is_a_message(project, monkeypatch):
    monkeypatch.setattr("core.store.database._WAIT_FOR_LOCK", 0)
    with (
        Project(project.path) as other,
        project.edit("Hold"),
        pytest.raises(FusenError, match="another program"),
    ):
        corpus.add_documents(other, [Document("text")])


@pytest.mark.parametrize("name", ["付箋 100%.fusen", "a?b#c.fusen"])
def test_a_closed_project_is_one_file_whatever_its_name(tmp_path, name):
    text = "'); DROP TABLE documents; --\0 😀"
    with Project(tmp_path / name, create=True) as project:
        corpus.add_documents(project, [Document(text)])
    assert [path.name for path in tmp_path.iterdir()] == [name]
    with Project(tmp_path / name) as project:
        assert project.document(1).text == text
