"""The text as it is annotated: read-only, and laid out only where it is seen."""
