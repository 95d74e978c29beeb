"""Documents, their marks, the history of edits, and trained models."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _create(name: str, *columns: sa.schema.SchemaItem) -> None:
    key = sa.Column("id", sa.Integer, primary_key=True)
    op.create_table(name, key, *columns, sqlite_autoincrement=True)


def upgrade() -> None:
    _create(
        "documents",
        *(sa.Column(name, sa.Text) for name in ("lang", "detected_lang")),
        sa.Column("meta", sa.JSON, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    for table in ("annotations", "rejections", "suggestions"):
        owner = sa.ForeignKey("documents.id", deferrable=True, initially="DEFERRED")
        owners = () if table == "suggestions" else (owner,)
        _create(
            table,
            sa.Column("document_id", sa.Integer, *owners, nullable=False, index=True),
            sa.Column("layer", sa.Text, nullable=False),
            *(sa.Column(name, sa.Integer) for name in ("start", "end")),
            *(sa.Column(name, sa.Text) for name in ("label", "value")),
            sa.Column("score", sa.Float),
            *(sa.Column(name, sa.Text) for name in ("model", "author", "created")),
            sa.Column("details", sa.JSON, nullable=False),
        )
    op.create_table(
        "analyses",
        sa.Column("document_id", sa.Integer, primary_key=True),
        sa.Column("tool", sa.Text, primary_key=True),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("finished", sa.Boolean, nullable=False),
    )
    _create(
        "edits",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("document_id", sa.Integer),
        sa.Column("created", sa.Text, nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False, index=True),
    )
    edit = sa.ForeignKey("edits.id", ondelete="CASCADE")
    _create(
        "changes",
        sa.Column("edit_id", sa.Integer, edit, nullable=False, index=True),
        sa.Column("table_name", sa.Text, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("first_id", "last_id")),
        sa.Column("rows", sa.JSON, nullable=False),
    )
    op.create_table(
        "models",
        sa.Column("tool", sa.Text, primary_key=True),
        sa.Column("config", sa.JSON, nullable=False),
        sa.Column("weights", sa.LargeBinary, nullable=False),
    )
