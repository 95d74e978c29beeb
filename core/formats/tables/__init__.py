"""Tables: a row is a text."""
