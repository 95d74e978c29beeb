"""Charts. Importing this is slow, so it waits until one is shown."""

from collections.abc import Sequence

import pyqtgraph
from PySide6.QtWidgets import QWidget

from gui.theme import Theme, faded, font
from gui.widgets import column


class ShareChart(QWidget):
    """A line of shares from 0 to 1, shown as percentages."""

    def __init__(self, theme: Theme, across: str) -> None:
        super().__init__()
        self._plot = pyqtgraph.PlotWidget(background=theme.card, enableMenu=False)
        self._plot.setMouseEnabled(False, False)
        self._plot.hideButtons()
        self._plot.showGrid(y=True, alpha=0.35)
        self._plot.setYRange(0, 1)
        for side in ("left", "bottom"):
            axis = self._plot.getAxis(side)
            axis.setPen(theme.border)
            axis.setTextPen(theme.muted)
            axis.setTickFont(font(11))
        self._plot.getAxis("left").setTicks([[(n / 4, f"{n / 4:.0%}") for n in range(5)]])
        self._plot.getAxis("bottom").setLabel(across, color=theme.muted)
        self._plot.getAxis("bottom").enableAutoSIPrefix(False)
        self._line = self._plot.plot(
            pen=pyqtgraph.mkPen(theme.accent, width=2),
            symbol="o",
            symbolSize=7,
            symbolBrush=theme.accent,
            symbolPen=None,
            fillLevel=0,
            brush=faded(theme.accent, 0.1),
            antialias=True,
        )
        self.setLayout(column(self._plot))
        self.setFixedHeight(300)

    def draw(self, points: Sequence[Sequence[float]]) -> None:
        across, shares = zip(*points, strict=True)
        self._line.setData(across, shares)
        self._plot.setXRange(0, max(across), padding=0.04)
        self._plot.getAxis("bottom").setTicks([[(x, f"{x:,.0f}") for x in across]])
