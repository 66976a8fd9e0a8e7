"""What a file's path says about where the log came from."""

import re
from typing import NamedTuple

from condorlog.events.labels import LOG_NAME
from condorlog.model.daemons import DAEMONS

ROLES: dict[str | None, str] = {name: one.parent or name for name, one in DAEMONS.items() if one.is_followed}
"""The daemon that stands for each one's host: the schedd for a shadow, the startd for a starter."""
_SLOT = re.compile(r"[._-]((?:(?<=StarterLog\.)[a-z_-]*slot|slot|vm)\d+(?:_\d+)?)(?![a-z\d])", re.IGNORECASE)
_ARCHIVE = re.compile(r"(?:\.(?:tar|tgz|tbz2?|txz|zip|gz|bz2|xz|zst))+$", re.IGNORECASE)
_ROTATION = re.compile(r"(?:[._-](?:old|txt|log|testing|\d{8}(?:T\d{6})?)|\.\d{1,2})+$", re.IGNORECASE)
_LOG_FOLDER = re.compile(r"(?:^|/)([^/]+)/var/log/condor[^/]*$")


class Place(NamedTuple):
    """Logs in one place usually come from one host."""

    folder: str
    tag: str
    """What the file's name holds besides the log's own: `ep1` in `ep1-StartLog.old`."""

    def words(self) -> list[str]:
        """The words of the path that might be a host's name, innermost first."""
        parts = [self.tag, *(_ARCHIVE.sub("", part) for part in reversed(self.folder.split("/")))]
        return [word.lower() for part in parts for word in (part, *re.split(r"[_ ]", part), *re.split(r"[-_ ]", part))]

    def host_folder(self) -> str | None:
        """`ep1` in `ep1/var/log/condor`. An archive's own name is no host's."""
        found = _LOG_FOLDER.search(self.folder)
        return found[1] if found and not _ARCHIVE.search(found[1]) and found[1].strip(".") else None


def place_of(file: str) -> Place:
    folder, _, name = file.rpartition("/")
    name = _ROTATION.sub("", _ARCHIVE.sub("", name))
    return Place(folder, _ROTATION.sub("", LOG_NAME.sub("", _SLOT.sub("", name), count=1)).strip("._- "))


def slot_in_name(file: str) -> str | None:
    """`slot1_3` for `StarterLog.slot1_3.old`."""
    found = _SLOT.search(file.rpartition("/")[2])
    return found[1].lower() if found else None
