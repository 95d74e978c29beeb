"""Layers and labels, reviews, relations, shares, the queue and the search index."""

import sqlalchemy as sa
from alembic import op

from core.documents import Kind
from core.scheme import Scheme
from core.store import index
from core.store.database import to_json
from core.store.schema import CREATE_INDEXES

revision = "0002"
down_revision = "0001"


def _create(name: str, *columns: sa.schema.SchemaItem) -> None:
    key = sa.Column("id", sa.Integer, primary_key=True)
    op.create_table(name, key, *columns, sqlite_autoincrement=True)


def upgrade() -> None:
    _change_tables()
    connection = op.get_bind()
    run = connection.exec_driver_sql
    for texts in run("SELECT id, text FROM documents").partitions(500):
        index.add(connection, map(tuple, texts))
    run("UPDATE documents SET indexed = 1")
    # Training has taken every annotated text as finished, and its marks as one piece of work.
    run(
        "INSERT INTO reviews (document_id, layer, author, stage) "
        "SELECT document_id, layer, max(coalesce(author, '')), 'finished' "
        "FROM annotations WHERE label != '' GROUP BY 1, 2"
    )
    used = run(
        "SELECT DISTINCT layer, "
        """iif(start IS NULL, 'document', iif(start = "end", 'point', 'span')), label """
        "FROM annotations"
    )
    scheme = Scheme().covering((layer, Kind(kind), label) for layer, kind, label in used)
    run("INSERT INTO settings (name, value) VALUES ('scheme', ?)", (to_json(scheme),))


def _change_tables() -> None:
    indexed = sa.Column("indexed", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("documents", indexed)
    op.create_index(
        "ix_documents_unindexed", "documents", ["id"], sqlite_where=sa.text("indexed = 0")
    )
    for table in ("annotations", "rejections", "suggestions"):
        op.add_column(table, sa.Column("parts", sa.JSON))
        op.drop_index(f"ix_{table}_document_id")
        op.create_index(f"ix_{table}_place", table, ["document_id", "start", "end"])
    op.add_column("edits", sa.Column("about", sa.Text))
    op.add_column("changes", sa.Column("ids", sa.JSON))
    _create(
        "reviews",
        sa.Column("document_id", sa.Integer, nullable=False, index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("layer", "author", "stage")),
    )
    _create(
        "assignments",
        sa.Column("document_id", sa.Integer, nullable=False, index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("author", "share")),
        sa.Column("share_id", sa.Integer, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
    )
    _create(
        "settings",
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("value", sa.JSON, nullable=False),
    )
    op.create_table(
        "ranking",
        sa.Column("layer", sa.Text, primary_key=True),
        sa.Column("document_id", sa.Integer, primary_key=True),
        sa.Column("usefulness", sa.Float, nullable=False),
    )
    op.create_table("lemmatised", sa.Column("document_id", sa.Integer, primary_key=True))
    for statement in CREATE_INDEXES:
        op.execute(statement)
