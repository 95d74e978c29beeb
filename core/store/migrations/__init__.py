"""Alembic migrations. A file in versions/ starts with its revision number."""
