"""Output files are written whole or not at all, and never over an input."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from condorlog.basics.errors import InputError
from condorlog.diagnose import Diagnosis

_STDOUT = 1


def check_output(output: Path, inputs: Iterable[str | Path] = ()) -> None:
    """What can be told before the logs are read, so that a typo does not cost a whole read."""
    if os.path.isdir(output):
        raise InputError(f"{output} is a folder, so it cannot be written.")
    if os.path.isfile(output) and any(os.path.isfile(path) and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is one of the inputs, and inputs are never written to.")


def paths_read(diagnosis: Diagnosis) -> set[Path]:
    """A member's name begins with its archive's. An earlier output that lies among the logs may be written again."""
    names = {
        Path(file.name) for file in diagnosis.pool.aligned.files if file.logs or file.is_understood or file.damaged
    }
    return {path for name in names for path in (name, *name.parents)}


@contextmanager
def replacing(output: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Gives a path to write to, which becomes `output` only if all goes well."""
    check_output(output, inputs)
    try:
        stream = _stream(output)
        with _renamed_to(output) if stream is None else _poured_into(stream) as draft:
            yield draft
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror or error}.") from None


def _stream(output: Path) -> int | Path | None:
    """None for an ordinary file. Renaming over a pipe or a device would destroy it, and root may do so to /dev/null."""
    if str(output) == "-":
        return _STDOUT
    try:
        status = output.stat()
    except FileNotFoundError:
        return None
    with suppress(OSError):
        if os.path.samestat(status, os.fstat(_STDOUT)):
            return _STDOUT
    return None if stat.S_ISREG(status.st_mode) else output


@contextmanager
def _renamed_to(output: Path) -> Iterator[Path]:
    target = output.resolve()  # a link stays a link
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _poured_into(stream: int | Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft")
        yield draft
        with draft.open("rb") as whole, open(stream, "wb", closefd=stream != _STDOUT) as sink:
            shutil.copyfileobj(whole, sink)
