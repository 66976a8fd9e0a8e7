"""Writes the bundle and its key: both or neither, and the key for its owner's eyes only."""

import json
import os
from contextlib import ExitStack
from pathlib import Path

from condorlog.basics.errors import InputError
from condorlog.diagnose import Diagnosis
from condorlog.present.output import check_output, paths_read, replacing
from condorlog.redact.bundle import Bundle


def check_outputs(output: Path | None, key: Path | None, inputs: list[str]) -> None:
    if output and not output.name.endswith((".tar.gz", ".tgz")):
        raise InputError(f"The bundle is a gzipped tar file, so its name must end in .tar.gz, unlike {output}.")
    if key and (str(key) == "-" or (output and _is_same(key, output))):
        raise InputError("The key must be saved apart from the bundle: give --key another path.")
    for path in filter(None, (output, key)):
        check_output(path, inputs)


def _is_same(ours: Path, theirs: Path) -> bool:
    if os.path.exists(ours) and os.path.exists(theirs):
        return ours.samefile(theirs)
    return os.path.realpath(ours) == os.path.realpath(theirs)


def save(bundle: Bundle, output: Path, key: Path | None, diagnosis: Diagnosis | None) -> None:
    """`diagnosis` tells which files were read, so that none is overwritten."""
    if key and diagnosis:
        check_output(key, (file.name for file in diagnosis.pool.aligned.files))
    inputs = paths_read(diagnosis) if diagnosis else set()
    with ExitStack() as drafts:
        drafts.enter_context(replacing(output, inputs)).write_bytes(bundle.packed)
        if key:
            draft = drafts.enter_context(replacing(key, inputs))
            draft.touch(mode=0o600, exist_ok=False)
            draft.write_text(json.dumps(_key_document(bundle), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def _key_document(bundle: Bundle) -> dict[str, dict[str, str]]:
    """From each new name to the old one. What was removed has none."""
    files = {new: old for old, new in bundle.paths.items()}
    return {"names": bundle.key.old_names(bundle.replaced), "files": files}
