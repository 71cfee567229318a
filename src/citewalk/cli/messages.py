"""Progress, notes and warnings, all on standard error."""

import re
import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress

CONTROL_CHARACTERS = r"[\x00-\x1f\x7f-\x9f]"
_SECONDS_BETWEEN_LINES = 5


def printable(text: object) -> str:
    """One line, so that text from files and databases cannot move the cursor or recolour the terminal."""
    return re.sub(f"{CONTROL_CHARACTERS}+ *", " ", str(text))


def note(message: object) -> None:
    print(printable(message), file=sys.stderr)


class ProgressDisplay:
    """A bar on a terminal, and elsewhere a line now and then."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None
        self._stage = ""
        self._shown_at = 0.0
        self._is_muted = False

    def __call__(self, stage: str, share: float) -> None:
        if self._is_muted:
            return
        if sys.stderr.isatty():
            self._show_bar(stage, share)
        elif stage != self._stage or time.monotonic() - self._shown_at > _SECONDS_BETWEEN_LINES:
            note(f"{stage}... {share:.0%}" if stage == self._stage else f"{stage}...")
            self._stage, self._shown_at = stage, time.monotonic()

    def _show_bar(self, stage: str, share: float) -> None:
        if self._bar is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

            columns = (
                SpinnerColumn(),
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TimeElapsedColumn(),
            )
            self._bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task("", total=1)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=printable(stage), completed=share)

    def mute(self) -> None:
        """For good, so that no bar is drawn over results on the same terminal."""
        self._is_muted = True
        self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None
