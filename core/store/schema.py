"""The tables of a project file. A change here needs a migration in migrations/versions."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

from core.documents import Status

metadata = MetaData()


def _table(name: str, *columns: Column[Any]) -> Table:
    # Undo finds rows by id, so an id must never be given out twice.
    key = Column("id", Integer, primary_key=True)
    return Table(name, metadata, key, *columns, sqlite_autoincrement=True)


def _marks(name: str, *owner: ForeignKey) -> Table:
    return _table(
        name,
        Column("document_id", Integer, *owner, nullable=False, index=True),
        Column("layer", Text, nullable=False),
        Column("start", Integer),
        Column("end", Integer),
        Column("label", Text),
        Column("value", Text),
        Column("score", Float),
        Column("model", Text),
        Column("author", Text),
        Column("created", Text),
        Column("details", JSON, nullable=False),
    )


def _document() -> ForeignKey:
    return ForeignKey("documents.id", deferrable=True, initially="DEFERRED")


documents = _table(
    "documents",
    Column("lang", Text),
    Column("detected_lang", Text),
    Column("meta", JSON, nullable=False),
    Column("text", Text, nullable=False),
)

# What people decided. These two and `documents` are what undo covers.
annotations = _marks("annotations", _document())
rejections = _marks("rejections", _document())

# What tools found. These rows wait for a removed document, since undo can bring it back.
suggestions = _marks("suggestions")
analyses = Table(
    "analyses",
    metadata,
    Column("document_id", Integer, primary_key=True),
    Column("tool", Text, primary_key=True),
    Column("options", JSON, nullable=False),
    Column("finished", Boolean, nullable=False),
)

edits = _table(
    "edits",
    Column("name", Text, nullable=False),
    Column("document_id", Integer),
    Column("created", Text, nullable=False),
    Column("undone", Boolean, nullable=False, index=True),
)
changes = _table(
    "changes",
    Column("edit_id", ForeignKey("edits.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("table_name", Text, nullable=False),
    Column("first_id", Integer, nullable=False),
    Column("last_id", Integer, nullable=False),
    Column("rows", JSON, nullable=False),
)

models = Table(
    "models",
    metadata,
    Column("tool", Text, primary_key=True),
    Column("config", JSON, nullable=False),
    Column("weights", LargeBinary, nullable=False),
)

MARKS = {Status.ACCEPTED: annotations, Status.REJECTED: rejections, Status.SUGGESTED: suggestions}
