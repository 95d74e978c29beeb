"""The SQLite file: opening it, bringing it up to date, and transactions."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, compress, cycle
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    NullPool,
    Table,
    bindparam,
    create_engine,
    func,
    select,
)
from sqlalchemy.exc import DatabaseError, IntegrityError, ProgrammingError

from core.errors import FusenError
from core.store.pinning import Pin
from core.store.schema import CREATE_INDEXES, metadata

MIGRATIONS = Path(__file__).parent / "migrations"
_APPLICATION_ID = int.from_bytes(b"FUSN")
_ROWS_A_STATEMENT = 250
_WAIT_FOR_LOCK = 3  # seconds


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def among(column: ColumnElement[int], ids: Iterable[int]) -> ColumnElement[bool]:
    """One parameter, however many ids there are."""
    return _in_json(column, to_json(list(ids)))


def among_ids(column: ColumnElement[int]) -> ColumnElement[bool]:
    """For a statement that is built once: its parameter `ids` is a list as JSON."""
    return _in_json(column, bindparam("ids"))


def _in_json(column: ColumnElement[int], array: object) -> ColumnElement[bool]:
    return column.in_(select(func.json_each(array).table_valued("value")))


def insert_rows(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Rows as SQLite stores them, less the id.

    Many go in one statement, and empty columns are not bound: each halves an import's time.
    """
    for at in range(0, len(rows), _ROWS_A_STATEMENT):
        part = rows[at : at + _ROWS_A_STATEMENT]
        is_bound = [column.count(None) < len(part) for column in zip(*part, strict=True)]
        one = f"(NULL, {', '.join('?' if each else 'NULL' for each in is_bound)})"
        values = tuple(compress(chain.from_iterable(part), cycle(is_bound)))
        connection.exec_driver_sql(
            f"INSERT INTO {table.name} VALUES {', '.join([one] * len(part))}", values
        )


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


class Database:
    def __init__(self, path: Path, *, create: bool) -> None:
        self.path = path
        self._pin: Pin | None = None
        if not create and not path.is_file():
            raise FusenError("There is no project at {file}.", file=path)
        # SQLite keeps its log beside the file, and needs that even to read.
        if path.parent.is_dir() and not os.access(path.parent, os.W_OK):
            raise self._read_only()
        engine = create_engine(
            URL.create("sqlite", database=str(path)),
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",  # transactions are begun by hand, to take the lock first
            connect_args={"timeout": _WAIT_FOR_LOCK},
            json_serializer=to_json,
        )
        with self._explained():
            self._connection = engine.connect()
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def pin(self) -> None:
        self._pin = Pin(self.path)

    def close(self) -> None:
        if self._pin:
            self._pin.release()
        self._connection.close()
        if self._pin:
            self._pin.close()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained():
            yield self._connection

    @contextmanager
    def writing(self, *, durable: bool = True) -> Iterator[Connection]:
        """One transaction. It always outlives a crash; a durable one outlives a power cut too."""
        with self._explained():
            run = self._connection.exec_driver_sql
            run(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            run("BEGIN IMMEDIATE")
            try:
                yield self._connection
                run("COMMIT")
            except BaseException:
                self._connection.connection.rollback()
                raise

    def _prepare(self, create: bool) -> None:
        with self.reading() as connection:
            run = connection.exec_driver_sql
            is_new = create and not run("SELECT count(*) FROM sqlite_master").scalar()
            if not is_new and run("PRAGMA application_id").scalar() != _APPLICATION_ID:
                raise self._not_a_project()
            revision = None if is_new else run("SELECT version_num FROM alembic_version").scalar()
            # Read from the file names, because importing Alembic would slow every start.
            known = sorted(file.name[:4] for file in MIGRATIONS.glob("versions/[0-9]*.py"))
            if not is_new and revision not in known:
                raise FusenError(
                    "{file} was saved by a newer Fusen. Update Fusen to open it.",
                    file=self.path.name,
                )
            run("PRAGMA journal_mode = WAL")
            run("PRAGMA foreign_keys = ON")
            run("PRAGMA trusted_schema = OFF")
            run("PRAGMA cache_size = -30000")  # kilobytes
            run("PRAGMA journal_size_limit = 8000000")  # bytes; an import swells the log
        if is_new:
            self._create(known[-1])
        elif revision != known[-1]:
            with self.writing() as connection:
                migrate(connection)

    def _create(self, revision: str) -> None:
        with self.writing() as connection:
            metadata.create_all(connection)
            run = connection.exec_driver_sql
            for statement in CREATE_INDEXES:
                run(statement)
            run("CREATE TABLE IF NOT EXISTS alembic_version (version_num TEXT PRIMARY KEY)")
            run("INSERT OR IGNORE INTO alembic_version VALUES (?)", (revision,))
            run(f"PRAGMA application_id = {_APPLICATION_ID}")

    def _read_only(self) -> FusenError:
        return FusenError(
            "{file} or its folder is read-only. Copy the project to a folder of your own.",
            file=self.path.name,
        )

    def _not_a_project(self) -> FusenError:
        return FusenError("{file} is not a Fusen project.", file=self.path.name)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """A full disk or a locked file is a message; a broken constraint stays a bug."""
        try:
            yield
        except (IntegrityError, ProgrammingError):
            raise
        except DatabaseError as error:
            code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise self._not_a_project() from error
            if code == sqlite3.SQLITE_READONLY:
                raise self._read_only() from error
            if code == sqlite3.SQLITE_BUSY:
                raise FusenError(
                    "{file} is being changed by another program. Try again when it has finished.",
                    file=self.path.name,
                ) from error
            if code == sqlite3.SQLITE_FULL:
                raise FusenError(
                    "The disk is full, so this change was not saved. Earlier work is safe in "
                    "{file}. Free some space and try again.",
                    file=self.path.name,
                ) from error
            if code == sqlite3.SQLITE_CORRUPT:
                raise FusenError(
                    "{file} is damaged. Restore a backup from the File menu.", file=self.path.name
                ) from error
            raise FusenError(
                "{file} cannot be used: {cause}.", file=self.path, cause=str(error.orig)
            ) from error
