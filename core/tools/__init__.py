"""Models joined to documents and projects. Importing any of it loads no model library."""
