"""Files that ship with Fusen: weights, the topic inventory, samples, icons and translations."""

from pathlib import Path

RESOURCES = Path(__file__).parent
