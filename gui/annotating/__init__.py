"""The Annotate workspace: a corpus, its labels and its team."""
