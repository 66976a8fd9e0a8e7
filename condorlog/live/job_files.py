"""Reads the logs that a job's ad names: its event log, and for a DAG also DAGMan's log and its nodes' events."""

import os
from typing import NamedTuple

from condorlog.events.printouts import Ad
from condorlog.live.bundle import Bundle, Subject
from condorlog.live.directory import Directory
from condorlog.live.logs import too_large
from condorlog.live.texts import tail_of_file
from condorlog.live.tools import Gap, is_safe
from condorlog.model.manifest import Outcome
from condorlog_parsers.ads.ad import text_of

_EVENT_LOG_SHARE = 8  # of the limit for a log, since job events take longer to read
_DAG_LOG = ".dagman.log"


class _Wanted(NamedTuple):
    name: str
    file: str
    paths: list[str]
    """The first that can be read is taken."""
    limit: int


def is_dag(ad: Ad) -> bool:
    return (text_of(ad, "UserLog") or "").endswith(_DAG_LOG)


def read_job_files(ad: Ad, schedd: str, directory: Directory, bundle: Bundle, limit: int) -> None:
    is_here = schedd.rpartition("@")[2] == directory.this_host
    of_all_jobs = directory.settings.get("EVENT_LOG") if directory.is_configured_here(schedd) else None
    for name, file, paths, most in _files_of(ad, of_all_jobs, limit):
        subject, gaps = Subject(schedd, name), []
        for path in paths:
            try:
                tail = tail_of_file(path, most, None if path is of_all_jobs else text_of(ad, "Owner") or "")
            except Gap as gap:
                gaps.append((gap if is_here else Gap(Outcome.NOT_FOUND, "it can be read only on that host"), path))
                continue
            bundle.add(subject, file, tail, path)
            gaps = [(too_large(most), path)] * tail.is_cut
            break
        if gaps:
            bundle.lack(subject, *gaps[0])


def _files_of(ad: Ad, of_all_jobs: str | None, limit: int) -> list[_Wanted]:
    folder, of_events = text_of(ad, "Iwd") or "/", limit // _EVENT_LOG_SHARE
    own = [os.path.join(folder, path) for name in ("UserLog", "DAGManNodesLog") if (path := text_of(ad, name))]
    files = [_Wanted("the job event log", "events.log", [*own, *filter(None, [of_all_jobs])], of_events)]
    if is_dag(ad):
        dag = own[0].removesuffix(_DAG_LOG)
        name = os.path.basename(dag) if is_safe("host", os.path.basename(dag)) else "dag"
        files.append(_Wanted("DAGMan's log", f"{name}.dagman.out", [f"{dag}.dagman.out"], limit))
        files.append(_Wanted("the nodes' event log", f"{name}.nodes.log", [f"{dag}.nodes.log"], of_events))
    return files
