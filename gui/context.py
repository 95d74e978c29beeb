"""What every workspace is built from."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from gui.analysis import Analyser
from gui.annotating.desk import Desk
from gui.annotating.learner import Learner
from gui.downloads import Downloads
from gui.models.bench import Bench
from gui.preferences import Preferences
from gui.session import Session
from gui.theme import Theme


class Notices(QObject):
    """Short confirmations, which the window shows for a moment."""

    posted = Signal(str)


@dataclass(frozen=True)
class Context:
    session: Session
    analyser: Analyser
    desk: Desk
    learner: Learner
    downloads: Downloads
    bench: Bench
    preferences: Preferences
    notices: Notices
    theme: Theme
