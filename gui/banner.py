"""The banner that says what the larger models would add, and shows any download's progress."""

from PySide6.QtWidgets import QProgressBar

from core.errors import phrase
from core.runtime import installed
from core.runtime.catalogue import EMBEDDER, ENCODER
from gui.context import Context
from gui.downloads import Choices
from gui.labels import model_purpose
from gui.language import say, tr
from gui.widgets import Panel, button, column, label, row

_GAINS: dict[Choices, str] = {
    (ENCODER,): phrase("More accurate names and commas, and checks on translations"),
    (EMBEDDER,): phrase("Topics"),
}
_STEPS = 1000


class DownloadBanner(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__("banner")
        self._downloads = context.downloads
        self.title, self.detail = label(kind="heading"), label(wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Download"))
        self.download = button("", lambda: self._downloads.start(self._wanted()), "primary")
        self.cancel = button(tr("Pause"), self._downloads.cancel)
        layout = row(
            column(self.title, self.detail, self.bar, spacing=4),
            self.download,
            self.cancel,
            spacing=18,
            margins=(18, 12, 18, 12),
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)
        context.analyser.changed.connect(self.refresh)  # It may have found a model damaged.
        self._downloads.changed.connect(self.refresh)
        self._downloads.progressed.connect(self.refresh)

    def _wanted(self) -> list[Choices]:
        return [choices for choices in _GAINS if not installed.is_installed(choices[0])]

    def refresh(self) -> None:
        downloads, wanted = self._downloads, self._wanted()
        self.setVisible(bool(downloads.queue or wanted))
        self.bar.setVisible(bool(downloads.queue))
        self.cancel.setVisible(bool(downloads.queue))
        self.download.setVisible(not downloads.queue)
        if downloads.queue:
            progress = downloads.progress
            self.title.setText(
                tr("Getting the model for: {purpose}", purpose=model_purpose(downloads.queue[0][0]))
            )
            share = f" · {progress.done / progress.total:.0%}" if progress.total else ""
            self.detail.setText(say(progress.message) + share)
            self.bar.setRange(0, _STEPS if progress.total else 0)
            self.bar.setValue(_STEPS * progress.done // max(progress.total, 1))
        elif failure := next(
            (downloads.failures[c] for c in wanted if c in downloads.failures), None
        ):
            self.title.setText(tr("The download did not finish"))
            meanwhile = tr("Names and commas work without it.")
            self.detail.setText(f"{say(failure)}\n{meanwhile}")
            self.download.setText(tr("Try again"))
        else:
            sizes = (
                tr("{purpose} ({size:,} MB)", purpose=tr(_GAINS[c]), size=c[0].megabytes)
                for c in wanted
            )
            self.title.setText(tr("Names and commas work already. One download adds more"))
            self.detail.setText(
                " · ".join(sizes)
                + "\n"
                + tr("They come from huggingface.co. Your text is never sent anywhere.")
            )
            self.download.setText(
                tr("Download {size:,} MB", size=sum(c[0].megabytes for c in wanted))
            )
        self.download.setAccessibleName(self.download.text())
