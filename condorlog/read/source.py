"""What reading gives for each file."""

import re
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from condorlog.model.manifest import Manifest
from condorlog.read.pages import Text
from condorlog.read.paste import Paste

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class Source:
    """One file, read or skipped, or the lines of a file that have one label.

    An archive is a source itself only if there is something to say about it.
    """

    name: str
    """The path as given, then the member path within each archive, joined by "/"."""
    text: Text = field(default_factory=Text, repr=False)
    """Whole lines of UTF-8, with no CR or NUL. Empty if skipped.

    It still holds secrets, so read it only through `open_block`, which removes them.
    """
    modified: float | None = None
    notes: list[str] = field(default_factory=list)
    damaged: bool = False
    """Whether a note tells of lost or unreadable content, rather than a routine skip."""
    n_secrets: int = 0
    paste: Paste | None = field(default=None, repr=False)
    """Takes the place of `text` if the file is not a log as a daemon wrote it. Free of secrets."""
    history: Text | None = field(default=None, repr=False)
    """Takes the place of `text` if the file is a schedd's or a startd's history. It still holds secrets."""
    label: str = ""
    """The names that another program put before each line, or into its record."""
    given_lines: NDArray[np.uint32] | None = field(default=None, repr=False)
    """For each line of `text`, the line of the file, if they differ."""
    is_excerpt: bool = False
    """Whether `text` may be lines that someone picked."""
    manifest: Manifest | None = None

    def __post_init__(self) -> None:
        self.name = valid_unicode(self.name)

    def note(self, phrase: str, *, damaged: bool = False) -> "Source":
        self.notes.append(valid_unicode(phrase))
        self.damaged |= damaged
        return self


def valid_unicode(text: str) -> str:
    """Python keeps the bad bytes of a file name as lone surrogates, which cannot be printed or exported."""
    return _LONE_SURROGATE.sub("\ufffd", text)


def member_of(archive: Source, path: str, modified: float | None) -> Source:
    """Member paths are only ever names, so one that holds ".." can do no harm."""
    parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
    return Source("/".join([archive.name, *parts]), modified=modified)
