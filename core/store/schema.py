"""The tables of a project file. A change here needs a migration in migrations/versions."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    text,
)
from sqlalchemy.schema import SchemaItem

from core.documents import Status

metadata = MetaData()


def _table(name: str, *columns: SchemaItem) -> Table:
    # Undo finds rows by id, so an id must never be given out twice.
    key = Column("id", Integer, primary_key=True)
    return Table(name, metadata, key, *columns, sqlite_autoincrement=True)


def _marks(name: str, *owner: ForeignKey) -> Table:
    return _table(
        name,
        Column("document_id", Integer, *owner, nullable=False),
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
        # Fragments or relation ends, counted from `start` so that they move with it.
        Column("parts", JSON(none_as_null=True)),
        Index(f"ix_{name}_place", "document_id", "start", "end"),
    )


def _document() -> ForeignKey:
    return ForeignKey("documents.id", deferrable=True, initially="DEFERRED")


documents = _table(
    "documents",
    Column("lang", Text),
    Column("detected_lang", Text),
    Column("meta", JSON, nullable=False),
    Column("text", Text, nullable=False),
    Column("indexed", Boolean, nullable=False, server_default=false()),  # this very text
    Index("ix_documents_unindexed", "id", sqlite_where=text("indexed = 0")),
)

# What people decided. These five and `documents` are what undo covers.
annotations = _marks("annotations", _document())
rejections = _marks("rejections", _document())
reviews = _table(
    "reviews",
    Column("document_id", Integer, nullable=False, index=True),
    Column("layer", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("stage", Text, nullable=False),
)
assignments = _table(
    "assignments",
    Column("document_id", Integer, nullable=False, index=True),
    Column("author", Text, nullable=False),
    Column("share", Text, nullable=False),
    Column("share_id", Integer, nullable=False),  # the text's id in that share
    Column("digest", Text, nullable=False),  # of their work on it, as last seen there
)
settings = _table(
    "settings",
    Column("name", Text, nullable=False, unique=True),
    Column("value", JSON, nullable=False),
)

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
ranking = Table(
    "ranking",
    metadata,
    Column("layer", Text, primary_key=True),
    Column("document_id", Integer, primary_key=True),
    Column("usefulness", Float, nullable=False),
)
lemmatised = Table("lemmatised", metadata, Column("document_id", Integer, primary_key=True))

# What search looks things up in; see index.py. Each has a row for a document and keeps no text.
INDEXES = {
    # Text outside ASCII, a token a character: trigrams would miss words shorter than three.
    "letters": "tokenize = 'ascii'",
    # ASCII text. Its few letters are each too common to look up.
    "trigrams": "tokenize = 'trigram case_sensitive 1', detail = none",
    "lemmas": "tokenize = 'ascii', detail = none",
}
CREATE_INDEXES = [
    f"CREATE VIRTUAL TABLE IF NOT EXISTS {name} USING fts5(text, content='', columnsize=0, {how})"
    for name, how in INDEXES.items()
] + [
    # Fewer and larger segments, merged less often, make an import quicker.
    f"INSERT INTO {name} ({name}, rank) VALUES {option}"
    for name in INDEXES
    for option in (("automerge", 16), ("hashsize", 8_000_000))
]

edits = _table(
    "edits",
    Column("name", Text, nullable=False),
    Column("document_id", Integer),
    Column("created", Text, nullable=False),
    Column("undone", Boolean, nullable=False, index=True),
    Column("about", Text),
)
changes = _table(
    "changes",
    Column("edit_id", ForeignKey("edits.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("table_name", Text, nullable=False),
    Column("first_id", Integer, nullable=False),
    Column("last_id", Integer, nullable=False),
    Column("rows", JSON, nullable=False),
    Column("ids", JSON(none_as_null=True)),  # where it is not all from the first to the last
)

models = Table(
    "models",
    metadata,
    Column("tool", Text, primary_key=True),
    Column("config", JSON, nullable=False),
    Column("weights", LargeBinary, nullable=False),
)

MARKS = {Status.ACCEPTED: annotations, Status.REJECTED: rejections, Status.SUGGESTED: suggestions}
