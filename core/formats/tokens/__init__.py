"""Formats that give a text as a list of tokens, with a tag for each."""
