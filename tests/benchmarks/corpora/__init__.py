"""Readers of the public corpora that the shipped heads are trained and measured on."""
