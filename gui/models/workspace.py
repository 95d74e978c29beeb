"""Puts the Models workspace together."""

from enum import IntEnum

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gui.context import Context
from gui.language import tr
from gui.models.compare import CompareView
from gui.models.installed import InstalledView
from gui.models.train import TrainView
from gui.widgets import Tabs, column, label, row, stretching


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
        promise = label(
            tr("Every model runs on this computer. Fusen asks before it downloads one."),
            "muted",
            wrap=True,
        )
        promise.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        bar = stretching(row(self.tabs, promise, margins=(0, 0, 8, 0)), promise)
        self.setLayout(stretching(column(bar, self.tabs.pages, spacing=10), self.tabs.pages))
