"""Puts the Models workspace together."""

from enum import IntEnum

from PySide6.QtWidgets import QWidget

from gui.context import Context
from gui.language import tr
from gui.models.compare import CompareView
from gui.models.installed import InstalledView
from gui.models.train import TrainView
from gui.widgets import STRETCH, Tabs, column, label, row, stretching


class Tab(IntEnum):
    INSTALLED = 0
    TRAIN = 1
    COMPARE = 2


class ModelsWorkspace(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.tabs = Tabs(
            {
                tr("Installed"): lambda: InstalledView(context),
                tr("Train"): lambda: TrainView(context),
                tr("Compare"): lambda: CompareView(context),
            }
        )
        self.tabs.open(Tab.TRAIN if context.bench.trainer.is_paused else Tab.INSTALLED)
        promise = tr("Every model runs on this computer. Fusen asks before it downloads one.")
        bar = row(self.tabs, STRETCH, label(promise, "muted"), margins=(0, 0, 8, 0))
        self.setLayout(stretching(column(bar, self.tabs.pages, spacing=10), self.tabs.pages))
