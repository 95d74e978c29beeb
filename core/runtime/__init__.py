"""Pretrained models: the catalogue, download, conversion and the worker process."""
