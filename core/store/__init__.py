"""Projects: one SQLite file each, changed only through named edits."""
