"""The Texts view: the list on the left, the open text, and the panels on the right."""
