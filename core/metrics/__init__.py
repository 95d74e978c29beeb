"""Scores that compare suggestions with annotations."""
