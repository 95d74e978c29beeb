"""The Try workspace: one text, and all that the tools make of it."""
