"""Output files are written whole or not at all, and never over an input."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from condorlog.errors import InputError


def check_not_an_input(output: Path, inputs: Sequence[str]) -> None:
    if any(os.path.exists(name) and output.exists() and output.samefile(name) for name in inputs):
        raise InputError(f"{output} is one of the inputs, and inputs are never written to.")


@contextmanager
def replacing(output: Path) -> Iterator[Path]:
    """Gives a path to write to, which becomes `output` only if all goes well."""
    draft = output.with_name(f".{output.name}.{os.getpid()}.part")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(output)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror or error}.") from None
