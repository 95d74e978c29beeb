from functools import partial

import pytest
from PySide6.QtCore import QLocale

from tests.support.annotator import Annotator


@pytest.fixture
def someone(qtbot, hub, monkeypatch):
    """A user who has not started Fusen yet."""
    monkeypatch.setattr("gui.preferences.QLocale.system", lambda: QLocale("en"))
    user = Annotator(qtbot)
    yield user
    user.quit()


@pytest.fixture
def user(someone, cache):
    return someone.start()


@pytest.fixture
def newcomer(someone, empty_cache, monkeypatch):
    """A user with no models, who does everything in Annotate by hand."""
    monkeypatch.setattr("gui.annotating.learner._has_model", lambda _layer: False)
    return someone.start()


@pytest.fixture
def annotating(newcomer, tmp_path):
    """Opens a project of these texts. Nothing is suggested unasked."""
    return partial(newcomer.open, tmp_path / "work.fusen")
