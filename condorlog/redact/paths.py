"""New file names. They are built afresh from what an old path says about its log, so nothing else of it can remain."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import TypeVar

from condorlog.align import Aligned
from condorlog.align.places import Place, place_of, slot_in_name
from condorlog.events.labels import LOG_NAME
from condorlog.model.identifiers import short_host
from condorlog.redact.forms import labels_in_host_name
from condorlog.redact.marks import HOST_NAME, Role
from condorlog.redact.renaming import Renamer
from condorlog.redact.wording import is_wording
from condorlog_parsers.dag_names import LOG_ENDING

T = TypeVar("T")

_ROTATION = re.compile(r"\.(?:old|\d{8}T\d{6}|\d{1,2})(?![^.])")


def hosts_of(aligned: Aligned) -> set[str]:
    return aligned.names.machines | aligned.names.schedds | {log.host for log in aligned.logs if log.host}


def names_in_paths(aligned: Aligned) -> Iterator[tuple[str, Role]]:
    """A log's folder, or the rest of its file's name, may be called after a host that no message names as one."""
    for place in sorted({place_of(log.path) for log in aligned.logs if not log.is_excerpt or log.path != log.file}):
        if host := place.host_folder():
            yield host, Role.HOST
        for word in (place.tag, place_of(place.folder).tag):
            if re.fullmatch(HOST_NAME, word) and not is_wording(word):
                if "." not in word:
                    yield word, Role.FOLDER
                elif labels_in_host_name(word.split("."), in_path=False):
                    yield word, Role.HOST


def new_paths(paths: Iterable[str], hosts: set[str], renamer: Renamer) -> dict[str, str]:
    """Files that lay together still do, in the same order, and a host that a path named is still named."""
    spellings = {spelling.lower() for host in hosts for spelling in (host, short_host(host))}

    def host_in(place: Place) -> str:
        return next((renamer.name(word) for word in place.words() if word in spellings), "")

    places = {path: place_of(path) for path in sorted(paths)}
    folders: dict[str, str] = {}
    for place in (Place(folder, "") for folder in dict.fromkeys(place.folder for place in places.values())):
        own = place.host_folder()
        own = own and (renamer.name(own) if re.fullmatch(HOST_NAME, own) else f"machine{len(folders) + 1}")
        parts = [host_in(place), *([own, "var/log/condor"] if own else [])]
        folders[place.folder] = "/".join(dict.fromkeys(filter(None, parts)))
    if list(folders.values()) != sorted(set(folders.values())):
        folders = {old: f"{number}/{new}" for number, (old, new) in _numbered(folders.items())}

    tags = {"": ""}
    for number, tag in _numbered(dict.fromkeys(place.tag for place in places.values() if place.tag)):
        host = host_in(Place("", tag))
        tags[tag] = host if host and host not in tags.values() else f"file{number}_{host}".rstrip("_")
    new: dict[str, str] = {}
    taken: set[str] = set()
    for path, place in places.items():
        name = f"{folders[place.folder].rstrip('/')}/{_file_name(path, tags[place.tag])}".lstrip("/")
        new[path] = next(one for n in count() if (one := f"{name}.{n:08}" if n else name) not in taken)
        taken.add(new[path])
    return new


def _numbered(items: Iterable[T]) -> Iterator[tuple[str, T]]:
    listed = list(items)
    return ((f"{number:0{len(str(len(listed)))}}", item) for number, item in enumerate(listed, 1))


def _file_name(path: str, tag: str) -> str:
    name = path.rpartition("/")[2]
    log = LOG_NAME.search(name)
    parts = [tag, log[0] if log else "", slot_in_name(name)]
    return (".".join(filter(None, parts)) or "file") + "".join(LOG_ENDING.findall(name) + _ROTATION.findall(name))
