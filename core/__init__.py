"""Fusen's engine. Nothing here imports Qt."""
