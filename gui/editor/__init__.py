"""The text editor that shows marks in the line."""
