"""Writes to the terminal. Colour and the progress bar appear only where a person is watching."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from condorlog.present.page import WIDTH, Page

_PATIENCE = 1.0


def show(page: Page) -> None:
    console = Console(soft_wrap=True, highlight=False)
    width = min(console.width, 120) if console.is_terminal else WIDTH
    for line in page.lines(width):
        text = Text.assemble(*((span.text, span.style) for span in line))
        text.rstrip()
        console.print(text)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """Shows nothing until the work has taken a second."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    bar = Progress(
        "{task.description}",
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
    )
    task, began = bar.add_task("Reading", total=None), time.monotonic()

    def advance(done: int, total: int) -> None:
        bar.update(
            task,
            completed=done,
            total=total + 1 if total else None,
            description="Joining" if 0 < total <= done else "Reading",
        )
        if time.monotonic() - began > _PATIENCE:
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
