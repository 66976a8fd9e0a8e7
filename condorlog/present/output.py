"""Output files are written whole or not at all, and never over an input."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from condorlog.diagnose import Diagnosis
from condorlog.errors import InputError


def _is_an_input(output: Path, diagnosis: Diagnosis) -> bool:
    """A member's name begins with its archive's. An earlier output that lies among the logs may be written again."""
    names = {
        Path(file.name) for file in diagnosis.scene.aligned.files if file.logs or file.is_understood or file.damaged
    }
    paths = {path for name in names for path in (name, *name.parents)}
    return output.is_file() and any(os.path.isfile(path) and output.samefile(path) for path in paths)


@contextmanager
def replacing(output: Path, diagnosis: Diagnosis) -> Iterator[Path]:
    """Gives a path to write to, which becomes `output` only if all goes well."""
    if _is_an_input(output, diagnosis):
        raise InputError(f"{output} is one of the inputs, and inputs are never written to.")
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
