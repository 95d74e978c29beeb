"""The views of a whole project."""
