"""Colours, type and icons, light and dark."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from resources import RESOURCES

# Named, because the system's fallback may draw kanji in their Chinese forms.
_FAMILIES = ["Hiragino Sans", "Yu Gothic UI", "Noto Sans CJK JP", "Noto Sans JP"]
_ICON_PIXELS = 96


@dataclass(frozen=True)
class Theme:
    is_dark: bool
    window: str
    card: str
    hover: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    soft_accent: str
    note: str
    good: str
    fair: str
    poor: str

    def hue(self, degrees: int) -> QColor:
        """A colour strong enough for small text on a card."""
        return QColor.fromHslF(degrees / 360, 0.7, 0.72 if self.is_dark else 0.34)

    def icon(self, name: str, colour: str | None = None) -> QIcon:
        drawing = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8")
        renderer = QSvgRenderer(drawing.replace("currentColor", colour or self.text).encode())
        icon = QIcon()
        for mode, opacity in ((QIcon.Mode.Normal, 1), (QIcon.Mode.Disabled, 0.25)):
            pixmap = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            icon.addPixmap(pixmap, mode)
        return icon

    def apply(self, window: QWidget) -> None:
        role = QPalette.ColorRole
        palette = QPalette(QColor(self.card), QColor(self.window))
        for colour, roles in (
            (self.text, (role.Text, role.WindowText, role.ButtonText, role.HighlightedText)),
            (self.card, (role.Base,)),
            (self.muted, (role.PlaceholderText,)),
            (self.accent, (role.Link, role.Accent)),
        ):
            for each in roles:
                palette.setColor(each, QColor(colour))
        palette.setColor(role.Highlight, faded(self.accent, 0.3))
        QApplication.setPalette(palette)
        sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
        icons = (RESOURCES / "icons").as_posix()
        window.setStyleSheet(
            sheet.substitute(asdict(self), icons=icons, tick="dark" if self.is_dark else "light")
        )


LIGHT = Theme(
    is_dark=False,
    window="#f4f2ed",
    card="#ffffff",
    hover="#ebe8e0",
    border="#dfdbd1",
    text="#24221e",
    muted="#6b665c",
    accent="#2a5cc8",
    on_accent="#ffffff",
    soft_accent="#e7eefc",
    note="#fff4c7",
    good="#18744a",
    fair="#8f6000",
    poor="#c0342b",
)
DARK = Theme(
    is_dark=True,
    window="#191a1e",
    card="#24262b",
    hover="#31343b",
    border="#3a3d45",
    text="#eae8e3",
    muted="#a5a39e",
    accent="#8db1ff",
    on_accent="#10192e",
    soft_accent="#2b3550",
    note="#2d3444",
    good="#6fd3a0",
    fair="#ecc160",
    poor="#ff8d84",
)


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def dot(colour: QColor) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(8, 10, 28, 28)
    return QIcon(pixmap)


def font(pixels: int, *, bold: bool = False) -> QFont:
    result = QFont()
    result.setFamilies([*_FAMILIES, QGuiApplication.font().family()])
    result.setPixelSize(pixels)
    result.setBold(bold)
    return result
