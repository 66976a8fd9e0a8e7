"""What a command has to say. It can be worked out on a Dask cluster, and given here."""

import gzip
import io
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import typer

from condorlog.cli.app import tell, until_the_pipe_closes
from condorlog.present.output import replacing
from condorlog.present.page import Page
from condorlog.present.terminal import show


@dataclass(frozen=True)
class Answer:
    """Its parts are given in this order."""

    preface: Sequence[str] = ()
    """For standard error, as is `postscript`."""
    page: Page | None = None
    text: Iterable[str] = ()
    write: Callable[[Path], object] | None = None
    """Writes the output file's content to the path that it gets."""
    inputs: set[Path] = field(default_factory=set)
    """The output must be none of these."""
    postscript: Sequence[str] = ()
    status: int = 0

    def packed(self) -> "Answer":
        """The same answer, compressed, and with no hold on the logs."""
        write = self.write and partial(_unpack_file, _packed_file(self.write))
        return replace(self, text=_PackedText(self.text), write=write)

    def give(self, output: Path | None = None) -> None:
        for remark in self.preface:
            tell(remark)
        with until_the_pipe_closes():  # `| head` must not hide the status
            if self.page is not None:
                show(self.page)
            sys.stdout.writelines(self.text)
        if output and self.write:
            with replacing(output, self.inputs) as draft:
                self.write(draft)
        for remark in self.postscript:
            tell(remark)
        if self.status:
            raise typer.Exit(self.status)


class _PackedText:
    def __init__(self, pieces: Iterable[str]) -> None:
        self._packed = io.BytesIO()
        with self._opened("w") as file:
            file.writelines(pieces)

    def __iter__(self) -> Iterator[str]:
        with self._opened("r") as file:
            yield from iter(partial(file.read, 1 << 20), "")

    def _opened(self, mode: str) -> IO[str]:
        self._packed.seek(0)
        return io.TextIOWrapper(gzip.GzipFile(None, mode, 1, self._packed), "utf-8", "surrogatepass", newline="")


def _packed_file(write: Callable[[Path], object]) -> bytes:
    packed = io.BytesIO()
    with TemporaryDirectory() as folder:
        write(draft := Path(folder, "draft"))
        with draft.open("rb") as whole, gzip.GzipFile(None, "w", 1, packed) as file:
            shutil.copyfileobj(whole, file)
    return packed.getvalue()


def _unpack_file(packed: bytes, path: Path) -> None:
    with gzip.open(io.BytesIO(packed)) as whole, path.open("wb") as file:
        shutil.copyfileobj(whole, file)
