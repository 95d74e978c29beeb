"""Tests use the real models. They are downloaded into the user's cache on the first run."""

import os

import pytest
from hypothesis import settings

from core.errors import ignore
from core.runtime import installed
from core.runtime.catalogue import EMBEDDER, ENCODER, T5_SMALL
from core.store.project import Project
from core.tools.engine import Engine
from tests.support.hub import Hub

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=80, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FUSEN_DATA", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def models():
    """The folder of each real model."""
    wanted = (ENCODER, EMBEDDER, T5_SMALL)
    return [installed.folder_of(installed.install_first([model], ignore)) for model in wanted]


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FUSEN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def cache(models, empty_cache):
    """A cache of the test's own that holds the real models and nothing else."""
    (empty_cache / "models").mkdir(parents=True)
    for folder in models:
        (empty_cache / "models" / folder.name).symlink_to(folder)
    return empty_cache


@pytest.fixture
def hub(monkeypatch):
    with Hub() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server


@pytest.fixture(scope="session")
def engine(models):
    return Engine()


@pytest.fixture(scope="session")
def marian(tmp_path_factory):
    from tests.support.marian import train_marian

    return train_marian(tmp_path_factory.mktemp("marian") / "tiny-ja-en")


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "work.fusen", create=True) as opened:
        yield opened
