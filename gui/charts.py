"""Charts. Importing this is slow, so it waits until one is shown."""

from collections.abc import Sequence

import pyqtgraph
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from gui.theme import Theme, faded, font
from gui.widgets import column

_MOST_TICKS = 10


class _LineChart(QWidget):
    """Shares from 0 to 1 are shown as percentages, with a dot for each."""

    def __init__(self, theme: Theme, across: str, *, is_share: bool) -> None:
        super().__init__()
        self._plot = pyqtgraph.PlotWidget(background=theme.card, enableMenu=False)
        self._plot.setMouseEnabled(False, False)
        self._plot.hideButtons()
        self._plot.showGrid(y=True, alpha=0.35)
        for side in ("left", "bottom"):
            axis = self._plot.getAxis(side)
            axis.setPen(theme.border)
            axis.setTextPen(theme.muted)
            axis.setTickFont(font(11))
        if is_share:
            self._plot.setYRange(0, 1)
            self._plot.getAxis("left").setTicks([[(n / 4, f"{n / 4:.0%}") for n in range(5)]])
        self._plot.getAxis("bottom").setLabel(across, color=theme.muted)
        self._plot.getAxis("bottom").enableAutoSIPrefix(False)
        self._line = self._plot.plot(
            pen=pyqtgraph.mkPen(theme.accent, width=2),
            symbol="o" if is_share else None,
            symbolSize=7,
            symbolBrush=theme.accent,
            symbolPen=None,
            fillLevel=0,
            brush=faded(theme.accent, 0.1),
            antialias=True,
        )
        self.setLayout(column(self._plot))


class ShareChart(_LineChart):
    def __init__(self, theme: Theme, across: str) -> None:
        super().__init__(theme, across, is_share=True)
        self.setFixedHeight(300)

    def draw(self, points: Sequence[Sequence[float]]) -> None:
        across, shares = zip(*points, strict=True)
        self._line.setData(across, shares)
        self._plot.setXRange(0, max(across), padding=0.04)
        self._plot.getAxis("bottom").setTicks([[(x, f"{x:,.0f}") for x in across]])


class CurveChart(_LineChart):
    """A line that grows, round by round, towards the right edge."""

    def __init__(self, theme: Theme, across: str, *, is_share: bool) -> None:
        super().__init__(theme, across, is_share=is_share)
        self._is_share = is_share
        self.points: Sequence[Sequence[float]] = ()
        self._plot.setMinimumHeight(170)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def draw(self, points: Sequence[Sequence[float]], rounds: int) -> None:
        self.points = points
        values = [value for _, value in points]
        self._line.setData([at for at, _ in points], values)
        self._plot.setXRange(0, rounds, padding=0.04)
        ticks = range(0, rounds + 1, -(-rounds // _MOST_TICKS))
        self._plot.getAxis("bottom").setTicks([[(at, str(at)) for at in ticks]])
        if not self._is_share:
            top = max([0, *values]) or 1
            step = float(f"{top / 4:.1g}")
            self._plot.setYRange(min([0, *values]), top)
            self._plot.getAxis("left").setTicks([[(n * step, f"{n * step:.3g}") for n in range(7)]])
