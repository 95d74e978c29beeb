"""The dialogs of the Annotate workspace."""
