"""New file names. They are built afresh from what an old path says about its log, so nothing else of it can remain."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from typing import TypeVar

from condorlog.align import Aligned
from condorlog.align.places import Place, place_of, slot_in_name
from condorlog.events.labels import LOG_NAME
from condorlog.model.identifiers import short_host
from condorlog.redact.renaming import Renamer
from condorlog_parsers.dag_names import LOG_ENDING, dag_of_file
from condorlog_parsers.holdings import Holding

T = TypeVar("T")

_ROTATION = re.compile(r"\.(?:old|\d{8}T\d{6}|\d{1,2})(?![^.])")
_HOST = re.compile(r"\w[\w.-]*", re.ASCII)


def host_spellings(aligned: Aligned) -> set[str]:
    hosts = aligned.names.machines | aligned.names.schedds | {log.host for log in aligned.logs if log.host}
    hosts.update(host for file in aligned.files if file.manifest for host in file.manifest.hosts)
    return {spelling.lower() for host in hosts for spelling in (host, short_host(host))}


def new_paths(paths: Iterable[str], hosts: Set[str], renamer: Renamer) -> dict[str, str]:
    """Files that lay together still do, in the same order, and a host that a path named is still named."""

    def host_in(place: Place) -> str:
        return next((renamer.text(word) for word in place.words() if word in hosts), "")

    places = {path: place_of(path) for path in sorted(paths)}
    folders: dict[str, str] = {}
    for place in (Place(folder, "") for folder in dict.fromkeys(place.folder for place in places.values())):
        own = place.host_folder()
        own = own and (renamer.text(own) if _HOST.fullmatch(own) else f"machine{len(folders) + 1}")
        parts = [host_in(place), *([own, "var/log/condor"] if own else [])]
        folders[place.folder] = "/".join(dict.fromkeys(filter(None, parts)))
    if list(folders.values()) != sorted(set(folders.values())):
        folders = {old: f"{number}/{new}" for number, (old, new) in _numbered(folders.items())}

    tags, named = {"": ""}, {""}
    for number, tag in _numbered(dict.fromkeys(place.tag for place in places.values() if place.tag)):
        host = host_in(Place("", tag))
        tags[tag] = host if host not in named else f"log{number}_{host}".rstrip("_")
        named.add(host)
    new: dict[str, str] = {}
    n_alike: Counter[str] = Counter()
    for path, place in places.items():
        name = f"{folders[place.folder].rstrip('/')}/{_file_name(path, tags[place.tag], renamer)}".lstrip("/")
        new[path] = f"{name}.{n_alike[name]:08}" if n_alike[name] else name
        n_alike[name] += 1
    return new


def _numbered(items: Iterable[T]) -> Iterator[tuple[str, T]]:
    listed = list(items)
    return ((f"{number:0{len(str(len(listed)))}}", item) for number, item in enumerate(listed, 1))


def _file_name(path: str, tag: str, renamer: Renamer) -> str:
    name = path.rpartition("/")[2]
    log, slot, dag = LOG_NAME.search(name), slot_in_name(name), dag_of_file(name)
    if dag and (ending := LOG_ENDING.search(name)):  # called as the lines in it call the DAG
        return renamer.text(dag, Holding.PATH) + ending[0] + "".join(_ROTATION.findall(name, ending.end()))
    parts = [tag, log[0] if log else "", slot and renamer.text(slot, Holding.SLOT)]
    return (".".join(filter(None, parts)) or "log") + "".join(_ROTATION.findall(name))
