"""Notes the text that was kept although it may name someone, for the administrator to look at."""

import re
from dataclasses import dataclass, field

from condorlog_parsers.lines import parse_line
from condorlog_parsers.patterns import ARGUMENTS

_PATH = re.compile(r"(?<![\w./\\<)*])(?:[A-Za-z]:[\\/]+|/)[\w.+-]+(?:[\\/]+[\w.+-]+){1,2}")
_SYSTEM_PATH = re.compile(
    r"/(?:usr|etc|proc|sys|dev|lib\w*|s?bin|run|var/\w+/condor[\w-]*)\b|.:\W+(?i:condor|windows)\b"
)


@dataclass
class Remains:
    folders: set[str] = field(default_factory=set)
    """The beginnings of paths outside the system's folders."""
    has_arguments: bool = False
    n_unknown_wordings: int = 0

    def look_at(self, line: str, shape: str) -> None:
        self.folders.update(path for path in _PATH.findall(line) if not _SYSTEM_PATH.match(path))
        self.has_arguments |= ARGUMENTS.search(line) is not None
        parsed = parse_line(shape.rstrip(" \t"))
        self.n_unknown_wordings += parsed is not None and parsed.rule is None
