"""Progress and messages on standard error."""

import sys
import time

from core.errors import FusenError, Progress

_SECONDS_BETWEEN_LINES = 10  # of progress, when they go to a file


class Console:
    def __init__(self) -> None:
        self._failures: set[str] = set()
        self._last_shown = time.monotonic()

    @property
    def has_failed(self) -> bool:
        return bool(self._failures)

    def say(self, text: str) -> None:
        print("\r\033[K" * sys.stderr.isatty() + text, file=sys.stderr, flush=True)

    def fail(self, error: FusenError) -> None:
        """Each cause is named once, however many texts it stops."""
        if str(error) not in self._failures:
            self._failures.add(str(error))
            self.say(f"fusen: {error}")

    def report(self, progress: Progress) -> None:
        if not progress.total:
            self.say(str(progress.message))
            return
        line = f"{progress.message}: {progress.done / progress.total:.0%}"
        if sys.stderr.isatty():
            print(
                f"\r\033[K{line}" if progress.done < progress.total else "\r\033[K",
                end="",
                file=sys.stderr,
                flush=True,
            )
        elif time.monotonic() - self._last_shown > _SECONDS_BETWEEN_LINES:
            self._last_shown = time.monotonic()
            self.say(line)
