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
def newcomer(someone, empty_cache):
    """A user with no models, who can still do everything by hand."""
    return someone.start()


@pytest.fixture
def annotating(newcomer, tmp_path):
    """Opens a project of these texts. With no models, nothing is suggested unasked."""
    return partial(newcomer.open, tmp_path / "work.fusen")
