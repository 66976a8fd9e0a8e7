"""Shows on a terminal who is being waited for."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from condorlog.basics.words import listed
from condorlog.present.page import printable

Progress = Callable[[int, int, list[str]], None]
"""Is told how many tasks are done, how many there are so far, and whom the others wait for."""


@contextmanager
def spinner() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    with Console(stderr=True).status("Collecting") as status:

        def show(done: int, total: int, awaited: list[str]) -> None:
            doing = f"waiting for {listed(awaited, 3)}" if awaited else "reading what has come"
            status.update(Text(printable(f"Collecting: {done} of {total} done, {doing}")))

        yield show
